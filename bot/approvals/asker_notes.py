"""Telling somebody who agreed to a card in an approver's DM, which they cannot see, what becomes of it."""

from datetime import datetime

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import card_text
from bot.delivery import outbox
from bot.delivery.text import literal
from bot.store.tables import Approval

_AGREED = "agreed:"


def subject_of(share: Approval) -> str:
    """The subject of the approver's card, which leads back to the asker's."""
    return f"{_AGREED}{share.id}"


def waits(session: Session, now: datetime, card: Approval, approver_name: str) -> None:
    until = f"until {card.due_at:%d %b %H:%M} UTC"
    _tell(session, now, card, f"It now waits for {approver_name}, {until}. I will tell you here how it ends.")


def not_approved(session: Session, now: datetime, card: Approval) -> None:
    _tell(session, now, card, f"{card.verdict.rstrip('.')}, so it was not run: {card.title}")


def ended(session: Session, now: datetime, card: Approval, result: Result) -> None:
    edited = " after an edit" if card.revision else ""
    _tell(session, now, card, f"{card.verdict}{edited}: {card.title} ({card_text.fate(result)})")


def _tell(session: Session, now: datetime, card: Approval, words: str) -> None:
    """Any other card has nobody to tell."""
    if card.kind != "tool" or not (card.subject or "").startswith(_AGREED):
        return
    if share := session.get(Approval, int((card.subject or "").removeprefix(_AGREED))):
        text = literal(words)
        note = outbox.post(session, now, text, kind="reply", parent_id=share.message_id, private_to=share.private_to)
        note.trigger = share.trigger
