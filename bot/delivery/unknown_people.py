"""Telling the owner of someone in the settings or under `people` whom Slack does not know."""

from datetime import datetime

from sqlmodel import Session

from bot.delivery import notices
from bot.delivery.text import literal
from bot.people.directory import MENDS


def report(session: Session, now: datetime, entry: str, code: str | None) -> None:
    """For `People`'s `on_lookup`."""
    if code is None:
        forget(session, entry)
    else:
        text = f"I could not find **{literal(entry)}** in Slack ({code}). {MENDS[code]}."
        notices.tell(session, now, f"person:{entry}", text)


def forget(session: Session, entry: str) -> None:
    """They were found, or are no longer looked for."""
    notices.clear(session, f"person:{entry}")
