"""Who may see what, and who may change what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, or_, true
from sqlmodel import Session, col, select

from bot.config.triggers import TriggerSpec
from bot.operations.ambient import Actor, Ambient, Refused
from bot.people.directory import LOCAL
from bot.runs.record import Record
from bot.store.tables import Approval, Message, Run, RunKind, Trigger
from bot.triggers import access
from bot.triggers.access import offer as offer
from bot.triggers.copies import entry_name, is_copy

MAX_ID = 2**63 - 1
WATCHED_OVER = ("schedule", "watch", "rule", "change")  # a person's cards that approvers may decide in a channel


class NotFound(Refused):
    """It does not exist, or is not this person's to know of."""


class NotAllowed(Refused):
    pass


@dataclass(frozen=True)
class Reader:
    """Who is looking. `channels` holds those that the caller knows them to be in, as ids or as #names."""

    person: str
    channels: Collection[str] = ()


OPERATOR = Reader(LOCAL)  # at the terminal or the dashboard


class Sight:
    """What one reader may see.

    The owner sees all that is shared, though in Slack nothing of a private channel that they are not in. Anyone else
    sees what is theirs, and what goes to a channel that they are in.
    The operator also sees that other people's private triggers and runs exist, as they cost money and can fail, but
    never what was said in them.
    """

    def __init__(self, ambient: Ambient, session: Session, reader: Reader) -> None:
        self._ambient, self._session, self._reader = ambient, session, reader
        self.ids = ids_of(ambient, reader.person)
        self.is_owner = ambient.people.is_owner(reader.person)
        self.is_operator = reader.person == LOCAL

    @cached_property
    def _places(self) -> set[str]:
        """Their channels, also by the names under which posts have reached them."""
        channels = list(self._reader.channels)
        aliases = select(Message.to).where(col(Message.channel).in_(channels), col(Message.to).startswith("#"))
        places = [*channels, *self.ids, *(self._session.exec(aliases.distinct()) if channels else ())]
        return {place.lower() for place in places}

    def reaches(self, *places: str | None) -> bool:
        if self.is_owner:
            closed = (access.is_closed(self._ambient.people, place, self._reader.person) for place in places if place)
            return self.is_operator or not any(closed)
        return any(place and place.lower() in self._places for place in places)

    def own_or_shared(self, private_to: Any) -> ColumnElement[bool]:
        return or_(col(private_to).is_(None), col(private_to).in_(self.ids))

    def lists(self, trigger: Trigger) -> bool:
        return access.may_see(self._ambient.services, trigger, self._reader.person, self.reaches)

    def listed_runs(self) -> ColumnElement[bool]:
        if self.is_owner:
            return true() if self.is_operator else self.own_or_shared(Run.private_to)
        listed = [trigger.id for trigger in self._session.exec(select(Trigger)) if self.lists(trigger)]
        return or_(col(Run.private_to).in_(self.ids), col(Run.private_to).is_(None) & col(Run.trigger_id).in_(listed))

    def reads(self, message: Message) -> bool:
        if message.private_to:
            return message.private_to in self.ids
        return self.reaches(message.channel, message.to)

    def reads_record(self, run: Run, messages: Collection[Message]) -> bool:
        """Goes by where the run spoke, or would have: its trigger may point somewhere else by now."""
        if run.private_to:
            return run.private_to in self.ids
        if self.is_owner and run.kind == RunKind.TRIGGER and not self._is_of_watch(run):
            return True  # wherever it posts, it is of their own file
        return any(map(self.reads, messages)) if messages else self.reaches(Record.of(run).to)

    def _is_of_watch(self, run: Run) -> bool:
        return self._session.exec(select(Trigger.maker).where(Trigger.id == run.trigger_id)).first() is not None


def is_id(value: str) -> bool:
    """Whether a button's value can be a row's id."""
    return value.isascii() and value.isdigit() and len(value) < len(str(MAX_ID))


def ids_of(ambient: Ambient, person: str) -> set[str]:
    """The owner is one person, in Slack and at the terminal."""
    return ambient.people.ids_of(person)


def spec_of(ambient: Ambient, trigger: Trigger) -> TriggerSpec | None:
    """None where this process lacks a variable that the entry reads."""
    return access.spec_of(ambient.services, trigger)


def destination(ambient: Ambient, trigger: Trigger) -> str:
    return access.place_of(ambient.services, trigger)


def visible_trigger(ambient: Ambient, session: Session, name: str, reader: Reader, *, removed: bool = False) -> Trigger:
    """Of an entry with `forEach`, the reader's own copy, or else the first. Raises NotFound."""
    return visible_triggers(ambient, session, name, reader, removed=removed)[0]


def visible_triggers(
    ambient: Ambient, session: Session, name: str, reader: Reader, *, removed: bool = False
) -> list[Trigger]:
    """The one of that name, in any letter case; or the copies that the name of their entry means. Raises NotFound."""
    sight = Sight(ambient, session, reader)
    usable = true() if removed else col(Trigger.removed_at).is_(None)
    exact = session.exec(select(Trigger).where(Trigger.name == name, usable)).first() if name.isprintable() else None
    if exact and sight.lists(exact) and not exact.removed_at:
        return [exact]
    known = list(filter(sight.lists, session.exec(select(Trigger).where(usable).order_by(col(Trigger.id)))))
    if alike := access.named(known, name):
        return _meant([trigger for trigger in alike if not trigger.removed_at] or alike, sight)
    names = list(dict.fromkeys(map(entry_name, known)))
    raise NotFound(f"There is no trigger named '{name}'{offer(name, names)}")


def _meant(triggers: Sequence[Trigger], sight: Sight) -> list[Trigger]:
    """In Slack, somebody who has a copy means that one. The operator means all, with their own first."""
    own = [trigger for trigger in triggers if trigger.person in sight.ids]
    return own if own and not sight.is_operator else sorted(triggers, key=lambda each: each.person not in sight.ids)


def triggers_to_change(ambient: Ambient, actor: Actor, name: str, *, quieten: bool = False) -> list[Trigger]:
    """Those that are meant, if the actor may run them, or with `quieten` pause them and take that back.

    It may ask Slack, so call it before the transaction that takes them with `locked`.
    """
    services, may = ambient.services, access.may_pause if quieten else access.may_run
    with ambient.db.read() as session:
        reader = Reader(actor.id)
        triggers = _meant(_not_private(session, name), Sight(ambient, session, reader))
        triggers = triggers or _channels_watch(ambient, session, actor, name)
        triggers = triggers or visible_triggers(ambient, session, name, reader)
    for trigger in triggers:
        if not may(services, trigger, actor.id):
            who = access.who_may_pause(trigger) if quieten or not trigger.maker else "its maker or an approver"
            raise NotAllowed(f"Only {who} can do that to {name if is_copy(trigger) else trigger.name}.")
    return triggers


def locked(session: Session, triggers: Sequence[Trigger]) -> list[Trigger]:
    """The same rows as they are now, held to the end of the transaction. Raises NotFound if all have gone."""
    if rows := access.locked(session, triggers):
        return rows
    raise NotFound("That trigger no longer exists.")


def _channels_watch(ambient: Ambient, session: Session, actor: Actor, name: str) -> list[Trigger]:
    """The watch of that name, unless it is of a private channel that they have no say in."""
    shared = col(Trigger.maker).is_not(None), col(Trigger.person).is_(None), col(Trigger.removed_at).is_(None)
    return [
        watch
        for watch in access.named(session.exec(select(Trigger).where(*shared)).all(), name)
        if not ambient.people.channels.get(destination(ambient, watch)).private
        or access.may_pause(ambient.services, watch, actor.id)
    ]


def _not_private(session: Session, name: str) -> list[Trigger]:
    """Of exactly that name or entry, and not one that a person asked for in chat."""
    if not name.isprintable():
        return []
    begins = col(Trigger.name).startswith(name, autoescape=True), col(Trigger.removed_at).is_(None)
    rows = session.exec(select(Trigger).where(*begins).order_by(col(Trigger.id)))
    return [row for row in rows if name in (row.name, entry_name(row)) and (row.file or not (row.person or row.maker))]


def require_approver(ambient: Ambient, actor: Actor, to: str) -> None:
    if not ambient.people.is_approver(actor.id):
        raise NotAllowed(f"Only an approver can {to}.")


def may_decide(ambient: Ambient, person: str, approval: Approval) -> bool:
    """A card that names a person is theirs alone, except that approvers watch over what is set up in a channel."""
    if approval.person in ids_of(ambient, person):
        return ambient.people.is_user(person)
    shared = approval.person is None or (approval.kind in WATCHED_OVER and approval.private_to is None)
    return shared and ambient.people.is_approver(person)
