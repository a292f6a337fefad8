import json

from bot.operations.dry_run import dry_run
from bot.operations.wake import wake
from bot.slack import commands, home
from bot.slack.workspace import Workspace
from tests.cli.conftest import ambient as ambient
from tests.conversations.conftest import actor
from tests.managing.conftest import DEEP, SOURCES
from tests.standins.slack_workspace import APPROVER, MEMBER, OPS, OWNER, PRIVATE
from tests.web.conftest import dashboard as dashboard

FILE = f"{SOURCES}triggers: []\n"
ORIGIN = "https://slack.com/archives/COPS/p1"


def two_watches(team):
    team.watch("mail <queue>", channel=OPS, origin=ORIGIN, keys=DEEP | {"once": True})
    team.watch("theirs", origin=f"{ORIGIN}2", keys=DEEP | {"watch": "queue.depth > 4711"})


def test_slack_lists_a_watch_to_those_who_may_see_it(team, bench):
    two_watches(team.start(FILE))
    workspace = Workspace(team.ambient)

    def command(person, line):
        return json.dumps(commands.ambient(commands.Asked(workspace, actor(person), OPS, line)))

    listed = command(APPROVER, "list")
    assert all(each in listed for each in ("Morgan's watch, to #ops", ORIGIN, "ends after one post"))
    assert "theirs" not in listed + command(OWNER, "list") and "theirs" in command(MEMBER, "list")
    assert "none over the threshold" in command(MEMBER, "why mail <queue>")
    home.publish(workspace, MEMBER)
    assert "theirs" in str(bench.slack.calls_to("views.publish")[-1].args)
    assert "no reminders" in command(MEMBER, "schedules")
    bench.run_for("1m")
    team.depth(2000)
    assert dry_run(team.ambient, "mail <queue>").outcome == "post" and team.alerts() == []
    wake(team.ambient, actor(MEMBER), "mail <queue>")
    bench.drain()
    assert len(team.alerts()) == 1


def test_the_runs_source_keeps_a_failing_watch_of_a_private_channel_there(team, bench):
    team.start(FILE)
    bench.web.fail("/queue", 404)
    team.watch("closed", APPROVER, PRIVATE)
    bench.slack.channel(PRIVATE).members.remove(OWNER)
    assert "closed" in team.call(APPROVER, "look", source="runs")
    assert "closed" not in team.call(OWNER, "look", source="runs")


def test_the_dashboard_shows_and_deletes_a_watch_and_keeps_a_private_one_private(team, bench, dashboard):
    dashboard.start(FILE, slack=True, AMBIENT_OWNER=OWNER, AMBIENT_USERS=MEMBER)
    two_watches(team)
    page = dashboard.browser.get("/triggers/mail <queue>").text
    assert all(each in page for each in ("Morgan", ORIGIN, "watch: queue.depth &gt; 1000", "After one post"))
    assert "<queue>" not in page and "Watch of Morgan" in dashboard.browser.get("/triggers").text
    private = dashboard.browser.get("/triggers/theirs").text + dashboard.api.get("/api/triggers").text
    assert "Only its maker" in private and not any(each in private for each in ("4711", "4,711", f"{ORIGIN}2"))
    dashboard.post("/triggers/theirs/delete")
    assert bench.trigger("theirs").removed_at


def test_the_terminal_lists_prints_and_deletes(team, bench, ambient, monkeypatch):
    two_watches(team.start(FILE))
    for name, value in {"WEB": bench.web.url, "AMBIENT_TRIGGERS": str(bench.path)}.items():
        monkeypatch.setenv(name, value)
    assert [each["watch"]["origin"] for each in ambient("list", "--json").json] == [ORIGIN, None]
    listed = ambient("watches").out
    assert "1,000" in listed and "(private)" in listed and "watch of Morgan" in ambient("list").out
    assert "watch: queue.depth > 1000" in ambient("watches", "--yaml", "mail <queue>").out
    assert "private to Morgan" in ambient("watches", "--yaml", "theirs").err
    assert ambient("watches", "--delete", "theirs").out == "Deleted theirs.\n"
    assert [each["name"] for each in ambient("watches", "--json").json] == ["mail <queue>"]
