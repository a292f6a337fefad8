"""What the next 24 hours hold, for the overview."""

from dataclasses import dataclass

from bot.operations import listing
from bot.operations.ambient import Ambient

WAKES_SHOWN = 8


@dataclass(frozen=True)
class Agenda:
    wakes: list[listing.Upcoming]
    watchers: list[listing.Upcoming]  # those that look through the day


def next_day(ambient: Ambient) -> Agenda:
    upcoming = listing.upcoming(ambient, each_once=True)
    wakes = [wake for wake in upcoming if not wake.repeats]
    return Agenda(wakes[:WAKES_SHOWN], [wake for wake in upcoming if wake.repeats])
