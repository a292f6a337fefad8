"""What is raised, where it meets the outbox, chats and reminders."""

from datetime import timedelta

import pytest
from sqlalchemy import text
from sqlmodel import SQLModel

from bot.conversations.unanswered import asking
from bot.conversations.unanswered.reading import Spot
from bot.operations import closing, hear
from bot.operations.ambient import Actor
from bot.operations.reply import Earlier, reply
from tests.listening.room import QUESTION, Room
from tests.standins.model import tool_call
from tests.standins.slack import APPROVER, BOT, MEMBER, OWNER, STRANGER

SOON = "after: 1h, every: 15m"
PROMISE, CALLED_OFF = "I'll send the report in an hour", "Never mind, I won't send the report."
ONE_A_DAY = "attention: {maxPerDay: 1}"


@pytest.fixture
def room(bench):
    return Room(bench)


def holding(bench, words):
    """The tables in which these words stand."""
    with bench.db.read() as session:
        rows = {name: session.exec(text(f'SELECT * FROM "{name}"')).all() for name in SQLModel.metadata.tables}
    return {name for name, found in rows.items() if any(words in str(tuple(row)) for row in found)}


def reply_to(room, root, words, **options):
    message = room.say(OWNER, words, root, root.channel, heard=False)
    place = {"channel": message.channel, "ts": message.ts, "thread_ts": root.ts}
    reply(room.bench.ambient, Actor(OWNER, "Olive"), text=words, direct=False, **place, **options)


@pytest.mark.parametrize("others", [[], ["invoice"], ["invoice", "slides"]])
def test_a_held_promise_that_is_called_off_is_never_sent(room, bench, others):
    room.start(times="after: 1h, every: 1h", more=ONE_A_DAY).say(MEMBER, "I'll book the venue in 10 minutes")
    promise = room.say(MEMBER, "I'll send the report in 90 minutes")
    for hours, thing in enumerate(others, 3):
        room.say(MEMBER, f"I'll share the {thing} in {hours} hours")
    bench.run_until("13:30")
    assert [each.status for each in bench.messages("loose-ends")] == ["sent", *["held"] * (1 + len(others))]
    room.say(MEMBER, CALLED_OFF, promise)
    room.until("2027-01-05 01:20")  # 10:20 in Tokyo

    sent = room.slack.messages(MEMBER)
    assert len(sent) == 1 + bool(others) and all(thing in sent[-1].visible for thing in others)
    assert not any("report" in each.visible for each in sent)
    [run] = [run for run in bench.runs() if run.id == bench.messages("loose-ends")[1].run_id]
    assert run.outcome == "quiet" and "closed before it could be sent" in run.reason


@pytest.mark.parametrize("words", [CALLED_OFF, "That ship has sailed."])
def test_nor_is_one_that_waits_out_an_outage(room, bench, words):
    room.start(times=SOON).say(MEMBER, PROMISE)
    room.slack.http_error("chat.postMessage", times=None)
    bench.run_until("09:29")
    assert [each.status for each in bench.messages("loose-ends")] == ["undelivered"]
    room.verdicts["sailed"] = "cancelled"
    room.say(MEMBER, words)
    bench.run_for("5m")
    room.slack.heal()
    bench.run_for("10m")
    assert not room.slack.messages(MEMBER) and "waiting" not in bench.outcomes()


def test_a_deleted_message_leaves_no_words_in_a_thread_under_its_roll_up(room, bench):
    asked = room.start('channel: "#general"', times=SOON).say(STRANGER, QUESTION)
    room.until("09:20")
    reply_to(room, room.told()[0], "I will look later.", mentioned=False)
    assert "messages" in holding(bench, "staging key")
    room.delete(asked)
    assert holding(bench, "staging key") == set()


def test_nor_in_the_copy_of_a_nudge(room, bench):
    root = room.start("nudge: true", times=SOON).say(STRANGER, "The deploy is out.")
    asked = room.say(STRANGER, QUESTION, root)
    room.until("09:20")
    [nudge] = room.told("#general")
    before = [Earlier(STRANGER, root.text, root.ts), Earlier(BOT, nudge.visible, nudge.ts, ours=True)]
    reply_to(room, root, "hello", mentioned=True, earlier=lambda: before)
    room.delete(asked)
    assert holding(bench, "staging key") == set()


def test_a_talk_with_ambient_that_is_found_only_in_history_is_no_loose_end(room):
    room.start("budgetUsd: 0", times=SOON)
    alone, joined = (room.say(MEMBER, f"<@{BOT}> where is runbook {number}?", heard=False) for number in (1, 2))
    room.say(MEMBER, "And who wrote it?", alone, heard=False)
    room.say(APPROVER, "In the wiki.", joined, heard=False)
    to_people = room.say(MEMBER, "Which page of the wiki is it on?", joined, heard=False)
    room.until("09:40")
    assert [end.ts for end in room.ends()] == [to_people.ts]


def test_what_ambient_answers_after_it_was_raised_is_withdrawn(room, bench):
    asked = room.start("budgetUsd: 0", times=SOON).say(MEMBER, QUESTION)
    room.until("09:20")
    hear.note_answered(bench.ambient, asked.channel, asked.ts)
    assert [end.status for end in room.ends()] == ["withdrawn"]


@pytest.mark.parametrize(("person", "status"), [(APPROVER, "answered"), (MEMBER, "open"), (STRANGER, "open")])
def test_a_reminder_that_has_fired_closes_when_somebody_else_answers(room, bench, person, status):
    asked = room.say(STRANGER, QUESTION, heard=False)
    bench.clock.set(bench.clock.now() + timedelta(minutes=1))  # so that it is older than the listening
    services = room.start("budgetUsd: 0").bench.ambient.services
    found, at = asking.find(services, MEMBER, Spot(asked.channel, asked.ts)), bench.clock.now() + timedelta(minutes=5)
    with bench.db.write() as session:
        asking.set_reminder(session, services, MEMBER, found, at, since=asked.ts)
    bench.run_for("10m")
    room.say(person, "It is in the wiki.", asked)
    bench.drain()
    [dm] = room.told(MEMBER)
    assert [end.status for end in room.ends()] == [status] and bool(dm.buttons) == (status == "open")


@pytest.mark.parametrize("budget", [0, 0.25])
def test_a_line_in_a_digest_has_its_buttons_and_follows_a_deletion(room, bench, budget):
    digest = f'  - {{name: ten, type: cron, schedule: "0 10 * * *", sources: [loose_ends], budgetUsd: {budget}}}'
    room.start("speak: digest, budgetUsd: 0", times=SOON, more=digest).say(STRANGER, "Where is the runbook?")
    asked, room.model.script = room.say(APPROVER, QUESTION), lambda request: "Two things wait."
    room.until("09:55")
    room.until("10:05")
    [post] = room.slack.messages(OWNER)
    assert post.visible.count("staging key") == 1 and post.buttons.count("Not one") == 2
    closing.press(bench.ambient, Actor(OWNER, "Olive"), "loose_end_dismiss", "1")
    room.delete(asked)
    bench.drain()
    assert "Not one, says Olive" in post.visible and "staging key" not in post.visible and "Done" not in post.buttons
    assert holding(bench, "staging key") == set()


def test_a_deleted_message_leaves_no_words_in_the_record_of_a_chat_that_read_it(room, bench):
    asked = room.start("budgetUsd: 0", times=SOON).say(STRANGER, QUESTION)
    room.until("09:20")
    room.model.queue(tool_call("look", source="loose_ends"), "One is open.")
    reply_to(room, room.told()[0], "What else is open?", mentioned=True)
    bench.drain()
    assert "runs" in holding(bench, "staging key")
    room.delete(asked)
    assert holding(bench, "staging key") == set()
