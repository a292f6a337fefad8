"""Reading one message afresh from Slack, with its thread. Nothing of it is stored."""

from dataclasses import dataclass

from bot.delivery import outbox
from bot.delivery.slack_messages import time_of
from bot.delivery.text import labels_only, plain
from bot.listening import fresh
from bot.listening.raising import title_of
from bot.people.audience import Audience
from bot.people.channels import NO_ANSWER, is_channel
from bot.runs.services import Services
from bot.sources.errors import SourceError
from bot.store.tables import HeardMessage


@dataclass(frozen=True)
class Spot:
    """Where a message stands."""

    channel: str
    ts: str
    thread_ts: str | None = None  # of its root, if it is known to be a reply


@dataclass(frozen=True)
class Found:
    message: HeardMessage
    thread: list[HeardMessage]  # oldest first, the message among them

    @property
    def title(self) -> str:
        return title_of(self.message)


def read(services: Services, spot: Spot) -> Found | None:
    """None if it has been deleted. Raises SourceError."""
    thread = fresh.thread_now(services, spot.channel, spot.thread_ts or spot.ts)
    message = next((each for each in thread if each.ts == spot.ts), None)
    if message and message.thread_ts and not spot.thread_ts:  # Slack gives a reply alone, when asked by its own ts
        return read(services, Spot(spot.channel, spot.ts, message.thread_ts))
    if message:
        return Found(message, thread)
    own = _own_post(services, spot)
    return Found(own, [own, *thread]) if own else None


def can_read(services: Services, place: str, channel: str) -> bool:
    """Whether all who read that place can read the channel just now. Raises SourceError if Slack does not say."""
    people = services.people
    audience = Audience(people, place, asker=people.reader(place) or people.owner)
    if audience.sees(channel):
        return True
    described = (audience.described(each).trouble for each in (channel, place) if is_channel(each))
    if NO_ANSWER in (*audience.troubles, *described):
        raise SourceError("Slack did not say who is in the channel")
    return False


def _own_post(services: Services, spot: Spot) -> HeardMessage | None:
    """A reading leaves out what Ambient wrote, such as a stand-up question."""
    with services.db.read() as session:
        post = outbox.message_at(session, spot.channel, spot.ts)
    if post is None or post.refused:  # as a deleted one is marked
        return None
    text, at = plain(labels_only(post.text)), time_of(spot.ts)
    return HeardMessage(
        channel=spot.channel, ts=spot.ts, thread_ts=post.thread_ts, by_bot=True, text=text, written_at=at
    )
