from datetime import timedelta

import pytest

from bot.conversations.transcript import THREAD_BYTES
from bot.engine import lanes, rescue
from bot.engine.prune import prune
from bot.operations.ambient import Refused
from bot.operations.reply import Earlier, reply_in_inbox
from bot.store.tables import Run, Tally, Thread, Turn
from tests.conversations.conftest import ANSWER
from tests.conversations.words import words_of
from tests.harness import ME
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER, STRANGER

DIGEST = """
- {name: digest, type: cron, schedule: "0 9 * * *", timezone: UTC, sources: [], prompt: Brief me., channel: "%s"}
"""
ALERT = """
sources: {queue: {type: http, url: "${WEB}/queue"}}
triggers:
  - {name: backlog, type: threshold, watch: queue.depth > 5, channel: "#ops", message: "Depth is {{ item.depth }}"}
"""


def test_a_dm_is_answered_in_its_thread_from_the_chat_cap(idle):
    talk = idle.start(AMBIENT_DAILY_CAP_USD="0")
    question = talk.say(OWNER, "Hello?")
    [answer] = talk.texts(question)
    assert ANSWER in answer and "left today" in answer
    assert [run.outcome for run in talk.runs("chat")] == ["posted"]


def test_a_message_that_arrives_three_times_is_answered_once(talk, bench):
    message = talk.write(OWNER, "Hello?", "#general")
    runs = [talk.hear(message, mentioned=each) for each in (False, True, True)]
    bench.drain()
    assert [run is not None for run in runs] == [False, True, False]
    assert len(talk.thread(message)) == len(bench.model.requests) == 1


def test_messages_are_answered_in_the_order_of_writing_and_each_sees_the_last_answer(talk, bench):
    first = talk.write(OWNER, "first question")
    second, third = (talk.write(OWNER, f"{each} question", under=first) for each in ("second", "third"))
    for message in (first, third, second):
        talk.hear(message)
    talk.answers.extend(["answer one", "answer two", "answer three"])
    bench.drain()
    one, two, three = (request.prompt for request in talk.asked("chat"))
    assert words_of(one) == ["first question"]
    again = "(Now answer this message from above.) second question"
    assert words_of(two) == ["first question", "second question", "answer one", again]
    assert three.endswith("third question") and "answer two" in three


def test_a_message_whose_worker_died_is_answered_after_the_restart_before_the_next(talk, bench):
    first = talk.say(OWNER, "first question", drain=False)
    lanes.start_due(bench.db, bench.clock.now(), None)
    talk.say(OWNER, "second question", under=first, drain=False)
    with bench.db.write() as session:
        rescue.requeue(session, bench.clock.now())
    bench.restart(after="2h")
    assert [request.prompt.rpartition("] ")[2] for request in talk.asked("chat")] == [
        "first question",
        "second question",
    ]
    assert len(talk.thread(first)) == 2


def test_a_model_that_is_down_is_retried(talk, bench):
    bench.model.fail("overloaded", times=2)
    question = talk.say(OWNER, "Hello?")
    assert talk.texts(question) == []
    bench.run_for("3m")
    assert [ANSWER in text for text in talk.texts(question)] == [True]


@pytest.mark.parametrize("error", ["overloaded", "out_of_credit", "bad_request"])
def test_a_model_that_stays_down_is_said_in_words(talk, bench, error):
    bench.model.fail(error, times=None)
    question = talk.say(OWNER, "Hello?")
    bench.run_for("4m")
    [said] = talk.texts(question)
    if error == "overloaded":  # that passes by itself
        assert "I cannot answer yet" in said
        bench.run_for("2h")
        [_, said] = talk.texts(question)
    assert "I could not answer that" in said
    assert [run.outcome for run in talk.runs("chat")] == ["failed"]


@pytest.mark.parametrize(
    ("environ", "words"),
    [
        ({}, "chat budget of $5.00 is spent"),
        ({"AMBIENT_CHAT_DAILY_CAP_USD": "0"}, "AMBIENT_CHAT_DAILY_CAP_USD"),
        ({"ANTHROPIC_API_KEY": ""}, "ANTHROPIC_API_KEY"),
    ],
)
def test_a_spent_cap_or_a_missing_key_is_said_in_words(idle, bench, environ, words):
    talk = idle.start(**environ)
    talk.spend_all("chat")
    question = talk.say(OWNER, "Hello?")
    bench.run_for("1h")
    [said] = talk.texts(question)
    assert words in said
    assert bench.model.requests == [] and bench.notices() == []


def test_a_stranger_gets_one_refusal_and_costs_nothing(talk, bench):
    talk.say(STRANGER, "Hello?")
    talk.say(STRANGER, "Hello??")
    bench.run_for("1h")
    assert ["AMBIENT_USERS" in each.visible for each in bench.slack.messages(STRANGER)] == [True]
    assert bench.model.requests == [] and bench.rows(Thread) == []


def test_with_no_owner_a_dm_is_answered_with_the_line_to_set(idle):
    talk = idle.start(AMBIENT_OWNER="", AMBIENT_APPROVERS="", AMBIENT_USERS="")
    [said] = talk.texts(talk.say(OWNER, "Hello?"))
    assert f"AMBIENT_OWNER={OWNER}" in said


@pytest.mark.parametrize("channel", ["owner", "#general"])
def test_a_reply_under_a_digest_has_the_digest_in_context_and_is_counted(idle, bench, channel):
    talk = idle.start(DIGEST % channel)
    bench.run_until("09:05")
    talk.say(OWNER, "expand on the second item", under=bench.slack.messages()[0])
    [request] = talk.asked("chat")
    assert request.prompt.count("2. Renew the certificate") == 1
    assert [tally.replies for tally in bench.rows(Tally, Tally.name == "digest")] == [1]


def test_the_digest_is_still_in_context_when_its_record_has_been_pruned(idle, bench):
    talk = idle.start(DIGEST % "owner")
    bench.run_until("09:05")
    digest = bench.slack.messages()[0]
    talk.say(OWNER, "expand on the second item", under=digest)
    prune(bench.db, bench.clock.now() + timedelta(days=40), timedelta(days=30))
    assert bench.messages() == []
    talk.say(OWNER, "and the first?", under=digest)
    assert "1. Pay the invoice" in talk.asked("chat")[-1].prompt


def test_teammates_under_an_alert_are_left_in_peace_until_one_asks(idle, bench):
    bench.feed("queue", [{"id": "mail", "depth": 9}])
    talk = idle.start(ALERT)
    alert = bench.slack.messages("#ops")[0]
    talk.say(OWNER, "looking into it", under=alert)
    talk.say(STRANGER, "probably my deploy", under=alert)
    bench.feed("queue", [{"id": "mail", "depth": 0}])
    bench.run_for("1h")
    assert bench.model.requests == []
    talk.say(OWNER, "what happened here?", under=alert, mentioned=True)
    prompt = talk.asked("chat")[0].prompt
    assert all(words in prompt for words in ("Depth is 9", "looking into it", "probably my deploy"))
    assert bench.messages("reply")[0].text in prompt  # the recovery


def test_in_a_channel_no_mention_is_needed_only_while_one_person_talks_to_it(talk):
    root = talk.say(OWNER, "a question", "#general")
    talk.say(OWNER, "and another", under=root)
    talk.say(OWNER, f"<@{APPROVER}> what do you think?", under=root)
    assert len(talk.thread(root)) == 2
    talk.say(APPROVER, "I would wait", under=root)
    talk.say(OWNER, "fair enough", under=root)
    assert len(talk.thread(root)) == 2
    talk.say(APPROVER, "sum this up", under=root, mentioned=True)
    assert "Avery: I would wait" in talk.asked("chat")[-1].prompt


def test_talk_in_other_peoples_threads_is_not_stored(talk, bench):
    root = talk.say(OWNER, "lunch?", "#general", mentioned=False)
    talk.say(MEMBER, "yes", under=root)
    assert bench.rows(Turn) == [] and bench.slack.messages() == []


def test_brought_into_a_thread_it_reads_what_came_before_once(talk, bench):
    root = talk.write(MEMBER, "the deploy failed", "#general")
    calls = []

    def earlier():
        calls.append(1)
        return [Earlier(MEMBER, root.text, root.ts), Earlier(None, "build 7 is red", f"{root.ts}1")]

    for text in ("why?", "and now?"):
        talk.hear(talk.write(OWNER, text, under=root), mentioned=True, earlier=earlier)
        bench.drain()
    assert words_of(talk.asked("chat")[0].prompt) == [
        "Morgan: the deploy failed",
        "an app: build 7 is red",
        "Olive: why?",
    ]
    assert calls == [1] and talk.row().title == "the deploy failed"


def test_a_message_is_answered_even_if_its_thread_cannot_be_read(talk, bench):
    def earlier():
        raise OSError("timed out")

    root = talk.write(MEMBER, "the deploy failed", "#general")
    talk.hear(talk.write(OWNER, "why?", under=root), mentioned=True, earlier=earlier)
    bench.drain()
    assert len(talk.thread(root)) == 1


def test_a_new_dm_sees_the_last_exchanges_and_posts_of_that_dm_alone(idle, bench):
    talk = idle.start(DIGEST % "owner")
    talk.say(OWNER, "my salary is 90k")
    bench.run_until("09:05")
    for person, channel in ((OWNER, None), (MEMBER, None), (OWNER, "#general")):
        talk.say(person, "what did I say?", channel)
    seen = [("90k" in each.text, "Renew the certificate" in each.text) for each in talk.asked("chat")[1:]]
    assert seen == [(True, True), (False, False), (False, False)]


def test_a_long_thread_keeps_its_first_and_latest_messages_within_the_bound(talk):
    root = talk.say(OWNER, "the original question")
    for number in range(8):
        talk.say(OWNER, f"log {number} " + "é" * 4000, under=root)
    talk.say(OWNER, "so?", under=root)
    prompt = talk.asked("chat")[-1].prompt
    assert words_of(prompt)[0] == "the original question" and "log 7" in prompt and "log 0" not in prompt
    assert len(prompt.encode()) < THREAD_BYTES + 200


def test_a_pasted_token_is_not_stored(talk, bench):
    talk.say(OWNER, f"is {bench.slack.env['SLACK_BOT_TOKEN']} right?")
    assert "xoxb-standin" not in repr([*bench.rows(Turn), *bench.rows(Thread), *bench.rows(Run)])


def test_the_inbox_has_threads_too(idle, bench):
    bench.start(DIGEST % "inbox")
    bench.run_until("09:05")
    reply_in_inbox(bench.ambient, ME, "expand on the second item", bench.messages()[0].id)
    bench.drain()
    reply_in_inbox(bench.ambient, ME, "shorter, please", bench.messages("answer")[0].id)
    bench.drain()
    assert len(bench.rows(Thread)) == 1
    assert all(words in idle.asked("chat")[1].prompt for words in ("Renew the certificate", "expand on", ANSWER))
    assert {each.thread_ts for each in bench.messages("answer")} == {bench.messages()[0].ts}


@pytest.mark.parametrize(
    ("text", "message_id", "words"),
    [(" ", None, "empty"), ("x" * 40_001, None, "limit"), ("hi", 10**30, "no message")],
    ids=["empty", "long", "unknown"],
)
def test_a_bad_message_to_the_inbox_is_refused(bench, text, message_id, words):
    bench.start("triggers: []\n")
    with pytest.raises(Refused, match=words):
        reply_in_inbox(bench.ambient, ME, text, message_id)
