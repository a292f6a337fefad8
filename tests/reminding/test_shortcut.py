"""The message shortcut, through the real Bolt app."""

from datetime import UTC, datetime

import pytest

from bot.slack.manifest import REMIND_IF_UNANSWERED
from tests.reminding.conftest import QUESTION
from tests.slack.conftest import Bot
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER, STRANGER


@pytest.fixture
def bot(bench, monkeypatch):
    monkeypatch.setattr("bot.engine.queue.MESSAGES_SECONDS", 0.1)
    bot = Bot(bench).start("triggers: []\n", model=False)
    yield bot
    bot.stop()


def open_form(bot, message):
    seen = len(bot.slack.modals)
    bot.slack.shortcut(MEMBER, message, REMIND_IF_UNANSWERED)
    bot.wait_for(lambda: bot.slack.modals[seen:])


def submit(bot, **values):
    return bot.take(bot.slack.submit(MEMBER, values)).response


def test_the_form_sets_a_reminder_with_no_model_and_its_buttons_work(bot):
    question = bot.say(STRANGER, QUESTION, "#general")
    bot.say(APPROVER, "Let me look.", under=question)
    open_form(bot, question)
    assert "has passed" in submit(bot, by=int(datetime(2027, 1, 1, tzinfo=UTC).timestamp()))["errors"]["by"]
    assert "Tue 5 Jan 2027 at 09:00 (Asia/Tokyo)" in str(submit(bot)["view"])
    bot.bench.run_for("2d")
    [dm] = bot.slack.messages(MEMBER)
    assert "Marked as done" in bot.click(MEMBER, dm, "Done").visible
    bot.bench.drain()
    assert "Marked done by Morgan" in dm.visible


def test_it_refuses_before_the_form_opens(bot):
    def told(person, message):
        return bot.told(person, lambda: bot.slack.shortcut(person, message, REMIND_IF_UNANSWERED)).visible

    assert "/invite" in told(MEMBER, bot.slack.say(OWNER, QUESTION, "#random", deliver=False).message)
    assert "people on my list" in told(STRANGER, bot.say(OWNER, QUESTION, "#general"))
    assert not bot.slack.modals


def test_a_slow_slack_closes_the_form_in_time_and_the_outcome_comes_as_a_dm(bot, monkeypatch):
    open_form(bot, bot.say(STRANGER, QUESTION, "#general"))
    monkeypatch.setattr("bot.slack.answers.WAIT_SECONDS", 0.05)
    hanging = bot.slack.hang("conversations.replies")
    assert not submit(bot)
    hanging.release()
    [outcome] = bot.wait_for(lambda: bot.bench.messages("reply"))
    assert (outcome.to, outcome.text[:12]) == (MEMBER, "Reminder set")


def test_a_deletion_takes_its_words_out_of_a_reminder_in_any_channel(bot):
    question = bot.say(STRANGER, QUESTION, "#general")
    open_form(bot, question)
    submit(bot)
    bot.bench.run_for("2d")
    [dm] = bot.slack.messages(MEMBER, containing=QUESTION)
    bot.take(bot.slack.delete(question))
    assert QUESTION not in dm.visible
    assert "Its message was deleted" in dm.visible
