from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.engine.slot_count import count_slots, last_slot
from bot.schedule import Cron, Hours, next_slot

BERLIN, NEW_YORK = ZoneInfo("Europe/Berlin"), ZoneInfo("America/New_York")


@pytest.mark.parametrize("expression", ["*/20 * * * *", "30 2 * * *", "0 9-17 * * 1-5", "15 0,23 1,15 * *"])
@pytest.mark.parametrize("hours", [None, Hours(time(17), time(9), NEW_YORK)])
@pytest.mark.parametrize("start", [datetime(2027, 3, 1, 13, tzinfo=UTC), datetime(2027, 10, 14, tzinfo=UTC)])
def test_counting_by_days_agrees_with_visiting_each_slot_while_clocks_change(expression, hours, start):
    schedule, end = Cron(expression, BERLIN), start + timedelta(days=35, hours=5)
    slots = [next_slot(schedule, hours, start)]
    while (slot := next_slot(schedule, hours, slots[-1])) < end:
        slots.append(slot)
    assert count_slots(schedule, hours, slots[0], end) == len(slots)
    assert last_slot(schedule, hours, slots[0], end) == slots[-1]
