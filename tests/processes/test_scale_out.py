import re
from collections import Counter
from datetime import UTC, datetime

import yaml

from bot.engine.queue import RUN_THREADS
from bot.store.tables import Charge, Day, Phase, Run
from tests.standins.slack import OWNER

NAMES = ("ada", "bo", "cy")


def due_now(count, **keys):
    """One-off triggers that each ask the model, having first told the web server which process looks."""
    keys |= {"type": "cron", "at": datetime.now(UTC).isoformat(), "sources": ["who"]}
    triggers = [{"name": f"job{number}", "prompt": f"Say ticket-{number}.", **keys} for number in range(count)]
    sources = {"who": {"type": "http", "url": "${WEB}/who?is=${MEMBER}"}}
    return yaml.safe_dump({"sources": sources, "triggers": triggers})


def tickets(texts):
    return Counter(ticket for text in texts for ticket in set(re.findall(r"ticket-\d+", text)))


def answer_with_the_ticket(fleet):
    fleet.web.route("/who", [{"id": 1}])
    fleet.model.script = lambda request: " ".join(tickets([request.text]))


def test_three_processes_share_the_work_and_each_slot_runs_once(fleet):
    count = RUN_THREADS["ambient"] * 2 + 10  # held at the model, so that two processes are not enough
    answer_with_the_ticket(fleet)
    held = fleet.model.hang(times=None)
    fleet.configure(due_now(count), AMBIENT_DAILY_CAP_USD="100", AMBIENT_MODEL_TIMEOUT="10m").launch(*NAMES)
    fleet.until(lambda: len(fleet.model.requests) >= count)
    held.release()
    fleet.until(lambda: len(fleet.rows(Run, Run.outcome == "posted")) == count)

    once = {f"ticket-{number}": 1 for number in range(count)}
    assert tickets(request.text for request in fleet.model.requests) == once
    assert tickets(message.visible for message in fleet.slack.messages()) == once
    assert {request.query["is"] for request in fleet.web.requests_to("/who")} == set(NAMES)
    assert [day.spent for day in fleet.rows(Day)] == [fleet.model.bill]


def test_an_interval_does_not_come_round_more_often_with_more_processes(fleet):
    fleet.web.route("/gauge", [{"id": 1, "depth": 0}])
    fleet.configure(model=False, slack=None).launch(*NAMES, role="worker")
    began = fleet.web.time()
    fleet.write("""
        sources:
          gauge: {type: http, url: "${WEB}/gauge"}
        triggers:
          - {name: backlog, type: threshold, watch: gauge.depth > 5, every: 2s, message: Full.}
    """)
    fleet.until(lambda: len(fleet.web.requests_to("/gauge")) >= 5)
    assert fleet.web.requests_to("/gauge")[4].at - began >= 4 * 2


def test_the_cap_is_exact_across_processes(fleet):
    count, cap = 40, 500_000
    answer_with_the_ticket(fleet)
    fleet.model.worst_case = True
    fleet.configure(AMBIENT_DAILY_CAP_USD="0.50").launch(*NAMES)
    fleet.write(due_now(count))
    fleet.until(lambda: sum(run.outcome in ("posted", "deferred") for run in fleet.rows(Run)) == count)

    bills = fleet.model.bill_by_day()
    assert {day.day: (day.spent, day.reserved) for day in fleet.rows(Day)} == {
        day: (bill, 0) for day, bill in bills.items()
    }
    assert cap - max(charge.reserved for charge in fleet.rows(Charge)) < max(bills.values()) <= cap
    assert 0 < len(fleet.rows(Run, Run.outcome == "deferred")) == count - len(fleet.model.requests)
    fleet.until(lambda: fleet.slack.messages(containing="budget is spent"))
    assert len(fleet.slack.messages(containing="budget is spent")) == 1


def test_web_takes_what_people_say_and_worker_does_the_work(fleet):
    fleet.web.route("/queues", [{"id": "mail", "depth": 9}])
    fleet.web.route("/restart", text="restarted")
    fleet.model.queue("Nothing much.")
    config = """
        sources:
          queue: {type: http, url: "${WEB}/queues"}
        actions:
          restart: {type: http, method: POST, url: "${WEB}/restart?by=${MEMBER}"}
        triggers:
          - {name: backlog, type: threshold, watch: queue.depth > 5, message: Mail is full., propose: restart}
    """
    [web] = fleet.configure(config).launch("web", role="web")
    fleet.until(lambda: fleet.slack.delivery.links)
    question = fleet.slack.say(OWNER, "What is new?")
    fleet.until(lambda: fleet.rows(Run, Run.kind == "chat"))
    status, words = web.get("/healthz")
    assert (status, "no worker" in words) == (503, True)
    assert (fleet.model.requests, fleet.web.requests_to("/queues")) == ([], [])

    [worker] = fleet.launch("worker", role="worker")
    fleet.until(lambda: fleet.slack.messages(containing="Nothing much.", thread_ts=question.ts))
    [card] = fleet.until(lambda: fleet.slack.messages(containing="Mail is full."))
    fleet.slack.react(OWNER, card)
    fleet.until(lambda: fleet.slack.messages(containing="restarted", thread_ts=card.ts))
    fleet.until(lambda: web.get("/healthz")[0] == 200 and not fleet.rows(Run, Run.phase == Phase.ACTIVE))
    assert [request.query for request in fleet.web.requests_to("/restart")] == [{"by": "worker"}]
    assert (len(fleet.slack.delivery.links), "Dashboard" in worker.output) == (1, False)
