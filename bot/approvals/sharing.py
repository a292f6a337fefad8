"""Before words from a DM go to an approver, the person whose DM it is sees them and agrees.

Their card is an approval of the kind `share`. It holds the approver's card, and a yes only posts that: nothing ever
carries out a `share`.
"""

from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlmodel import Session, select

from bot.actions.proposals import Prepared
from bot.approvals import asker_notes, cards
from bot.approvals.card_text import SHARE
from bot.delivery.text import literal
from bot.store.tables import Approval, Json, Run


class Held(BaseModel):
    """The approver's card, but for its title and what it shows. Those are the `share`'s own."""

    intro: str
    proposal: Json
    editable: bool
    approver: str
    approver_name: str


def ask(
    session: Session, now: datetime, run: Run, prepared: Prepared, held: Held, asker: str, **place: Any
) -> Approval:
    name = literal(held.approver_name)
    preface = f"This needs approval from {name}. May I show them what follows? They see nothing else that was said."
    return cards.propose(
        session,
        now,
        kind=SHARE,
        title=prepared.title,
        shown=prepared.shown,
        proposal=held.model_dump(),
        intro=f"{preface}\n\n{held.intro}",
        run=run,
        person=asker,
        private_to=asker,
        **place,
    )


def apply_decision(session: Session, now: datetime, share: Approval) -> None:
    """In the transaction of the asker's yes, post the approver's card."""
    if share.status != "approved":
        return
    held = Held.model_validate(share.proposal)
    card = cards.propose(
        session,
        now,
        kind="tool",
        title=share.title,
        shown=share.shown,
        proposal=held.proposal,
        intro=held.intro,
        editable=held.editable,
        subject=asker_notes.subject_of(share),
        run=session.get_one(Run, share.run_id),
        private_to=held.approver,
    )
    asker_notes.waits(session, now, card, held.approver_name)


def passed_on(session: Session, share: Approval) -> Approval | None:
    """The approver's card, once the asker has agreed."""
    return session.exec(select(Approval).where(Approval.subject == asker_notes.subject_of(share))).first()
