"""Loose ends follow what becomes of their messages."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from bot.runs.services import Services
from bot.store.tables import HeardMessage, LooseEnd, LooseEndKind

DELETED = "(a message that was deleted)"


def follow(
    session: Session, services: Services, channel: str, changed: Sequence[HeardMessage], deleted: Sequence[str]
) -> None:
    """`changed` are new, edited or reacted to, and `deleted` holds the `ts` of each that has gone."""
    gone = select(LooseEnd).where(
        LooseEnd.channel == channel, col(LooseEnd.ts).in_(deleted), LooseEnd.kind != LooseEndKind.ALERT
    )
    for end in session.exec(gone.order_by(col(LooseEnd.id)).with_for_update()).all() if deleted else ():
        end.title = DELETED
