"""The run that does an approved action, at most once."""

from dataclasses import asdict

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.agent.ask import Answer, NoAnswer
from bot.approvals import cards
from bot.runs.work import Brief, Stop, Work, posted
from bot.store.runs import Fenced
from bot.store.tables import Approval, Outcome, Run


class ActionWork(Work):
    @property
    def approval_id(self) -> int:
        return int(self.job.run.input["approval_id"])

    def look(self) -> Brief | Stop:
        """Acts as well, since no other stage is outside a transaction. An action run has no dry run."""
        job = self.job
        with job.claim.transaction() as (session, _):
            first = cards.begin(session, job.now, self.approval_id)
            approval = session.get_one(Approval, self.approval_id)
        job.record["approval"] = {"id": approval.id, "title": approval.title, "verdict": approval.verdict}
        if approval.status != "approved":
            return Stop(Outcome.SKIPPED, f"its card is {approval.status}")
        if approval.finished_at:
            return Stop(Outcome.SKIPPED, "its result has already been reported")
        return Brief(data=asdict(self._perform(approval) if first else cards.INTERRUPTED))

    def finish(self, session: Session, run: Run, brief: Brief, answer: Answer | NoAnswer | None) -> Stop:
        result = Result(**brief.data)
        self.job.record["result"] = brief.data
        cards.report(session, self.job.now, self.approval_id, result, run)
        title = self.job.record["approval"]["title"]
        if result.ok:
            return posted(f"done: {title}")
        cause = result.text.partition("\n")[0]
        return Stop(Outcome.FAILED, f"{'outcome unknown: ' if result.unknown else ''}{title}: {cause}")

    def stopped(self, session: Session, run: Run, stop: Stop) -> None:
        cards.report_unfinished(session, self.job.now, self.approval_id, run)

    def _perform(self, approval: Approval) -> Result:
        job = self.job
        result = job.services.actions.perform(approval.proposal).presentable(job.shared.secrets)
        try:
            with job.claim.transaction():
                return result
        except Fenced:
            # The run has gone to another worker, but only we know how it ended.
            with job.services.db.write() as session:
                cards.report(session, job.now, approval.id, result)
            raise
