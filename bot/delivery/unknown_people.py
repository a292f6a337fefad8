"""Telling the owner of someone in the settings whom Slack does not know."""

from datetime import datetime

from sqlmodel import Session

from bot.delivery import notices
from bot.delivery.text import literal
from bot.people.directory import MENDS


def report(session: Session, now: datetime, entry: str, code: str | None) -> None:
    """For `People`'s `on_lookup`."""
    key = f"person:{entry}"
    if code is None:
        notices.clear(session, key)
    else:
        notices.tell(session, now, key, f"I could not find **{literal(entry)}** in Slack ({code}). {MENDS[code]}.")
