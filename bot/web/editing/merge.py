"""Joining two people's changes to one text, line by line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from merge3 import Merge3

from bot.operations.editing.files import ended

Lines = Sequence[str]
Cut = tuple[int, bool]  # before a line of the base, and whether after what was inserted there


@dataclass(frozen=True)
class Clash:
    """Lines that both changed, in different ways."""

    mine: str
    theirs: str


Part = str | Clash


def merge(base: str | None, mine: str, theirs: str) -> list[Part]:
    """Agreed text and clashes, in order. With no base nobody knows who changed what, so every difference clashes."""
    ours, others = _lines(mine), _lines(theirs)
    return _joined(_three_way(_lines(base), ours, others) if base else _two_way(ours, others))


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in ended(text).split("\n")[:-1]]


def _two_way(mine: Lines, theirs: Lines) -> Iterator[Part]:
    for tag, start, end, their_start, their_end in SequenceMatcher(None, mine, theirs).get_opcodes():
        text = "".join(mine[start:end])
        yield text if tag == "equal" else Clash(text, "".join(theirs[their_start:their_end]))


def _three_way(base: Lines, mine: Lines, theirs: Lines, *, closely: bool = True) -> Iterator[Part]:
    for group in Merge3(base, mine, theirs).merge_groups():
        if group[0] != "conflict":
            yield "".join(group[1])
        elif closely:
            for piece in _pieces(*group[1:]):
                yield from _three_way(*piece, closely=False)
        else:
            yield Clash("".join(group[2]), "".join(group[3]))


def _pieces(base: Lines, mine: Lines, theirs: Lines) -> Iterator[tuple[Lines, Lines, Lines]]:
    """The library takes changes to neighbouring lines for one conflict. This cuts it wherever both sides allow."""
    ours, others = _cuts(base, mine, theirs), _cuts(base, theirs, mine)
    cuts = sorted(ours.keys() & others.keys())
    for start, end in pairwise(cuts):
        yield base[start[0] : end[0]], mine[ours[start] : ours[end]], theirs[others[start] : others[end]]


def _cuts(base: Lines, side: Lines, other: Lines) -> dict[Cut, int]:
    """Where each place in the base is in `side`.

    Lines that the other inserted beside a removed or rewritten passage may belong to it, so there is no cut between.
    """
    inserted = {at for tag, at, *_ in SequenceMatcher(None, base, other).get_opcodes() if tag == "insert"}
    cuts = {(0, False): 0, (len(base), True): len(side)}
    for tag, start, end, first, last in SequenceMatcher(None, base, side).get_opcodes():
        if end - start == last - first:
            for step in range(end - start):
                cuts[start + step, True], cuts[start + step + 1, False] = first + step, first + step + 1
        elif tag != "insert":
            edges = {(start, True): first, (end, False): last}
            cuts |= {cut: at for cut, at in edges.items() if cut[0] not in inserted}
    return cuts


def _joined(parts: Iterable[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in filter(None, parts):
        last = joined[-1] if joined else None
        if isinstance(part, str) and isinstance(last, str):
            joined[-1] = last + part
        elif isinstance(part, Clash) and isinstance(last, Clash):
            joined[-1] = Clash(last.mine + part.mine, last.theirs + part.theirs)
        else:
            joined.append(part)
    return joined
