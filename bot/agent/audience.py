"""What a run may be shown, whether it has seen anything private, and moving its answer to the asker's DM.

A run that has seen something of one person's DM is *private*: its notes are kept apart, and it notifies a channel only
by a card.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.agent.ask import Ask, without_last_words
from bot.agent.caller import Caller
from bot.agent.persona import Persona
from bot.people.audience import Audience
from bot.sources.tables import is_table
from bot.store.tables import RunKind


@dataclass(frozen=True)
class Outset:
    """How a run's thinking begins."""

    audience: Audience
    private: bool
    ask: Ask  # without what it may not be shown


def outset_of(job: Caller, ask: Ask) -> Outset:
    if job.audience.moved:
        return Outset(job.audience, True, in_dm(ask, job.audience))
    audience = replace(job.audience, place=ask.to, reader=ask.reader)
    if ask.reader is None:
        return Outset(audience, False, ask)
    if _is_personal(job, ask) or any(is_table(finding.source, job.shared) for finding in ask.findings):
        return Outset(audience, True, ask)
    public = [said for said in ask.history if not said.private]
    # A configured trigger that can notify is shown only what anyone may see, so that it needs no card for that.
    if ask.tools and job.shared.channels and "notify" in Persona.named(job.shared, ask.agent).allowed:
        context = without_last_words(ask) if ask.said_privately else ask.context
        shown = ask.model_copy(update={"history": public, "context": context})
        return Outset(replace(audience, reader=None), False, shown)
    return Outset(audience, ask.said_privately or len(public) < len(ask.history), ask)


def in_dm(ask: Ask, audience: Audience) -> Ask:
    """The ask of a run that has moved."""
    place = {"to": audience.place, "thread_ts": None, "parent_id": None}
    return ask.model_copy(update={"reader": audience.reader, **place})


def admit(job: Caller, audience: Audience, may_read: Callable[[Audience], bool]) -> bool:
    """Whether the run may read something. What only the asker may read moves the run to their DM, for good."""
    if may_read(audience):
        return True
    if not (audience.may_move and may_read(audience.in_dm())):
        return False
    job.audience, job.progress.private = audience.in_dm(), True
    with job.claim.transaction() as (_, run):
        run.private_to = job.run.private_to = job.audience.reader
    return True


def _is_personal(job: Caller, ask: Ask) -> bool:
    """True unless its words come from the configuration alone."""
    run = job.run
    return run.kind != RunKind.TRIGGER or run.private_to is not None or ask.personal
