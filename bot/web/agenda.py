"""What the next 24 hours hold, for the overview."""

import sys
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.operations import listing
from bot.operations.ambient import Ambient
from bot.operations.planned import FOLLOW_UP, Planned, planned
from bot.triggers.health import all_off

DAY = timedelta(hours=24)
WAKES_SHOWN = 8
WAKES_FOLDED = 100  # behind those; any more are only counted


@dataclass(frozen=True)
class Row:
    at: datetime
    wake: listing.Upcoming | None = None  # None for a follow-up
    planned: Planned | None = None  # None for a trigger that nobody asked for in chat


@dataclass(frozen=True)
class Agenda:
    first: list[Row]
    folded: list[Row]
    left_out: int
    watchers: list[listing.Upcoming]  # those that look through the day


def next_day(ambient: Ambient) -> Agenda:
    with ambient.db.read() as session:
        if all_off(session, ambient.settings):
            return Agenda([], [], 0, [])
    later, end = planned(ambient), ambient.now + DAY
    asked = {each.trigger: each for each in later if each.trigger}
    rows = [Row(each.at, planned=each) for each in later if each.kind == FOLLOW_UP and each.at and each.at <= end]
    soonest: dict[str, listing.Upcoming] = {}
    for wake in listing.upcoming(ambient, within=DAY, limit=sys.maxsize, each_once=True):
        soonest.setdefault(wake.trigger, wake)  # it may have both a deferred run and a slot
    watchers = []
    for wake in soonest.values():
        if wake.repeats and wake.trigger not in asked:
            watchers.append(wake)
        else:
            rows.append(Row(wake.at, wake, asked.get(wake.trigger)))
    rows.sort(key=lambda row: row.at)
    rest = rows[WAKES_SHOWN:]
    return Agenda(rows[:WAKES_SHOWN], rest[:WAKES_FOLDED], len(rest[WAKES_FOLDED:]), watchers)
