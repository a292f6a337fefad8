"""One scenario, through `ambient simulate` and through a running bot against the loopback stand-ins."""

import json
from itertools import groupby

from bot.budget.prices import TYPICAL_OUTPUT
from bot.store.tables import Run, Trigger
from tests.live import live
from tests.standins.model import Answer
from tests.standins.slack import OWNER

__all__ = ["live"]

CONFIG = """
    sources:
      queue: {type: http, url: "${WEB}/queue", id: name}
      prs: {type: http, url: "${WEB}/prs"}
    actions:
      restart: {type: http, method: POST, url: "${WEB}/restart"}
    triggers:
      - {name: backlog, type: threshold, watch: queue.depth >= 1000, every: 1s, channel: "#ops",
         message: "{{ item.name }} is deep.", propose: restart}
      - {name: reviews, type: heartbeat, every: 1s, preFilter: prs}
      - {name: digest, type: cron, at: 2999-01-01 09:00, sources: [prs], prompt: Brief me.}
      - {name: dear, type: cron, at: 2999-01-01 09:00, sources: [prs], prompt: Think hard., model: claude-fable-5}
"""
CAP = "0.09"  # enough for `dear` once
POLLING = "backlog", "reviews"
SOURCES = {"queue": [{"name": "mail", "depth": 5}], "prs": [{"id": 1}]}
EVENTS = [
    {"sources": {"prs": [{"id": 1}, {"id": 2}]}, "answers": ["Pull request 2 waits for you."]},
    {"sources": {"queue": [{"name": "mail", "depth": 1500}]}},
    {"react": "white_check_mark"},
    {"sources": {"queue": [{"name": "mail", "depth": 0}], "prs": [{"id": 3}]}, "answers": ["HEARTBEAT_OK"]},
    {"wake": "digest", "answers": ["One pull request is open."]},
    {"wake": "dear", "answers": ["A deep thought."]},
    {"wake": "dear"},
]


def story(runs):
    """Each trigger's runs in order. Repeats are one, since the number of polls depends on the machine."""
    told = {}
    for run in runs:
        if run["reason"] != "an earlier run had not finished":
            reason = "" if run["outcome"] == "deferred" else run["reason"]  # it names amounts
            told.setdefault((run["trigger"], run["kind"]), []).append((run["outcome"], reason, run["cost_usd"] > 0))
    return {name: [step for step, _ in groupby(steps)] for name, steps in told.items()}


def let_each_poll_finish(live, times=3):
    for _ in range(times):
        before = {row.name: row.last_run_at for row in live.rows(Trigger) if row.name in POLLING}
        live.wait_for(lambda: all(row.last_run_at != before.get(row.name, 0) for row in live.rows(Trigger)))  # noqa: B023


def happen(live, event):
    live.model.queue(*(Answer(text, output_tokens=TYPICAL_OUTPUT) for text in event.get("answers", ())))
    for name, items in event.get("sources", {}).items():
        live.web.route(f"/{name}", items)
    if "react" in event:
        live.slack.react(OWNER, live.posted("mail is deep"), event["react"])
        live.wait_for(lambda: live.rows(Run, Run.kind == "action", Run.outcome == "posted"))
    if "wake" in event:
        live.command("wake", event["wake"])


def test_a_simulation_and_the_running_bot_have_the_same_runs_and_outcomes(live):
    live.configure(CONFIG, AMBIENT_DAILY_CAP_USD=CAP)
    events = [{"at": f"+{10 * index}s", **event} for index, event in enumerate(EVENTS, 1)]
    live.write(json.dumps({"for": "2m", "sources": SOURCES, "events": events}), "scenario.yaml")
    simulated = live.json("simulate", "--from", "2027-01-04T12:00", "--scenario", "scenario.yaml")
    assert live.web.requests == live.model.log == live.slack.calls == []
    assert {run["outcome"] for run in simulated["runs"]} == {"quiet", "posted", "deferred"}

    live.web.route("/restart", {"ok": True})
    happen(live, {"sources": SOURCES})
    live.restart()
    for event in [{}, *EVENTS]:
        happen(live, event)
        let_each_poll_finish(live)
    ended = {"posted", "quiet", "skipped", "deferred", "failed"}
    real = [run for run in reversed(live.json("runs", "--limit", "500")) if run["outcome"] in ended]

    assert story(real) == story(simulated["runs"])
