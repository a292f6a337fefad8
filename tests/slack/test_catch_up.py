"""What people did while the bot was not listening."""

from bot.store.tables import Approval, Turn, Value
from tests.standins.slack import APPROVER, BOT, MEMBER, OWNER


def noted(bot):
    """When it last knew that it had missed nothing."""
    return [row.value for row in bot.bench.rows(Value, Value.key == "slack.listened_at")]


def go_down(bot):
    bot.wait_for(lambda: noted(bot))
    bot.stop()


def come_back(bot, after="10m"):
    bot.bench.restart(after=after)
    bot.listen().wait_for(lambda: noted(bot) == [bot.bench.clock.now().isoformat()] and not bot.unhandled())
    bot.bench.drain()


def test_reactions_are_picked_up_at_the_start_and_a_cross_outweighs_a_tick(bot):
    bot.card(queues=("a", "b", "c", "d", "e"))
    go_down(bot)
    deleted, ticked, disputed, not_theirs, crossed_by_another = bot.slack.messages("#ops")
    bot.slack.workspace.delete(deleted)
    for person, card, name in (
        (APPROVER, ticked, "white_check_mark"),
        (OWNER, disputed, "white_check_mark"),
        (APPROVER, disputed, "x"),
        (MEMBER, not_theirs, "white_check_mark"),
        (MEMBER, crossed_by_another, "x"),
        (OWNER, crossed_by_another, "white_check_mark"),
    ):
        bot.slack.react(person, card, name)
    bot.slack.rate_limit("reactions.get", when=lambda call: call.args["timestamp"] == disputed.ts)
    come_back(bot)
    statuses = [approval.status for approval in bot.bench.rows(Approval)]
    assert statuses == ["pending", "approved", "rejected", "pending", "approved"] and len(bot.paged()) == 2


def test_a_cross_on_a_follow_ups_line_is_picked_up(bot):
    _, line = bot.unfinished()
    go_down(bot)
    bot.slack.react(OWNER, line, "x")
    come_back(bot)
    assert "cancelled by Olive" in line.visible


def test_messages_are_answered_once_and_others_talk_is_left_alone(bot):
    root = bot.say(APPROVER, "The deploy is stuck", "#general")
    bot.say(APPROVER, "since noon", under=root)
    bot.say(APPROVER, f"<@{BOT}> any idea?", under=root)
    go_down(bot)
    dm = bot.slack.say(OWNER, "Are you there?")
    bot.slack.say(APPROVER, "and now?", "#general", root.ts)
    mention = bot.slack.mention(MEMBER, "And you?")
    bot.slack.say(MEMBER, "Lunch?", "#general")
    come_back(bot)
    bot.take(bot.slack.send(dm))  # Slack's own retry
    assert [len(bot.replies(each)) for each in (dm.message, root, mention.message)] == [1, 2, 1]
    assert len(bot.model.requests) == 4 and "Lunch?" not in [turn.text for turn in bot.bench.rows(Turn)]


def test_old_messages_are_not_dug_up(idle):
    bot = idle.start("triggers: []", listen=False)
    bot.slack.say(OWNER, "From before the first start")
    bot.bench.run_for("5m")
    go_down(bot.listen())
    bot.slack.say(OWNER, "From four days ago")
    come_back(bot, "4d")
    assert bot.bench.rows(Turn) == []


def test_a_tick_that_a_dead_socket_swallowed_is_picked_up(bot):
    card = bot.card()
    bot.slack.react(APPROVER, card, deliver=False)
    bot.slack.disconnect(None)
    bot.wait_for(lambda: bot.bench.rows(Approval)[0].status == "approved")
