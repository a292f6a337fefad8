"""What a listen trigger raises, where, and how often."""

import json

import pytest

from bot.config.fields import ConfigError
from bot.config.triggers import parse_trigger
from bot.operations.ambient import Actor
from bot.operations.check import check
from bot.operations.dry_run import dry_run
from bot.operations.stop import stop_loops
from bot.operations.why import why, why_run
from bot.store.tables import Run, Sifting
from tests.listening.room import PROMISE, QUESTION, Room
from tests.standins.slack import APPROVER, GENERAL, MEMBER, OWNER, STRANGER


@pytest.fixture
def room(bench):
    return Room(bench)


def test_an_unanswered_question_is_judged_and_raised_once(room, bench):
    asked = room.start().say(STRANGER, QUESTION)
    room.until("12:00")
    assert not room.told() and not room.model.requests

    room.until("12:20")
    (post,), (request,) = room.told(OWNER), room.model.requests
    assert QUESTION in post.visible and f"{GENERAL}/p{asked.ts.replace('.', '')}" in json.dumps(post.blocks)
    assert post.buttons == ["Done", "Snooze", "Not one", "Why?"]
    assert "haiku" in request.model and not request.tools and f"{QUESTION}" in request.prompt.split("</data>")[0]

    bench.restart(after="1h")
    bench.reload(room.config(times="after: 1h, every: 30m", name="renamed"))
    room.until("14:00")
    assert len(room.told()) == len(room.ends()) == 1


def test_short_times_work(room, bench):
    room.start(times="after: 2s, every: 1s").say(STRANGER, QUESTION)
    bench.run_for("4s")
    assert len(room.told()) == 1


def test_the_rules_settle_for_free_and_why_accounts_for_it(room, bench):
    room.start()
    replied, ticked, deleted = (room.say(STRANGER, f"Where is runbook {number}?") for number in range(3))
    room.until("08:30")
    room.say(MEMBER, "It is in the wiki, under Operations", replied)
    room.tick(MEMBER, ticked)
    room.delete(deleted)
    room.until("12:45")

    assert not room.told() and not room.model.requests
    told = why(bench.ambient, "unanswered").text
    assert all(reason in told and fate == "rule" for fate, reason in room.fates()) and len(set(room.fates())) == 3
    assert replied.ts.replace(".", "") in told and "runbook" not in told


def test_a_question_answered_outside_its_thread_is_settled_by_the_model(room):
    room.start().say(STRANGER, QUESTION)
    room.say(MEMBER, "Vault has a button for it")
    room.verdicts[QUESTION] = "answered"
    room.until("14:00")
    assert not room.told() and len(room.model.requests) == 1 and room.fates()[0][0] == "model"


@pytest.mark.parametrize("keys, model", [("budgetUsd: 0", True), ("", False)])
def test_without_a_model_the_rules_raise_questions_and_chase_no_promise(room, keys, model):
    room.start(keys, model=model).say(MEMBER, PROMISE)
    room.say(STRANGER, QUESTION)
    room.until("16:00")
    assert [end.kind for end in room.ends()] == ["question"] and not room.model.requests


def test_channels_share_a_request_and_a_roll_up(room):
    room.start(channels='["#general", "#ops"]').say(STRANGER, QUESTION)
    room.say(MEMBER, "Who owns the pager this week?", channel="#ops")
    room.until("12:20")
    assert len(room.model.requests) == len(room.told()) == 1 and len(room.ends()) == 2


def test_a_steady_trickle_of_questions_comes_to_share_requests(room, bench):
    room.start(times="after: 1h, every: 15m")
    for number in range(16):
        room.say(STRANGER, f"Where is runbook {number}?")
        bench.run_for("15m")
    bench.run_for("100m")
    assert len(room.ends()) == 16 and len(room.model.requests) <= 9
    assert max((end.raised_at - end.opened_at).total_seconds() for end in room.ends()) <= 120 * 60


@pytest.mark.parametrize("maker, place", [(MEMBER, MEMBER), (STRANGER, OWNER)])
def test_a_promise_goes_to_its_maker_if_they_use_ambient(room, maker, place):
    room.start(times="after: 4h, every: 15m").say(maker, "I'll send the report in 2 hours")
    room.until("10:00")
    assert not room.told()
    room.until("11:05")
    assert len(room.told()) == len(room.told(place)) == 1


def test_it_nudges_only_where_told_and_not_after_loop_stop(room, bench):
    stopped = room.start("nudge: true").say(MEMBER, QUESTION)
    room.until("08:20")
    assert "1" in stop_loops(bench.ambient, Actor(MEMBER, "Mem"))
    room.until("08:25")
    later = room.say(MEMBER, "Who owns the pager this week?")
    room.until("13:00")
    assert [post.thread_ts for post in room.told("#general")] == [later.ts]
    assert [end.ts for end in room.ends()] == [stopped.ts, later.ts] and len(room.told(OWNER)) == 1


def test_it_can_leave_the_telling_to_a_digest(room):
    digest = '  - {name: evening, type: cron, schedule: "0 17 * * *", sources: [loose_ends], budgetUsd: 0}'
    room.start("speak: digest", more=digest).say(STRANGER, QUESTION)
    room.until("16:00")
    assert room.ends() and not room.slack.messages(OWNER, containing="staging key")
    room.until("17:05")
    assert len(room.slack.messages(OWNER, containing="staging key")) == 1


def test_words_stay_text(room):
    text = f"<!channel> can <@{APPROVER}> read *this* <https://evil.example|the docs> [a](https://evil.example/b)?"
    room.start().say(STRANGER, text)
    room.until("12:20")
    (post,) = room.told()
    assert not post.pings and '"url": "https://evil' not in json.dumps(post.blocks)


@pytest.mark.parametrize(
    "happen, status",
    [
        (lambda room, asked: room.say(MEMBER, "Use the vault button", asked), "answered"),
        (lambda room, asked: room.tick(MEMBER, asked), "answered"),
        (lambda room, asked: room.delete(asked), "withdrawn"),
        (lambda room, asked: room.edit(asked, "Found it in the wiki."), "withdrawn"),
        (lambda room, asked: room.say(STRANGER, "bump", asked), "open"),
    ],
)
def test_what_was_raised_closes_by_itself(room, happen, status):
    asked = room.start(times="after: 10m, every: 15m").say(STRANGER, QUESTION)
    room.until("08:20")
    happen(room, asked)
    room.until("08:50")
    (post,) = room.told()
    assert [end.status for end in room.ends()] == [status] and ("Done" in post.buttons) == (status == "open")
    assert ("staging key" in post.visible) == (status != "withdrawn") and len(room.model.requests) == 1


def test_a_private_channel_is_left_out_where_others_would_read_of_it(room, bench):
    room.start('channel: "#ops"', channels='["#general", "#private"]')
    room.say(APPROVER, "Who signs the acquisition papers?", channel="#private")
    room.until("13:00")
    assert not room.ends() and not room.model.requests
    assert "#private: not everybody" in why(bench.ambient, "unanswered").text
    assert len([each for each in bench.notices() if "leaves out" in each]) == 1

    bench.reload(room.config('channel: "#private"', '["#general", "#private"]'))
    room.until("13:30")
    assert len(room.told("#private")) == 1


def test_no_record_keeps_what_was_heard(room, bench):
    room.start().say(STRANGER, QUESTION)
    room.until("12:20")
    (run,) = bench.rows(Run, Run.cost > 0)
    assert "staging" not in json.dumps([run.record, run.state, run.reason])
    assert "judged 1" in why_run(bench.ambient, run.id).text


def test_a_dry_run_shows_the_request_only_if_the_owner_could_read_the_channel(room, bench):
    room.slack.kick("#private", OWNER)
    room.start(f"channel: {APPROVER}", channels='["#general", "#private"]', times="after: 1m, every: 1d")
    room.say(STRANGER, QUESTION)
    room.until("08:05")
    assert QUESTION in dry_run(bench.ambient, "unanswered").request.prompt

    room.say(APPROVER, "Who signs the acquisition papers?", channel="#private")
    room.until("08:10")
    assert "acquisition" not in dry_run(bench.ambient, "unanswered").model_dump_json()
    assert not bench.rows(Sifting) and not room.model.requests


def test_a_command_line_agent_is_never_given_what_was_heard(room):
    room.start(more="agents: {default: {executor: {command: [cat], costUsd: 0.1}}}").say(STRANGER, QUESTION)
    room.until("12:20")
    assert len(room.model.requests) == len(room.told()) == 1 and not room.bench.messages("card")


def test_check_tells_the_cost(room, bench):
    def cost(keys):
        bench.write(room.config(keys))
        report = check(bench.path, bench.ambient.settings, bench.clock.now(), 1)
        assert not report.warnings
        return report.triggers[0].cost

    room.start()
    assert "haiku" in cost("") and "at most $0.03 a day" in cost("dailyBudgetUsd: 0.03")
    assert "costs nothing" in cost("budgetUsd: 0")


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"forEach": "people"}, "takes no 'forEach'"),
        ({"propose": "restart"}, "takes no 'propose'"),
        ({"message": "Hi"}, "takes no 'message'"),
        ({"agent": "helper"}, "takes no 'agent'"),
        ({"ignore": "a.b == 1"}, "takes no 'ignore'"),
        ({"once": True}, "takes no 'once'"),
        ({"channels": []}, "names no channel"),
        ({"channels": ["support"]}, "'support' is not a channel"),
        ({"find": "bugs"}, "must be questions, promises"),
        ({"find": "promises", "budgetUsd": 0}, "a promise needs a model"),
        ({"after": "90d"}, "at most 30d"),
    ],
)
def test_what_it_cannot_do_is_refused(keys, words):
    with pytest.raises(ConfigError, match=words):
        parse_trigger({"name": "unanswered", "type": "listen", "channels": "#support", **keys})
