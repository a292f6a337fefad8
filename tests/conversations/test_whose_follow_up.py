"""A follow-up stays with the person who asked."""

import pytest

from bot.clock import iso
from bot.operations.access import Reader
from bot.operations.reactions import react
from bot.operations.stop import follow_ups, stop_loops
from bot.operations.why import why_run
from bot.store.tables import Run
from tests.conversations.conftest import actor
from tests.standins.model import tool_call
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER

MONDAY = {"outcome": "partial", "next_check_at": "2027-01-11T10:00", "reason": "whether the migration ran"}
IN_TOKYO, IN_BERLIN = "2027-01-11T01:00:00Z", "2027-01-11T09:00:00Z"
HR = 'sources: {hr: {type: http, url: "${WEB}/hr", readers: [UMEMBER]}}\ntriggers: []'


def pending(talk):
    return [(each.person, iso(each.due_at)) for each in talk.pending()]


@pytest.mark.parametrize("mentioned", [False, True])
@pytest.mark.parametrize("after", ["1m", "1h"])  # before the first reflection, and after it
def test_a_plus_one_takes_over_neither_its_person_nor_its_zone(talk, bench, after, mentioned):
    talk.insights.extend([MONDAY, MONDAY | {"follow_up_for": APPROVER}])
    root = talk.say(MEMBER, "How do I migrate?", "#general")
    bench.run_for(after)
    talk.say(APPROVER, "+1", under=root, mentioned=mentioned)
    assert "Cancelled 0" in stop_loops(talk.ambient, actor(APPROVER), mine=True)
    bench.run_for("1h")
    assert pending(talk) == [(MEMBER, IN_TOKYO)] and len(follow_ups(talk.ambient, Reader(MEMBER))) == 1
    prompt = talk.asked("reflection")[-1].prompt
    assert "would be for Morgan (UMEMBER)" in prompt and "Avery (UAPPROVER): +1" in prompt
    assert "Cancelled 0" in stop_loops(talk.ambient, actor(APPROVER), mine=True)
    assert "Cancelled 1" in stop_loops(talk.ambient, actor(MEMBER), mine=True)


@pytest.mark.parametrize(("mentioned", "whose"), [(True, (APPROVER, IN_BERLIN)), (False, (MEMBER, IN_TOKYO))])
def test_reflection_may_give_a_new_one_to_another_who_asked_the_bot(talk, bench, mentioned, whose):
    talk.insights.append(MONDAY | {"follow_up_for": APPROVER})
    root = talk.say(MEMBER, "How do I migrate?", "#general")
    talk.say(APPROVER, "Check my backup on Monday", under=root, mentioned=mentioned)
    bench.run_for("1h")
    assert pending(talk) == [whose]
    assert ("follow_up_for" in talk.asked("reflection")[0].schema["properties"]) == mentioned


def test_it_is_written_for_them_and_stays_theirs_when_snoozed_or_scheduled_anew(talk, bench):
    root = talk.unfinished(MEMBER, "#general")
    talk.say(APPROVER, "+1", under=root)
    bench.run_until("2027-01-11 16:01")
    assert "It is for Morgan." in talk.asked("follow-up")[0].prompt
    assert "Asia/Tokyo" in talk.press(APPROVER, talk.fired()[0], "Snooze")
    bench.run_until("2027-01-12 16:02")
    talk.insights.append(MONDAY | {"next_check_at": "2027-01-18T10:00"})
    talk.say(APPROVER, "+1 again", under=root, mentioned=True)
    bench.run_for("1h")
    assert len(talk.fired()) == 2 and pending(talk) == [(MEMBER, "2027-01-18T01:00:00Z")]


def test_one_that_an_earlier_release_stored_is_for_whoever_had_asked(talk, bench):
    root = talk.unfinished(MEMBER, "#general")
    with bench.db.write() as session:
        run = session.get(Run, talk.pending()[0].id)
        run.input = {key: run.input[key] for key in ("thread", "reason")}
    talk.say(APPROVER, "+1", under=root, mentioned=True)
    assert talk.pending()[0].person == MEMBER
    bench.run_until("2027-01-11 16:01")
    assert "It is for Morgan." in talk.asked("follow-up")[0].prompt and len(talk.fired()) == 1


@pytest.mark.parametrize("ending", ["Done", "Snooze", "x"])
def test_it_reads_as_its_person_and_takes_its_buttons_along_to_their_dm(idle, bench, ending):
    bench.feed("hr", [{"id": 1, "title": "Zanzibar"}])
    talk = idle.start(HR)
    root = talk.unfinished(MEMBER, "#general")
    talk.say(OWNER, "+1", under=root)
    talk.nudges.extend([tool_call("look", source="hr"), "Zanzibar is booked."])
    bench.run_until("2027-01-11 16:01")
    [post] = bench.slack.messages(containing="Zanzibar")
    assert post.channel == bench.slack.channel(MEMBER).id and post.buttons == ["Done", "Snooze"]
    assert "sent it to Morgan in a DM" in talk.texts(root)[-1]
    [run] = talk.runs("follow-up")
    assert run.outcome == "posted" and "Zanzibar" not in str(why_run(talk.ambient, run.id))
    assert "Zanzibar" in str(why_run(talk.ambient, run.id, Reader(MEMBER)))

    if ending == "x":
        react(talk.ambient, actor(MEMBER), post.channel, post.ts, "x")
    else:
        talk.press(MEMBER, talk.fired()[0], ending)
    bench.run_for("1h")
    assert post.buttons == [] and [each.buttons for each in talk.fired()] == [[], []]
    assert [each.person for each in talk.pending()] == [MEMBER] * (ending == "Snooze")
    assert talk.row().stopped == (ending != "Snooze")
    assert not any("Zanzibar" in each.text for each in talk.asked("reflection"))
