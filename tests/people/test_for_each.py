"""The bench starts on Monday at 08:00 UTC. Ana lives in Tokyo, and Ben in UTC."""

import pytest

from bot.engine.reload import Reloader
from bot.operations import listing, pause
from bot.operations.access import NotAllowed, NotFound, Reader
from bot.operations.check import check
from bot.operations.decide import decide
from bot.operations.dry_run import dry_run
from bot.operations.press import press
from bot.operations.why import why
from bot.people.directory import LOCAL
from bot.store.tables import Trigger
from tests.config.files import NOWHERE, loaded, only_error, settings
from tests.conversations.conftest import actor
from tests.harness import ME
from tests.people.conftest import ANA, BEN, PEOPLE
from tests.standins.slack_workspace import APPROVER, OWNER

ONLY_ANA = f"people:\n  ana: {{slack: {ANA}, github: ana-dev}}\n"
MORNING = """
triggers:
  - {name: my_day, type: cron, schedule: "0 9 * * *", forEach: people, message: "Good morning"}
"""
WATCH = """
sources:
  prs: {type: http, url: "${WEB}/prs"}
triggers:
  - {name: prs, type: heartbeat, every: 10m, preFilter: prs, baseline: false,
     message: "PR {{ item.id }}", forEach: people}
"""


def names(team):
    return sorted(each.name for each in listing.triggers(team.ambient))


def times(bench, name):
    return [f"{run.scheduled_for:%a %H:%M}" for run in bench.runs(name)]


def told(team, person):
    return [message.text for message in team.bench.messages() if message.to == person]


def test_each_person_gets_it_in_their_dm_at_their_own_nine(team, bench):
    team.start(MORNING)
    bench.run_for("20h")
    assert (times(bench, "my_day/ben"), times(bench, "my_day/ana")) == (["Mon 09:00"], ["Tue 00:00"])
    assert [len(team.dm(person)) for person in (ANA, BEN, OWNER)] == [1, 1, 0]


def test_a_copy_follows_its_person_to_another_zone_and_comes_when_slack_knows_their_email(team, bench):
    bench.slack.fail("users.lookupByEmail", "internal_error", times=None)
    team.start(MORNING)
    reloader = Reloader(team.ambient.services)
    reloader.check()
    assert names(team) == ["my_day/ana"]
    bench.slack.heal()
    bench.slack.workspace.users[ANA].tz = "America/New_York"
    team.ambient.people.refresh()
    reloader.check(), reloader.check()
    bench.run_for("12h")
    assert (times(bench, "my_day/ben"), times(bench, "my_day/ana")) == (["Mon 09:00"], ["Mon 14:00"])


def test_a_pause_and_a_cursor_are_one_persons_own(team, bench):
    bench.feed("prs", [{"id": 1}])
    team.start(WATCH)
    assert pause.pause(team.ambient, actor(ANA), "prs") == "Paused prs/ana."
    bench.feed("prs", [{"id": 1}, {"id": 2}])
    bench.run_for("30m")
    assert (told(team, ANA), told(team, BEN)) == (["PR 1"], ["PR 1", "PR 2"])
    pause.resume(team.ambient, actor(ANA), "PRS")
    bench.run_for("30m")
    assert told(team, ANA) == told(team, BEN) == ["PR 1", "PR 2"]


def test_mute_on_a_post_silences_that_copy_alone(team, bench):
    team.start(MORNING)
    bench.run_for("2h")
    button = next(each for each in bench.messages()[0].buttons if each["label"] == "Mute")
    press(team.ambient, actor(BEN), button["action"], button["value"])
    assert [bool(bench.trigger(f"my_day/{name}").paused_by) for name in ("ana", "ben")] == [False, True]


def test_a_teammate_can_neither_see_nor_pause_anothers_copy(team):
    team.start(MORNING)
    assert [each.name for each in listing.triggers(team.ambient, Reader(ANA))] == ["my_day/ana"]
    with pytest.raises(NotAllowed):
        pause.pause(team.ambient, actor(ANA), "my_day/ben")
    with pytest.raises(NotFound):
        why(team.ambient, "my_day/ben", reader=Reader(ANA))


@pytest.mark.parametrize("who", [ME, actor(APPROVER)])
def test_the_operator_or_an_approver_pauses_all_copies_and_those_who_join_later(team, bench, who):
    team.start(MORNING, ONLY_ANA, AMBIENT_APPROVERS=APPROVER)
    pause.pause(team.ambient, who, "my_day")
    team.reload(MORNING)
    bench.run_for("1d")
    assert not bench.posts()
    pause.resume(team.ambient, who, "my_day")
    bench.run_for("1d")
    assert len(bench.posts()) == 2


def test_the_operator_sees_that_copies_ran_but_not_what_they_said(team, bench):
    bench.feed("prs", [{"id": 1, "title": "MARKER"}])
    team.start(WATCH.replace('message: "PR {{ item.id }}", ', ""))
    assert {run.trigger for run in listing.runs(team.ambient, name="prs")} == {"prs/ana", "prs/ben"}
    assert {run.trigger for run in listing.runs(team.ambient, Reader(BEN), "prs")} == {"prs/ben"}
    assert "MARKER" in why(team.ambient, "prs", reader=Reader(BEN)).model_dump_json()
    tried = dry_run(team.ambient, "prs", "again")
    assert tried.outcome == "ask" and tried.request.worst_case > 0
    assert "MARKER" not in tried.model_dump_json() + why(team.ambient, "prs").model_dump_json()


def test_a_bad_edit_keeps_the_copies_but_for_that_of_somebody_who_left(team):
    team.start(MORNING)
    broken = MORNING.replace("0 9 * * *", "never")
    team.reload(broken, faulty=True)
    assert names(team) == ["my_day/ana", "my_day/ben"]
    team.reload(broken, ONLY_ANA, faulty=True)
    assert names(team) == ["my_day/ana"]


def test_a_person_whose_entry_breaks_keeps_their_copy(team):
    config = MORNING.replace("people", "[ana, ben]")
    team.start(config)
    team.reload(config, PEOPLE.replace("bholt", "[b]"), faulty=True)
    assert names(team) == ["my_day/ana", "my_day/ben"]


def test_gaining_renaming_and_losing_for_each_announce_nothing_old(team, bench):
    plain = WATCH.replace(", forEach: people", "")
    bench.feed("prs", [{"id": 1}])
    team.start(plain)
    for config, people in ((WATCH, PEOPLE), (WATCH.replace("name: prs", "name: x"), PEOPLE.replace("ana:", "an:"))):
        team.reload(config, people)
        bench.run_for("20m")
    assert (names(team), bench.posts()) == (["x/an", "x/ben"], ["PR 1"])
    bench.feed("prs", [{"id": 1}, {"id": 2}])
    bench.run_for("20m")
    team.reload(plain)
    bench.run_for("20m")
    assert (names(team), bench.posts()) == (["prs"], ["PR 1", "PR 2", "PR 2"])


def test_a_single_time_that_has_passed_is_not_made_up_for_somebody_who_joins(team, bench):
    config = MORNING.replace('schedule: "0 9 * * *"', "at: 2027-01-04T09:00Z")
    team.start(config, ONLY_ANA)
    bench.run_for("3h")
    team.reload(config)
    bench.run_for("3h")
    assert (told(team, ANA), told(team, BEN)) == (["Good morning"], [])


def test_a_name_that_passes_to_another_person_starts_a_new_copy(team, bench):
    team.start(MORNING, ONLY_ANA)
    pause.pause(team.ambient, actor(ANA), "my_day")
    team.reload(MORNING, ONLY_ANA.replace(ANA, BEN))
    (live,) = bench.rows(Trigger, Trigger.removed_at.is_(None))
    assert (live.name, live.person, live.paused_by) == ("my_day/ana", BEN, None)


def test_the_owners_copy_reaches_the_inbox_with_no_slack_and_stays_theirs_with_it(bench):
    bench.start(f"people: {{me: owner}}{MORNING}", model=False)
    bench.run_for("2h")
    before = bench.trigger("my_day/me")
    assert (before.person, bench.outcomes(), bench.messages()[0].channel) == (LOCAL, ["posted"], "inbox")
    bench.restart(**bench.slack.env | {"AMBIENT_OWNER": OWNER})
    assert (bench.trigger("my_day/me").id, bench.trigger("my_day/me").person) == (before.id, OWNER)


def test_the_card_of_a_teammates_copy_goes_to_the_owner_without_its_words(team, bench):
    bench.web.route("/go", {})
    action = 'actions: {go: {type: http, url: "${WEB}/go", params: {who: string}, json: {who: "{{ who }}"}}}'
    proposing = 'forEach: [ben], propose: {action: go, with: {who: "{{ person.github }}"}}'
    team.start(action + MORNING.replace("forEach: people", proposing))
    bench.run_for("2h")
    (words,), (card,) = team.dm(BEN), team.dm(OWNER)
    assert "Good morning" in words and "Olive is asked to approve" in words
    assert "For Sam" in card and "Good morning" not in card
    with pytest.raises(NotAllowed):
        decide(team.ambient, actor(BEN), 1, True)
    decide(team.ambient, actor(OWNER), 1, True)
    bench.drain()
    assert [request.json for request in bench.web.requests_to("/go")] == [{"who": "bholt"}]
    assert (len(team.dm(BEN)), len(team.dm(OWNER))) == (1, 2)


def test_a_copy_counts_against_the_attention_budget(team, bench):
    team.start(f"attention: {{maxPerDay: 0}}{MORNING}")
    bench.run_for("90m")
    assert [(message.status, message.person) for message in bench.messages()] == [("held", BEN)]


@pytest.mark.parametrize("place", ["forEach: [ben]", "channel: ben"])
def test_a_teammates_heartbeat_is_shown_its_own_history_and_no_other(team, bench, place):
    team.start(f"""
    triggers:
      - {{name: board, type: heartbeat, every: 20m, channel: "#private"}}
      - {{name: mine, type: heartbeat, every: 30m, {place}}}
    """)
    said = iter(["SECRET", "For Ben", "SECRET 2", "Next", "Next 2"])
    bench.model.script = lambda request: next(said)
    bench.run_for("61m")
    (later,) = [str(request.body) for request in bench.model.requests if "For Ben" in str(request.body)]
    assert "SECRET" not in later


@pytest.mark.parametrize(
    ("keys", "at"),
    [
        ("channel: ana", "Mon 09:00"),
        (f"channel: {ANA}, timezone: user", "Mon 09:00"),
        ("channel: ana, timezone: person", "Tue 00:00"),
        (f"channel: {APPROVER}, timezone: Person", "Tue 08:00"),
    ],
)
def test_a_trigger_that_dms_one_person_uses_their_zone_only_if_it_says_so(team, bench, keys, at):
    team.start(MORNING.replace("forEach: people", keys))
    bench.run_for("24h")
    assert times(bench, "my_day") == [at]
    assert len(team.dm(APPROVER if APPROVER in keys else ANA)) == 1


def test_active_hours_can_be_in_the_persons_zone(team, bench):
    hours = "active_hours: {start: 9am, end: 10am, timezone: person}"
    team.start(f"triggers: [{{name: a, type: cron, schedule: '@hourly', message: Hi, channel: ana, {hours}}}]")
    bench.run_for("24h")
    assert times(bench, "a") == ["Tue 00:00"]


def test_a_name_under_channels_wins_and_a_mention_takes_a_person(team, bench):
    team.start(f"channels: {{ana: 'json://127.0.0.1/x'}}{MORNING}".replace("forEach: people", "channel: ana"))
    assert listing.trigger(team.ambient, "my_day").channel == "ana"
    team.reload(MORNING.replace("forEach: people", "channel: '#ops', mention: [ben]"))
    bench.run_for("2h")
    assert bench.slack.messages("#ops")[0].pings == {BEN}


def test_a_trigger_for_somebody_whom_slack_does_not_know_posts_nowhere(team, bench):
    team.start(MORNING.replace("forEach: people", "channel: cy"), "people: {cy: cy@example.com}\n")
    bench.run_for("2h")
    assert not bench.posts() and any("until Slack says who cy is" in each for each in bench.notices())


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("forEach: people, channel: '#ops'", "so remove 'channel'"),
        ("forEach: [anna]", "unknown person 'anna'; did you mean 'ana'?"),
        ("forEach: []", "names nobody"),
        ("channel: anna", "did you mean 'ana'?"),
        ("channel: '#ops', timezone: person", "needs one person to post to"),
    ],
)
def test_mistakes_are_named(keys, words):
    assert words in only_error(loaded(PEOPLE + MORNING.replace("forEach: people", keys))).message


def test_an_entry_cannot_have_the_name_of_a_copy():
    clash = "  - {name: my_day/ana, type: cron, schedule: '@daily'}\n"
    assert "the name is repeated" in only_error(loaded(PEOPLE + MORNING + clash)).message


def test_check_counts_every_copy_in_its_estimate(clock):
    text = PEOPLE + "triggers: [{name: a, type: heartbeat, daily: '09:00', forEach: people}]\n"
    report = check(NOWHERE, settings(), clock.now(), 1, {"triggers.yaml": text})
    assert any("60 times a month" in each.message for each in report.warnings)
    assert "for each of ana, ben" in report.triggers[0].cadence
