"""A rule that waits for its ✅."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session, col, select

from bot.approvals import cards
from bot.config.expressions import Expression
from bot.config.triggers import TriggerSpec
from bot.conversations import threads
from bot.store.catalog import digest
from bot.store.tables import Approval, Run, Thread, Trigger
from bot.triggers import rules

RULE = "rule"  # the kind of its card


class Proposal(BaseModel):
    """It has one of `when` and `instruction`."""

    trigger_id: int
    when: str | None = None
    instruction: str | None = None
    hides_alerts: bool = False

    @property
    def subject(self) -> str:
        return f"{RULE}:{self.trigger_id}:{digest([self.when, self.instruction])}"

    def is_in_force(self, session: Session, trigger: Trigger, spec: TriggerSpec) -> bool:
        stored = (rule for rule in rules.of(session, trigger.id) if rules.applies(rule, spec))
        same = any((rule.expression, rule.instruction) == (self.when, self.instruction) for rule in stored)
        return same or (self.when is not None and Expression(self.when) in spec.ignore)


class Card(BaseModel):
    proposal: Proposal
    title: str
    intro: str
    shown: str
    gist: str  # what it would have hidden, in a sentence with no item in it


def cards_in(session: Session, thread: Thread) -> list[Approval]:
    """The rules that were proposed there, oldest first."""
    its_runs = select(Run.id).where(Run.lane == thread.lane)
    query = select(Approval).where(Approval.kind == RULE, col(Approval.run_id).in_(its_runs))
    return list(session.exec(query.order_by(col(Approval.id))))


def post(session: Session, now: datetime, run: Run, thread: Thread, person: str, card: Card) -> bool:
    """False if it waits in this thread already. One for the same rule that waits elsewhere gives way."""
    subject = card.proposal.subject
    same = [each for each in cards_in(session, thread) if each.subject == subject]
    if any(each.status == "pending" or each.run_id == run.id for each in same):
        return False
    cards.withdraw(session, now, subject, "a newer card replaces it")
    cards.propose(
        session,
        now,
        kind=RULE,
        title=card.title,
        intro=card.intro,
        shown=card.shown,
        proposal=card.proposal.model_dump(),
        run=run,
        subject=subject,
        person=person,
        **threads.place_of(thread),
    )
    return True
