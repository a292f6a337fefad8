import pytest

from bot.clock import iso
from bot.operations import schedules
from bot.operations.ambient import Refused
from bot.operations.decide import decide
from bot.operations.reply import reply_in_inbox
from bot.store.tables import Approval, Trigger
from tests.conversations.conftest import actor
from tests.harness import ME
from tests.standins.model import Answer, tool_call
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER

PRS = 'sources: {prs: {type: http, url: "${WEB}/prs", readers: users}}\ntriggers: []\n'
WEEKDAYS = {"prompt": "Which PRs wait on me?", "cron": "0 8 * * 1-5", "sources": ["prs"]}


@pytest.fixture
def talk(idle, bench):
    bench.feed("prs", [{"id": 1, "title": "Fix login"}])
    return idle.start(PRS)


def call(talk, person, tool, channel=None, **arguments):
    """What the tool told the model."""
    talk.answers.append(tool_call(tool, **arguments))
    talk.say(person, "please", channel)
    return str(talk.asked("chat")[-1].body["messages"][-1]["content"][0]["content"])


def test_a_card_shows_the_schedule_the_next_three_times_and_the_cost_and_a_yes_stores_it(talk, bench):
    call(talk, MEMBER, "schedule", "#general", **WEEKDAYS)
    [card] = bench.slack.messages("#general", containing="Which PRs")
    for words in ("at 08:00, Monday through Friday (Asia/Tokyo)", "Tue 5 Jan", "Wed 6 Jan", "Thu 7 Jan"):
        assert words in card.visible
    assert "$0.25 a run, and $5.50 in its first 30 days (22 runs)" in card.visible
    assert card.thread_ts and bench.rows(Trigger) == []
    decide(talk.ambient, actor(MEMBER), bench.rows(Approval)[0].id, True)
    bench.restart()
    bench.run_for("1d")
    [request] = talk.asked("trigger")
    assert "Fix login" in request.prompt and not {"schedule", "remind"} & set(request.tools)
    assert len(bench.slack.messages(MEMBER)) == 1


def test_a_card_in_a_dm_is_that_persons_to_decide_and_a_no_stores_nothing(talk, bench):
    call(talk, MEMBER, "schedule", **WEEKDAYS)
    [card] = bench.rows(Approval)
    with pytest.raises(Refused):
        decide(talk.ambient, actor(APPROVER), card.id, True)
    assert decide(talk.ambient, actor(MEMBER), card.id, False).taken and bench.rows(Trigger) == []


def test_a_reminder_needs_no_card_and_no_model_and_its_text_stays_text(talk, bench):
    text = "{{ 7*7 }} {% raw %} {founder} ${SLACK_BOT_TOKEN} <!channel> *now*"
    assert "Fri 8 Jan 2027 at 15:00" in call(talk, OWNER, "remind", text=text, at="2027-01-08T15:00")
    bench.restart(after="1d", AMBIENT_DAILY_CAP_USD="0")
    bench.run_for("7d")
    [message] = bench.messages("post")
    assert iso(message.created_at) == "2027-01-08T21:00:00Z"
    shown = bench.slack.messages(OWNER, containing="Reminder")[0].visible
    assert text in shown.replace("\xad", "") and bench.slack.pings == set()
    assert bench.rows(Approval) == [] and talk.asked("trigger") == []
    assert schedules.schedules(talk.ambient, actor(OWNER)) == []


def test_a_reminder_asked_for_in_the_terminal_comes_to_the_inbox(idle, bench):
    bench.start("triggers: []\n")
    idle.answers.append(tool_call("remind", text="stretch", at="2027-01-04T09:00"))
    reply_in_inbox(bench.ambient, ME, "remind me at 9")
    bench.run_for("2h")
    assert [(each.channel, each.text) for each in bench.messages("post")] == [("inbox", "⏰ Reminder: stretch")]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"cron": "* * * * *"}, "at least 15m apart"),
        ({"cron": "0 8 30 2 *"}, "never due"),
        ({"cron": None, "at": "2026-01-01T09:00"}, "has passed"),
        ({"at": "2027-02-01T09:00"}, "either"),
        ({"timezone": "Mars/Olympus"}, "unknown time zone"),
        ({"sources": ["pr"]}, "did you mean 'prs'"),
        ({"prompt": "x" * 2001}, "limit"),
    ],
)
def test_a_schedule_that_cannot_be_goes_back_to_the_model_with_the_cause(talk, bench, changes, words):
    assert words in call(talk, OWNER, "schedule", **WEEKDAYS | changes)
    assert bench.rows(Approval) == []


def test_a_person_has_ten_with_cards_counted_and_a_repeated_call_counts_once(talk, bench):
    reminders = [("remind", {"text": f"task {number}", "at": "2027-02-01T09:00"}) for number in (0, *range(9))]
    talk.answers.extend([Answer(tool_calls=reminders[:5]), Answer(tool_calls=reminders[5:])])
    talk.say(MEMBER, "remind me of these")
    assert len(bench.rows(Trigger)) == 9
    call(talk, MEMBER, "schedule", **WEEKDAYS)
    assert "must delete one first" in call(talk, MEMBER, "remind", text="more", at="2027-02-01T09:00")
    assert "is set" in call(talk, OWNER, "remind", text="more", at="2027-02-01T09:00")


def test_a_person_lists_and_deletes_only_their_own(talk, bench):
    call(talk, MEMBER, "remind", text="see the doctor", cron="0 9 * * *")
    [mine] = schedules.schedules(talk.ambient, actor(MEMBER))
    assert "doctor" in call(talk, MEMBER, "list_schedules") and "doctor" not in mine.name
    assert "doctor" not in call(talk, MEMBER, "list_schedules", "#general")
    assert "none" in call(talk, OWNER, "list_schedules")
    with pytest.raises(Refused):
        schedules.delete(talk.ambient, actor(OWNER), mine.name)
    talk.answers.append(Answer(tool_calls=[("delete_schedule", {"name": mine.name})]))
    talk.say(MEMBER, "drop it")
    bench.run_for("3d")
    assert bench.messages("post") == []


def test_a_follow_up_is_not_offered_the_tools(talk, bench):
    talk.unfinished()
    bench.run_for("8d")
    assert {"schedule", "remind"} <= set(talk.asked("chat")[0].tools)
    assert not {"schedule", "remind"} & set(talk.asked("follow-up")[0].tools)
