"""Setting a reminder of a message, as the chat tool and the message shortcut do."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlmodel import Session, select

from bot.conversations import reminders
from bot.conversations.scheduling import HORIZON, local_time
from bot.conversations.unanswered import reading
from bot.conversations.unanswered.reading import Found, Spot
from bot.loose_ends import reminding, rows, telling
from bot.people.channels import MISSING_SCOPE
from bot.people.directory import is_dm_id
from bot.runs.services import Services
from bot.sources.errors import SourceError
from bot.sources.loose_ends import NOT_ENDED
from bot.sources.slack_workspace import Refusal
from bot.store.tables import LooseEnd, LooseEndKind

# The same whether it is private or does not exist.
CLOSED = "That channel cannot be read. We must both be in it: type /invite there and choose this app."


class NotSet(Exception):
    """The message is plain text, for the person who asked."""


def check_time(services: Services, person: str, at: datetime) -> None:
    """Raises NotSet."""
    now = services.clock.now()
    if at <= now:
        raise NotSet(f"That time has passed: it is {local_time(now, services.people.zone(person))}.")
    if at > now + HORIZON:
        raise NotSet(f"A reminder can be at most {HORIZON.days} days ahead.")


def find(services: Services, person: str, spot: Spot) -> Found:
    """The message, if both the bot and the person can read it. It asks Slack. Raises NotSet."""
    if is_dm_id(spot.channel):
        raise NotSet("That message is in a DM, where I cannot see anybody else answer. Choose one in a channel.")
    with _asking_slack():
        if not reading.can_read(services, person, spot.channel):
            raise NotSet(CLOSED)
        found = reading.read(services, spot)
    if found is None:
        raise NotSet("That message has been deleted.")
    return found


def set_reminder(
    session: Session,
    services: Services,
    person: str,
    found: Found,
    at: datetime,
    *,
    since: str,
    asked_in: int | None = None,
    asked_by: int | None = None,
) -> str:
    """Asking again for the same message moves it. Returns plain words that quote nothing. Raises NotSet."""
    has_room, message = reminders.has_room(session, person), found.message  # it keeps a second request waiting
    same = LooseEnd.reminds == person, LooseEnd.channel == message.channel, LooseEnd.ts == message.ts
    end = _taken_back(session, services, session.exec(select(LooseEnd.id).where(*same, NOT_ENDED)).first())
    was_pending = end is not None and end.due_at is not None
    if not (has_room or was_pending):
        raise NotSet(f"A person can have {reminders.MAX_EACH} reminders and schedules. One must be deleted first.")
    end = end or _add(session, person, found)
    end.title, end.snoozed_by, end.snoozed_until = found.title, None, None
    check = reminding.Check(loose_end=end.id, since=since, asked_in=asked_in, asked_by=asked_by)
    reminding.schedule(session, services.clock.now(), end, at, reminding.REMINDER, check)
    telling.show(session, services, end)
    when = local_time(at, services.people.zone(person))
    return f"Reminder {'moved' if was_pending else 'set'}: a DM on {when}, unless somebody else has answered by then."


def _taken_back(session: Session, services: Services, end_id: int | None) -> LooseEnd | None:
    """The earlier reminder, locked and without its run, if it is still open."""
    if end_id is None:
        return None
    reminding.cancel(session, services, end_id, "moved to another time")
    end = rows.lock(session, end_id)
    return end if end and not end.ended_at else None


def _add(session: Session, person: str, found: Found) -> LooseEnd:
    message = found.message
    end = LooseEnd(
        kind=LooseEndKind.QUESTION,
        subject=f"reminder:{person}:{message.channel}:{message.ts}",
        title=found.title,
        private_to=person,
        reminds=person,
        channel=message.channel,
        ts=message.ts,
        thread_ts=message.thread_ts,
        author=None if message.by_bot else message.person,
        opened_at=message.written_at,
    )
    session.add(end)
    session.flush()
    return end


@contextmanager
def _asking_slack() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        scope = " This app also lacks a scope for it, which ambient doctor names."
        raise NotSet(CLOSED + (scope if refusal.code == MISSING_SCOPE else "")) from None
    except SourceError as error:
        raise NotSet(f"No reminder was set: {error}. Try again in a moment.") from None
