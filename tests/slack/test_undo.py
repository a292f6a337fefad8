"""Mute and Snooze are taken back from their answers."""

from tests.standins.slack import APPROVER, MEMBER


def undo(bot, answer, label, words):
    """The answer is replaced, so that its button is gone."""
    bot.slack.click(APPROVER, answer, label)
    bot.wait_for(lambda: words in answer.visible)
    assert label not in answer.visible


def test_the_answers_have_an_undo_for_those_who_may_resume_and_that_of_a_snooze_leaves_a_mute(bot):
    bot.bench.wake("standup")
    [post] = bot.slack.messages("#general")
    assert "Unmute" not in bot.click(MEMBER, post, "Mute").visible
    snoozed, muted = bot.click(APPROVER, post, "Snooze"), bot.click(APPROVER, post, "Mute")
    assert "Only an approver" in bot.click(MEMBER, muted, "Unmute").visible

    undo(bot, snoozed, "Undo snooze", "it stays off, because it was paused by Avery")
    trigger = bot.bench.trigger("standup")
    assert (trigger.snoozed_until, trigger.paused_by) == (None, "Avery")

    undo(bot, muted, "Unmute", "Resumed standup")
    trigger = bot.bench.trigger("standup")
    assert trigger.paused_by is None and trigger.next_fire_at and post.edits == 0
