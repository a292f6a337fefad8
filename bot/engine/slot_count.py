"""Counting the slots in a long span of time, without visiting each."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import lru_cache

from bot.schedule import Cron, Every, Hours, Schedule, next_slot

TICK = timedelta(microseconds=1)
_SECOND = timedelta(seconds=1)


@lru_cache(maxsize=4096)
def count_slots(schedule: Schedule, hours: Hours | None, first: datetime, end: datetime) -> int:
    """From the slot `first` up to but not including `end`. Intervals are counted a stretch at a time."""
    if isinstance(schedule, Cron):
        return _count_by_day(schedule, hours, first, end)
    count = 0
    slot: datetime | None = first
    while slot and slot < end:
        steps = 1
        if isinstance(schedule, Every):
            steps += (min(end, hours.next_close(slot) if hours else end) - slot - TICK) // schedule.interval
            slot += (steps - 1) * schedule.interval
        count, slot = count + steps, next_slot(schedule, hours, slot)
    return count


def last_slot(schedule: Cron, hours: Hours | None, first: datetime, end: datetime) -> datetime:
    """The last before `end`, given that the slot `first` is before it."""
    back = timedelta(minutes=1)
    while end - back > first:
        if found := max(_slots(schedule, hours, next_slot(schedule, hours, end - back), end), default=None):
            return found
        back *= 2
    return max(_slots(schedule, hours, first, end))


def _count_by_day(schedule: Cron, hours: Hours | None, first: datetime, end: datetime) -> int:
    """Two days that begin with the same slot, under the same offsets from UTC, have the same number."""
    zones = schedule.zone, *([hours.zone] if hours else [])
    count, known = 0, dict[tuple[object, ...], int]()
    slot: datetime | None = first
    while slot and slot < end:
        local = slot.astimezone(schedule.zone)
        midnight = datetime.combine(local.date() + timedelta(days=1), time(0), schedule.zone).astimezone(end.tzinfo)
        if midnight >= end:
            return count + sum(1 for _ in _slots(schedule, hours, slot, end))
        day = local.time(), *(moment.astimezone(zone).utcoffset() for zone in zones for moment in (slot, midnight))
        if day not in known:
            known[day] = sum(1 for _ in _slots(schedule, hours, slot, midnight))
        count, slot = count + known[day], next_slot(schedule, hours, max(slot, midnight - _SECOND))
    return count


def _slots(schedule: Cron, hours: Hours | None, slot: datetime | None, end: datetime) -> Iterator[datetime]:
    while slot and slot < end:
        yield slot
        slot = next_slot(schedule, hours, slot)
