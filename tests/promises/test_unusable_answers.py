"""No answer of the model API disables a trigger, loses its news, or spoils a conversation."""

import pytest

from tests.conversations.conftest import ANSWER
from tests.promises.shop import DESK, REFUSAL, TICKET, colour, open_shop, saying
from tests.standins.model import Answer, tool_call
from tests.standins.slack import OWNER

TOUCHY = {"id": 2, "title": "Touchy subject"}
TELLERS = {
    "heartbeat": DESK,
    "cron": "name: desk, type: cron, schedule: '*/10 * * * *', sources: [tickets], channel: '#ops'",
}


def refuse_what_is_touchy(request):
    return REFUSAL if "Touchy" in request.text else ANSWER


def spoil(bench, how):
    if how == "empty":
        bench.model.script = lambda _: Answer()
    else:
        bench.model.fail(how, times=None)


def test_what_the_model_refuses_is_posted_plain_and_later_news_is_told(bench):
    bench.model.script = refuse_what_is_touchy
    open_shop(bench, DESK, tickets=[TOUCHY])
    assert len(saying(bench, "Touchy subject")) == 1
    bench.run_for("2h")
    bench.feed("tickets", [TOUCHY, TICKET])
    bench.run_for("10m")
    assert bench.posts()[1:] == [ANSWER] and len(bench.model.requests) == 2 and colour(bench, "desk") == "green"


def test_a_digest_that_the_model_always_refuses_goes_out_plain_each_time(bench):
    bench.model.script = refuse_what_is_touchy
    open_shop(bench, TELLERS["cron"], tickets=[TOUCHY]).run_for("65m")
    assert len(saying(bench, "Touchy subject")) == 6 and colour(bench, "desk") != "grey"


def test_a_refused_dm_is_kept_out_of_later_prompts(talk):
    talk.answers.extend([refuse_what_is_touchy] * 4)
    refused = talk.say(OWNER, "Touchy subject?")
    later = [talk.say(OWNER, "What is new?"), talk.say(OWNER, "And now?"), talk.say(OWNER, "Hello?", under=refused)]
    assert [talk.texts(root)[-1].startswith(ANSWER) for root in (*later[:2], refused)] == [True] * 3
    assert len(talk.texts(refused)) == 2


def test_findings_that_were_refused_are_kept_out_of_later_chat_prompts(bench, talk):
    bench.model.script = refuse_what_is_touchy
    open_shop(bench, DESK.replace("'#ops'", "owner"), tickets=[TOUCHY], slack=True, AMBIENT_OWNER=OWNER)
    [plain] = bench.slack.messages(OWNER, containing="Touchy subject")
    talk.say(OWNER, "What is this?", under=plain)
    question = talk.say(OWNER, "What is new?")
    assert talk.texts(plain)[0].startswith(ANSWER) and talk.texts(question)[0].startswith(ANSWER)


@pytest.mark.parametrize("how", ["empty", "bad_request"])
def test_an_unusable_answer_fails_the_run_and_its_news_stays_news(bench, how):
    spoil(bench, how)
    open_shop(bench, DESK).run_for("10m")
    assert bench.outcomes("desk") == ["failed"] * 2 and not bench.posts()
    bench.model.heal()
    bench.model.script = None
    bench.run_for("10m")
    assert len(bench.posts()) == 1 and "Charged twice" in bench.model.requests[-1].prompt


@pytest.mark.parametrize("how", ["empty", "bad_request"])
def test_at_the_third_failure_in_a_row_the_news_goes_out_plain(bench, how):
    spoil(bench, how)
    open_shop(bench, DESK).run_for("10m")
    assert not saying(bench, "Charged twice")
    bench.run_for("10m")
    assert len(saying(bench, "Charged twice")) == 1
    bench.run_for("2h")
    assert len(saying(bench, "Charged twice")) == 1 and len(bench.model.requests) == 3


@pytest.mark.parametrize("kind", TELLERS)
@pytest.mark.parametrize("how", ["empty", "bad_request", "not_found", "too_large"])
def test_no_answer_disables_a_trigger(bench, how, kind):
    spoil(bench, how)
    open_shop(bench, TELLERS[kind])
    for number in range(2, 10):
        bench.feed("tickets", [{"id": number, "title": "Another"}])
        bench.run_for("10m")
        assert colour(bench, "desk") != "grey"


def test_an_empty_answer_after_remind_says_that_the_reminder_is_set(talk, bench):
    talk.answers.extend([tool_call("remind", text="stretch", at="2027-01-08T15:00"), Answer()])
    [answer] = talk.texts(talk.say(OWNER, "Remind me on Friday to stretch."))
    assert "8 Jan 2027 at 15:00" in answer and "could not" not in answer
    assert [run.outcome for run in talk.runs("chat")] == ["posted"]
    bench.restart(after="5d")
    assert len(saying(bench, "Reminder: stretch")) == 1
