"""Where a loose end stands, who may be shown it, and its items in the sources `alerts` and `loose_ends`."""

from datetime import datetime, tzinfo

from sqlmodel import col, select

from bot.delivery.slack_messages import permalink
from bot.people.audience import Audience
from bot.people.channels import is_channel
from bot.people.directory import OWNER, People
from bot.people.names import Names
from bot.store.tables import Json, LooseEnd, LooseEndKind, LooseEndStatus, Message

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


def channel_of(people: People, end: LooseEnd, post: Message | None) -> str | None:
    """Its channel's name, if it stands in one."""
    place = place_of(end, post)
    return people.channels.get(place).label if is_channel(place) else None


def is_shown(audience: Audience, end: LooseEnd, post: Message | None) -> bool:
    """Whether all of that audience could read it where it stands. It may ask Slack."""
    reader = audience.reader
    if end.private_to and not (reader and end.private_to in audience.people.ids_of(reader)):
        return False
    is_their_own = end.private_to is not None and (end.kind == LooseEndKind.ALERT or end.author == end.private_to)
    return is_their_own or audience.sees(place_of(end, post))


def alert_item(end: LooseEnd, post: Message | None, told: list[str], names: Names, zone: tzinfo) -> Json:
    """The fields that a post with no model gives come first. `told` are the names of those it was escalated to."""
    taken = end.closed_at if end.closed_by else None
    ending = "recovered" if end.status == LooseEndStatus.RECOVERED else "ended"
    return {
        "id": end.id,
        "title": names.in_text(end.title),
        "status": end.status,
        "began": _local(end.opened_at, zone),
        "escalated_to": ", ".join(told) or None,
        "acknowledged": f"by {names.person(end.closed_by)}, {_local(taken, zone)}" if end.closed_by else None,
        "recovered": None,
        ending: _local(end.ended_at, zone),
        "trigger": end.trigger,
        "snoozed_until": _local(end.snoozed_until, zone),
        "url": url_of(end, post),
        "times": {"began": end.opened_at, "acknowledged": taken, "ended": end.ended_at},
    }


def open_item(end: LooseEnd, post: Message | None, where: str | None, names: Names, zone: tzinfo) -> Json:
    return {
        "id": end.id,
        "title": names.in_text(end.title),
        "kind": end.kind,
        "by": end.author and names.person(end.author),
        "waits_on": waits_on(end, names),
        "in": where,
        "since": _local(end.opened_at, zone),
        "status": end.status,
        "snoozed_until": _local(end.snoozed_until, zone),
        "url": url_of(end, post),
        "times": {"began": end.opened_at},
    }


def waits_on(end: LooseEnd, names: Names) -> str | None:
    """An alert waits on whoever has acknowledged it."""
    person = end.closed_by if end.status == LooseEndStatus.ACKNOWLEDGED else end.waits_on
    return person and names.person(person)


def _local(time: datetime | None, zone: tzinfo) -> str | None:
    local = time and time.astimezone(zone)
    return local and f"{local:%a} {local.day} {local:%b %H:%M %Z}"
