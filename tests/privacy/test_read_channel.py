"""Reading Slack for an answer: `read_channel`, and pasted permalinks."""

import json
import re

import pytest

from bot.delivery.slack_messages import permalink
from tests.privacy.conftest import SECRET
from tests.standins.slack_workspace import APPROVER, BOT, GENERAL, MEMBER, OPS, OWNER, PRIVATE, STRANGER, Channel

PLACES = [OWNER, APPROVER, MEMBER, "#general", "#ops", "#private", "#board"]


@pytest.fixture
def team(team, bench):
    bench.slack.workspace.channels["CBOARD"] = Channel("CBOARD", "board", {APPROVER, OWNER, MEMBER, BOT}, "group")
    return team.start()


def link_to(message):
    return permalink("https://acme.slack.com", message.channel, message.ts, message.thread_ts)


def reached(team):
    return [place for place in PLACES if SECRET in team.shown_in(place)]


def test_this_channel_since_a_time_comes_with_names_threads_and_permalinks(team, bench):
    team.write(OWNER, "Too old", "#ops")
    bench.run_for("2d")
    root = team.write(APPROVER, f"Who has the deploy, <@{MEMBER}>?", "#ops")
    team.write(MEMBER, "I do", under=root)
    bench.slack.app_says("Grafana", "", "#ops", attachments=[{"title": "db2 is full"}], deliver=False)
    head, *lines = team.told(MEMBER, "read_channel", "#ops", since="2027-01-05").splitlines()[1:-1]
    first, alert, _question = map(json.loads, lines)
    assert head == "#ops since Tue 2027-01-05 00:00, oldest first. Messages: 3"
    assert (first["from"], first["text"]) == ("Avery", "Who has the deploy, @Morgan?")
    assert first["url"].endswith(f"/archives/{OPS}/p{root.ts.replace('.', '')}")
    assert [(each["from"], each["text"]) for each in first["thread"]] == [("Morgan", "I do")]
    assert (alert["from"], alert["text"]) == ("Grafana", "db2 is full")


def test_a_busy_channel_gives_its_newest_and_can_be_read_on_without_a_gap(team):
    for number in range(250):
        team.write(OWNER, f"message {number}", "#ops")
    seen, until = [], {}
    while True:
        told = team.told(OWNER, "read_channel", **until | {"channel": "#ops"})
        seen = re.findall(r"message (\d+)", told) + seen
        if not (older := re.search(r"until=([^,]+),", told)):
            break
        until = {"until": older[1]}
    assert seen == [str(number) for number in range(250)]


@pytest.mark.parametrize("how", ["tool", "link"])
@pytest.mark.parametrize(
    ("written_in", "person", "asked_in", "lands"),
    [
        ("#ops", MEMBER, "#general", "#general"),
        ("#ops", MEMBER, None, MEMBER),
        ("#private", APPROVER, "#private", "#private"),
        ("#private", APPROVER, "#general", APPROVER),
        ("#private", APPROVER, "#board", APPROVER),
        ("#board", APPROVER, "#private", "#private"),
        ("#private", MEMBER, None, None),
        ("#private", MEMBER, "#board", None),
        ("#random", OWNER, None, None),
        (None, OWNER, None, None),
        (None, STRANGER, None, None),
    ],
)
def test_only_what_everyone_who_sees_the_answer_can_read_is_read(team, bench, how, written_in, person, asked_in, lands):
    author, person = (STRANGER, OWNER) if person == STRANGER else (APPROVER, person)
    message = team.write(author, SECRET, written_in)
    if how == "tool":
        team.use(person, "read_channel", asked_in, channel=written_in or message.channel)
    else:
        team.answers.append(lambda request: request.prompt)
        team.say(person, f"What about {link_to(message)}", asked_in)
    assert reached(team) == ([lands] if lands else [])


def test_a_private_channel_is_refused_in_the_same_words_as_one_that_does_not_exist(team):
    assert len({team.told(MEMBER, "read_channel", channel=name) for name in ("#private", PRIVATE, "#none")}) == 1


@pytest.mark.parametrize("outsider", ["guest", "partner"])
def test_a_public_channel_is_not_read_out_to_somebody_who_could_not_open_it(team, bench, outsider):
    team.write(OWNER, SECRET, "#ops")
    bench.slack.channel("#ops").members.remove(STRANGER)
    bench.slack.workspace.users[STRANGER].guest = outsider == "guest"
    bench.slack.channel("#general").shared = outsider == "partner"
    team.use(MEMBER, "read_channel", GENERAL, channel="ops")
    assert reached(team) == [MEMBER]


def test_somebody_who_has_just_left_a_channel_can_read_it_no_more(team, bench):
    team.write(OWNER, SECRET, "#private")
    assert SECRET in team.told(APPROVER, "read_channel", channel="#private")
    bench.slack.channel("#private").members.remove(APPROVER)
    assert SECRET not in team.told(APPROVER, "read_channel", channel="#private")


@pytest.mark.parametrize("method", ["users.conversations", "conversations.members", "conversations.history"])
def test_nothing_is_read_while_slack_does_not_answer_and_the_model_is_told_so(team, bench, method):
    team.write(OWNER, SECRET, "#private")
    bench.slack.fail(method, "service_unavailable", times=None)
    told = team.told(APPROVER, "read_channel", channel="#private")
    assert SECRET not in told and "ask again in a moment" in told


def test_a_link_to_a_reply_brings_its_thread_and_a_dead_link_is_named(team, bench):
    root = team.write(OWNER, "The plan", "#ops")
    reply, gone = team.write(APPROVER, "A doubt", under=root), team.write(OWNER, "Oops", "#ops")
    bench.slack.delete(gone, deliver=False)
    team.say(MEMBER, f"See {link_to(reply).partition('?')[0]} and {link_to(gone)}")
    opened, dead = json.loads(team.asked("chat")[0].prompt.splitlines()[1])["linked_messages"]
    assert (opened["text"], opened["under"]["text"]) == ("A doubt", "The plan")
    assert dead["not_opened"] == "that message has been deleted"


def test_an_action_of_the_same_name_wins(team, bench):
    bench.reload("""
        actions: {read_channel: {type: http, url: "${WEB}/tv", description: Tune the television.}}
        agents: {default: {toolsAllowed: [read_channel]}}
        triggers: []
    """)
    team.say(OWNER, "Hello")
    [tool] = [each for each in team.asked("chat")[0].body["tools"] if each["name"] == "read_channel"]
    assert "television" in tool["description"]
