"""The one reader of Slack's messages."""

import json
from datetime import timedelta

import pytest

from bot.delivery.slack import SlackApi, slack_client
from bot.delivery.slack_messages import AHEAD, MessageReader, by_activity
from bot.delivery.slack_text import text_of
from bot.settings import Settings
from tests.paths import CASES
from tests.standins.slack import BOT, MEMBER, OPS, OWNER, File, SlackServer


def mrkdwn(text):
    return {"type": "mrkdwn", "text": text}


def section(text):
    return {"type": "section", "text": mrkdwn(text)}


def words(text, **style):
    return {"type": "text", "text": text, "style": style}


def rich(kind, *elements, **keys):
    return {"type": f"rich_text_{kind}".rstrip("_"), "elements": list(elements), **keys}


def test_an_alert_is_read_whole():
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Disk &amp; CPU"}},
        section("db2 is <https://g.test/1|full>") | {"fields": [mrkdwn("*Used*\n98%")]},
        {"type": "divider"},
        {"type": "context", "elements": [mrkdwn("<!date^1^{time}|09:00>"), {"type": "image", "alt_text": "a graph"}]},
        {"type": "markdown", "text": "a <b> **c**"},
        {"type": "table", "rows": [[{"type": "raw_text", "text": "host"}, rich("", rich("section", words("db2")))]]},
        {
            "type": "actions",
            "elements": [
                {"type": "button", "text": {"type": "plain_text", "text": "Runbook"}, "url": "https://r.test"},
                {"type": "button", "text": {"type": "plain_text", "text": "Silence"}},
            ],
        },
    ]
    legacy = {"pretext": "Firing", "title": "Load", "title_link": "https://l.test", "text": "is high", "footer": "v9"}
    legacy |= {"fields": [{"title": "Value", "value": 0}], "fallback": "Load is high, in short"}
    attachments = [legacy, {"fallback": "[no preview available]", "blocks": [section("inner")]}, {"fallback": "only"}]
    message = {"bot_id": "B1", "text": "[no preview available]", "blocks": blocks, "attachments": attachments}
    assert [line for line in text_of(message).splitlines() if line] == [
        *("Disk & CPU", "db2 is full (https://g.test/1)", "*Used*", "98%", "09:00 · [image: a graph]", "a <b> **c**"),
        *("host | db2", "Runbook (https://r.test)", "Firing", "Load (https://l.test)", "is high", "Value: 0", "v9"),
        *("inner", "only"),
    ]


RICH = rich(
    "",
    rich(
        "section",
        {"type": "user", "user_id": BOT},
        words(" ask "),
        {"type": "user", "user_id": OWNER},
        words(" in "),
        {"type": "channel", "channel_id": OPS},
        words(" now", bold=True),
        {"type": "emoji", "name": "fire"},
    ),
    rich("list", rich("section", {"type": "link", "url": "https://a.test", "text": "one"}), style="ordered", indent=1),
    rich("quote", words("said\nso")),
    rich("preformatted", words("a < b")),
)


def test_rich_text_is_read_and_a_persons_text_is_not_said_twice():
    assert text_of({"blocks": [RICH]}, BOT) == (
        "ask <@UOWNER> in #COPS00001 now:fire:\n    1. one (https://a.test)\n> said\n> so\n```\na < b\n```"
    )
    sent = "<@UBOT> ask <@UOWNER> in <#COPS00001|ops> *now*:fire:\n  a. <https://a.test|one>\n&gt; said\n&gt; so\n"
    sent += "```a &lt; b```"
    assert text_of({"text": sent, "blocks": [RICH]}, BOT) == text_of({"text": sent}, BOT)


@pytest.mark.parametrize(
    ("message", "read"),
    [
        ({"text": "db2 down", "blocks": [section("*db2 down* since 9")]}, "*db2 down* since 9"),
        ({"text": "a :+1: b", "blocks": [rich("section", words("a "), {"type": "new"}, words(" b"))]}, "a :+1: b"),
        ({"text": "<!subteam^S1|@oncall> db2"}, "<!subteam^S1|@oncall> db2"),
        ({"text": "ok", "blocks": [section("broken")]}, "ok\nbroken"),
        ({"text": "🔥", "blocks": [section("🧯")]}, "🔥\n🧯"),
        ({"text": "#a is down", "blocks": [section("#b is down")]}, "#a is down\n#b is down"),
        ({"blocks": [section("up"), section("up")]}, "up\nup"),
        ({"bot_id": "B1", "text": "db2 down", "attachments": [{"text": "db2 down"}]}, "db2 down"),
        ({"text": "why", "attachments": [{"text": "why not"}]}, "why\n\nwhy not"),
        ({"text": None, "blocks": "x", "attachments": [None, {"fields": [1], "blocks": {}}]}, ""),
        ({"blocks": [{"type": ["x"], "text": "bare"}, {"type": "table", "rows": 1}, {"type": "user"}, 3]}, "bare"),
    ],
)
def test_nothing_is_lost_or_repeated(message, read):
    assert text_of(message) == read


def test_a_recorded_alert():
    if not (path := CASES / "misreads" / "slack-alert.json").exists():
        pytest.skip("the recorded cases are absent")
    assert text_of(json.loads(path.read_text())["messages"][0]) == "New alert\ndb2: disk 98% full"


@pytest.fixture
def slack(clock):
    with SlackServer(now=clock.now) as server:
        yield server


@pytest.fixture
def reader(slack, clock):
    api = SlackApi(slack_client(Settings.load(slack.env, None)), clock, timedelta(seconds=5))

    def call(method, **arguments):
        return api.call(method, "Slack", **arguments)

    return MessageReader(call, call("auth.test"))


def newest(reader, clock, limit):
    return reader.newest(OPS, clock.now() - timedelta(days=1), clock.now() + AHEAD, limit)


def test_a_channel_gives_its_newest_and_says_whether_it_was_cut(slack, reader, clock):
    slack.page_size = 2
    for number in range(6):
        slack.say(OWNER, str(number), OPS)
    read = [newest(reader, clock, limit) for limit in (3, 4, 6)]
    assert [("".join(m.text for m in each.messages), each.cut) for each in read] == [
        ("543", True),
        ("5432", True),
        ("543210", False),
    ]


def test_threads_come_last_active_first_and_are_read_whole(slack, reader, clock):
    old, new = (slack.say(OWNER, text, OPS).message for text in ("old", "new"))
    slack.say(BOT, "mine", OPS, new.ts)
    reply = slack.say(MEMBER, "", OPS, old.ts, files=[File("a.png"), File("b.png", deleted=True)])
    slack.delete(old)
    root, other = by_activity(newest(reader, clock, 10).messages)
    assert (other.thread, other.reply_count, root.deleted, root.text) == (None, 1, True, "")
    [read] = reader.under(root).messages
    assert (read.user, [file["name"] for file in read.files], read.ours) == (MEMBER, ["a.png"], False)
    assert read.url.endswith(f"/archives/{OPS}/p{reply.ts.replace('.', '')}?thread_ts={old.ts}&cid={OPS}")
    assert [each.ours for each in reader.thread(OPS, new.ts).messages] == [False, True]
