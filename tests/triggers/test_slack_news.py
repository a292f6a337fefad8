"""What is news in a Slack channel, and what only reads differently."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from sqlmodel import delete

from bot.sources import slack_threads
from bot.store.tables import Cursor
from tests.standins.slack import APPROVER, BOT, MEMBER, OPS, OWNER

CONFIG = """
    sources:
      ops: {type: slack, channel: "#ops", %s}
    triggers:
      - {name: news, type: heartbeat, every: 5m, preFilter: ops, message: "news: {{ item.text }}"}
"""
OTHER_TYPES = """\
      - {name: when, type: heartbeat, every: 5m, message: "when: {{ item.text }}",
         preFilter: {source: ops, when: "ops.text != 'New alert'", track: [text, author]}}
      - {name: alert, type: threshold, every: 5m, watch: "ops.text != 'New alert'", message: "alert: {{ item.text }}"}
"""
RELEASED = Path(__file__).with_name("slack_cursors.json")  # as release 0.3 left them after `before_the_upgrade`


def start(bench, keys="replies: true", more=""):
    bench.start(CONFIG % keys + more, slack=True, model=False, AMBIENT_OWNER=OWNER)
    return lambda: told(bench)


def told(bench):
    """What is posted in the next ten minutes."""
    seen = len(bench.posts())
    bench.run_for("10m")
    return sorted(line for post in bench.posts()[seen:] for line in post.splitlines() if line)


def say(bench, user, text, under=None):
    return bench.slack.say(user, text, OPS, under and under.ts).message


def before_the_upgrade(bench):
    """With `limit: 3` that release listed the first three, and read no blocks and no names."""
    bench.slack.page_size = 3
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "disk 98% full"}}]
    bench.slack.app_says("Grafana", "New alert", OPS, blocks=blocks)
    said = [say(bench, MEMBER, text) for text in (f"ask <@{OWNER}>", "to be edited", "unlisted", "unlisted too")]
    bench.clock.advance(timedelta(minutes=1))
    start(bench, "limit: 3", OTHER_TYPES)
    return said


def test_an_upgrade_announces_nothing_old_and_loses_nothing_new(bench):
    said = before_the_upgrade(bench)
    with bench.db.write() as session:
        session.exec(delete(Cursor))
        for name, columns in json.loads(RELEASED.read_text()).items():
            session.add(Cursor.model_validate(columns | {"trigger_id": bench.trigger(name).id}))
    bench.clock.advance(timedelta(minutes=1))
    bench.slack.edit(said[1], "edited")
    say(bench, MEMBER, "fresh")
    bench.write(CONFIG % "limit: 9" + OTHER_TYPES)
    seen = len(bench.posts())
    bench.restart().run_for("20m")
    lines = sorted(line for post in bench.posts()[seen:] for line in post.splitlines() if line)
    assert lines == ["alert: fresh", "news: edited", "news: fresh", "when: edited", "when: fresh"]


def test_a_new_name_is_no_news_but_an_edit_is(bench):
    look = start(bench, "days: 7")
    message = say(bench, MEMBER, f"ask <@{APPROVER}> in <#{OPS}>")
    assert look() == ["news: ask @Avery in #ops"]
    bench.slack.workspace.users[APPROVER].name = "Blake Approver"
    bench.run_for("2h")
    assert len(bench.posts()) == 1
    bench.slack.edit(message, f"thank <@{APPROVER}>")
    assert look() == ["news: thank @Blake"]


def test_a_reply_is_news_unless_the_bot_wrote_it(bench):
    root = say(bench, MEMBER, "Help")
    look = start(bench)
    say(bench, BOT, "Looking", root)
    assert look() == []
    reply = say(bench, APPROVER, "Fixed", root)
    assert look() == ["news: Help"]
    bench.slack.delete(reply)
    assert look() == []


def test_the_bots_own_post_is_news_only_by_peoples_replies(bench):
    look = start(bench)
    root = say(bench, BOT, "Stand-up")
    say(bench, BOT, "Anyone?", root)
    bench.slack.app_says("CI", "green", OPS, root.ts)
    assert look() == []
    say(bench, MEMBER, "Shipped", root)
    assert look() == ["news: Stand-up"]
    bench.slack.edit(root, "Stand-up, closed")
    say(bench, BOT, "Thanks", root)
    assert look() == []


@pytest.mark.parametrize("restarted", [False, True])
def test_a_thread_that_is_read_late_is_no_news(bench, monkeypatch, restarted):
    monkeypatch.setattr(slack_threads, "MAX_CALLS", 1)
    roots = [say(bench, MEMBER, text) for text in "abc"]
    for root in roots:
        say(bench, APPROVER, "Seen", root)
        say(bench, BOT, "Noted", root)
    bench.clock.advance(timedelta(minutes=1))
    look = start(bench)
    assert look() == []
    if restarted:
        bench.restart()
    assert look() == []
    for root in roots[:2]:
        say(bench, OWNER, "Again", root)
    assert [line for line in look() if "later look" not in line] == ["news: a", "news: b"]
