import signal
import subprocess
import sys

import pytest

from bot.store.tables import Charge, Day, Run, Worker
from tests.conftest import needs_postgresql
from tests.standins.slack import OWNER

DIGEST = """
triggers:
  - {name: digest, type: cron, schedule: "0 9 1 1 *", welcome: true, sources: [], prompt: Brief me.}
"""
TAKEOVER_SECONDS = 60


@pytest.fixture
def asking(fleet):
    """A process that waits for the model's answer, which is held back, and an idle peer."""
    fleet.model.queue("The first answer.", "The second answer.")
    held = fleet.model.hang()
    [first] = fleet.configure(DIGEST, AMBIENT_MODEL_TIMEOUT="10m").launch("first", role="worker")
    fleet.until(lambda: fleet.model.billed)
    fleet.launch("second", role="worker")
    return first, held


def taken_over(fleet):
    fleet.until(lambda: fleet.rows(Run, Run.attempts == 1), TAKEOVER_SECONDS)
    fleet.until(lambda: fleet.rows(Run, Run.outcome == "posted"))


def posts(fleet):
    return [message.visible.splitlines()[0] for message in fleet.slack.messages(OWNER)]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=lambda how: how.name)
def test_the_run_of_a_process_that_ended_is_finished_by_its_peer(fleet, asking, how):
    first, _ = asking
    first.process.send_signal(how)
    assert first.process.wait(15) == (0 if how == signal.SIGTERM else -how)
    taken_over(fleet)
    assert posts(fleet) == ["The second answer."]
    assert [charge.status for charge in fleet.rows(Charge)] == ["unknown", "settled"]
    assert sum(day.spent for day in fleet.rows(Day)) >= fleet.model.bill


@needs_postgresql  # on SQLite, a process that froze in a write would hold up every other
def test_a_silent_process_loses_its_run_and_posts_nothing_when_it_returns(fleet, asking):
    """To its peers, a frozen process is just like a dead one on another machine."""
    first, held = asking
    fleet.until(lambda: len(fleet.rows(Worker)) == 2)
    first.process.send_signal(signal.SIGSTOP)
    taken_over(fleet)
    held.release()
    first.process.send_signal(signal.SIGCONT)
    fleet.until(lambda: [charge.status for charge in fleet.rows(Charge)] == ["settled", "settled"])
    fleet.until(lambda: len(fleet.rows(Worker)) == 2)
    assert posts(fleet) == ["The second answer."]
    assert sum(day.spent for day in fleet.rows(Day)) == fleet.model.bill


def test_the_run_of_a_command_that_was_killed_has_no_workflow_and_is_finished_all_the_same(fleet):
    fleet.model.queue("The first answer.", "The second answer.")
    fleet.model.hang()
    fleet.configure(DIGEST.replace("welcome: true, ", ""), AMBIENT_MODEL_TIMEOUT="10m")
    wake = [sys.executable, "-m", "bot", "wake", "digest"]
    with subprocess.Popen(wake, cwd=fleet.directory, env=fleet.environ) as command:
        fleet.until(lambda: fleet.model.billed)
        command.kill()
    fleet.launch("worker", role="worker")
    taken_over(fleet)
    assert posts(fleet) == ["The second answer."]
