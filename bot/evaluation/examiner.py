"""The model as the engine sees it in a case: the scenario answers for the history, and the real one for the rest."""

from sqlmodel import Session, col, select

from bot.agent.providers.base import ModelError
from bot.evaluation.candidate import Metered, OutOfMoney
from bot.evaluation.labels import Labels
from bot.simulation.stage import Stage
from bot.store.tables import Charge, Json, Phase, Run, RunKind, Trigger
from bot.triggers import copies


class Halt(BaseException):
    """Ends a case at once. It is no Exception, since the engine would make one into a failed run and carry on."""

    def __init__(self, cause: ModelError | OutOfMoney) -> None:
        self.cause = cause


class Examiner:
    def __init__(self, stage: Stage, labels: Labels | None, real: Metered) -> None:
        """With no `labels`, every run is put to the real model."""
        self._stage, self._labels, self._real = stage, labels, real
        self._runs: dict[int, Run] = {}  # those that were put to the real model, as they were last seen
        self.tools: list[str] = []  # that it called
        self.answers: list[str] = []  # the words of each reply
        self.failure: ModelError | None = None

    def create(self, request: Json) -> Json:
        """After a failure the run may end as it would, but nothing more is asked. Raises Halt."""
        if self.failure:
            raise Halt(self.failure)
        with self._stage.db.read() as session:  # runs go one at a time, so the open charge is this request's
            self._refresh(session)
            charge = session.exec(select(Charge).where(Charge.status == "open")).one()
            run = session.get_one(Run, charge.run_id)
            is_real = run.id in self._runs or (not self._stage.model.answers and self._is_judged(session, run))
        self._stage.ambient.services.scripted = not is_real
        if not is_real:
            return self._stage.model.create(request)
        self._runs[run.id] = run
        try:
            reply = self._real.send(request, charge.request_bytes)
        except OutOfMoney as error:
            raise Halt(error) from None
        except ModelError as error:
            self.failure = error
            raise
        self.tools += [str(block.get("name")) for block in reply["content"] if block.get("type") == "tool_use"]
        self.answers.append("".join(block["text"] for block in reply["content"] if block.get("type") == "text"))
        return reply

    def count_tokens(self, request: Json) -> int:
        return self._stage.model.count_tokens(request)

    def runs(self) -> dict[int, Run]:
        """Those that were put to the real model, by the id that they had then."""
        with self._stage.db.read() as session:
            self._refresh(session)
        return self._runs

    def _is_judged(self, session: Session, run: Run) -> bool:
        if self._labels is None:
            return True
        if self._labels.watch:
            return run.kind == RunKind.CHAT
        if self._labels.trigger:
            trigger = session.get(Trigger, run.trigger_id or 0)
            return trigger is not None and copies.entry_name(trigger) == self._labels.trigger
        return self._labels.of_reflection == (run.kind == RunKind.REFLECTION)

    def _refresh(self, session: Session) -> None:
        """A free, quiet run is counted on the row before it, which has its record only until the next one ends."""
        for id, run in self._runs.items():
            if run.phase != Phase.DONE:
                rows = select(Run).where(Run.lane == run.lane, col(Run.id) <= id).order_by(col(Run.id).desc())
                self._runs[id] = session.exec(rows.limit(1)).one()
