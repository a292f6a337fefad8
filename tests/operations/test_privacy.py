import pytest

from bot.operations import inbox, listing
from bot.operations.access import OPERATOR, NotAllowed, NotFound, Reader
from bot.operations.dry_run import dry_run
from bot.operations.pause import pause
from bot.operations.press import press
from bot.operations.why import why, why_run
from bot.triggers.scheduling import add_trigger
from tests.operations.people import APPROVER, MEMBER, OWNER, TEAM

CONFIG = """
- {name: digest, type: cron, schedule: "0 9 * * *", prompt: About payroll}
- {name: standup, type: cron, schedule: "0 9 * * *", prompt: About the sprint, channel: "#ops"}
"""
OWN = {"name": "doctor", "type": "cron", "schedule": "0 9 * * *", "prompt": "About my knee", "sources": []}


@pytest.fixture
def team(bench):
    bench.start(CONFIG, **TEAM)
    with bench.db.write() as session:
        add_trigger(session, bench.clock.now(), OWN, bench.ambient.people.zone(), person=MEMBER.id)
    bench.run_until("2027-01-05 09:00")
    bench.ops = next(message.channel for message in bench.messages() if message.trigger == "standup")
    return bench


def readable(team, reader):
    """The triggers whose prompts this reader can get at, by any way."""
    found = set()
    for run in team.runs():
        for ask, which in ((why_run, [run.id]), (why, [run.trigger, None])):
            try:
                found |= {run.trigger} if ask(team.ambient, *which, reader).prompt else set()
            except NotFound:
                continue
    return found


@pytest.mark.parametrize(
    ("person", "in_ops", "names"),
    [
        (MEMBER, False, {"doctor"}),
        (MEMBER, True, {"doctor", "standup"}),
        (APPROVER, False, set()),
        (APPROVER, True, {"standup"}),
        (OWNER, False, {"digest", "standup"}),
    ],
)
def test_people_see_only_what_they_could_have_read(team, person, in_ops, names):
    reader = Reader(person.id, [team.ops] if in_ops else [])
    assert {view.name for view in listing.triggers(team.ambient, reader)} == names
    assert {view.trigger for view in listing.runs(team.ambient, reader)} == names
    assert {view.trigger for view in listing.upcoming(team.ambient, reader)} == names
    assert readable(team, reader) == names


def test_the_operator_sees_that_a_private_trigger_runs_but_not_what_it_says(team):
    assert "doctor" in {view.trigger for view in listing.runs(team.ambient)}
    assert readable(team, OPERATOR) == {"digest", "standup"}
    assert not why(team.ambient, "doctor").messages
    assert {view.trigger for view in inbox.inbox(team.ambient, everywhere=True)} == {"digest", "standup"}
    with pytest.raises(NotAllowed):
        dry_run(team.ambient, "doctor")


def test_a_private_trigger_is_its_persons_and_not_even_hinted_at(team):
    for name in ("doctor", "docter"):
        with pytest.raises(NotFound) as refusal:
            pause(team.ambient, OWNER, name)
        assert "doctor" not in str(refusal.value).replace(f"'{name}'", "")
    assert pause(team.ambient, MEMBER, "doctor") == "Paused doctor."


def test_moving_a_trigger_to_a_channel_does_not_open_its_old_records(team):
    team.reload(CONFIG.replace("payroll", 'lunch, channel: "#ops"'))
    explanation = why(team.ambient, "digest", None, Reader(MEMBER.id, [team.ops]))
    assert "payroll" not in explanation.model_dump_json()


def test_a_why_button_works_for_whoever_can_see_it_and_no_other_run(team):
    standup, digest = team.runs("standup")[0], team.runs("digest")[0]
    assert press(team.ambient, MEMBER, "why", str(standup.id), team.ops).startswith("Posted")
    with pytest.raises(NotFound):
        press(team.ambient, MEMBER, "why", str(digest.id), team.ops)
