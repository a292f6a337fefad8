"""The free rules that tell, from one message alone, whether it may be a question or a promise."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.listening.promised_time import due_time
from bot.listening.promises import promises_in
from bot.listening.questions import asks
from bot.listening.talk import is_human
from bot.listening.words import addressed
from bot.store.tables import HeardMessage, LooseEndKind


@dataclass(frozen=True)
class Suspect:
    message: HeardMessage
    kind: LooseEndKind
    zone: ZoneInfo  # its writer's
    waits_on: str | None  # the person who was asked, or who promised; None for anybody
    due_at: datetime | None = None  # of a promise


def could_be_one(message: HeardMessage) -> bool:
    """For those who would have to look its writer's zone up."""
    return is_human(message) and bool(promises_in(message.text) or asks(message.text))


def suspect(message: HeardMessage, zone: ZoneInfo) -> Suspect | None:
    """Of several promises in one message, the last to fall due counts."""
    if not could_be_one(message):
        return None
    times = (_due(words, message, zone) for words in promises_in(message.text))
    if due_at := max(filter(None, times), default=None):
        return Suspect(message, LooseEndKind.PROMISE, zone, message.person, due_at)
    if asks(message.text):
        asked = (each for each in addressed(message.text) if each != message.person)
        return Suspect(message, LooseEndKind.QUESTION, zone, next(asked, None))
    return None


def _due(words: str, message: HeardMessage, zone: ZoneInfo) -> datetime | None:
    """A "tomorrow" that was over when the message was edited may be what the edit put in."""
    due_at = due_time(words, message.written_at, zone)
    if due_at and message.edited_at and due_at <= message.edited_at:
        return due_time(words, message.edited_at, zone) or due_at
    return due_at
