"""Where an agent's notes lie, and what each has drawn on. `tools.notes` says which of them a run reads and writes."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session

from bot.agent.persona import Persona, Unusable
from bot.agent.tool import MAX_RESULT_BYTES
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.sources import readers
from bot.store import values

PRIVATE = ".private"
MAX_NOTES = 100
MAX_NOTE_BYTES = MAX_RESULT_BYTES  # a model must be able to read all that it replaces
SUFFIXES = (".md", ".txt")
NAME = re.compile(r"(?:\w[\w -]{0,63}/){0,2}\w[\w .-]{0,63}")
_CHANNEL = re.compile(r"[CG][A-Z0-9]+")


@dataclass(frozen=True)
class Note:
    name: str
    place: str | None  # the person in whose DM, or the channel in which, this copy stays
    path: Path
    text: str  # as much of it as a model is given
    is_ours: bool  # false for a file that somebody put into a `workdir` of their choice


def notes(session: Session, shared: Shared, persona: Persona, audience: Audience) -> list[Note]:
    """Those that `audience` may read, the shared ones first. It may ask Slack."""
    if persona.spec.executor and persona.spec.workdir:  # its files are its program's work
        return []
    try:
        workdir = persona.workdir(shared)
    except Unusable:
        return []
    found = []
    for place in (None, *_places_seen(workdir, audience)):
        folder = own_folder(workdir, place) if place else workdir
        for name in sorted(names(folder))[:MAX_NOTES]:
            path = folder / name
            if path.resolve() != path or not path.is_file():
                continue
            mark = values.get(session, key_of(shared, path))
            drawn_on = origin(session, shared, path)
            if all(map(audience.sees, drawn_on["channels"])) and readers.may_know(
                audience, shared, drawn_on["sources"]
            ):
                found.append(Note(name, place, path, _text(path), mark is not None or not persona.spec.workdir))
    return [note for note in found if note.place or not audience.has_outsiders]


def own_folder(workdir: Path, whose: str) -> Path:
    """Of a person or a channel."""
    return workdir / PRIVATE / re.sub(r"\W", "_", whose)


def names(folder: Path) -> list[str]:
    paths = (path for depth in ("*", "[!.]*/*", "[!.]*/*/*") for path in folder.glob(depth))
    found = (path.relative_to(folder).as_posix() for path in paths if path.suffix.lower() in SUFFIXES)
    return [name for name in found if NAME.fullmatch(name)]


def origin(session: Session, shared: Shared, path: Path) -> dict[str, list[str]]:
    """The sources that not every user may read, and the private channels, that a note has drawn on."""
    return {"sources": [], "channels": []} | (values.get(session, key_of(shared, path), {}) if path.exists() else {})


def key_of(shared: Shared, path: Path) -> str:
    """Of its origin. Relative, as the directory may be moved."""
    return f"note:{os.path.relpath(path, shared.directory.resolve())}"


def _places_seen(workdir: Path, audience: Audience) -> list[str]:
    people = sorted(audience.people.ids_of(audience.reader)) if audience.reader else []
    channels = sorted(folder.name for folder in workdir.glob(f"{PRIVATE}/*") if _CHANNEL.fullmatch(folder.name))
    return [*people, *filter(audience.sees, channels)]


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_NOTE_BYTES)
    except OSError as error:
        return f"(It cannot be read: {error.strerror}.)"
