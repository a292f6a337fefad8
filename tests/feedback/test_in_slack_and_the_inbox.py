"""The whole way, through the real Bolt app and the real web server."""

from bot.store.tables import Approval, Rule
from tests.feedback.conftest import IN_DM, NO_BOT, WITH_MODEL, config, pr
from tests.slack.conftest import idle
from tests.standins.slack import OWNER
from tests.web.conftest import dashboard

__all__ = ["dashboard", "idle"]

PEOPLES = [pr(1, "ana"), pr(2, "ben")]


def test_from_a_thumbs_down_to_a_rule_to_silence_across_restarts(idle):
    bot, bench, slack = idle, idle.bench, idle.slack
    bot.start(config(WITH_MODEL))

    def restart():
        bot.stop()
        bench.restart()
        bot.listen()

    def an_hour_with(*items):
        bench.feed("prs", [*PEOPLES, *items])
        bench.run_for("1h")

    an_hour_with()
    bot.model.queue("Bump library 3 is new.", "Feature 10 is new.")
    an_hour_with(pr(3))
    post, calls = slack.messages(OWNER)[-1], len(bot.model.requests)
    thumb = bot.take(slack.react(OWNER, post, "-1::skin-tone-2"), work=False)
    restart()
    bot.take(slack.repeat(thumb))
    [card] = bot.replies(post)
    assert NO_BOT in card.visible and "Bump library 3" in card.visible
    assert "A card with a rule waits" in bot.click(OWNER, post, "Less like this").visible

    bot.take(slack.react(OWNER, card))
    restart()
    said = len(slack.messages())
    for number in range(5, 10):
        an_hour_with(*map(pr, range(3, number)))
    assert (len(slack.messages()), len(bot.model.requests)) == (said, calls)

    an_hour_with(*map(pr, range(3, 10)), pr(10, "ana"))
    assert len(slack.messages()) == said + 1
    assert "Feature 10" in bot.model.requests[calls].prompt and "Bump library" not in bot.model.requests[calls].prompt

    listed = bot.command(OWNER, "/ambient rules")
    slack.click(OWNER, listed, "Remove")
    bot.wait_for(lambda: "There are no rules" in listed.visible)


def test_the_inbox_has_the_button_and_the_card_stands_in_the_posts_thread(dashboard, bench):
    bench.feed("prs", PEOPLES)
    dashboard.start(config(IN_DM), model=False).bench.run_for("61m")
    bench.feed("prs", [*PEOPLES, pr(3)])
    bench.run_for("1h")
    assert "Less like this" in dashboard.get("/inbox").text
    dashboard.post("/press", button="less 1")
    bench.drain()
    assert "Hide these from reviews" in dashboard.get("/inbox/1").text
    dashboard.post("/approvals/1/decide", choice="approve", revision=0)
    assert [each.status for each in bench.rows(Approval)] == ["approved"]
    assert [each.expression for each in bench.rows(Rule)] == [NO_BOT]
