"""What saving a text does to the triggers that are running. Publishing itself says so, on a copy of the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from bot.config import heartbeat_md
from bot.config.fields import camel
from bot.config.load import Loaded, fingerprint
from bot.operations.access import destination, spec_of
from bot.operations.ambient import Ambient
from bot.operations.words import cadence_of
from bot.people import template_values
from bot.people.audience import Audience
from bot.sources.errors import SourceError
from bot.sources.reader import fingerprint_of
from bot.store.tables import Trigger
from bot.triggers import copies, health
from bot.web.editing.document import Document
from bot.web.editing.trial import EDITED, Running, Trial, try_out

# `runs on`: as it last was, though the text no longer says so. `idle`: it is new in the text, and does not start.
Kind = Literal["stops", "runs on", "baseline", "starts", "idle", "changes"]


@dataclass(frozen=True)
class Effect:
    kind: Kind
    name: str  # of a trigger, or of one person's copy
    why: str


def effects_of(document: Document, text: str) -> list[Effect]:
    """The gravest first. Nothing, for a text that cannot be saved."""
    verdict, ambient = document.judge(text), document.ambient
    if not verdict.ok:
        return []
    files = fingerprint(ambient.settings.triggers) if text == document.disk.text else EDITED
    comparison = _Comparison(ambient, document.path, verdict.loaded, try_out(ambient.services, verdict.loaded, files))
    return sorted(comparison.effects(), key=lambda effect: get_args(Kind).index(effect.kind))


class _Comparison:
    def __init__(self, ambient: Ambient, path: Path, loaded: Loaded, trial: Trial) -> None:
        self._ambient, self._path, self._loaded = ambient, str(path), loaded
        self._before, self._after, self._kept = trial.before, trial.after, trial.kept
        self._entries = {entry.name: entry for entry in loaded.triggers}

    def effects(self) -> Iterator[Effect]:
        for id, old in self._before.rows.items():
            if id not in self._after.rows:
                yield Effect("stops", old.name, self._why_gone(old))
        for id, new in self._after.rows.items():
            if id in self._before.rows:
                yield from self._of_one_that_stays(self._before.rows[id], new)
            else:
                yield from self._of_one_that_comes(new)
        placed = {copies.entry_name(row) for row in self._after.rows.values()}
        for name, entry in self._entries.items():
            if name not in placed and entry.file == self._path:
                yield Effect("idle", name, self._why_unread() or "nobody whom it is for is known yet")

    def _of_one_that_comes(self, new: Trigger) -> Iterator[Effect]:
        if off := health.switched_off(new, self._ambient.settings):
            yield Effect("idle", new.name, off)
        else:
            yield Effect("starts", new.name, self._cadence(new) if new.file else "it pursues an agent's vision")
        moved = [name for name in self._sources(new) if self._cursor_is_for_another(new, name)]
        yield from self._baseline(new, moved, [])

    def _of_one_that_stays(self, old: Trigger, new: Trigger) -> Iterator[Effect]:
        if new.name in self._kept:
            yield Effect("runs on", new.name, self._why_unread() or self._why_kept(new))
        elif old.enabled and not new.enabled:
            yield Effect("stops", new.name, "it is switched off")
            return
        elif new.enabled and not old.enabled:
            off = health.switched_off(new, self._ambient.settings)
            yield Effect("idle", new.name, off) if off else Effect("starts", new.name, "it is switched on")
        had, has = self._sources(old), self._sources(new)
        afresh = [name for name in has if not self._has_cursor(new, name) or self._cursor_is_for_another(new, name)]
        moved = [
            name
            for name in afresh
            if (name in had and self._points_elsewhere(old, new, name))
            or (new.enabled and not old.enabled and self._has_cursor(new, name))  # it was moved while this was off
        ]
        yield from self._baseline(new, moved, [name for name in afresh if name not in (*had, *moved)])
        if changes := list(self._changes(old, new, [name for name in has if name in had and name not in moved])):
            yield Effect("changes", new.name, "; ".join(changes))

    def _baseline(self, row: Trigger, moved: list[str], unseen: list[str]) -> Iterator[Effect]:
        causes = [f"the source {name} points somewhere else, so what it has seen there is forgotten" for name in moved]
        causes += [f"it takes its first look at {name}" for name in unseen]
        if causes:
            yield Effect("baseline", row.name, "; ".join(causes))

    def _changes(self, old: Trigger, new: Trigger, sources: list[str]) -> Iterator[str]:
        if old.name != new.name:
            yield f"it is {old.name} under a new name, and keeps its record and what it has seen"
        if self._cadence(old) != self._cadence(new):
            yield f"it runs {self._cadence(new)}, not {self._cadence(old)}"
        was, now = ({camel(key): value for key, value in row.spec.items()} for row in (old, new))
        told = {"name", "enabled", "forEach"}
        if (spec := spec_of(self._ambient, new)) and self._cadence(old) != self._cadence(new):
            told |= {*spec.pace_keys}
        edited = [key for key in was | now if key not in told and was.get(key) != now.get(key)]
        edited += [f"the source {name}" for name in sources if self._differs("sources", name)]
        if (agent := new.spec.get("agent")) and self._differs("agents", agent):
            edited.append(f"the agent {agent}")
        if spec and spec.propose and self._differs("actions", spec.propose.action):
            edited.append(f"the action {spec.propose.action}")
        if edited:
            yield f"a change to {', '.join(edited)}"

    def _why_gone(self, old: Trigger) -> str:
        name = copies.entry_name(old)
        if not old.file:
            return "the agent's vision that it pursues is gone, or is another"
        if entry := self._entries.get(name):
            if not copies.is_copy(old):
                return (
                    "each person gets a copy in its place"
                    if entry.spec.for_each
                    else "Slack has not said whom it is for"
                )
            return "this person no longer gets a copy"
        tasks = [each for each in self._after.rows.values() if each.file == heartbeat_md.FILE]
        if (old.file, name) == (heartbeat_md.FILE, heartbeat_md.MAIN):
            if tasks:
                return "the checklist is no longer run: in a file with tasks, the prose is only their instructions"
            return "the checklist no longer asks for anything"
        return f"it is no longer in {old.file}"

    def _why_unread(self) -> str | None:
        """Why publishing would take no trigger from any of the files, if that is so."""
        main = self._ambient.settings.triggers
        if not any(row.file == main.name for row in self._before.rows.values()):
            return None
        if str(main) in self._loaded.blank:
            return (
                f"{main.name} holds nothing, which is taken for a save that failed. For no triggers, write triggers: []"
            )
        return f"{main.name} cannot be read" if str(main) in self._loaded.broken else None

    def _why_kept(self, row: Trigger) -> str:
        main = self._ambient.settings.triggers
        if row.file == main.name and str(main) in self._loaded.unfinished:
            return (
                f"{main.name} looks cut off, so until its next save nothing stops. For no triggers, write triggers: []"
            )
        return f"an error hides its entry in {row.file}"

    def _cadence(self, row: Trigger) -> str:
        spec = spec_of(self._ambient, row)
        return cadence_of(spec, self._ambient.people.zone(row.person)) if spec else "as its entry says"

    def _sources(self, row: Trigger) -> list[str]:
        spec = spec_of(self._ambient, row)
        return spec.source_names if spec else []

    def _differs(self, section: str, name: str) -> bool:
        was, now = ((each.shared.raw.get(section) or {}).get(name) for each in (self._before, self._after))
        return bool(was != now)

    def _points_elsewhere(self, old: Trigger, new: Trigger, source: str) -> bool:
        return self._fingerprint(self._before, old, source) != self._fingerprint(self._after, new, source)

    def _has_cursor(self, row: Trigger, source: str) -> bool:
        return (row.id, source) in self._after.fingerprints

    def _cursor_is_for_another(self, row: Trigger, source: str) -> bool:
        return self._after.fingerprints.get((row.id, source)) not in (None, self._fingerprint(self._after, row, source))

    def _fingerprint(self, running: Running, row: Trigger, name: str) -> str | None:
        """As its next look would have it. None for a source whose entry has an error."""
        people = self._ambient.people
        try:
            source = self._ambient.services.sources.source(name, running.shared)
        except SourceError:
            return None
        if not source.accounts_used:
            return fingerprint_of(source, None)
        audience = Audience(people, destination(self._ambient, row), asker=row.person)
        return fingerprint_of(source, template_values.for_source(people, running.shared, audience.person))
