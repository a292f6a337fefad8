"""One of the two files that the editor opens, as it is on disk just now."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files as package_files
from pathlib import Path
from typing import Literal

from sqlmodel import col, select

from bot.config import heartbeat_md
from bot.config.load import Loaded, load
from bot.config.shared import Shared
from bot.operations.ambient import Refused
from bot.operations.check import Remark, Report, report_on
from bot.operations.editing import files, saving, versions
from bot.settings import Settings
from bot.store.tables import Fact, Json, Trigger
from bot.triggers import copies
from bot.web.editing import bases
from bot.web.editing.guard import Entries, Guard, entries_of
from bot.web.editing.hidden import Mask, secrets_of
from bot.web.editing.reach import widenings
from bot.web.editing.readership import Readership
from bot.web.editing.written import Written
from bot.web.site import Site

Key = Literal["heartbeat", "triggers"]
_MARK = re.compile(r"\$\{HIDDEN_[0-9A-F]{8}\}")


def paths(settings: Settings) -> dict[Key, Path]:
    return {"triggers": settings.triggers, "heartbeat": settings.triggers.parent / heartbeat_md.FILE}


@dataclass(frozen=True)
class Verdict:
    """What saving a text would mean."""

    loaded: Loaded
    objections: list[str]  # of the guard
    errors: list[Remark]  # that stand in the way: the file's own, and those that it causes in the others
    report: Report | None  # None when there are objections, as it could show what a variable holds

    @property
    def ok(self) -> bool:
        return not self.objections and not self.errors


class Document:
    """Its methods take the real text. What goes to a browser goes through `mask.hide`."""

    def __init__(self, site: Site, key: Key) -> None:
        self.ambient, self._settings, self._sign = site.ambient, site.ambient.settings, site.access.sign
        self.key, self.path = key, paths(self._settings)[key]
        self.is_checklist = key == "heartbeat"
        self.unguarded = self._settings.web_edit == "all"
        self.read_only = self._settings.web_edit == "none"
        self.disk = files.read(self.path)
        self._covered = [self.disk.text]  # by the mask
        self._loads: dict[str, Loaded] = {}
        self._verdicts: dict[str, Verdict] = {}

    @property
    def template(self) -> str:
        name = heartbeat_md.FILE if self.is_checklist else "triggers.yaml"
        return (package_files("bot.config") / "starter" / name).read_text(encoding="utf-8")

    @cached_property
    def mask(self) -> Mask:
        with self.ambient.db.read() as session:
            published = self.ambient.services.catalog.shared(session).secrets
        secrets = secrets_of(self.disk.text, self.load(self.disk.text)) | published
        return Mask(self.disk.text, secrets, self._sign)

    def also_hide(self, earlier: str) -> None:
        """Make the mask cover an earlier version too, which may hold secrets that the file no longer does."""
        secrets = {*self.mask.marks, *secrets_of(earlier, self.load(earlier))}
        self._covered.append(earlier)
        self.mask = Mask("\n".join(self._covered), secrets, self._sign)

    def real(self, shown: str) -> str:
        """A text from the browser, with its secrets put back: the file's, or else those of a kept version."""
        for version in versions.kept(self.path) if self._lost_marks(shown) else ():
            with suppress(Refused):
                self.also_hide(files.read(version.path).text)
            if not self._lost_marks(shown):
                break
        return self.mask.restore(shown)

    def _lost_marks(self, text: str) -> list[str]:
        return [mark for mark in _MARK.findall(self.mask.restore(text)) if mark not in self.disk.text]

    def hand_out(self) -> str:
        """The file's version, for a text that is based on it. From now on, `base` knows it."""
        bases.remember(self.ambient.db, self.key, self.disk.version, self.mask.hide(self.disk.text))
        return self.disk.version

    def base(self, version: str) -> str | None:
        """What the file said at that version, with its secrets hidden. None if that is not known."""
        if version == self.disk.version:
            return self.mask.hide(self.disk.text)
        shown = bases.recall(self.ambient.db, self.key, version)
        return shown and self.mask.hide(shown)

    def load(self, text: str) -> Loaded:
        if text not in self._loads:
            self._loads[text] = load(self._settings.triggers, self._settings, {self.path.name: text})
        return self._loads[text]

    def judge(self, text: str) -> Verdict:
        if text not in self._verdicts:
            self._verdicts[text] = self._judge(text)
        return self._verdicts[text]

    def _judge(self, text: str) -> Verdict:
        loaded = self.load(text)
        if lost := self._lost_marks(text):
            line = text[: text.index(lost[0])].count("\n") + 1
            why = f"{lost[0]} stands for a secret that is no longer in the file; put a variable in its place"
            return Verdict(loaded, [], [Remark(file=str(self.path), line=line, message=why)], None)
        if objections := [] if self.unguarded or text == self.disk.text else self._objections(text):
            return Verdict(loaded, [self.mask.hide(each) for each in objections], [], None)
        report = report_on(loaded, self._settings, self.ambient.now, 1)
        old = {(error.file, error.message) for error in self.load(self.disk.text).errors}
        errors = [each for each in report.errors if each.file == str(self.path) or (each.file, each.message) not in old]
        return Verdict(loaded, [], errors, report)

    def is_one_way(self, text: str) -> bool:
        """Whether, once it is saved, the guard would refuse to put back what the file says now."""
        if self.unguarded or not self.judge(text).ok:
            return False
        guard = Guard(
            [_entries_in(self.load(text))], self.load(self.disk.text), self.mask.marks.keys(), self._settings.environ
        )
        return bool(guard.objections() or self._widenings([self._written(text)], self.disk.text))

    def save(self, text: str) -> str | None:
        """Replace the file as it was read. Returns why the version before could not be kept, if it could not.

        Raises Conflict, or Refused unless the verdict is ok. A text that the file already holds counts as saved.
        """
        if self.read_only:
            raise Refused("The editor saves nothing here, because AMBIENT_WEB_EDIT is none.")
        if not (verdict := self.judge(text)).ok:
            raise Refused(f"Not saved: {(verdict.objections or [verdict.errors[0].message])[0]}")
        with self.ambient.db.write() as session:
            return saving.save(session, self.ambient.now, self.path, self.disk, text)

    def _objections(self, text: str) -> list[str]:
        after, (shared, triggers) = self.load(text), self._published
        known = [_entries_in(self.load(self.disk.text)), entries_of(shared.raw, triggers)]
        guard = Guard(known, after, self.mask.marks.keys(), self._settings.environ)
        # The guard comes first: where an edit reads a variable, the others' words could show its value.
        written = [self._written(self.disk.text), Written.published(shared, triggers, self._settings.environ)]
        objections = guard.objections() or self._widenings(written, text)
        # Anywhere but under its key, a secret would be shown in the clear once the file is saved.
        still_hidden = Mask(text, secrets_of(text, after), self._sign).hide(text)
        if str(self.path) not in after.broken and any(secret in still_hidden for secret in self.mask.marks):
            objections.append("it moves a hidden secret to where it would be shown")
        return objections

    def _widenings(self, known: list[Written], text: str) -> list[str]:
        people, after = self.ambient.people, self._written(text)
        with self.ambient.db.read() as session:
            remembered = {name for names in session.exec(select(Fact.sources)) for name in names}
        readership = Readership(known, after, people, remembered)
        return [*widenings(known, after, people, self._settings), *readership.widenings()]

    def _written(self, text: str) -> Written:
        return Written.in_files(self.load(text), None if self.is_checklist else text)

    @cached_property
    def _published(self) -> tuple[Shared, Sequence[tuple[str, Json]]]:
        """The last good configuration, without which a file that no longer parses could not be mended here."""
        ambient = self.ambient
        with ambient.db.read() as session:
            from_files = col(Trigger.file).is_not(None), col(Trigger.removed_at).is_(None)
            triggers = {copies.entry_name(row): row.spec for row in session.exec(select(Trigger).where(*from_files))}
            return ambient.services.catalog.shared(session), list(triggers.items())


def _entries_in(loaded: Loaded) -> Entries:
    return entries_of(loaded.shared.raw, ((each.name, each.raw) for each in loaded.triggers))
