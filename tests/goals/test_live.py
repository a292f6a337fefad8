from bot.store.tables import Goal
from tests.goals.conftest import CONFIG, phase_of, step
from tests.live import live  # noqa: F401
from tests.standins.model import tool_call
from tests.standins.slack import OPS, OWNER


def test_a_running_bot_is_killed_while_a_step_waits_and_ends_the_round_on_a_reaction(live):  # noqa: F811
    live.web.route("/signups", {"total": 100})
    live.web.route("/publish", {"ok": True})
    plan = {"steps": [step("Announce the beta.")]}
    live.model.queue("Slow.", "No.", "No.", plan, tool_call("publish", text="Beta is out"), "Out.", "The beta is out.")
    live.start(CONFIG.replace(">= 500}", ">= 500, channel: '#ops'}"))
    opener = live.posted("Reach 500 signups", OPS)
    card = live.posted("Beta is out", OPS, thread_ts=opener.ts)
    live.wait_for(lambda: live.json("runs")[0]["outcome"] == "waiting")
    live.restart(kill=True).slack.react(OWNER, card)
    live.posted("The beta is out.", OPS, thread_ts=opener.ts)
    asked = [phase_of(request) for request in live.model.requests]
    assert asked == ["assess", "debate", "debate", "plan", "execute", "execute", "review"]
    assert len(live.web.requests_to("/publish")) == 1 and live.rows(Goal)[0].progress == "The beta is out."
