"""What is open for a viewer: the two built-in sources, the digest, the Home tab and /ambient loose-ends."""

import json
from datetime import timedelta

import pytest

from bot.engine.prune import prune
from bot.operations import loose_ends
from bot.operations.ambient import Refused
from bot.operations.look import look
from bot.slack import commands, home
from bot.slack.workspace import Workspace
from bot.store.tables import AlertMessage, LooseEnd
from tests.conversations.conftest import Talk, actor
from tests.harness import ME
from tests.listening.room import PROMISE, QUESTION, Room
from tests.privacy.conftest import results_in
from tests.standins.model import tool_call
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER, PRIVATE, STRANGER

ON_CALL = """
sources: {sites: {type: http, url: "${WEB}/sites"}}
triggers:
  - name: down
    type: threshold
    watch: sites.ok == false
    every: 10m
    channel: "PLACE"
    message: "{{ item.id }} is down"
    escalate: [{after: 10m, to: UMEMBER}]
  - {name: digest, type: cron, schedule: "0 7 * * *", budgetUsd: 0}
"""


def sites(bench, **states):
    bench.feed("sites", [{"id": name, "ok": ok} for name, ok in states.items()])


def night(bench, place="#ops"):
    """An outage from 03:00, escalated at 03:10."""
    sites(bench, shop=True)
    talk = Talk(bench).start(ON_CALL.replace("PLACE", place), AMBIENT_TIMEZONE="UTC")
    bench.restart(at="2027-01-05 02:50")
    bench.run_until("02:55")
    sites(bench, shop=False)
    bench.run_until("03:25")
    return talk


def over(bench):
    loose_ends.act(bench.ambient, actor(MEMBER), 1, "acknowledge")
    sites(bench, shop=True)
    bench.run_until("03:35")


def digests(bench):
    return [each.text for each in bench.messages("post") if each.trigger == "digest"]


def command(bench, person, text="loose-ends"):
    return commands.ambient(commands.Asked(Workspace(bench.ambient), actor(person), "D" + person[1:], text))


def test_the_morning_digest_tells_the_night_once_with_times_and_names(bench):
    night(bench)
    over(bench)
    bench.run_until("07:01")
    name = bench.ambient.people.name(MEMBER)
    told = f"escalated to {name}, acknowledged by {name}, Tue 5 Jan 03:25 UTC, recovered Tue 5 Jan 03:30 UTC"
    assert f"status recovered, began Tue 5 Jan 03:00 UTC, {told}" in digests(bench)[-1]
    assert "shop is down](https://slack.com/archives/" in digests(bench)[-1]
    bench.restart(at="2027-01-06 06:59").run_until("07:01")
    assert len(digests(bench)) == 2 and "shop" not in digests(bench)[-1]


def test_a_digest_repeats_an_alert_that_is_still_open(bench):
    night(bench)
    for day in ("05", "06"):
        bench.restart(at=f"2027-01-{day} 06:59").run_until("07:01")
    assert [text.count("shop is down") for text in digests(bench)] == [1, 1]


def test_a_chat_is_told_where_to_look_and_gets_times_in_the_askers_zone(bench):
    talk = night(bench)
    over(bench)
    talk.answers.extend([tool_call("look", source="alerts"), results_in])
    talk.say(MEMBER, "What happened last night?")
    request, zone = talk.asked("chat")[-1], bench.ambient.people.zone(MEMBER)
    began = bench.rows(LooseEnd)[0].opened_at.astimezone(zone)
    assert "look at `alerts`" in request.system and began.hour != 3
    assert f"{began:%H:%M}" in results_in(request) and "shop is down" in results_in(request)


def test_a_source_or_a_variable_of_the_users_keeps_the_name(bench):
    bench.feed("mine", [{"id": 1, "title": "Not for the digest"}])
    bench.start("""
        sources: {alerts: {type: http, url: "${WEB}/mine"}}
        triggers:
          - {name: any, type: threshold, watch: alerts.id != '', message: "One is there"}
          - {name: digest, type: cron, schedule: "0 9 * * *", budgetUsd: 0}
          - {name: fixed, type: cron, schedule: "0 9 * * *", vars: {loose_ends: mine}, message: "{{ loose_ends }}"}
    """)
    bench.run_until("09:01")
    assert [item["title"] for item in look(bench.ambient, "alerts").items] == ["Not for the digest"]
    assert bench.rows(LooseEnd) and "alerts" not in digests(bench)[0] and "mine" in bench.posts()


def test_somebody_who_was_told_of_a_private_channels_alert_sees_its_name_and_can_take_it(bench):
    night(bench, PRIVATE)
    seen = {person: loose_ends.listed(bench.ambient, person) for person in (OWNER, MEMBER, STRANGER)}
    assert "shop is down" in seen[OWNER][0].title and seen[STRANGER] == []
    assert (seen[MEMBER][0].title, seen[MEMBER][0].channel) == ("down", None)
    assert [button.label for button in seen[MEMBER][0].buttons] == ["Acknowledge"]


def test_an_alert_is_open_until_it_is_taken_and_listed_until_it_recovers(bench):
    night(bench)
    (end,) = loose_ends.listed(bench.ambient)
    assert (end.kind, end.status) == ("alert", "open") and bench.messages("post")[0].ts.replace(".", "") in end.url
    with pytest.raises(Refused, match="takes only: acknowledge"):
        loose_ends.act(bench.ambient, ME, end.id, "done")
    loose_ends.act(bench.ambient, ME, end.id, "acknowledge")
    assert "has it" in json.dumps(command(bench, MEMBER))
    sites(bench, shop=True)
    bench.run_for("10m")
    assert loose_ends.listed(bench.ambient) == []
    assert [each.status for each in loose_ends.listed(bench.ambient, closed=True)] == ["recovered"]


def test_each_viewer_sees_what_they_could_read_and_the_operator_that_the_rest_exists(bench):
    room = Room(bench).start(channels=f'["#general", {PRIVATE}]')
    room.say(STRANGER, f"<!channel> {QUESTION}")
    room.say(MEMBER, PROMISE, channel="#general")
    room.say(OWNER, "Who is leaving us in March?", channel=PRIVATE)
    bench.run_for("1d")
    seen = {person: json.dumps(command(bench, person, "Loose ends")) for person in (OWNER, MEMBER, APPROVER)}
    words = ("staging key", "the report", "in March")
    assert {person: [each for each in words if each in text] for person, text in seen.items()} == {
        OWNER: ["staging key", "in March"],
        MEMBER: ["staging key", "the report"],
        APPROVER: ["staging key", "in March"],
    }
    assert "<!channel>" not in seen[OWNER]
    (promise,) = [each for each in loose_ends.listed(bench.ambient) if each.kind == "promise"]
    assert (promise.title, promise.author) == (loose_ends.WITHHELD, None)


def test_a_digest_has_a_question_once(bench):
    more = '  - {name: digest, type: cron, schedule: "0 7 * * *", budgetUsd: 0}\n'
    room = Room(bench).start("budgetUsd: 0", more=more)
    room.say(STRANGER, QUESTION)
    bench.run_for("5h")
    for day in ("05", "06"):
        bench.restart(at=f"2027-01-{day} 06:59").run_until("07:01")
    assert [text.count("staging key") for text in digests(bench)] == [1, 0]


def test_many_fit_the_home_tab_and_the_commands_pages(bench):
    sites(bench, **{f"site{number}": False for number in range(45)})
    Talk(bench).start(ON_CALL.replace("PLACE", "#ops"))
    bench.run_for("10m")
    home.publish(Workspace(bench.ambient), OWNER)
    shown = str(bench.slack.calls_to("views.publish")[-1].args)
    assert shown.count("Acknowledge") == home.MAX_LOOSE_ENDS and "shows 35 more" in shown
    pages = [json.dumps(command(bench, OWNER, f"loose-ends {number}")) for number in (1, 2, 3, 9)]
    assert [page.count("Acknowledge") for page in pages] == [20, 20, 5, 5]


def test_pruning_keeps_what_is_open_with_its_post(bench):
    night(bench)
    late = bench.clock.now() + timedelta(days=90)
    prune(bench.db, late, timedelta(days=30))
    assert loose_ends.listed(bench.ambient, MEMBER)[0].url
    over(bench)
    prune(bench.db, late, timedelta(days=30))
    assert bench.rows(LooseEnd) == bench.rows(AlertMessage) == bench.messages("post", "escalation") == []
