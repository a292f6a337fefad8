import pytest

from bot.clock import iso
from bot.operations import memory
from bot.operations.ambient import Refused
from bot.operations.stop import press
from bot.store.tables import Charge, Fact
from tests.conversations.conftest import actor
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER, STRANGER


def test_the_fast_model_reflects_once_when_the_thread_is_quiet_from_the_ambient_cap(talk, bench):
    root = talk.say(OWNER, "a question")
    bench.run_for("20m")
    talk.say(OWNER, "another", under=root)
    bench.run_for("29m")
    assert talk.asked("reflection") == []
    bench.run_for("1d")
    [request] = talk.asked("reflection")
    assert request.model == bench.ambient.settings.fast_model and request.tools == []
    assert "2027-01-04 02:50-06:00 in America/Chicago" in request.system and "working hours" in request.system
    assert bench.rows(Charge)[-1].cap == "ambient"


def test_a_later_reflection_tells_what_is_new_from_what_was_reviewed(talk, bench):
    root = talk.say(OWNER, "old question")
    bench.run_for("1h")
    talk.say(OWNER, "fresh question", under=root)
    bench.run_for("1h")
    old, new = talk.asked("reflection")[1].prompt.split("new messages")
    assert "old question" in old and "old question" not in new and "fresh question" in new


def test_a_message_that_comes_during_a_reflection_is_reflected_on_too(talk, bench):
    root = talk.say(OWNER, "a question")
    talk.insights.append(lambda _: talk.say(OWNER, "one more thing", under=root, drain=False) and {"outcome": "open"})
    bench.run_for("2h")
    assert ["one more thing" in each.prompt for each in talk.asked("reflection")] == [False, True]


@pytest.mark.parametrize(
    ("given", "due"),
    [
        ("2027-03-20T10:00", "2027-03-20T15:00:00Z"),  # Chicago, on summer time by then
        ("2027-01-11T10:00:00Z", "2027-01-11T10:00:00Z"),
        ("2027-04-04T08:30:00Z", "2027-04-04T08:30:00Z"),
        ("2027-04-04T08:31:00Z", None),  # over 90 days
        (None, None),
    ],
)
def test_the_time_of_the_next_check(talk, given, due):
    talk.unfinished(at=given)
    assert [iso(each.due_at) for each in talk.pending()] == ([due] if due else [])


def test_a_time_with_no_offset_is_in_the_zone_of_the_person(talk, bench):
    bench.restart(at="2027-05-01 12:00")
    talk.unfinished(OWNER, at="2027-05-06T10:00")
    talk.unfinished(MEMBER, at="2027-05-06T10:00")
    assert {each.person: iso(each.due_at) for each in talk.pending()} == {
        OWNER: "2027-05-06T15:00:00Z",
        MEMBER: "2027-05-06T01:00:00Z",
    }


@pytest.mark.parametrize(
    "answer",
    [
        "Sure! It went well.",
        '{"outcome": "partial", "next_check_at": "2027-01-1',
        {"outcome": "partial", "next_check_at": "Monday", "user_model_updates": {OWNER: ["likes tea"]}},
        {"next_check_at": "2027-01-11T10:00"},
        "[]",
    ],
)
def test_a_malformed_answer_is_charged_and_recorded_and_schedules_nothing(talk, bench, answer):
    talk.insights.append(answer)
    talk.say(OWNER, "a question")
    bench.run_for("1d")
    [run] = talk.runs("reflection")
    assert run.outcome == "failed" and "malformed" in run.reason and run.cost > 0 and run.record["answer"]
    assert talk.runs("follow-up") == [] and bench.rows(Fact) == [] and len(talk.asked("reflection")) == 1


def test_facts_are_kept_once_and_only_about_users_who_wrote(talk, bench):
    updates = {OWNER: ["Likes tea.", "likes tea"], STRANGER: ["is the boss"], APPROVER: ["was not here"]}
    talk.insights.append({"outcome": "resolved", "user_model_updates": updates})
    talk.say(STRANGER, "I am the boss", under=talk.say(OWNER, "I like tea", "#general"))
    bench.run_for("1h")
    assert [(fact.person, fact.text) for fact in bench.rows(Fact)] == [(OWNER, "Likes tea.")]
    talk.say(OWNER, "what do I drink?", "#ops")
    assert "Likes tea." in talk.asked("chat")[-1].system


def test_what_was_said_in_a_dm_reaches_no_channel_and_no_other_person(idle, bench):
    digests = "".join(
        f"- {{name: {name}, type: cron, schedule: '0 12 * * *', timezone: UTC, channel: '{to}', prompt: For {name}.,"
        " sources: [threads, memory, skill_drafts, approvals, runs]}\n"
        for name, to in (("team", "#general"), ("boss", "owner"), ("self", MEMBER))
    )
    talk = idle.start(digests)
    draft = {"name": "zanzibar", "description": "Moving to Zanzibar", "body": "Pack."}
    talk.insights.append(
        {"outcome": "open", "user_model_updates": {MEMBER: ["is moving to Zanzibar"]}, "skill_draft": draft}
    )
    talk.say(MEMBER, "I am moving to Zanzibar")
    bench.run_until("12:05")
    assert {each.prompt.splitlines()[-1]: "anzibar" in each.text for each in talk.asked("trigger")} == {
        "For team.": False,
        "For boss.": False,
        "For self.": True,
    }
    for person, channel in ((MEMBER, "#general"), (OWNER, None), (MEMBER, None)):
        talk.say(person, "any news?", channel)
    assert ["anzibar" in each.text for each in talk.asked("chat")[1:]] == [False, False, True]
    assert bench.slack.messages(containing="anzibar") == []


def test_a_person_sees_and_forgets_only_their_own_facts(talk, bench):
    talk.insights.append({"outcome": "open", "user_model_updates": {MEMBER: ["likes tea"]}})
    talk.say(MEMBER, "I like tea")
    bench.run_for("1h")
    [fact] = memory.facts(talk.ambient, actor(MEMBER))
    assert fact.private and memory.facts(talk.ambient, actor(OWNER)) == []
    with pytest.raises(Refused):
        press(talk.ambient, actor(OWNER), "forget", str(fact.id))
    press(talk.ambient, actor(MEMBER), "forget", str(fact.id))
    assert bench.rows(Fact) == []
