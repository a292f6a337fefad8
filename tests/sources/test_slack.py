from datetime import timedelta

import pytest

from bot.settings import Settings
from bot.sources.reader import SourceReader
from tests.standins.slack import SlackServer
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
