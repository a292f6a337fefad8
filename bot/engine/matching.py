"""Finding the row of each trigger that is published, so that it keeps its cursors, its pause and its record."""

from datetime import datetime

from sqlmodel import Session

from bot.config.fields import camel
from bot.delivery.outbox import OWNER
from bot.engine.placing import Placed
from bot.people.directory import LOCAL
from bot.schedule import Once
from bot.store import catalog, values
from bot.store.tables import Json, Trigger
from bot.triggers import copies
from bot.triggers.names import rename


class Matching:
    """`rows` are all that are stored, by name, and locked."""

    def __init__(self, session: Session, now: datetime, rows: dict[str, Trigger], owner_ids: set[str]) -> None:
        self.session, self.now, self.rows, self.owner_ids = session, now, rows, owner_ids

    def holder(self, person: str | None) -> str | None:
        """The owner's copy stays theirs when Slack first says who they are."""
        return LOCAL if person in self.owner_ids else person

    def match(self, wanted: list[Placed], kept: set[int]) -> list[tuple[Trigger, Placed]]:
        """The row of each: the one that it had, one that was renamed, or a new one."""
        holders = {each.name: self.holder(each.person.id) if each.person else None for each in wanted}
        of_files = [row for row in self.rows.values() if row.file]
        same = {row.name: row for row in of_files if (row.name, self.holder(row.person)) in holders.items()}
        absent = [row for row in of_files if row.name not in same and row.id not in kept]
        # By what they say apart from their names, to tell a renamed trigger from a new one.
        leaving = {(unnamed(row.spec), self.holder(row.person)): row for row in absent}
        just_left = [(row, {copies.entry_name(row), unnamed(row.spec)}) for row in absent if not row.removed_at]
        for name in (holders.keys() & self.rows.keys()) - same.keys():  # another person's trigger gives way
            rename(self.session, self.rows[name], f"{name}-{self.rows[name].id}")
        matched = []
        for each in wanted:
            row = same.get(each.name)
            if row is None and leaving and (row := leaving.pop((unnamed(each.raw), holders[each.name]), None)):
                rename(self.session, row, each.name)
            if row is None or row.removed_at:
                marks = {each.entry.name, unnamed(each.raw)} if just_left else set()
                row = self._arrive(row, each, [old for old, its in just_left if its & marks])
            matched.append((row, each))
        return matched

    def _arrive(self, row: Trigger | None, placed: Placed, just_left: list[Trigger]) -> Trigger:
        """A row that is new, or back. `just_left` are those of its entry that leave in this save."""
        entry = placed.entry
        row = row or Trigger(name=placed.name, type=entry.spec.type, spec=placed.raw, created_at=self.now)
        self.session.add(row)
        if before := [old for old in just_left if copies.is_copy(old) != bool(placed.person)]:
            copies.take_over(self.session, row, before)
            copies.pass_on_rules(self.session, row, before, self._reader_of(placed))
            row.removed_at = row.removed_at and self.now  # it has missed nothing while it was away
        elif placed.person:
            row.paused_by = row.paused_by or values.get(self.session, copies.paused_key(entry.name))
            if isinstance(entry.spec.cadence(placed.zone), Once) and any(map(_has_fired, self._copies_of(entry.name))):
                row.last_slot_at = self.now  # so a time that had passed when they joined is not made up
        return row

    def _reader_of(self, placed: Placed) -> set[str]:
        """The ids of the one person who gets its posts. Nobody's own rules should come to hide a channel's news."""
        if placed.person and (person := placed.person.id):
            return self.owner_ids if person in self.owner_ids else {person}
        return self.owner_ids if not placed.person and placed.entry.spec.channel in (None, OWNER) else set()

    def _copies_of(self, entry: str) -> list[Trigger]:
        return [row for row in self.rows.values() if copies.is_copy(row) and copies.entry_name(row) == entry]


def _has_fired(row: Trigger) -> bool:
    return row.last_slot_at is not None


def unnamed(raw: Json) -> str:
    """A digest of what an entry says, apart from its name and whom it is copied for."""
    return catalog.digest({key: value for key, value in raw.items() if camel(key) not in ("name", "forEach")})
