"""Backup and restore as commands, beside processes that are at work."""

from bot.store.tables import Charge, Day, Run, Trigger
from tests.standins.slack import OWNER

CONFIG = """
sources:
  queue: {type: http, url: "${WEB}/queues"}
actions:
  restart: {type: http, method: POST, url: "${WEB}/restart"}
triggers:
  - {name: backlog, type: threshold, watch: queue.depth > 5, every: 1s, message: Mail is full., propose: restart}
  - {name: digest, type: cron, schedule: "0 9 1 1 *", welcome: true, sources: [], prompt: Brief me.}
"""


def succeeds(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def at_work(fleet, **environ):
    """A card waits, a poll goes on every second, and a digest waits for the model."""
    fleet.web.route("/queues", [{"id": "mail", "depth": 9}])
    fleet.web.route("/restart", text="restarted")
    fleet.model.queue("The first answer.", "The second answer.")
    held = fleet.model.hang()
    [member] = fleet.configure(CONFIG, AMBIENT_MODEL_TIMEOUT="10m").launch("before", **environ)
    [card] = fleet.until(lambda: fleet.model.billed and fleet.slack.messages(containing="Mail is full."))
    return member, card, held


def approve_and_see_all_done_once(fleet, card):
    fleet.until(lambda: fleet.slack.messages(containing="The second answer.") and fleet.slack.delivery.links)
    fleet.slack.react(OWNER, card)
    fleet.until(lambda: fleet.slack.messages(containing="restarted", thread_ts=card.ts))
    assert len(fleet.web.requests_to("/restart")) == 1
    assert len(fleet.slack.messages(OWNER, thread_ts=None)) == 2
    assert sum(day.spent for day in fleet.rows(Day)) >= fleet.model.bill


def test_an_installation_moves_from_sqlite_with_its_work_in_flight(fleet, monkeypatch):
    old = {"DATABASE_URL": f"sqlite:///{fleet.directory / 'old.db'}"}
    before, card, _ = at_work(fleet, **old)
    with monkeypatch.context() as patch:
        patch.setattr(fleet, "environ", fleet.environ | old)
        assert "2 triggers" in succeeds(fleet.command("backup", "moving.db"))
    before.kill()
    fleet.until(lambda: not fleet.slack.delivery.links)

    assert "will carry on when" in succeeds(fleet.command("restore", "moving.db"))
    fleet.launch("after")
    approve_and_see_all_done_once(fleet, card)


def test_a_restore_under_a_running_process_fences_it_out_and_carries_on(fleet):
    _, card, held = at_work(fleet)
    succeeds(fleet.command("backup", "earlier.db"))
    fleet.write(CONFIG + "  - {name: added, type: cron, schedule: '0 9 1 1 *', message: Hello.}")
    fleet.until(lambda: fleet.rows(Trigger, Trigger.name == "added"))

    assert "will carry on now" in succeeds(fleet.command("restore", "earlier.db", "--replace"))
    assert [trigger.name for trigger in fleet.rows(Trigger)] == ["backlog", "digest", "added"]
    fleet.until(lambda: fleet.rows(Run, Run.trigger == "digest", Run.outcome == "posted"))
    held.release()
    fleet.until(lambda: [charge.status for charge in fleet.rows(Charge)] == ["settled", "settled"])
    approve_and_see_all_done_once(fleet, card)
