"""/ambient rules"""

from bot.store.tables import Rule
from bot.triggers import rules
from tests.standins.slack import MEMBER, OWNER


def add(bot, **what):
    trigger = bot.bench.trigger("digest")
    with bot.bench.db.write() as session:
        rules.add(session, bot.bench.clock.now(), trigger, maker=OWNER, **what)


def test_it_lists_rules_with_what_they_hid_and_removes_one_at_a_press(bot):
    assert "no rules" in bot.command(OWNER, "/ambient rules").visible
    add(bot, expression="'orders' in title")
    add(bot, instruction="Never ping <!channel>.")
    bot.bench.run_until("09:00")
    assert "no rules" in bot.command(MEMBER, "/ambient rules").visible
    listed = bot.command(OWNER, "/ambient rules")
    assert "Has hidden 1 item" in listed.visible and "Split the orders table" in listed.visible
    assert listed.buttons == ["Remove", "Remove"] and "<!channel>" not in str(listed.blocks)
    bot.slack.click(OWNER, listed, "Remove")
    bot.wait_for(lambda: [each.id for each in bot.bench.rows(Rule)] == [2])
    assert "Removed standing instruction 2" in bot.command(OWNER, "/ambient rules remove 2").visible
    assert "Say /ambient rules" in bot.command(OWNER, "/ambient rules drop it").visible


def test_many_long_rules_fit_in_pages(bot):
    for number in range(25):
        add(bot, expression=f"title == '{'<&_' * 300}{number}'")
    assert len(bot.command(OWNER, "/ambient rules").buttons) == 20
    assert len(bot.command(OWNER, "/ambient rules 9").buttons) == 5
    assert "24'" in bot.command(OWNER, "/ambient rules show 25").visible
