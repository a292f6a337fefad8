"""Prices that have changed places, as when two plans swap theirs. The page has the same lines, yet it is news."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby

from bot.sources.page_text import CURRENCY
from bot.store.catalog import digest
from bot.store.tables import Json
from bot.triggers import diffs

FRAME, PRICES = "frame", "prices"  # among a text's sums

_AMOUNT = re.compile(rf"(?:{CURRENCY})\d[\d.,'’]*|(?<![\d.,'’])\d[\d.,'’]*(?:{CURRENCY})")


def sums(lines: Sequence[str]) -> Json:
    prices = sorted((place, diffs.unspaced(lines[at])) for at, place in _places(lines).items())
    return {FRAME: digest(_frame(lines))[:16], PRICES: digest(prices)[:16]}


def is_swap(one: Json, other: Json) -> bool:
    """By their sums: all but the prices stands as it stood. Plans that move take their names with them."""
    return one.get(FRAME) == other.get(FRAME) and one.get(PRICES) != other.get(PRICES)


def changes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[diffs.Change]:
    """As `diffs.changes_but_moves`, but while the places of prices stay, one in another's place has changed."""
    was, now = _places(old), _places(new)
    if list(was.values()) != list(now.values()):
        return diffs.changes_but_moves(old, new)

    def placed(lines: Sequence[Hashable], places: dict[int, str]) -> list[Hashable]:
        return [(places[at], diffs.unspaced(str(line))) if at in places else line for at, line in enumerate(lines)]

    return diffs.changes_but_moves(placed(old, was), placed(new, now))


def _frame(lines: Sequence[Hashable]) -> list[str]:
    """The lines without their amounts."""
    return [_AMOUNT.sub("¤", diffs.unspaced(str(line))) for line in lines]


def _places(lines: Sequence[Hashable]) -> dict[int, str]:
    """For each price that only its place tells from another, the line that it follows. Neighbours share a place."""
    frame, alike = _frame(lines), defaultdict(set)
    for form, line in zip(frame, lines, strict=True):
        alike[form].add(diffs.unspaced(str(line)))
    places, above = dict[int, str](), ""
    for form, run in groupby(range(len(frame)), key=frame.__getitem__):
        if len(alike[form]) > 1:
            places |= dict.fromkeys(run, above)
        above = form
    return places
