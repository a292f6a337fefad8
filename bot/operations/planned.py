"""What conversations have left for later: reminders, schedules and follow-ups."""

from datetime import datetime

from sqlmodel import Session

from bot.conversations import reminders, threads
from bot.operations import stop
from bot.operations.access import OPERATOR, Sight
from bot.operations.ambient import Ambient
from bot.operations.listing import cadence_of
from bot.operations.slots import deferrals, next_run
from bot.operations.views import Time, View
from bot.store.tables import Run, Thread, Trigger

FOLLOW_UP = "follow-up"


class Planned(View):
    kind: str  # reminder, schedule or follow-up
    id: int  # of its trigger, or of a follow-up's run
    at: Time | None  # None while it is switched off, or is being sent
    whose: str | None = None  # a teammate's name, if it is private to them; it then has no text and no thread
    text: str = ""
    thread_id: int | None = None  # where it was asked for
    trigger: str | None = None
    cadence: str = ""  # in English, if it recurs
    muted: bool = False
    disabled: bool = False  # by its failures


def planned(ambient: Ambient) -> list[Planned]:
    """As the operator may see them, soonest first."""
    follow_ups = stop.follow_ups(ambient, OPERATOR)
    with ambient.db.read() as session:
        sight, deferred = Sight(ambient, session, OPERATOR), deferrals(session)
        found = [_follow_up(ambient, session, sight, each) for each in follow_ups]
        for row in reminders.still_to_run(session):
            found.append(_asked(ambient, session, sight, row, next_run(ambient, row, deferred.get(row.id))))
    return sorted(found, key=lambda each: (each.at is None, each.at or ambient.now))


def _follow_up(ambient: Ambient, session: Session, sight: Sight, follow_up: stop.FollowUp) -> Planned:
    thread = session.get_one(Thread, threads.thread_id_of(session.get_one(Run, follow_up.id)))
    bare = Planned(kind=FOLLOW_UP, id=follow_up.id, at=follow_up.due_at)
    if thread.private_to and thread.private_to not in sight.ids:
        return bare.model_copy(update={"whose": ambient.people.name(thread.private_to)})
    return bare.model_copy(update={"text": follow_up.reason, "thread_id": thread.id})


def _asked(ambient: Ambient, session: Session, sight: Sight, row: Trigger, at: datetime | None) -> Planned:
    origin = reminders.origin_of(row.name)
    off = {"muted": bool(row.paused_by), "disabled": row.disabled_at is not None}
    bare = Planned(kind=origin.noun if origin else "schedule", id=row.id, at=at, trigger=row.name, **off)
    if row.person not in sight.ids:
        return bare.model_copy(update={"whose": ambient.people.name(row.person)})
    asked_in = session.get(Run, origin.run_id) if origin else None  # unless it was pruned
    own = {
        "text": reminders.text_of(row),
        "thread_id": threads.thread_id_of(asked_in) if asked_in else None,
        "cadence": "" if "at" in row.spec else cadence_of(ambient, row),
    }
    return bare.model_copy(update=own)
