"""What a watch's card stores, and how many watches a person may have."""

from pydantic import BaseModel
from sqlmodel import Session, select

from bot.store import values
from bot.store.tables import Approval, Json, Trigger
from bot.triggers import watches
from bot.triggers.cursors import Move

KIND = "watch"  # of its card
MAX_EACH = 25  # watches and cards that wait, for one person
NO_ROOM = f"A person can have {MAX_EACH} watches, with the cards that wait. One must be deleted first."


class Proposal(BaseModel):
    trigger: Json  # its entry
    links: Json
    person: str | None  # None in a channel
    origin: str | None
    baseline: list[Move] = []  # what the trial saw, so that a change while the card waits is news


def waiting(session: Session, maker: str) -> list[Approval]:
    query = select(Approval).where(Approval.kind == KIND, Approval.status == "pending", Approval.person == maker)
    return list(session.exec(query))


def has_room(session: Session, maker: str) -> bool:
    """Holds the person's count still to the end of the transaction."""
    values.lock(session, f"watches:{maker}")
    return len(watches.live(session, Trigger.maker == maker)) + len(waiting(session, maker)) < MAX_EACH


def same_as(session: Session, maker: str, proposal: Proposal) -> str | None:
    """The watch or the waiting card of theirs that differs from this by its name at most."""

    def is_same(entry: Json, links: Json) -> bool:
        return ({**entry, "name": ""}, links) == ({**proposal.trigger, "name": ""}, proposal.links)

    for watch in watches.live(session, Trigger.maker == maker):
        if is_same(watch.spec, watch.links):
            return f"the watch “{watch.name}”{', which is paused' if watch.paused_by else ''}"
    for card in waiting(session, maker):
        if is_same(card.proposal["trigger"], card.proposal["links"]):
            return f"approval {card.id}, which waits"
    return None
