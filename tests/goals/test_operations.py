import pytest

from bot.agent import memory
from bot.operations import goals
from bot.operations.access import NotAllowed, NotFound, Reader
from bot.operations.ambient import Refused
from bot.operations.pause import resume
from bot.operations.press import press
from bot.operations.reply import reply
from bot.operations.stop import stop_loops
from tests.goals.conftest import ROUND, phase_of
from tests.goals.test_visions import NO_VISION
from tests.harness import ME
from tests.operations.people import APPROVER, MEMBER, OWNER, STRANGER, TEAM
from tests.standins.slack import OPS

ALONE = ["assess", "debate", "plan", "review"]


def track(office, actor=MEMBER, channel=OPS, text="We should move to the new queue"):
    said = office.slack.say(actor.id, text, channel, deliver=False)
    words = goals.track_thread(office.ambient, actor, channel=said.channel, thread_ts=said.ts, title=text)
    office.drain()
    return said, words


def test_a_goal_is_set_from_what_was_typed_into_a_form(office):
    typed = {"agent": " lead ", "measure": "signups.total >= 200", "deadline": "2027-02-01", "every": "", "channel": ""}
    goal = goals.create(office.open(NO_VISION).ambient, ME, " Reach\r\n200 ", **typed)
    assert (goal.title, goal.agent, f"{goal.deadline:%d %H:%M}") == ("Reach 200", "lead", "01 23:59")
    office.drain()
    assert office.phases() == ROUND


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"title": " "}, "needs a title"),
        ({"title": "x" * 201}, "limit is 200"),
        ({"agent": "leed"}, "did you mean 'lead'"),
        ({"measure": "signups.total = 5"}, "compare with =="),
        ({"measure": "total > 5"}, "must name its source"),
        ({"measure": "sales.total > 5"}, "unknown source 'sales'"),
        ({"deadline": "soon"}, "deadline"),
        ({"deadline": "2026-01-01"}, "already passed"),
        ({"every": "5"}, "needs a unit"),
        ({"every": "1d", "schedule": "0 9 * * *"}, "keep one"),
        ({"schedule": "0 9 30 2 *"}, "never"),
        ({"channel": "ops"}, "unknown channel"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_nothing_is_stored(office, typed, said):
    with pytest.raises(Refused, match=said):
        goals.create(office.open(NO_VISION).ambient, ME, **{"title": "Grow", **typed})
    assert goals.goals(office.ambient) == []


def test_a_title_stays_text_and_reads_no_variable(office):
    title = "<!channel> [x](https://example.com) ${WEB} {task}"
    goals.create(office.open(NO_VISION, **TEAM).ambient, OWNER, title, channel="#ops")
    office.drain()
    assert title in office.model.requests[0].prompt
    assert "&lt;!channel&gt; [x](https://example.com) ${WEB}" in str(office.slack.calls_to("chat.postMessage")[0])
    assert not office.slack.pings


def test_a_tracked_thread_gets_the_progress_and_is_tracked_once(office):
    said, words = track(office.open(NO_VISION, **TEAM))
    assert words == "Tracking this thread as goal 1: We should move to the new queue"
    assert len(office.slack.messages(OPS, thread_ts=said.ts)) == len(office.slack.messages()) == 2
    assert "already goal 1" in goals.track_thread(office.ambient, OWNER, channel=OPS, thread_ts=said.ts, title="Again")


@pytest.mark.parametrize(("who", "rounds"), [(MEMBER, 2), (STRANGER, 1)])
def test_with_no_measure_a_users_reply_in_its_thread_is_what_moves_it(office, who, rounds):
    said, _ = track(office.open(NO_VISION, **TEAM))
    office.run_for("2d")
    answer = office.slack.say(who.id, "The vendor said yes", OPS, said.ts, deliver=False)
    place = {"channel": OPS, "ts": answer.ts, "thread_ts": said.ts}
    reply(office.ambient, who, text="The vendor said yes", direct=False, mentioned=False, **place)
    office.run_for("3d")
    asked = [request for request in office.model.requests if phase_of(request)]
    assert [phase_of(request) for request in asked] == ALONE * rounds
    assert ("The vendor said yes" in asked[-1].prompt) == (rounds == 2)


def test_a_long_message_becomes_a_short_title_and_is_kept_as_background(office):
    track(office.open(NO_VISION, **TEAM), text="長い話 " * 100 + "the end")
    assert len(office.goal().title) <= goals.MAX_TITLE_CHARS and "the end" in office.model.requests[0].prompt


def test_a_goal_from_a_dm_is_seen_and_steered_by_that_person_alone(office):
    said, _ = track(office.open(NO_VISION, **TEAM), channel=None)
    assert {(each.channel, each.thread_ts) for each in office.slack.messages()} == {(said.channel, said.ts)}
    assert [goal.id for goal in goals.goals(office.ambient, Reader(MEMBER.id))] == [1]
    assert goals.goals(office.ambient) == goals.goals(office.ambient, Reader(OWNER.id)) == []
    with pytest.raises(NotFound):
        office.set("dropped", OWNER)


def test_a_shared_goal_learns_nothing_from_a_dm_even_when_it_posts_there(office):
    with office.open(NO_VISION, **TEAM).db.write() as session:
        memory.remember(session, office.clock.now(), "Is selling the firm", person=OWNER.id, private_to=OWNER.id)
    goals.create(office.ambient, OWNER, "Grow", measure="count(memory) > 0")
    office.drain()
    assert office.phases() == ALONE and not any("selling" in request.text for request in office.model.requests)


def test_who_may_set_and_steer_a_goal(office):
    ambient = office.open(**TEAM).ambient
    for refused in (
        lambda: goals.create(ambient, MEMBER, "Mine"),
        lambda: track(office, STRANGER),
        lambda: office.set("paused", MEMBER),
    ):
        with pytest.raises(NotAllowed):
            refused()
    assert office.set("paused", APPROVER).startswith("Paused goal 1")
    assert goals.goals(ambient, Reader(MEMBER.id)) == []


def test_a_user_has_only_so_many_goals(office):
    office.open(NO_VISION, model=False, **TEAM)
    for _ in range(goals.MAX_EACH):
        track(office)
    with pytest.raises(Refused, match="limit"):
        track(office)


def test_loop_stop_pauses_the_callers_goals_and_says_so_in_their_threads(office):
    said, _ = track(office.open(**TEAM))
    assert stop_loops(office.ambient, MEMBER).endswith("Paused 1 goal.")
    office.drain()
    assert (office.goal(1).status, office.goal(2).status, office.goal(2).next_run) == ("active", "paused", None)
    assert office.slack.messages(OPS, containing="Paused by Max", thread_ts=said.ts)


def test_its_buttons_steer_it(office):
    office.open()
    for label, status in (("Pause", "paused"), ("Resume", "active"), ("Achieved", "achieved")):
        [button] = [each for each in office.messages()[-1].buttons if each["label"] == label]
        press(office.ambient, ME, button["action"], button["value"])
        assert office.goal().status == status
    with pytest.raises(Refused, match="has ended"):
        press(office.ambient, ME, "goal_pause", "1")


def test_resuming_the_trigger_of_a_paused_goal_points_to_the_goal(office):
    office.open().set("paused")
    with pytest.raises(Refused, match="ambient goals resume 1"):
        resume(office.ambient, ME, "goal-1")


def test_a_missed_goal_is_reopened_with_a_new_deadline(office):
    goals.create(office.open(NO_VISION).ambient, ME, "Grow", measure="signups.total > 200", deadline="2027-01-05")
    office.run_for("3d")
    with pytest.raises(Refused, match="Give it a new one"):
        office.set("active")
    office.signups(300)
    office.set("active", deadline="2027-02-01")
    office.run_for("1d")
    assert [each.event for each in office.goal().history][-4:] == ["missed", "active", "measured", "achieved"]


@pytest.mark.parametrize("goal_id", [0, -1, 2, 2**70])
def test_an_unknown_goal(office, goal_id):
    with pytest.raises(NotFound):
        goals.goal(office.open(model=False).ambient, goal_id)
