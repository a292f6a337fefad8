"""An item is gone only when three complete looks in a row lack it."""

import pytest

from tests.promises.shop import BACKLOG, DEEP, DESK, MORE_PAGES, SHALLOW, open_shop, saying, statuses

PROPOSE = "message: '{{ item.id }} is deep', propose: {action: refund, with: {ticket: '{{ item.id }}'}}"
PROPOSERS = {  # each looks once a minute
    "threshold": f"{BACKLOG}, {PROPOSE}",
    "heartbeat": f"name: beat, type: heartbeat, every: 1m, preFilter: queue, baseline: false, {PROPOSE}",
    "cron": f"name: digest, type: cron, schedule: '* * * * *', sources: [queue], {PROPOSE}",
}
FIFTY = [{"id": number, "title": f"Ticket {number}"} for number in range(50)]


def look(bench, items, times):
    bench.feed("queue", items)
    bench.run_for(f"{times}m")


@pytest.mark.parametrize("kind", PROPOSERS)
def test_a_card_is_withdrawn_when_the_third_look_lacks_its_item_and_its_return_is_news(bench, kind):
    open_shop(bench, PROPOSERS[kind]).run_for("1m")
    look(bench, [], 2)
    assert statuses(bench) == ["pending"]
    look(bench, [], 1)
    assert statuses(bench) == ["withdrawn"] and not saying(bench, "Recovered")
    look(bench, [DEEP], 1)
    assert statuses(bench) == ["withdrawn", "pending"]


@pytest.mark.parametrize("kind", PROPOSERS)
def test_only_looks_in_a_row_count_and_a_failed_look_is_none(bench, kind):
    open_shop(bench, PROPOSERS[kind]).run_for("1m")
    look(bench, [], 2)
    look(bench, [DEEP], 1)
    look(bench, [], 1)
    bench.web.fail("/queue", times=3)
    look(bench, [], 4)
    look(bench, [DEEP], 2)
    assert statuses(bench) == ["pending"]


def test_with_last_run_absence_means_nothing_but_a_low_value_does(bench):
    open_shop(bench, PROPOSERS["threshold"].replace("queue.depth", "recent.depth"))
    look(bench, [], 10)
    assert statuses(bench) == ["pending"]
    look(bench, [SHALLOW], 1)
    assert statuses(bench) == ["withdrawn"] and len(saying(bench, "Recovered")) == 1


@pytest.mark.parametrize("kind", PROPOSERS)
def test_in_a_cut_list_absence_means_nothing(bench, kind):
    open_shop(bench, PROPOSERS[kind]).run_for("1m")
    bench.feed("queue", [], headers=MORE_PAGES)
    bench.run_for("10m")
    look(bench, [DEEP], 2)
    assert statuses(bench) == ["pending"]


def test_an_alert_is_not_repeated_after_one_empty_reply_and_still_gets_its_recovery(bench):
    open_shop(bench, f"{BACKLOG}, message: Deep")
    look(bench, [], 1)
    look(bench, [DEEP], 1)
    look(bench, [], 1)
    look(bench, [SHALLOW], 1)
    assert len(saying(bench, "Deep")) == len(saying(bench, "Recovered")) == 1


def test_a_heartbeat_does_not_tell_old_items_as_new_after_one_empty_reply(bench):
    open_shop(bench, DESK.replace("baseline: false", "baseline: true"), tickets=FIFTY)
    bench.feed("tickets", [])
    bench.run_for("10m")
    bench.feed("tickets", FIFTY)
    bench.run_for("30m")
    assert not bench.model.requests and not bench.messages()
