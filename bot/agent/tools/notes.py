"""Notes: small text files in an agent's working directory.

What a private run writes goes to a copy under .private/<person>/, which only runs for that person read. A conversation
in a channel has such a copy too, for what must stay there. A trigger of the file writes the shared note, which is then
marked with where its words came from, and kept from those who may not read that.
"""

from pathlib import Path

from bot.agent import notebook
from bot.agent.data import size
from bot.agent.notebook import MAX_NOTE_BYTES, MAX_NOTES, NAME, SUFFIXES
from bot.agent.persona import Persona, Unusable
from bot.agent.thought import Thought
from bot.agent.tool import ToolError, text_in
from bot.sources import readers
from bot.store import values
from bot.store.tables import Json


def read_note(thought: Thought, persona: Persona, arguments: Json) -> str:
    name = text_in(arguments, "name", "")
    shared, own = _places(thought, persona)
    if not name:
        own_names = notebook.names(own) if own else []
        thought.progress.private |= bool(own_names and thought.reader)
        open_names = [each for each in notebook.names(shared) if _is_open(thought, shared / each)]
        return "\n".join(sorted({*open_names, *own_names})) or "There are no notes yet."
    path = _current(thought, shared, own, name)
    return (_read(path) or "It is empty.") if path else "There is no such note yet."


def write_note(thought: Thought, persona: Persona, arguments: Json) -> str:
    name, text = text_in(arguments, "name"), text_in(arguments, "text")
    shared, own = _places(thought, persona)
    current = _current(thought, shared, own, name)
    is_hidden = current is None and _path(shared, name).exists()
    if is_hidden and own is None:
        raise ToolError("That note holds what this run may not read. Use another note.")
    place = own if own and (is_hidden or _stays_here(thought, own, current)) else shared
    before = _read(current) if current else ""
    if current and current.stat().st_size > MAX_NOTE_BYTES:
        raise ToolError(f"It is longer than {MAX_NOTE_BYTES:,} bytes, so part of it would be lost. Use another note.")
    if arguments.get("append") is True and before.strip():
        # The same call is made again if the run dies before its result is stored.
        ends_with_it = f"\n{before.rstrip()}".endswith(f"\n{text.strip()}")
        text = before if ends_with_it else f"{before.rstrip()}\n{text}"
    if size(text) > MAX_NOTE_BYTES:
        raise ToolError(f"A note holds at most {MAX_NOTE_BYTES:,} bytes. Write a shorter version of the whole note.")
    if not current and len(notebook.names(place)) >= MAX_NOTES:
        raise ToolError(f"There are {MAX_NOTES} notes already, which is the limit.")
    _mark(thought, _path(place, name))
    result = thought.job.services.actions.perform({"type": "note", "path": str(_path(place, name)), "text": text})
    if not result.ok:
        raise ToolError(result.text)
    return "Saved."


def _places(thought: Thought, persona: Persona) -> tuple[Path, Path | None]:
    try:
        shared = persona.workdir(thought.job.shared)
    except Unusable as error:
        raise ToolError(str(error)) from None
    here = thought.audience.channel if thought.audience.asker else None
    whose = thought.reader or (here.id if here else None)
    return shared, notebook.own_folder(shared, whose) if whose else None


def _stays_here(thought: Thought, own: Path, current: Path | None) -> bool:
    here = thought.audience.channel
    if here is None:
        return thought.progress.private
    return here.is_apart or bool(thought.progress.sources) or (current is not None and current.is_relative_to(own))


def _current(thought: Thought, shared: Path, own: Path | None, name: str) -> Path | None:
    """The copy that this run reads, if there is one that it may."""
    if own and (path := _path(own, name)).exists():
        thought.progress.private |= thought.reader is not None
    elif not ((path := _path(shared, name)).exists() and _is_open(thought, path)):
        return None
    thought.has_read(_origin(thought, path)["sources"])
    return path


def _is_open(thought: Thought, path: Path) -> bool:
    audience, origin = thought.audience, _origin(thought, path)
    is_here = audience.asker is None or (not audience.has_outsiders and all(map(audience.sees, origin["channels"])))
    return is_here and readers.may_know(audience, thought.job.shared, origin["sources"])


def _origin(thought: Thought, path: Path) -> dict[str, list[str]]:
    with thought.job.services.db.read() as session:
        return notebook.origin(session, thought.job.shared, path)


def _mark(thought: Thought, path: Path) -> None:
    """Before the note is written, so that it never stands unmarked."""
    origin, here = _origin(thought, path), thought.audience.channel
    added = {"sources": thought.progress.sources, "channels": [here.id] if here and here.private else []}
    mark = {key: sorted({*origin[key], *added[key]}) for key in origin}
    with thought.job.claim.transaction() as (session, _):
        values.put(session, notebook.key_of(thought.job.shared, path), mark)


def _path(place: Path, name: str) -> Path:
    name = name.strip().removeprefix("./")
    if not NAME.fullmatch(name) or not name.lower().endswith(SUFFIXES) or size(name) > 200:
        raise ToolError("A note's name is like MEMORY.md or plans/launch.txt.")
    path = place / name
    if path.resolve() != path:
        raise ToolError("That is a link to somewhere else, and links are not followed.")
    return path


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(2 * MAX_NOTE_BYTES)
    except UnicodeDecodeError:
        raise ToolError("That note is not UTF-8 text, so it is left alone.") from None
    except OSError as error:
        raise ToolError(f"That note cannot be read: {error.strerror}") from None
