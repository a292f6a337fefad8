import pytest

from bot.config.load import load
from bot.operations import listing, pause, watches
from bot.operations.access import NotAllowed, NotFound, Reader
from bot.operations.ambient import Refused
from bot.operations.press import press
from bot.operations.why import why, why_run
from bot.store.tables import Approval
from bot.triggers import health, rules
from tests.conversations.conftest import actor
from tests.managing.conftest import DEEP, JUDGED, SOURCES
from tests.standins.slack_workspace import APPROVER, MEMBER, OPS, OWNER, PRIVATE, STRANGER

FILE = f"""{SOURCES}triggers:
  - {{name: brief, type: cron, schedule: "0 9 1 6 *", message: Hello}}
  - {{name: standup, type: cron, schedule: "0 9 1 6 *", message: Stand up, channel: "#ops"}}
"""
LINK = {"link": {"type": "page", "url": "https://shop.example.com/a?b=${HOME}&c={{ 7*7 }}", "select": "#price"}}


@pytest.fixture
def team(team):
    return team.start(FILE)


def test_each_is_told_of_what_they_may_see_and_a_channel_only_of_what_all_there_may(team, bench):
    team.watch("mine", origin="https://slack.com/archives/DMEMBER/p1", keys=DEEP | {"until": "2027-02-01T09:00"})
    team.watch("ours", APPROVER, OPS)
    team.watch("closed", APPROVER, PRIVATE)
    theirs = team.listed(MEMBER)
    assert list(theirs) == ["mine", "ours", "standup"]
    assert theirs["mine"].items() >= {"pace": "every 5m", "ends": "Mon 2027-02-01 09:00", "state": "on"}.items()
    assert "1,000" in theirs["mine"]["watches"] and theirs["mine"]["asked_at"].endswith("/p1")
    assert theirs["ours"]["posts_to"] == "#ops"
    assert list(team.listed(OWNER)) == ["ours", "closed", "brief", "standup"]
    assert list(team.listed(OWNER, "#ops")) == list(team.listed(MEMBER, "#ops")) == ["ours", "standup"]
    assert "in a DM" in team.call(MEMBER, "list_triggers", "#ops")
    bench.slack.channel(PRIVATE).members.remove(OWNER)
    bench.restart()
    assert "closed" not in team.listed(OWNER)
    assert "closed" not in [each.name for each in listing.triggers(team.ambient, Reader(OWNER))]
    with pytest.raises(NotFound):
        why_run(team.ambient, bench.runs("closed")[0].id, Reader(OWNER))


def test_naming_a_private_watch_in_a_channel_moves_the_answer_to_the_dm(team, bench):
    team.watch("mine")
    assert "queue.depth > 1000" in team.call(MEMBER, "list_triggers", "#ops", name="Mine")
    assert "in a DM" in team.texts(team.asking)[0]
    assert "There is no trigger named 'mine'" in team.call(OWNER, "list_triggers", name="mine")


def test_it_is_the_watch_of_the_thread_and_a_pause_with_an_end_tells_what_changed_meanwhile(team, bench):
    team.watch("other")
    team.watch("mail queue", channel=OPS)
    team.depth(2000)
    bench.run_for("5m")
    [post] = bench.slack.messages("#ops")
    assert team.listed(MEMBER)["mail queue"]["last_posted"] == "Mon 2027-01-04 17:05"
    assert "every 1h" in team.call(APPROVER, "change_trigger", under=post, schedule="1h")
    assert bench.trigger("other").spec["every"] == "5m" and bench.rows(Approval) == []
    team.call(MEMBER, "switch_trigger", name="other", action="delete")
    team.call(MEMBER, "switch_trigger", under=post, action="pause")
    assert "Wed 6 Jan 2027 at 09:00" in team.call(
        MEMBER, "switch_trigger", under=post, action="pause", until="2027-01-06T09:00"
    )
    team.depth(1)
    looks = len(bench.web.requests_to("/queue"))
    bench.restart()
    bench.run_until("2027-01-05 23:59")
    assert len(bench.web.requests_to("/queue")) == looks
    assert "snoozed" in why(team.ambient, "mail queue").text
    bench.run_for("1h")
    assert len(bench.web.requests_to("/queue")) == looks + 1
    assert [each.trigger for each in bench.messages("reply")] == ["mail queue"]
    assert "Give `name`" in team.call(MEMBER, "switch_trigger", action="delete")


def test_a_watch_that_was_just_made_is_the_one_that_its_thread_is_about(team, bench):
    team.watch("older")
    team.call(MEMBER, "watch", source="queue", when="item.depth > 1000", name="mail queue")
    asking = team.asking
    team.decide(MEMBER)
    assert "now named the queue" in team.call(MEMBER, "change_trigger", under=asking, rename="the queue")
    assert team.call(MEMBER, "switch_trigger", under=asking, action="delete") == "the queue is deleted."
    assert list(team.listed(MEMBER)) == ["older", "standup"] and bench.notices() == []


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ({"name": "free", "schedule": "30s"}, "at most every 1m"),
        ({"name": "page", "schedule": "5m"}, "at most every 15m"),
        ({"name": "page", "schedule": "0,5 9 * * *"}, "at most every 15m"),
        ({"name": "free", "schedule": "0 9 * * *"}, "is an interval"),
        ({"name": "page", "schedule": "0 3 * * *", "hours": "9:00-17:00"}, "never run"),
        ({"name": "free", "ends": "2020-01-01"}, "has passed"),
        ({"name": "free", "hours": "always"}, "must look like"),
        ({"name": "free", "rename": "x" * 200}, "at most 120"),
        ({"name": "free", "prompt": "Tell me a joke"}, "make a new watch"),
    ],
)
def test_a_change_beyond_the_limits_changes_nothing(team, bench, arguments, refusal):
    team.watch("free")
    page = {"type": "heartbeat", "preFilter": "link", "budgetUsd": 0, "enabled": False}
    team.watch("page", keys=page, links=LINK)
    before = bench.trigger(arguments["name"]).spec
    assert refusal in team.call(MEMBER, "change_trigger", **arguments)
    assert bench.trigger(arguments["name"]).spec == before


def test_only_what_could_cost_more_needs_a_card(team, bench):
    team.watch("judged", keys=JUDGED)
    team.call(MEMBER, "change_trigger", name="judged", schedule="2h", ends="2027-02-01", hours="8am-6pm")
    assert bench.rows(Approval) == [] and bench.trigger("judged").spec["until"] == "2027-02-01T23:59+09:00"
    for more in ({"ends": "none"}, {"hours": "none"}, {"schedule": "10m"}):
        assert "Not changed yet" in team.call(MEMBER, "change_trigger", name="judged", **more)
    endless, _, faster = bench.rows(Approval)
    assert "Now: every 2h" in faster.shown and "Then: every 10m" in faster.shown and "$0.25" in faster.shown
    assert bench.trigger("judged").spec["every"] == "2h"
    with pytest.raises(NotAllowed):
        team.decide(APPROVER)
    bench.restart()
    assert "every 10m" in team.decide(MEMBER)
    assert "changed since" in team.decide(MEMBER, card=endless) and "until" in bench.trigger("judged").spec
    team.call(MEMBER, "switch_trigger", name="judged", action="delete")
    assert "deleted" in team.decide(MEMBER, card=bench.rows(Approval)[1])


def test_a_channels_members_may_stop_its_watch_and_nobody_else(team, bench):
    team.watch("mail queue", APPROVER, OPS)
    team.watch("closed", APPROVER, PRIVATE)
    team.watch("theirs")
    team.depth(2000)
    bench.run_for("5m")
    [mute] = [each for each in team.alerts()[0].buttons if each["label"] == "Mute"]
    assert "ambient resume 'mail queue'" in press(team.ambient, actor(STRANGER), mute["action"], mute["value"], OPS)
    assert "Resumed" in pause.resume(team.ambient, actor(MEMBER), "Mail Queue")
    for person, name in ((MEMBER, "closed"), (OWNER, "theirs"), (APPROVER, "theirs")):
        with pytest.raises(NotFound):
            pause.pause(team.ambient, actor(person), name)
        assert "There is no trigger" in team.call(person, "switch_trigger", name=name, action="delete")
    assert "Only an approver" in team.call(MEMBER, "switch_trigger", name="standup", action="pause")
    assert "is deleted there" in team.call(OWNER, "switch_trigger", name="standup", action="delete")
    bench.slack.channel(OPS).members.remove(MEMBER)
    with pytest.raises(NotAllowed, match="a member of its channel"):
        watches.delete(team.ambient, actor(MEMBER), "mail queue")
    bench.slack.channel(OPS).members.add(MEMBER)
    team.call(MEMBER, "switch_trigger", "#ops", name="mail_queue", action="delete")
    assert bench.trigger("mail queue").removed_at
    assert bench.slack.messages(APPROVER, containing="*mail queue* was deleted by Morgan")


def test_a_watch_that_lost_its_access_resumes_once_it_is_back(team, bench):
    team.watch("mine")
    bench.reload(FILE.replace("readers: users", "readers: owner"))
    team.depth(2000)
    bench.run_for("5m")
    assert bench.trigger("mine").paused_by == health.LOST_ACCESS
    assert "stays paused" in team.call(MEMBER, "switch_trigger", name="mine", action="resume")
    with pytest.raises(Refused, match="may not be read"):
        pause.resume(team.ambient, actor(MEMBER), "mine")
    bench.reload(FILE)
    assert team.call(MEMBER, "switch_trigger", name="mine", action="resume") == "mine is resumed."
    bench.run_for("5m")
    assert len(team.alerts()) == 1


def test_its_yaml_loads_and_means_the_same(team, bench):
    prompt = 'Is ${HOME} in it? # no: "yes"\nOr $${HOME}'
    keys = {"type": "heartbeat", "preFilter": "link", "every": "1h", "prompt": prompt, "enabled": False}
    team.watch("no: #1", keys=keys | {"until": "2027-02-01T09:00"}, links=LINK)
    watch = bench.trigger("no: #1")
    with bench.db.write() as session:
        rules.add(session, team.ambient.now, watch, expression="item.title == 'x'", maker=MEMBER)
        rules.add(session, team.ambient.now, watch, instruction="Be brief", maker=MEMBER)
    text = team.call(MEMBER, "list_triggers", name="no: #1").partition("code block:\n")[2]
    loaded = load(bench.path, team.ambient.settings, {bench.path.name: text + "\n"})
    assert loaded.errors == []
    [spec], zone = [each.spec for each in loaded.triggers], team.ambient.people.zone
    assert (spec.name, spec.prompt, spec.channel, spec.instructions) == ("no: #1", prompt, MEMBER, "Be brief")
    assert [each.text for each in spec.ignore] == ["item.title == 'x'"]
    assert spec.end(zone()) == team.ambient.services.catalog.spec(watch).end(zone(MEMBER))
    ours, theirs = loaded.shared.sources["link"], loaded.shared.with_links(LINK).sources["link"]
    assert (ours.url, ours.select) == (theirs.url, "#price")
    with pytest.raises(NotAllowed):
        watches.as_yaml(team.ambient, "no: #1")


def test_a_long_list_names_what_it_leaves_out(team, bench):
    entries = (f'  - {{name: job_{n}, type: cron, schedule: "0 9 1 6 *", message: Hi}}\n' for n in range(150))
    bench.reload(FILE + "".join(entries))
    team.watch("mine", OWNER)
    said = team.call(OWNER, "list_triggers")
    assert said.startswith('{"name":"mine"') and "more, which you can ask for by name: job_" in said
