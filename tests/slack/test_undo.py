"""Mute and Snooze are taken back from their answers."""

from tests.standins.slack import APPROVER, MEMBER, OWNER


def standup(bot):
    bot.bench.run_until("10:00")
    return bot.slack.messages("#general")[0]


def undo(bot, answer, label, words):
    """The answer is replaced, so that its button is gone."""
    bot.slack.click(APPROVER, answer, label)
    bot.wait_for(lambda: words in answer.visible)
    assert label not in answer.visible


def test_the_answer_to_mute_unmutes_for_those_who_may_resume(bot):
    post = standup(bot)
    assert "Unmute" not in bot.click(MEMBER, post, "Mute").visible
    answer = bot.click(APPROVER, post, "Mute")
    assert "Only an approver" in bot.click(MEMBER, answer, "Unmute").visible
    undo(bot, answer, "Unmute", "Resumed standup")
    bot.bench.run_for("1d")
    assert bot.bench.outcomes("standup") == ["posted", "posted"] and post.edits == 0


def test_undoing_a_snooze_leaves_somebody_elses_mute(bot):
    post = standup(bot)
    answer = bot.click(APPROVER, post, "Snooze")
    bot.click(OWNER, post, "Mute")
    undo(bot, answer, "Undo snooze", "it stays off, because it was paused by Olive")
    trigger = bot.bench.trigger("standup")
    assert (trigger.snoozed_until, trigger.paused_by) == (None, "Olive")
