import pytest

from bot.operations.decide import decide
from bot.store.tables import Approval, Skill
from tests.harness import ME


def config(**keys):
    extra = "".join(f", {key.rstrip('_')}: {value}" for key, value in keys.items())
    return f"""
        sources: {{queue: {{type: http, url: "${{WEB}}/queue", id: name}}}}
        actions:
          drain: {{type: http, url: "${{WEB}}/drain?queue={{{{ queue }}}}", params: {{queue: string}}}}
        triggers:
          - {{name: backlog, type: threshold, watch: queue.depth >= 1000{extra}}}
    """


MESSAGE = '"{{ item.name }} holds {{ item.depth }} jobs."'
PROPOSE = '{action: drain, with: {queue: "{{ item.name }}"}}'


@pytest.fixture
def depth(bench):
    def set_depth(value, count=1):
        bench.feed("queue", [{"name": f"mail{index or ''}", "depth": value} for index in range(count)])

    set_depth(0)
    return set_depth


def test_alerts_from_the_first_look_once_and_recovers_in_the_thread(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE)).run_for("10m")
    depth(3)
    bench.run_for("10m")
    alert, recovery = bench.messages()
    assert alert.text == "mail holds 1500 jobs."
    assert "Recovered" in recovery.text and recovery.parent_id == alert.id
    assert not bench.model.requests


def test_with_no_cooldown_each_crossing_is_an_alert(bench, depth):
    bench.start(config(message=MESSAGE))
    for value in (1500, 0, 1500):
        depth(value)
        bench.run_for("2m")
    assert [message.kind for message in bench.messages()] == ["post", "reply", "post"]


def test_waits_until_the_condition_has_held(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE, for_="5m")).run_for("3m")
    depth(0)
    bench.run_for("1m")
    depth(1500)
    bench.run_for("5m")
    assert bench.posts() == []
    bench.run_for("1m")
    assert len(bench.posts()) == 1


def test_unobserved_time_does_not_count(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE, for_="5m")).run_for("1m")
    bench.restart(after="3h").run_for("3m")
    assert bench.posts() == []
    bench.run_for("1m")
    assert len(bench.posts()) == 1


def test_repeats_after_each_cooldown(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE, cooldownHours=6, every="30m")).run_for("13h")
    assert [message.created_at.hour for message in bench.messages()] == [8, 14, 20]


def test_one_reply_reopens_and_further_flapping_is_silent(bench, depth):
    bench.start(config(message=MESSAGE, cooldownHours=6, every="10m"))
    for value in (1500, 0, 1500, 0, 1500, 0):
        depth(value)
        bench.run_for("20m")
    alert, recovered, reopened = bench.messages()
    assert "Crossed again" in reopened.text and reopened.parent_id == recovered.parent_id == alert.id
    bench.run_for("5h")
    assert len(bench.posts()) == 4 and "Recovered" in bench.posts()[-1]


def test_an_item_that_is_gone_clears_silently(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE))
    bench.feed("queue", [])
    bench.run_for("5m")
    assert len(bench.posts()) == 1


def test_a_missing_field_is_a_failure_and_not_a_recovery(bench, depth):
    depth(1500)
    bench.start(config(message=MESSAGE))
    bench.feed("queue", [{"name": "mail"}])
    bench.run_for("1m")
    depth(1500)
    bench.run_for("1m")
    assert bench.outcomes() == ["posted", "failed", "quiet"] and len(bench.posts()) == 1


def test_two_hundred_items_are_one_message_and_one_model_call(bench, depth):
    depth(1500, 200)
    bench.start(config()).run_for("3m")
    depth(0, 200)
    bench.run_for("3m")
    assert len(bench.posts()) == 2 and len(bench.model.requests) == 1


def test_items_that_did_not_fit_the_budget_are_still_named(bench, depth):
    bench.feed("queue", [{"name": f"q{index}", "depth": 1500, "note": "x" * 400} for index in range(200)])
    bench.start(config(budgetUsd=0.05)).run_for("3m")
    (text,) = bench.posts()
    assert "q199" in text and len(bench.model.requests) == 1


@pytest.mark.parametrize("trouble", ["no money", "no credit", "overloaded"])
def test_goes_out_plain_rather_than_wait(bench, depth, trouble):
    depth(1500)
    if trouble != "no money":
        bench.model.fail("out_of_credit" if trouble == "no credit" else trouble, times=None)
    bench.start(config(), AMBIENT_DAILY_CAP_USD="0" if trouble == "no money" else "1")
    (text,) = bench.posts()
    assert "depth 1500" in text and "Written without a model" in text


def test_five_cards_a_run_and_the_rest_wait(bench, depth):
    depth(1500, 12)
    bench.start(config(message=MESSAGE, propose=PROPOSE))
    assert len(bench.messages()) == 5 and "7 more items wait" in bench.posts()[-1]
    bench.run_for("5m")
    assert len({card.shown for card in bench.rows(Approval)}) == len(bench.messages()) == 12


def test_a_card_runs_once_on_approval(bench, depth):
    depth(1500)
    bench.web.route("/drain", text="drained")
    bench.start(config(message=MESSAGE, propose=PROPOSE)).run_for("3m")
    assert not bench.web.requests_to("/drain")
    for _ in range(2):
        decide(bench.ambient, ME, bench.rows(Approval)[0].id, True)
        bench.run_for("1m")
    assert len(bench.web.requests_to("/drain")) == 1 and "drained" in bench.posts()[-1]


def test_a_card_is_withdrawn_when_its_condition_clears_and_comes_back_with_it(bench, depth):
    bench.start(config(message=MESSAGE, propose=PROPOSE, cooldownHours=6))
    for value in (1500, 0, 1500):
        depth(value)
        bench.run_for("2m")
    assert [card.status for card in bench.rows(Approval)] == ["withdrawn", "pending"]
    assert bench.messages("card")[1].parent_id == bench.messages("card")[0].id


def test_counts_a_whole_source(bench, depth):
    depth(0, 4)
    bench.start(config(message='"{{ item.count }} queues"').replace("queue.depth >= 1000", "count(queue) > 3"))
    assert bench.posts() == ["4 queues"]


def test_nudges_about_a_stale_skill_draft_weekly_with_a_card_that_decides_it(bench):
    bench.start(
        "- {name: nudge, type: threshold, watch: skill_drafts.pending_days >= 3, cooldownHours: 168, every: 6h}"
    )
    with bench.db.write() as session:
        session.add(Skill(name="deploy", description="How to deploy", body="Run it.", created_at=bench.clock.now()))
    bench.run_for("11d")
    assert [message.created_at.day for message in bench.messages("card")] == [7, 14]
    decide(bench.ambient, ME, bench.rows(Approval)[-1].id, True)
    bench.run_for("8d")
    assert bench.rows(Skill)[0].status == "active" and len(bench.messages("card")) == 2
