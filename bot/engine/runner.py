"""The one path of every run: gates, look, budget and think, outbox."""

import logging

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from bot.agent.ask import Answer, Ask, Cause, NoAnswer
from bot.agent.think import has_progress, think
from bot.config.secrets import scrub, scrub_data
from bot.engine import no_answer, results
from bot.engine.holdback import held_back
from bot.engine.kinds import work_for
from bot.runs.job import Job, Services
from bot.runs.work import Brief, Failure, Stop, Work
from bot.store.runs import Claim, Fenced, lock
from bot.store.tables import Outcome, Phase, Run, Trigger

log = logging.getLogger(__name__)

# The run is not at fault, so it does not fail: it stays active, and rescue queues it again.
DATABASE_TROUBLE = (OperationalError, InterfaceError, PoolTimeout)


def advance(services: Services, run_id: int, executor: str) -> None:
    """Carry a run on from what its row says. Does nothing unless it is active and nobody has claimed it."""
    with services.db.write() as session:
        run = lock(session, run_id)
        if run is None or run.phase != Phase.ACTIVE or run.executor is not None:
            return
        run.fence, run.executor, run.outcome, run.reason = run.fence + 1, executor, Outcome.RUNNING, ""
        trigger = session.get(Trigger, run.trigger_id) if run.trigger_id else None
        job = Job(
            services, services.catalog.shared(session), run, Claim(services.db, run.id, run.fence), {**run.record}
        )
    try:
        _Path(job).walk(trigger)
    except Fenced:
        log.info("Run %s was cancelled or taken over", run_id)


class _Path:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.work: Work | None = None
        self.refusal: NoAnswer | None = None

    def walk(self, trigger: Trigger | None) -> None:
        try:
            self.work = work_for(self.job, trigger)
            stop = self._stages(self.work)
        except (Fenced, *DATABASE_TROUBLE):
            raise
        except Failure as failure:
            stop = Stop(Outcome.FAILED, str(failure), fault=failure.fault)
        except Exception as error:
            log.exception("Run %s broke", self.job.run.id)
            stop = Stop(Outcome.FAILED, f"a fault in Ambient itself: {type(error).__name__}: {error}")
        if stop:
            with self.job.claim.transaction() as (session, run):
                self._store(session, run, stop)

    def _stages(self, work: Work) -> Stop | None:
        """Returns a stop that is still to be stored, or None when the run has finished."""
        if stop := self._gates(work):
            return stop
        brief = self._look(work)
        if isinstance(brief, Stop):
            return brief
        answer = self._think(work, brief, brief.ask) if brief.ask else None
        if isinstance(answer, NoAnswer):
            self.refusal = answer
            if stop := no_answer.stop_for(self.job, work, brief, answer):
                return stop
            self.job.record["without_model"] = answer.reason
        with self.job.claim.transaction() as (session, run):
            run.state = {key: value for key, value in run.state.items() if key not in ("brief", "thinking")}
            self._store(session, run, work.finish(session, run, brief, answer))
        return None

    def _gates(self, work: Work) -> Stop | None:
        verdicts = self.job.record["gates"] = {}
        for gate in work.gates():
            stop = gate()
            verdicts[gate.__name__] = stop.reason if stop else "passed"
            if stop:
                return stop
        return None

    def _look(self, work: Work) -> Brief | Stop:
        """What was paid for is carried on with; any other run looks afresh."""
        state = self.job.run.state
        if has_progress(state) and "brief" in state:
            return Brief.model_validate(state["brief"])
        return work.look()

    def _think(self, work: Work, brief: Brief, ask: Ask) -> Answer | NoAnswer:
        services = self.job.services
        if ask.cap == "ambient" and not brief.high_priority and services.model:
            with services.db.read() as session:
                ask = ask.model_copy(update={"held_back": held_back(session, services, self.job.now)})
        answer = think(self.job, ask, work.tools(), {"brief": brief.model_dump(mode="json")})
        if isinstance(answer, NoAnswer) and answer.cause is Cause.CAP and brief.on_budget == "cheaper":
            self.job.record["cheaper"] = answer.reason
            cheaper = {"model": services.settings.fast_model}
            brief = brief.model_copy(update={"ask": ask.model_copy(update=cheaper), "on_budget": "defer"})
            return self._think(work, brief, ask.model_copy(update=cheaper))
        return answer

    def _store(self, session: Session, run: Run, stop: Stop) -> None:
        job = self.job
        stop = Stop(stop.outcome, scrub(stop.reason, job.shared.secrets), stop.until, stop.keeps_lane, stop.fault)
        if self.work:
            self.work.stopped(session, run, stop)
        if self.refusal and self.refusal.cause is Cause.CAP and run.kind != "chat":
            no_answer.tell_budget_spent(session, job, self.refusal)
        if stop.outcome == Outcome.DEFERRED:  # by tomorrow the world has moved on
            run.state = {key: value for key, value in run.state.items() if key not in ("brief", "thinking")}
        run.record = scrub_data(job.record, job.shared.secrets)
        results.store(session, run, stop, job.now)
