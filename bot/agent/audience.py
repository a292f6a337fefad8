"""What a run may see of one person's DM, and whether it has seen any.

A run that has is *private*: its notes are kept apart, and it notifies a channel only by a card.
"""

from collections.abc import Sequence

from sqlmodel import Session

from bot.agent.ask import Ask, Finding
from bot.agent.job import Job
from bot.agent.persona import Persona
from bot.sources.tables import TABLES
from bot.store.tables import RunKind, Trigger


def audience_of(session: Session, job: Job, ask: Ask) -> tuple[str | None, bool]:
    """Whose private rows the run may be shown, and whether it is private from the start."""
    if ask.reader is None:
        return None, False
    if _is_personal(session, job) or _holds_private_rows(ask.findings):
        return ask.reader, True
    # A configured trigger that can notify is shown only what anyone may see, so that it needs no card for that.
    notifies = ask.tools and job.shared.channels and "notify" in Persona.named(job.shared, ask.agent).allowed
    return (None if notifies else ask.reader), False


def shows_private_rows(source: str) -> bool:
    return source in TABLES


def _holds_private_rows(findings: Sequence[Finding]) -> bool:
    return any(shows_private_rows(finding.source) for finding in findings)


def _is_personal(session: Session, job: Job) -> bool:
    """True unless its words come from the configuration alone."""
    run = job.run
    trigger = session.get(Trigger, run.trigger_id) if run.kind == RunKind.TRIGGER and run.trigger_id else None
    if trigger is None or trigger.person:
        return True
    return getattr(job.services.catalog.spec(trigger), "conversation", None) == "main"
