"""The answer to a wake, against what then happens."""

import pytest

from bot.operations.ambient import Refused
from bot.operations.pause import pause
from bot.operations.wake import wake_and_tell
from tests.harness import ME

CONFIG = """
sources:
  queue: {type: http, url: "${WEB}/queue"}
triggers:
  - {name: digest, type: cron, schedule: "0 20 * * *", prompt: Brief me.}
  - {name: beat, type: heartbeat, every: 1d, preFilter: queue, prompt: What waits}
  - {name: alert, type: threshold, watch: queue.depth > 9, every: 1d}
  - {name: fixed, type: threshold, watch: queue.depth > 9, every: 1d, message: Too deep.}
  - {name: free, type: cron, schedule: "0 20 * * *", budgetUsd: 0}
  - {name: change, type: status_change, source: queue, field: depth, every: 1d}
  - {name: tiny, type: cron, schedule: "0 20 * * *", budgetUsd: 0.0001, onBudget: plain}
  - {name: dormant, type: cron, schedule: "0 20 * * *", enabled: false}
  - {name: once, type: cron, at: "2027-01-04T08:01:00Z", prompt: Say hello.}
"""
TEXT = "Mind the gap"


def start(bench, **options):
    bench.feed("queue", [{"id": "mail", "depth": 1}])
    bench.start(CONFIG, **options).run_for("1s")
    return bench


def tell(bench, name, text=None, **options):
    said = wake_and_tell(bench.ambient, ME, name, text, **options).said
    bench.drain()
    return said


def model_got_it(bench):
    return any(TEXT in request.text for request in bench.model.requests)


def test_a_plain_wake_says_so_and_its_text_reaches_the_model(bench):
    start(bench)
    for name in ("digest", "beat"):
        assert tell(bench, name.upper(), TEXT, strict=True) == f"Woke {name}."
        assert TEXT in bench.model.requests[-1].text
    assert tell(bench, "fixed", strict=True) == "Woke fixed."
    assert tell(bench, "digest", TEXT, at_next=True, strict=True) == "digest gets your text at its next run."


def test_a_wake_that_a_gate_stops_gives_that_gates_reason(bench):
    pause(start(bench).ambient, ME, "digest")
    for name in ("digest", "dormant", "beat"):
        if name == "beat":
            pause(bench.ambient, ME)
        before = len(bench.runs())
        with pytest.raises(Refused, match="was not woken") as refusal:
            tell(bench, name, strict=True)
        assert len(bench.runs()) == before
        said, run = tell(bench, name), bench.runs()[-1]
        assert run.outcome == "skipped" and said == f"{name} will not run: {run.reason}."
        assert run.reason in str(refusal.value)


def test_a_text_that_no_model_can_get_is_refused_or_else_said_to_be_in_vain(bench):
    start(bench)
    reasons = {"fixed": "fixed message", "free": "budgetUsd is 0", "change": "no prompt", "tiny": "can never fit"}
    for name, why in reasons.items():
        for at_next in (False, True):
            with pytest.raises(Refused, match=f"no model would get your text: .*{why}"):
                tell(bench, name, TEXT, at_next=at_next, strict=True)
        assert bench.trigger(name).notes == []
        said = tell(bench, name, TEXT)
        assert "no model will get your text" in said and why in said and bench.runs()[-1].trigger == name
    assert not model_got_it(bench)


def test_with_no_key_it_is_woken_only_without_a_text(bench):
    with pytest.raises(Refused, match="ANTHROPIC_API_KEY is not set"):
        tell(start(bench, model=False), "digest", TEXT, strict=True)
    assert tell(bench, "digest", strict=True) == "Woke digest." and bench.outcomes("digest") == ["posted"]


def test_an_alert_says_that_its_text_depends_on_news(bench):
    assert "With no news it asks no model, and your text is dropped" in tell(start(bench), "alert", TEXT, strict=True)
    assert tell(bench, "alert", TEXT, at_next=True) == "alert gets your text at its next run that finds news."
    bench.wake("alert")
    assert not model_got_it(bench)
    bench.feed("queue", [{"id": "mail", "depth": 10}])
    bench.run_for("1s")
    bench.wake("alert")
    assert model_got_it(bench)


def test_a_text_for_a_next_run_that_is_not_planned(bench):
    start(bench).run_for("2m")
    with pytest.raises(Refused, match="once has no next run"):
        tell(bench, "once", TEXT, at_next=True, strict=True)
    pause(bench.ambient, ME, "digest")
    said = tell(bench, "digest", TEXT, at_next=True, strict=True)
    assert said == "Your text is kept until digest runs again: it was paused by the owner."
    assert bench.trigger("digest").notes == [TEXT]


@pytest.mark.parametrize(("choice", "words"), [("defer", "will be deferred"), ("plain", "no model will get")])
def test_a_wake_that_today_has_no_money_for(bench, choice, words):
    bench.model.worst_case = True
    bench.start(f"- {{name: digest, type: cron, schedule: '@daily', dailyBudgetUsd: 0.04, onBudget: {choice}}}")
    assert tell(bench, "digest") == "Woke digest."
    assert words in tell(bench, "digest", TEXT)
    assert not model_got_it(bench) and bench.outcomes()[-1] == ("deferred" if choice == "defer" else "posted")
