import pytest
from sqlmodel import SQLModel

from bot.operations.access import NotAllowed, NotFound
from bot.operations.ambient import Refused
from bot.operations.dry_run import dry_run
from bot.operations.look import look
from bot.operations.pause import pause
from bot.operations.wake import MAX_NOTES, MAX_TEXT, wake, wake_for_webhook
from bot.store.tables import Event
from tests.harness import ME

REVIEWS = """
sources:
  prs: {type: http, url: "${WEB}/prs"}
triggers:
  - {name: reviews, type: heartbeat, every: 30m, preFilter: prs, activeHours: "08:00-18:00", prompt: What waits?}
"""
BACKLOG = """
sources:
  queue: {type: http, url: "${WEB}/queue"}
actions:
  restart: {type: http, method: POST, url: "${WEB}/restart"}
triggers:
  - name: backlog
    type: threshold
    watch: queue.depth >= 1000
    message: "{{ item.id }} holds {{ item.depth }}"
    propose: restart
"""
HOOKS = """
sources:
  deploys: {type: webhook, secret: a-long-enough-secret}
  other: {type: http, url: "${WEB}/prs"}
triggers:
  - {name: one, type: heartbeat, every: 1d, preFilter: deploys, budgetUsd: 0}
  - {name: two, type: heartbeat, every: 1d, preFilter: deploys, budgetUsd: 0}
  - {name: unrelated, type: heartbeat, every: 1d, preFilter: other, budgetUsd: 0}
"""
SIGNED = {"Authorization": "Bearer a-long-enough-secret"}


@pytest.fixture
def reviews(bench):
    bench.feed("prs", [{"id": 1, "title": "Old"}])
    bench.start(REVIEWS)
    bench.run_for("1s")  # looks that are taken in one instant are shared
    return bench


def everything(bench):
    with bench.db.read() as session:
        return {name: session.exec(table.select()).all() for name, table in SQLModel.metadata.tables.items()}


def test_a_wake_skips_the_hours_but_not_the_pre_filter(reviews):
    reviews.run_until("23:00")
    assert reviews.wake("reviews").outcome == "quiet"
    assert not reviews.model.requests
    assert reviews.wake("reviews", "Anything by Kim?").outcome == "posted"
    assert "Anything by Kim?" in reviews.model.requests[0].prompt


def test_a_text_for_the_next_run_is_used_once(reviews):
    assert wake(reviews.ambient, ME, "reviews", "Mind the release.", at_next=True) is None
    reviews.run_for("29m")
    assert not reviews.model.requests
    reviews.run_for("2h")
    assert ["Mind the release." in request.prompt for request in reviews.model.requests] == [True]


@pytest.mark.parametrize(
    ("name", "text", "at_next", "words"),
    [
        ("review", None, False, "did you mean 'reviews'"),
        ("a\0b\udc80", None, False, "no trigger named"),
        ("reviews", "  ", True, "give a text"),
        ("reviews", "x" * (MAX_TEXT + 1), False, "limit is 4,000"),
    ],
)
def test_a_wake_that_makes_no_sense_is_refused(reviews, name, text, at_next, words):
    with pytest.raises(Refused, match=words):
        wake(reviews.ambient, ME, name, text, at_next)


def test_texts_do_not_pile_up_without_end(reviews):
    for number in range(MAX_NOTES):
        wake(reviews.ambient, ME, "Reviews", f"note {number}", at_next=True)
    with pytest.raises(Refused, match="already wait"):
        wake(reviews.ambient, ME, "reviews", "one more", at_next=True)


def test_a_dry_run_and_a_look_change_nothing_and_show_the_request_that_a_wake_sends(reviews):
    reviews.feed("prs", [{"id": 1, "title": "Old"}, {"id": 2, "title": "Fresh"}])
    before = everything(reviews)
    result = dry_run(reviews.ambient, "reviews")
    assert [item["id"] for item in look(reviews.ambient, "prs").items] == ["1", "2"]
    assert everything(reviews) == before
    assert not reviews.model.log
    assert (result.outcome, result.saw) == ("ask", ["prs: 2 items, 1 new"])
    assert "Fresh" in result.request.prompt

    run = reviews.wake("reviews")
    assert reviews.model.requests[0].body == result.request.request
    assert 0 < run.cost <= result.request.worst_case


def test_a_dry_run_with_no_news_says_that_it_would_stay_quiet(reviews):
    result = dry_run(reviews.ambient, "reviews")
    assert (result.outcome, result.request) == ("quiet", None)


def test_a_dry_run_names_what_would_stop_it(reviews):
    pause(reviews.ambient, ME, "reviews")
    reviews.web.fail("/prs", 503)
    result = dry_run(reviews.ambient, "reviews")
    assert result.outcome == "failed"
    assert "503" in result.reason
    assert result.blocked == "it was paused by the owner"
    assert reviews.trigger("reviews").failures == 0


def test_a_dry_run_foresees_a_deferral(reviews):
    reviews.restart(AMBIENT_DAILY_CAP_USD="0.01")
    reviews.model.worst_case = True
    while (foreseen := dry_run(reviews.ambient, "reviews", "Again").outcome) == "ask":
        assert reviews.wake("reviews", "Again").outcome == "posted"
    assert foreseen == reviews.wake("reviews", "Again").outcome == "deferred"


@pytest.mark.parametrize(
    ("keys", "outcome", "words"),
    [
        ("dailyBudgetUsd: 0.04", "deferred", "dailyBudgetUsd"),
        ("dailyBudgetUsd: 0.04, onBudget: plain", "post", "with no model"),
        ("budgetUsd: 0.001, onBudget: plain", "post", "can never fit"),
        ("dailyBudgetUsd: 0.04, onBudget: cheaper", "ask", "the fast one"),
    ],
)
def test_a_dry_run_follows_the_choice_for_when_money_is_short(bench, keys, outcome, words):
    bench.start(f"- {{name: digest, type: cron, schedule: '0 9 * * *', prompt: Brief me., {keys}}}")
    bench.model.worst_case = True
    bench.wake("digest")
    result, run = dry_run(bench.ambient, "digest"), bench.wake("digest")
    assert (result.outcome, words in result.reason) == (outcome, True)
    assert run.outcome == ("deferred" if outcome == "deferred" else "posted")
    if outcome == "ask":
        assert bench.model.requests[-1].body == result.request.request
    if outcome == "post":
        assert result.messages == bench.posts()[-1:]


def test_a_dry_run_with_no_model_shows_the_very_card_and_leaves_none(bench):
    bench.feed("queue", [{"id": "mail", "depth": 5}])
    bench.start(BACKLOG)
    bench.run_for("1s")
    assert dry_run(bench.ambient, "backlog").reason == "1 item, none over the threshold"
    bench.feed("queue", [{"id": "mail", "depth": 5000}])
    bench.run_for("1s")
    before, result = everything(bench), dry_run(bench.ambient, "backlog")
    assert everything(bench) == before
    assert (result.outcome, [each.item["id"] for each in result.findings]) == ("post", ["mail"])
    bench.wake("backlog")
    assert result.messages == [text.replace("Approval 2", "Approval 1") for text in bench.posts()]  # PostgreSQL's is 2
    assert "mail holds 5000" in result.messages[0]


def test_a_burst_of_webhooks_is_one_run_of_each_trigger_on_that_source(bench):
    bench.feed("prs", [])
    bench.start(HOOKS)
    fresh = [wake_for_webhook(bench.ambient, "deploys", SIGNED, b'{"id": %d}' % number) for number in (1, 2, 2, 3)]
    bench.drain()
    assert fresh == [True, True, False, True]
    woken = [(run.trigger, run.outcome, run.reason) for run in bench.runs() if run.woke_by == "webhook"]
    assert woken == [(name, "posted", "3 events; 3 new or changed") for name in ("one", "two")]


@pytest.mark.parametrize("body", ['{{"echo": {{"{0}": ["sent {0}"]}}}}', "sent {0}"])
def test_a_secret_in_a_webhook_s_body_is_not_stored(bench, body):
    secret = SIGNED["Authorization"].split()[-1]
    bench.feed("prs", [])
    bench.start(HOOKS)
    wake_for_webhook(bench.ambient, "deploys", SIGNED, body.format(secret).encode())
    [stored] = [str(event.payload) for event in bench.rows(Event)]
    assert "sent [secret]" in stored and secret not in stored


def test_a_webhook_does_not_wake_a_paused_trigger(bench):
    bench.feed("prs", [])
    bench.start(HOOKS)
    pause(bench.ambient, ME, "two")
    wake_for_webhook(bench.ambient, "deploys", SIGNED, b"{}")
    assert [run.trigger for run in bench.runs() if run.woke_by == "webhook"] == ["one"]


@pytest.mark.parametrize(
    ("source", "headers", "body", "error"),
    [
        ("nope", SIGNED, b"{}", NotFound),
        ("other", SIGNED, b"{}", NotFound),
        ("deploys", {"Authorization": "Bearer wrong"}, b"{}", NotAllowed),
        ("deploys", SIGNED, b"x" * 1_000_001, Refused),
    ],
    ids=["unknown", "not a webhook", "wrong secret", "too large"],
)
def test_a_bad_webhook_wakes_nothing(bench, source, headers, body, error):
    bench.feed("prs", [])
    bench.start(HOOKS)
    with pytest.raises(error):
        wake_for_webhook(bench.ambient, source, headers, body)
    assert not [run for run in bench.runs() if run.woke_by == "webhook"]
