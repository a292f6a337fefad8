"""What a run may see of one person's DM, and whether it has seen any.

A run that has is *private*: its notes are kept apart, and it notifies a channel only by a card.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.agent.ask import Ask, Finding
from bot.agent.caller import Caller
from bot.agent.persona import Persona
from bot.sources.tables import TABLES
from bot.store.tables import RunKind


@dataclass(frozen=True)
class Audience:
    reader: str | None  # whose private rows the run may be shown
    private: bool  # from the start
    ask: Ask  # without what it may not be shown


def audience_of(job: Caller, ask: Ask) -> Audience:
    if ask.reader is None:
        return Audience(None, False, ask)
    if _is_personal(job, ask) or _holds_private_rows(ask.findings):
        return Audience(ask.reader, True, ask)
    public = [said for said in ask.history if not said.private]
    # A configured trigger that can notify is shown only what anyone may see, so that it needs no card for that.
    if ask.tools and job.shared.channels and "notify" in Persona.named(job.shared, ask.agent).allowed:
        return Audience(None, False, ask.model_copy(update={"history": public}))
    return Audience(ask.reader, len(public) < len(ask.history), ask)


def shows_private_rows(source: str) -> bool:
    return source in TABLES


def _holds_private_rows(findings: Sequence[Finding]) -> bool:
    return any(shows_private_rows(finding.source) for finding in findings)


def _is_personal(job: Caller, ask: Ask) -> bool:
    """True unless its words come from the configuration alone."""
    run = job.run
    return run.kind != RunKind.TRIGGER or run.private_to is not None or ask.personal
