"""What `ambient why` tells of alerts: how each stands, who was told of it, and who is next."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from sqlmodel import Session, col, or_, select

from bot.delivery.escalations import ESCALATION, RECOVERY, is_snoozed
from bot.loose_ends import alert_posts, alerts, escalation
from bot.operations.access import Sight
from bot.operations.ambient import Ambient
from bot.operations.record import Step
from bot.operations.words import when
from bot.people.channels import is_channel
from bot.sources.loose_ends import WITH_POST
from bot.store.tables import AlertMessage, LooseEnd, LooseEndStatus, Message, Run

MAX_TOLD = 5  # alerts; the others are counted


def steps(ambient: Ambient, session: Session, sight: Sight, run: Run, zone: tzinfo, *, standing: bool) -> list[Step]:
    """Of the alerts that a run told of. With `standing`, also of those of its trigger that are open or snoozed."""
    posts = select(Message.id).where(Message.run_id == run.id)
    its_own = col(LooseEnd.id).in_(select(AlertMessage.loose_end_id).where(col(AlertMessage.message_id).in_(posts)))
    current = alerts.NOT_ENDED | (col(LooseEnd.snoozed_until) > ambient.now)
    query = WITH_POST.where(alerts.IS_ALERT, LooseEnd.trigger_id == run.trigger_id)
    found = session.exec(query.where(or_(its_own, current) if standing else its_own).order_by(col(LooseEnd.id))).all()
    ends = [end for end, post in found if post and sight.reads(post)]
    story = _Story(ambient, zone)
    told = [Step(label="Alert", text=story.of(end)) for end in ends[:MAX_TOLD]]
    if len(ends) > MAX_TOLD:
        told.append(Step(label="Alert", text=f"and {len(ends) - MAX_TOLD:,} more"))
    return [*told, *story.messages(session, ends[:MAX_TOLD])]


class _Story:
    def __init__(self, ambient: Ambient, zone: tzinfo) -> None:
        self._people, self._now, self._zone = ambient.people, ambient.now, zone

    def of(self, end: LooseEnd) -> str:
        people, now, zone = self._people, self._now, self._zone
        parts = [f"began at {when(end.opened_at, now, zone)}"]
        if end.status == LooseEndStatus.OPEN:
            parts.append("nobody has acknowledged it")
        if end.closed_by and end.closed_at:
            parts.append(f"acknowledged by {people.name(end.closed_by)} at {when(end.closed_at, now, zone)}")
        if end.ended_at:
            ended = when(end.ended_at, now, zone)
            parts.append(f"closed at {ended}, as {end.ended_why}" if end.ended_why else f"recovered at {ended}")
        if end.snoozed_until and is_snoozed(end, now):
            parts.append(f"snoozed by {people.name(end.snoozed_by)} until {when(end.snoozed_until, now, zone)}")
        elif at := escalation.next_step_at(end):
            places = ", ".join(map(self._place, next(step["to"] for step in end.steps if not step["done"])))
            parts.append(f"it escalates to {places} {f'at {when(at, now, zone)}' if at > now else 'once it is on'}")
        return f"{end.title} ({'; '.join(parts)})"

    def messages(self, session: Session, ends: Sequence[LooseEnd]) -> Iterator[Step]:
        linked = col(Message.id).in_(alert_posts.messages_of(session, ends))
        query = select(Message).where(linked, col(Message.kind).in_([ESCALATION, RECOVERY]))
        for message in session.exec(query.order_by(col(Message.id))).all():
            if message.sent_at:
                fate = f"told at {when(message.sent_at, self._now, self._zone)}"
            else:
                fate = "not told" if message.due_at is None else "not told yet"
                fate += f": {message.error}" if message.error else ""
            yield Step(label=message.kind.capitalize(), text=f"{self._place(message.to)} was {fate}")

    def _place(self, to: str) -> str:
        if is_channel(to):
            return to if to.startswith("#") else self._people.channels.get(to).label
        reader = self._people.reader(to)
        return self._people.name(reader) if reader else to
