"""From a trigger's card to the action and its result, on the engine."""

from dataclasses import replace

import pytest

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.engine import inline, rescue
from bot.operations.decide import decide
from bot.runs.ending import cancel_runs
from bot.store.tables import Approval, Run
from tests.harness import ME

CONFIG = """
sources:
  queue: {type: http, url: "${WEB}/queues", id: name}
actions:
  drain:
    type: http
    url: "${WEB}/drain/{{ queue }}"
    headers: {Authorization: "Bearer ${OPS_TOKEN}"}
    params: {queue: string}
triggers:
  - name: backlog
    type: threshold
    watch: queue.depth >= 1000
    message: "{{ item.name }} is full."
    propose: {action: drain, with: {queue: "{{ item.name }}"}}
"""


class Killed(BaseException):
    """Stands in for the death of the process: no handler of ours sees it."""


class Performing:
    """A performer that does what the test says."""

    def __init__(self, perform):
        self.perform = perform


@pytest.fixture
def card(bench):
    bench.feed("queues", [{"name": "mail", "depth": 2000}])
    bench.web.route("/drain/mail", handler=lambda request: f"drained for {request.headers['Authorization']}")
    bench.start(CONFIG, model=False, OPS_TOKEN="opensesame")
    bench.run_for("1m")
    [approval] = bench.rows(Approval)
    return approval.id


def drains(bench):
    return [request.path for request in bench.web.requests if request.method == "POST"]


def replies(bench):
    return [message.text for message in bench.messages("reply")]


def action_run(bench):
    return bench.rows(Run, Run.kind == "action")[0]


def drain_with(bench, perform):
    inline.drain(replace(bench.ambient.services, actions=Performing(perform)), bench.ambient.courier)


def take_over(bench):
    with bench.db.write() as session:
        rescue.requeue(session, bench.clock.now(), Run.kind == "action")


def test_an_action_waits_for_approval_and_then_runs_once(bench, card):
    bench.run_for("5m")
    assert drains(bench) == []
    decide(bench.ambient, ME, card, True)
    decide(bench.ambient, ME, card, True)
    bench.run_for("5m")
    assert drains(bench) == ["/drain/mail"]
    assert replies(bench) == ["**Done:** drain\n\n```\nHTTP 200 OK\ndrained for Bearer [secret]\n```"]
    assert action_run(bench).outcome == "posted"
    assert "opensesame" not in repr([bench.rows(Approval), bench.rows(Run), bench.messages()])


def test_what_runs_is_what_the_card_showed_though_the_file_changed(bench, card):
    bench.write(CONFIG.replace("/drain/", "/delete/"))
    bench.restart()
    decide(bench.ambient, ME, card, True)
    bench.drain()
    assert drains(bench) == ["/drain/mail"]


def test_a_failed_action_is_reported_and_not_tried_again(bench, card):
    bench.web.fail("/drain/mail", 500, text="no")
    decide(bench.ambient, ME, card, True)
    bench.run_for("5m")
    assert drains(bench) == ["/drain/mail"]
    assert replies(bench)[0].startswith("**Failed:** drain")
    assert bench.messages("reply")[0].run_id == action_run(bench).id  # or `ambient approve` would not deliver it
    assert (action_run(bench).outcome, action_run(bench).reason) == ("failed", "drain: HTTP 500 Internal Server Error")


def test_after_a_crash_the_action_is_not_repeated_and_a_person_is_told(bench, card):
    def act_and_die(proposal):
        bench.ambient.services.actions.perform(proposal)
        raise Killed

    decide(bench.ambient, ME, card, True)
    with pytest.raises(Killed):
        drain_with(bench, act_and_die)
    take_over(bench)
    bench.restart(after="1m")
    bench.run_for("5m")
    assert drains(bench) == ["/drain/mail"]
    [reply] = replies(bench)
    assert "Outcome unknown" in reply and action_run(bench).outcome == "failed"


def test_a_crash_before_the_action_began_loses_nothing(bench, card, monkeypatch):
    def die(*_):
        raise Killed

    decide(bench.ambient, ME, card, True)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(cards, "begin", die)
        bench.drain()
    take_over(bench)
    bench.restart(after="1m")
    assert drains(bench) == ["/drain/mail"] and "Done" in replies(bench)[0]


@pytest.mark.parametrize("heir_is_first", [True, False])
def test_a_worker_that_was_taken_for_dead_still_gives_its_result(bench, card, heir_is_first):
    def act_slowly(proposal):
        take_over(bench)
        if heir_is_first:
            bench.drain()
        return Result(True, "late")

    decide(bench.ambient, ME, card, True)
    drain_with(bench, act_slowly)
    bench.run_for("5m")
    assert drains(bench) == []
    assert ["Outcome unknown" in reply for reply in replies(bench)] == [True] * heir_is_first + [False]
    assert "late" in replies(bench)[-1]


def test_a_fault_of_our_own_is_reported_as_unknown(bench, card):
    decide(bench.ambient, ME, card, True)
    drain_with(bench, lambda _: 1 / 0)
    assert "Outcome unknown" in replies(bench)[0]


@pytest.mark.parametrize(("begun", "told"), [(True, "Outcome unknown"), (False, "It was not started")])
def test_an_approved_card_is_answered_even_if_its_run_is_cancelled(bench, card, begun, told):
    decide(bench.ambient, ME, card, True)
    with bench.db.write() as session:
        if begun:
            cards.begin(session, bench.clock.now(), card)
        cancel_runs(session, bench.ambient.services, "stopped", Run.kind == "action")
    bench.run_for("5m")
    [reply] = replies(bench)
    assert told in reply and drains(bench) == []
