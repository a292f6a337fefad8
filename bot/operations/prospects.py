"""What will become of a wake and of its text, as far as the run's own gates and budget can tell before it looks."""

from dataclasses import dataclass
from typing import Any

from bot.agent import availability, executor
from bot.agent.preview import preview
from bot.engine.holdback import held_back
from bot.operations.ambient import Ambient
from bot.runs.job import Job
from bot.runs.stop import Stopped
from bot.store.runs import RowClaim
from bot.store.tables import Json, Run, Trigger
from bot.triggers.base import TriggerWork
from bot.triggers.scheduling import run_columns


@dataclass(frozen=True)
class Prospect:
    """The texts are reasons, each None unless it applies."""

    stopped: str | None = None  # it ends before it looks
    no_model: str | None = None  # whatever it finds, no model answers
    short: str | None = None  # today's money does not reach for a request
    defers: bool = False  # it then waits for tomorrow, and does not go on without a model
    needs_news: bool = False  # with none it asks no model, whatever text it is given
    asks: bool = False  # it is sure to want a model


def prospect(ambient: Ambient, trigger: Trigger, given: Json) -> Prospect:
    """`given` is the run's input. It reads no source, and stores nothing."""
    times: Json = dict.fromkeys(("scheduled_for", "last_for", "updated_at"), ambient.now)
    run = Run(woke_by="wake", input=given, **times, **run_columns(trigger))
    with ambient.db.read() as session:
        shared = ambient.services.catalog.shared(session)
    job = Job(ambient.services, shared, run, RowClaim(ambient.db, run_id=0, fence=0))  # a claim on no row
    try:
        work = TriggerWork.of(job)
        assert isinstance(work, TriggerWork)
        stop = next(filter(None, (gate() for gate in work.gates())), None)
        no_model, short = _obstacles(work)
    except Stopped as failure:
        return Prospect(stopped=failure.stop.reason)
    spec = work.spec
    return Prospect(
        stopped=stop.reason if stop else None,
        no_model=no_model,
        short=short,
        defers=spec.defers,
        needs_news=work.needs_news,
        asks=not work.needs_news and bool(spec.always_asks or work.texts),
    )


def _obstacles(work: TriggerWork[Any, Any]) -> tuple[str | None, str | None]:
    """Why it gets no model at all, and why not today. It goes by its smallest request, with no items."""
    job, spec, services = work.job, work.spec, work.job.services
    ask = work.ask("Report.", [])
    if ask is None:
        if spec.message is not None:
            return "it posts a fixed message", None
        return "it has no prompt" if spec.budget_usd else "its budgetUsd is 0", None
    if work.posts.silent:
        return "no channel is set for it", None
    if not spec.high_priority:
        with services.db.read() as session:
            ask = ask.model_copy(update={"held_back": held_back(session, services, job.now)})
    seen = preview(job, ask)
    if seen.short and spec.on_budget == "cheaper" and not availability.missing(services, seen.model):
        seen = preview(job, ask.model_copy(update={"model": services.settings.fast_model}))
    if seen.model != executor.NAME and (reason := availability.missing(services, seen.model)):
        return reason, None
    return seen.problem.refusal().reason if seen.problem else None, seen.short
