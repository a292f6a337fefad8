"""Telling the next people of an alert that nobody has taken, and then of its recovery. It needs no model or money.

The courier asks once more before it sends either: see `delivery/escalations.py`.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from bot.config.escalation import Step
from bot.config.shared import Shared
from bot.delivery import notices, outbox
from bot.delivery.escalations import ESCALATION, RECOVERY
from bot.delivery.text import literal
from bot.loose_ends import alert_posts, escalation_text
from bot.people.channels import one_spelling
from bot.people.directory import OWNER, People
from bot.runs.services import Services
from bot.store.tables import AlertMessage, Json, LooseEnd, LooseEndStatus, Message

_UNKNOWN = "person:"  # before the email of somebody whom Slack had not named when the alert began


def freeze(steps: Sequence[Step], people: People, shared: Shared) -> list[Json]:
    """As they stand now. An edit of the file changes no alert that has begun."""
    return [
        {"after": step.after.total_seconds(), "to": [_place(name, people, shared) for name in step.to], "done": False}
        for step in steps
    ]


def one_name(people: People, place: str) -> str:
    """So that nobody is told twice under two names."""
    return OWNER if place in people.owner_ids else one_spelling(place)


def _place(name: str, people: People, shared: Shared) -> str:
    if name in shared.channels or name not in shared.people:
        return one_name(people, name)
    person = people.id_of(name)
    return one_name(people, person) if person else _UNKNOWN + shared.people[name].slack


def next_step_at(end: LooseEnd) -> datetime | None:
    to_come = (_time_of(end, step) for step in end.steps if not step["done"])
    return min(to_come, default=None) if end.status == LooseEndStatus.OPEN else None


def _time_of(end: LooseEnd, step: Json) -> datetime:
    return end.opened_at + timedelta(seconds=step["after"])


def take_steps(session: Session, services: Services, ends: Sequence[LooseEnd]) -> None:
    """All whose time has come, for locked alerts of one post. Each recipient gets one message, however many are due."""
    now, people = services.clock.now(), services.people
    to_tell: dict[str, dict[int, LooseEnd]] = {}
    for end in ends:
        due = [step for step in end.steps if not step["done"] and _time_of(end, step) <= now]
        end.steps = [step | {"done": True} if step in due else step for step in end.steps]
        for place in (place for step in due for place in step["to"]):
            to_tell.setdefault(place, {})[end.id] = end
    for place, its_ends in to_tell.items():
        entry = place.removeprefix(_UNKNOWN)
        if to := place if entry == place else people.id_of(entry):
            message = _post(session, services, ESCALATION, one_name(people, to), list(its_ends.values()), "")
            alert_posts.bring_up_to_date(session, services, message)
        else:
            text = f"I could not escalate **{literal(ends[0].trigger)}**: Slack has not said who {literal(entry)} is."
            outbox.post(session, now, text, kind=notices.KIND)


def tell_of_recovery(session: Session, services: Services, ends: Sequence[LooseEnd], said_in: Collection[str]) -> None:
    """One message for each who was told of any of them, or may yet turn out to have been."""
    if not ends:
        return
    people, by_id = services.people, {end.id: end for end in ends}
    of_these = col(Message.id).in_(alert_posts.messages_of(session, ends))
    links = select(Message.to, AlertMessage.loose_end_id).join(Message, col(Message.id) == AlertMessage.message_id)
    told: dict[str, dict[int, LooseEnd]] = {}
    have_it = {one_name(people, place) for place in said_in}
    query = links.where(of_these, Message.kind == ESCALATION, Message.status != "withdrawn")
    for to, end_id in session.exec(query.order_by(col(Message.id), col(AlertMessage.loose_end_id))):
        if end_id in by_id and to not in have_it:
            told.setdefault(to, {})[end_id] = by_id[end_id]
    for to, theirs in told.items():
        text = escalation_text.recovery(session, people, to, list(theirs.values()))
        _post(session, services, RECOVERY, to, list(theirs.values()), text)


def _post(session: Session, services: Services, kind: str, to: str, ends: Sequence[LooseEnd], text: str) -> Message:
    """It is of no run, so it opens no run's record to its reader; and in a line apart from the alert's own post."""
    first = ends[0]
    private_to = services.people.reader(to) if first.private_to else None
    message = outbox.post(session, services.clock.now(), text, to=to, kind=kind, urgent=True, private_to=private_to)
    message.trigger, message.line = first.trigger, f"{ESCALATION}:{to}:{first.trigger_id}"
    session.add_all(AlertMessage(loose_end_id=end.id, message_id=message.id) for end in ends)
    return message
