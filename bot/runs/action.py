"""The run that does an approved action. It needs nothing of the trigger or the agent that proposed it."""

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import acting, cards
from bot.runs.plan import Plan
from bot.runs.stop import Stop, posted
from bot.runs.work import Ending, Reply, Work
from bot.store.tables import Approval, Outcome, Run


class ActionPlan(Plan):
    title: str
    result: Result


class ActionWork(Work[ActionPlan]):
    plan_type = ActionPlan

    def look(self) -> ActionPlan | Stop:
        """Acts as well, since no other stage is outside a transaction. An action run is never a poll or a dry run."""
        job, services = self.job, self.job.services
        with services.db.read() as session:
            approval = session.get_one(Approval, job.run.input["approval_id"])
        if approval.status != "approved":
            return Stop(Outcome.SKIPPED, f"its card is {approval.status}")
        result = acting.act(services.db, services.clock, services.actions, job.claim, approval, job.shared.secrets)
        return ActionPlan(title=approval.title, result=result)

    def finish(self, session: Session, run: Run, plan: ActionPlan, answer: Reply) -> Stop:
        if plan.result.ok:
            return posted(f"done: {plan.title}")
        cause = plan.result.text.partition("\n")[0]
        return Stop(Outcome.FAILED, f"{'outcome unknown: ' if plan.result.unknown else ''}{plan.title}: {cause}")

    @classmethod
    def ended(cls, ending: Ending) -> None:
        cards.report_unfinished(ending.session, ending.now, ending.run.input["approval_id"], ending.run)
