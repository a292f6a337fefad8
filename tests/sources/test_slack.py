from datetime import timedelta

import pytest

from bot.delivery.slack import slack_client
from bot.people.directory import People
from bot.settings import Settings
from bot.sources.reader import SourceReader
from tests.standins.slack import BOT_TOKEN, MEMBER, File, SlackServer
from tests.standins.slack_workspace import BOT, OPS, OWNER

SOURCE = {"type": "slack", "channel": "#Ops"}


@pytest.fixture
def slack(desk, db, clock):
    with SlackServer(now=clock.now) as server:
        desk.sources = SourceReader(Settings.load(server.env, None), db, clock)
        yield server


def say(slack, text, user=OWNER, channel=OPS):
    return slack.workspace.add(slack.channel(channel), user, text=text)


def test_a_channel_gives_what_others_wrote_lately(desk, slack, clock):
    say(slack, "long ago")
    clock.advance(timedelta(days=8))
    slack.page_size = 1
    first = say(slack, "a &lt; b")
    say(slack, "my own post", BOT)
    say(slack, "second")
    look = desk.look(SOURCE)
    assert [item["text"] for item in look.items] == ["second", "a < b"]
    assert (look.items[1]["id"], look.items[1]["user"], look.complete) == (first.ts, OWNER, False)
    assert "reaches back only" in desk.look(SOURCE | {"limit": 1}).problems[0]


def test_names_are_looked_up_once(desk, slack):
    say(slack, "hush", channel="#private")
    for _ in range(2):
        assert len(desk.items(SOURCE | {"channel": "#private"})) == 1
    assert (len(slack.calls_to("auth.test")), len(slack.calls_to("users.conversations"))) == (1, 2)


def test_a_refusal_says_how_to_mend_it(desk, slack, clock):
    assert "invite" in str(desk.failure(SOURCE | {"channel": "#random"}))
    slack.kick(OPS)
    assert "not_in_channel; invite" in str(desk.failure(SOURCE | {"channel": OPS}))
    slack.rate_limit("conversations.history", retry_after=30)
    assert desk.failure(SOURCE | {"channel": OPS}).retry_at == clock.now() + timedelta(seconds=30)


def test_with_no_token_it_says_that_slack_is_not_connected(desk):
    assert "SLACK_BOT_TOKEN" in str(desk.failure(SOURCE))


def test_a_busy_channel_gives_its_newest(desk, slack):
    for number in range(250):
        say(slack, str(number))
    assert [item["text"] for item in desk.items(SOURCE)] == [str(number) for number in range(249, 49, -1)]


def test_an_item_has_its_thread_and_each_its_author(desk, slack):
    root = slack.say(OWNER, "Help", OPS).message
    slack.say(MEMBER, "See", OPS, root.ts, files=[File("log.txt")])
    slack.app_says("CI", "", OPS, root.ts, attachments=[{"title": "Build", "text": "red"}])
    [item] = desk.items(SOURCE | {"replies": True})
    assert [(each["author"], each["text"]) for each in (item, *item["thread"])] == [
        ("Olive Owner", "Help"),
        ("Morgan Member", "See log.txt"),
        ("CI", "Build red"),
    ]
    assert item["thread"][0]["url"].endswith(f"?thread_ts={root.ts}&cid={OPS}")
    assert len(desk.items(SOURCE | {"replies": True, "bots": False})[0]["thread"]) == 1
    assert "thread" not in desk.items(SOURCE)[0] and len(slack.calls_to("conversations.replies")) == 1


def test_threads_take_a_bounded_number_of_calls_and_the_rest_follow(desk, slack):
    for number in range(45):
        slack.say(MEMBER, "Reply", OPS, say(slack, str(number)).ts)
    look = desk.look(SOURCE | {"replies": True})
    assert [bool(item["thread"]) for item in look.items] == [True] * 40 + [False] * 5
    assert "5 threads wait" in look.problems[0]
    assert all(item["thread"] for item in desk.items(SOURCE | {"replies": True}))
    assert len(slack.calls_to("conversations.replies")) == 45


def test_an_edited_reply_is_read_again_in_time(desk, slack, clock):
    reply = slack.say(MEMBER, "Monday", OPS, say(slack, "When?").ts).message
    desk.items(SOURCE | {"replies": True})
    slack.edit(reply, "Tuesday")
    clock.advance(timedelta(minutes=5))
    assert desk.items(SOURCE | {"replies": True})[0]["thread"][0]["text"] == "Tuesday"


def test_another_workspaces_ids_are_not_looked_up_in_ours(desk, slack, db, clock):
    desk.people = People(desk.sources.settings, db, slack_client(desk.sources.settings), clock)
    with SlackServer(now=clock.now) as theirs:
        theirs.workspace.users[OWNER].name = "Tess Theirs"
        say(theirs, f"ask <@{MEMBER}>")
        [item] = desk.items(SOURCE | {"url": theirs.api_url, "token": BOT_TOKEN}, reader="local")
    assert (item["author"], item["text"], slack.calls) == ("Tess Theirs", f"ask <@{MEMBER}>", [])


def test_a_scenarios_item_has_the_fields_of_a_real_one(desk, slack):
    slack.say(MEMBER, "Reply", OPS, say(slack, "Root").ts)
    source = desk.shared(SOURCE | {"replies": True}).sources["it"]
    [real] = desk.items(SOURCE | {"replies": True})
    filled = source.fill_in({"id": "1", "text": "Root", "thread": [{"user": MEMBER, "text": "Reply"}]}, None)
    assert (filled.keys(), filled["thread"][0].keys()) == (real.keys(), real["thread"][0].keys())
    with pytest.raises(ValueError, match="'thread' must be a list"):
        source.fill_in({"thread": "Reply"}, None)
