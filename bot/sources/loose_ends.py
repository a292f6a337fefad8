"""Where a loose end stands, who may be shown it, and its items in the sources `alerts` and `loose_ends`."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from sqlmodel import Session, col, select

from bot.delivery.escalations import ESCALATION
from bot.delivery.slack_messages import permalink
from bot.people.audience import Audience
from bot.people.channels import is_channel
from bot.people.directory import OWNER
from bot.people.names import Names
from bot.store.tables import AlertMessage, Json, LooseEnd, LooseEndKind, LooseEndStatus, Message
from bot.units import day_and_time

Found = tuple[LooseEnd, Message | None]  # with the post that told of it

WITH_POST = select(LooseEnd, Message).outerjoin(Message, col(Message.id) == LooseEnd.message_id)
NOT_ENDED = col(LooseEnd.ended_at).is_(None)


def url_of(end: LooseEnd, post: Message | None) -> str | None:
    """The permalink of a question or a promise, or of an alert's post once that is in Slack."""
    if end.channel and end.ts:
        return permalink("https://slack.com", end.channel, end.ts, end.thread_ts)
    if post and post.parts and post.channel and post.ts:
        return permalink("https://slack.com", post.channel, post.ts, post.thread_ts)
    return None


def place_of(end: LooseEnd, post: Message | None) -> str:
    """As `channel:` would say it."""
    return end.channel or (post.to if post else OWNER)


def is_shown(audience: Audience, end: LooseEnd, post: Message | None) -> bool:
    """Whether all of that audience could read it where it stands. It may ask Slack.

    A promise that went to its maker's DM is between them and Ambient.
    """
    reader, only_for = audience.reader, end.private_to or (post.private_to if post else None)
    if only_for and not (reader and only_for in audience.people.ids_of(reader)):
        return False
    is_their_own = only_for is not None and (end.kind == LooseEndKind.ALERT or end.author == only_for)
    return is_their_own or audience.sees(place_of(end, post))


def escalated(session: Session, ends: Iterable[LooseEnd]) -> dict[int, list[str]]:
    """For each of these alerts, the places that an escalation has reached, in that order."""
    first = min((end.id for end in ends), default=None)
    query = select(AlertMessage.loose_end_id, Message.to).join(Message, col(Message.id) == AlertMessage.message_id)
    query = query.where(Message.kind == ESCALATION, Message.status == "sent").order_by(col(Message.position))
    places: dict[int, list[str]] = {}
    for end_id, to in session.exec(query.where(col(AlertMessage.loose_end_id) >= first)) if first else ():
        places.setdefault(end_id, []).append(to)
    return places


class Wording:
    """Names, places and times as one audience is told them. It may ask Slack."""

    def __init__(self, audience: Audience, zone: tzinfo) -> None:
        self._audience, self._people, self._zone = audience, audience.people, zone
        self._names = Names(audience.people, audience)

    def title(self, end: LooseEnd) -> str:
        return self._names.in_text(end.title)

    def name(self, person: str | None) -> str | None:
        return person and self._names.person(person)

    def waits_on(self, end: LooseEnd) -> str | None:
        """An alert waits on whoever has acknowledged it."""
        return self.name(end.closed_by if end.status == LooseEndStatus.ACKNOWLEDGED else end.waits_on)

    def channel(self, end: LooseEnd, post: Message | None) -> str | None:
        place = place_of(end, post)
        return self._people.channels.get(place).label if is_channel(place) else None

    def alert_item(self, end: LooseEnd, post: Message | None, told: list[str]) -> Json:
        """The fields that a post with no model gives come first. `told` are the places that it was escalated to."""
        taken = end.closed_at if end.closed_by else None
        ending = "recovered" if end.status == LooseEndStatus.RECOVERED else "ended"
        return {
            "id": end.id,
            "title": self.title(end),
            "status": end.status,
            "began": self._local(end.opened_at),
            "escalated_to": ", ".join(dict.fromkeys(map(self._place, told))) or None,
            "acknowledged": taken and f"by {self.name(end.closed_by)}, {self._local(taken)}",
            "recovered": None,
            ending: self._local(end.ended_at),
            "trigger": end.trigger,
            "snoozed_until": self._local(end.snoozed_until),
            "url": url_of(end, post),
            "times": {"began": end.opened_at, "acknowledged": taken, "ended": end.ended_at},
        }

    def open_item(self, end: LooseEnd, post: Message | None) -> Json:
        return {
            "id": end.id,
            "title": self.title(end),
            "kind": end.kind,
            "by": self.name(end.author),
            "waits_on": self.waits_on(end),
            "channel": self.channel(end, post),
            "since": self._local(end.opened_at),
            "status": end.status,
            "snoozed_until": self._local(end.snoozed_until),
            "url": url_of(end, post),
            "times": {"began": end.opened_at},
        }

    def _place(self, to: str) -> str:
        if reader := self._people.reader(to):
            return self._names.person(reader)
        if not is_channel(to):
            return to
        return self._people.channels.get(to).label if self._audience.sees(to) else "a private channel"

    def _local(self, time: datetime | None) -> str | None:
        return day_and_time(time, self._zone) if time else None
