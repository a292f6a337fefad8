"""What a run may see of one person's DM, and whether it has seen any.

A run that has is *private*: its notes are kept apart, and it notifies a channel only by a card.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session

from bot.agent.ask import Ask, Finding
from bot.agent.persona import Persona
from bot.runs.job import Job
from bot.sources.tables import TABLES
from bot.store import values
from bot.store.catalog import digest
from bot.store.tables import RunKind, Trigger

MARKED_ANSWERS = 200  # for each reader; far more than the histories of triggers hold
MARKED_CHARS = 200  # a history may keep only the start of an answer


@dataclass(frozen=True)
class Audience:
    reader: str | None  # whose private rows the run may be shown
    private: bool  # from the start
    ask: Ask  # without what it may not be shown


def audience_of(session: Session, job: Job, ask: Ask) -> Audience:
    if ask.reader is None:
        return Audience(None, False, ask)
    if _is_personal(session, job) or _holds_private_rows(ask.findings):
        return Audience(ask.reader, True, ask)
    marked = values.get(session, _marks_key(ask.reader), []) if ask.history else []
    public = [said for said in ask.history if _mark(said.text) not in marked]
    # A configured trigger that can notify is shown only what anyone may see, so that it needs no card for that.
    if ask.tools and job.shared.channels and "notify" in Persona.named(job.shared, ask.agent).allowed:
        return Audience(None, False, ask.model_copy(update={"history": public}))
    return Audience(ask.reader, len(public) < len(ask.history), ask)


def mark_private(session: Session, reader: str, answer: str) -> None:
    """An agent's triggers share one history, so the answer of a private one may be shown to another."""
    key = _marks_key(reader)
    values.lock(session, key)
    others = [mark for mark in values.get(session, key, []) if mark != _mark(answer)]
    values.put(session, key, [*others, _mark(answer)][-MARKED_ANSWERS:])


def _marks_key(reader: str) -> str:
    return f"private-answers:{reader}"


def _mark(text: str) -> str:
    return digest(text[:MARKED_CHARS])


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
