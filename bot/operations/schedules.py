"""The reminders and schedules that a person asked for in chat."""

from datetime import datetime

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.conversations import reminders
from bot.conversations.reminders import Asked
from bot.conversations.scheduling import local_time
from bot.operations.access import NotFound, Reader, ids_of, offer
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.labels import label_of
from bot.store.tables import Approval, Trigger
from bot.triggers.scheduling import add_trigger


def apply_decision(session: Session, now: datetime, ambient: Ambient, approval: Approval) -> None:
    """Store what the card showed. Its place among the person's schedules was kept while it waited."""
    if approval.status != "approved":
        return
    zone = ambient.people.zone(approval.person)
    trigger = add_trigger(session, now, approval.proposal["trigger"], zone, person=approval.person)
    first = local_time(max(now, trigger.next_fire_at or now), zone)
    cards.report(session, now, approval.id, Result(True, f"It is stored, and first runs on {first}."))


def schedules(ambient: Ambient, actor: Actor) -> list[Asked]:
    """Their own. Show them to this person alone."""
    with ambient.db.read() as session:
        theirs = [trigger for id in sorted(ids_of(ambient, actor.id)) for trigger in reminders.of_person(session, id)]
    return [reminders.describe(trigger, ambient.people) for trigger in theirs]


def delete(ambient: Ambient, actor: Actor, name: str) -> str:
    with ambient.db.write() as session:
        if any(reminders.delete(session, ambient.services, id, name) for id in ids_of(ambient, actor.id)):
            return f"Deleted {name.strip()}."
    names = [each.name for each in schedules(ambient, actor)]
    raise NotFound(f"You have no reminder or schedule named '{name}'{offer(name, names)}")


def delete_listed(ambient: Ambient, actor: Actor, trigger_id: int) -> str:
    """For a Delete button, which may be pressed after its reminder has gone out."""
    with ambient.db.write() as session:
        trigger = session.get(Trigger, trigger_id)
        origin = reminders.origin_of(trigger.name) if trigger and not (trigger.file or trigger.maker) else None
        if trigger is None or origin is None or trigger.person not in ids_of(ambient, actor.id):
            raise NotFound("That reminder or schedule is gone, or is not yours.")
        if trigger.removed_at:
            raise Refused(f"That {origin.noun} was already deleted.")
        if not reminders.delete(session, ambient.services, trigger.person, trigger.name):
            raise Refused(f"That {origin.noun} has already run, and will not run again.")
        return f"Deleted the {origin.noun} “{label_of(ambient, trigger, Reader(actor.id))}”."
