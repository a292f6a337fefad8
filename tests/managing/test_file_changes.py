import pytest

from bot.approvals import cards
from bot.config.editing import timing
from bot.config.load import load
from bot.operations.access import NotAllowed
from bot.operations.editing import versions
from bot.settings import Settings
from bot.store.tables import Approval
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER

FILE = """\
people: {morgan: {slack: UMEMBER}, avery: {slack: UAPPROVER}}
triggers:
  # The morning
  - name: standup
    type: cron
    schedule: "0 9 * * 1-5"   # not at weekends
    channel: "#ops"
    mention: [morgan]
    message: Stand up
  - {name: brief, type: cron, schedule: "0 9 1 6 *", message: The password is swordfish}
  - {name: my_day, type: cron, schedule: "0 9 1 6 *", forEach: people, message: Hello}
"""
EARLIER = FILE.replace("0 9 * * 1-5", "0 8 * * 1-5")


@pytest.fixture
def team(team):
    return team.start(FILE)


def propose(team):
    return team.call(APPROVER, "change_trigger", "#ops", name="standup", schedule="0 8 * * 1-5")


def test_a_yes_on_the_diff_edits_the_file_and_keeps_the_rest_of_it(team, bench):
    before = bench.path.read_text()
    assert "Not changed yet" in propose(team) and bench.path.read_text() == before
    [card] = bench.slack.messages("#ops", containing="Change standup in triggers.yaml")
    assert '- schedule: "0 9 * * 1-5"\n+ schedule: "0 8 * * 1-5"' in card.visible and "Then: at 08:00" in card.visible
    with pytest.raises(NotAllowed):
        team.decide(MEMBER)
    meanwhile = f"# A new comment\n{FILE}".replace("Hello", "Hi").replace("\n", "\r\n")
    bench.path.write_bytes(meanwhile.encode())
    bench.restart()
    assert "is saved" in team.decide(OWNER)
    assert bench.path.read_bytes().decode() == meanwhile.replace("0 9 * * 1-5", "0 8 * * 1-5")
    assert [each.path.read_bytes().decode() for each in versions.kept(bench.path)] == [meanwhile]
    bench.reload()
    assert bench.trigger("standup").spec["schedule"] == "0 8 * * 1-5"


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda path: path.write_text(FILE.replace("Stand up", "Sit down")), "has changed since"),
        (lambda path: path.write_text(FILE.replace("standup", "other")), "no longer in triggers.yaml"),
        (lambda path: path.write_text(FILE + "  - {"), "an error there hides it"),
        (lambda path: path.chmod(0o444), "read-only"),
        (lambda path: path.unlink(), "not on the machine"),
    ],
)
def test_nothing_is_written_unless_it_is_what_the_card_showed(team, bench, spoil, why):
    propose(team)
    spoil(bench.path)
    before = bench.path.exists() and bench.path.read_text()
    team.decide(APPROVER)
    assert why in bench.slack.messages("#ops", containing="Nothing was written")[0].visible
    assert (bench.path.exists() and bench.path.read_text()) == before and versions.kept(bench.path) == []


def test_a_crash_after_the_write_leaves_the_card_to_be_answered_once(team, bench, monkeypatch):
    propose(team)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(cards, "report", lambda *_: 1 / 0)
        team.decide(APPROVER)
    bench.restart()
    assert team.card.status == "pending" and "says so already" in team.decide(APPROVER)
    assert bench.path.read_text().strip() == EARLIER.strip() and len(versions.kept(bench.path)) == 1


def test_a_worker_with_no_file_still_makes_the_card(team, bench):
    bench.path.unlink()
    propose(team)
    bench.write(FILE, end="")
    team.decide(APPROVER)
    assert bench.path.read_text() == EARLIER


def test_it_is_for_approvers_and_for_three_things_only(team, bench):
    assert "only an approver" in team.call(MEMBER, "change_trigger", name="my_day", enabled=False)
    assert "only the schedule" in team.call(OWNER, "change_trigger", name="brief", rename="x")
    assert "change nothing" in team.call(OWNER, "change_trigger", name="brief", message="x", enabled=True)
    assert "five cron fields" in team.call(OWNER, "change_trigger", name="brief", schedule="1h")
    assert "variable" in team.call(OWNER, "change_trigger", name="brief", schedule="${SLACK_BOT_TOKEN}")
    bench.write('[{"name": "job", "cron": "0 9 1 6 *", "message": "Hi"}]', "cron.json")
    bench.reload()
    assert "do not edit cron.json" in team.call(OWNER, "change_trigger", name="job", enabled=False)
    bench.restart(AMBIENT_WEB_EDIT="none")
    assert "AMBIENT_WEB_EDIT" in propose(team) and bench.rows(Approval) == []


def test_a_card_about_what_posts_elsewhere_goes_to_the_dm_and_shows_only_the_change(team, bench):
    team.call(APPROVER, "change_trigger", "#ops", name="brief", enabled=False)
    assert team.card.private_to == APPROVER and not bench.slack.messages("#ops", containing="brief")
    assert "swordfish" not in bench.slack.messages(APPROVER, containing="+ enabled: false")[0].visible
    assert "cannot read" in team.call(APPROVER, "list_triggers", name="brief")
    team.decide(APPROVER)
    assert "swordfish, enabled: false}" in bench.path.read_text()


def test_a_change_of_an_entry_with_copies_is_for_everybody_and_a_pause_for_oneself(team, bench):
    team.call(APPROVER, "switch_trigger", name="my_day", action="pause")
    assert bench.trigger("my_day/avery").paused_by and not bench.trigger("my_day/morgan").paused_by
    team.call(APPROVER, "change_trigger", name="my_day", hours="08:00-18:00")
    assert "everybody" in team.card.shown
    team.decide(APPROVER)
    bench.reload()
    assert bench.trigger("my_day/morgan").spec["activeHours"] == "08:00-18:00"


HOURLY = {"every": "1h", "schedule": None, "daily": None, "weekly": None}
DAILY = HOURLY | {"every": None, "daily": "08:30"}
HOURS = {"activeHours": {"start": "07:00", "end": "19:00"}}
BEAT = "triggers:\n  - name: a\n    type: heartbeat\n"
TASK = "Be kind.\n\ntasks:\n  - name: a\n    interval: 30m  # often\n    prompt: Look\n"
SHARED = "triggers:\n  - &base {name: b, type: heartbeat, every: 5m}\n  - <<: *base\n    name: a\n"


def rewrite(directory, files, name, change):
    for file, text in files.items():
        (directory / file).write_text(text)
    settings = Settings.load({"AMBIENT_TRIGGERS": str(directory / "triggers.yaml")}, None)
    loaded = load(settings.triggers, settings)
    assert loaded.errors == []
    entry = next(each for each in loaded.triggers if each.name == name)
    return timing.rewritten(settings, loaded, entry, timing.file_of(settings, entry).read_text(), change)


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (f"{BEAT}    every: 5m # why\n", DAILY, f'{BEAT}    daily: "08:30" # why\n'),
        (BEAT, {"enabled": False} | HOURLY, f"{BEAT}    enabled: false\n    every: 1h\n"),
        (f"{BEAT}    active_hours: 9am-5pm\n", HOURS, f'{BEAT}    active_hours: "07:00-19:00"\n'),
        (f"{BEAT}    activeHours:\n      start: 9am\n      end: 5pm\n", {"activeHours": None}, BEAT),
        (
            f"{BEAT}    activeHours:\n      start: 9am # early\n      end: 5pm\n      timezone: UTC\n",
            HOURS,
            f'{BEAT}    activeHours:\n      start: "07:00" # early\n      end: "19:00"\n      timezone: UTC\n',
        ),
        (
            "triggers: [{name: a, type: heartbeat, activeHours: {start: 9am, end: 5pm, timezone: UTC}}]\n",
            HOURS,
            "triggers: [{name: a, type: heartbeat, activeHours: {start: 07:00, end: 19:00, timezone: UTC}}]\n",
        ),
        (SHARED, HOURLY, f"{SHARED}    every: 1h\n"),
    ],
)
def test_the_layout_of_an_entry_stays(tmp_path, before, change, after):
    assert rewrite(tmp_path, {"triggers.yaml": before}, "a", change) == after


@pytest.mark.parametrize(("name", "change"), [("b", HOURLY), ("a", DAILY)])
def test_a_change_that_an_anchor_would_spread_or_undo_is_refused(tmp_path, name, change):
    with pytest.raises(timing.CannotEdit, match="anchor"):
        rewrite(tmp_path, {"triggers.yaml": SHARED}, name, change)


def test_a_task_is_changed_in_its_own_words(tmp_path):
    assert rewrite(tmp_path, {"HEARTBEAT.md": TASK}, "a", HOURLY) == TASK.replace("30m", "1h")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("triggers: []\n", "triggers: []\n\nheartbeat:\n  every: 1h\n"),
        ("heartbeat:\n  interval: 5m # x\ntriggers: []\n", "heartbeat:\n  interval: 1h # x\ntriggers: []\n"),
        ("heartbeat: {interval: 5m} # x\ntriggers: []\n", "heartbeat: {interval: 1h} # x\ntriggers: []\n"),
    ],
)
def test_a_checklist_with_no_tasks_is_changed_in_its_section(tmp_path, before, after):
    assert rewrite(tmp_path, {"triggers.yaml": before, "HEARTBEAT.md": "- Look\n"}, "heartbeat", HOURLY) == after
