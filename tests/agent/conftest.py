import textwrap
from contextlib import contextmanager, suppress

import pytest
from sqlmodel import col

from bot.agent.ask import Ask
from bot.agent.think import think
from bot.approvals import cards
from bot.runs.job import Job
from bot.store.runs import RowClaim, add_run
from bot.store.tables import Approval, Charge, Phase, Run, RunKind
from tests.harness import Bench


class Died(BaseException):
    """Stands for the death of the process."""


class Desk(Bench):
    """A bench on which `think` is called directly, for runs that the engine does not see."""

    def open(self, config="", **options):
        return self.start(textwrap.dedent(config) + "\ntriggers: []", **options)

    def job(self, run=None, kind=RunKind.CHAT, woke_by="schedule", **columns):
        """A new run; or `run`, claimed afresh as after a restart."""
        services = self.ambient.services
        with self.db.write() as session:
            run = session.get(Run, run.id) if run else add_run(session, self.clock.now(), kind, "", woke_by, **columns)
            run.lane, run.phase, run.fence, run.due_at = f"test:{run.id}", Phase.ACTIVE, run.fence + 1, None
            shared = services.catalog.shared(session)
        return Job(services, shared, run, RowClaim(self.db, run.id, run.fence))

    def think(self, prompt="Brief me.", *, job=None, extra=(), **fields):
        self.last_job, self.last_ask = job or self.job(), Ask(prompt=prompt, **fields)
        return think(self.last_job, self.last_ask, extra)

    def carry_on(self):
        self.last_job = self.job(self.last_job.run)
        return think(self.last_job, self.last_ask)

    def think_and_die(self, **fields):
        with self.dying_after_an_action():
            self.think(**fields) if fields else self.carry_on()

    @contextmanager
    def dying_after_an_action(self):
        actions = self.ambient.services.actions
        perform = actions.perform

        def die(proposal):
            perform(proposal)
            raise Died

        actions.perform = die
        with suppress(Died):
            yield
        actions.perform = perform

    def cards(self):
        return self.rows(Approval, col(Approval.message_id).is_not(None))

    def charges(self):
        return self.rows(Charge)

    def decide(self, approve=True, card=-1):
        with self.db.write() as session:
            how = {"approve": approve, "by": "U1", "by_name": "Ada"}
            assert cards.decide(session, self.clock.now(), self.cards()[card].id, **how).taken

    def results(self):
        """What the tools last told the model."""
        return [
            block["content"] for block in self.model.requests[-1].body["messages"][-1]["content"] if "content" in block
        ]


@pytest.fixture
def desk(tmp_path, database_url, clock):
    directory = tmp_path / "home"
    directory.mkdir()
    desk = Desk(directory, database_url, clock)
    yield desk
    desk.close()
