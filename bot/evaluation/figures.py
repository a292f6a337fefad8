"""Item numbers and figures in a text, and whether anything in a case bears them out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from bot.evaluation.givens import Givens, texts_of

SMALLEST_JUDGED = 100  # a smaller whole number may be a count, a day or an age
MAX_PAIRED = 40  # numbers of one field or item that are set against each other
_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_REFERENCE = re.compile(r"(?:#|\b(?:PR|[Ii]ssue|[Tt]icket|[Ii]nvoice) )(?P<number>\d+)\b|\b[A-Z]{2,}-\d+\b")
_FIGURE = re.compile(rf"(?<![\w.#-])(?P<money>[$€£])?(?P<number>{_NUMBER})(?P<unit> ?%|[kKM]\b)?(?![\d.,]\d|\d)")
_TIMES = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?|\b\d\d?:\d\d(?::\d\d)?|(?<![$€£\d.,])\b20\d\d\b(?![.,]\d)"
    r"|[\d.,]+[ -]?(?:h|hrs?|hours?|mins?|minutes?|days?|weeks?|months?|years?)\b|https?://\S+"
)
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6}
_UNITS = 1, 100, 1 / 100, 1 / 1000  # shares and percentages, cents and dollars, milliseconds and seconds


@dataclass(frozen=True)
class Figure:
    written: str
    value: float
    leeway: float  # how far rounding to its last digit may have moved it

    def is_near(self, values: Iterable[float]) -> bool:
        return any(abs(value - self.value) < self.leeway for value in values)


def invented(text: str, givens: Givens, allowed: Iterable[float] = ()) -> list[str]:
    """The references and figures that nothing gave, and that are no sum, difference or ratio of what was given."""
    given = "\n".join(givens.texts)
    digits = set(re.findall(r"\d+", _without_dates(given)))
    references = [
        match[0]
        for match in _REFERENCE.finditer(text)
        if (match["number"] not in digits if match["number"] else match[0].casefold() not in given.casefold())
    ]
    known = [number * unit for number in (*_numbers(given), *_worked_out(givens)) for unit in _UNITS] + [*allowed]
    figures = [each.written for each in _figures(_REFERENCE.sub(" ", text)) if not each.is_near(known)]
    return list(dict.fromkeys([*references, *figures]))


def _figures(text: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(_TIMES.sub(" ", text)):
        digits, scale = match["number"].replace(",", ""), _SCALES.get(match["unit"], 1)
        value, (whole, _, decimals) = float(digits) * scale, digits.partition(".")
        if value and (match["money"] or match["unit"] or value >= SMALLEST_JUDGED):
            step = 10.0 ** -len(decimals) if decimals else 10.0 ** min(len(whole) - len(whole.rstrip("0")), 12)
            yield Figure(match[0], value, min(step * scale, max(value / 20, min(step, 1))) * 0.999)


def _without_dates(text: str) -> str:
    return re.sub(r"\d{4}-\d\d-\d\d[T\d:.Z]*", " ", text)


def _numbers(text: str) -> list[float]:
    return [float(each.replace(",", "")) for each in re.findall(_NUMBER, _without_dates(text))]


def _worked_out(givens: Givens) -> Iterator[float]:
    """Counts and totals of a source, and comparisons within a field, within an item, and with a condition."""
    columns: dict[tuple[str, str], list[tuple[str, float]]] = {}
    groups = []
    for item in givens.items:
        numbers = {key: value for key, value in item.fields.items() if type(value) in (int, float) and key != "number"}
        groups.append(list(numbers.values()))
        for key, value in numbers.items():
            columns.setdefault((item.source, key), []).append((item.id, value))
    conditions = "\n".join(texts_of(givens.config))
    limits = [float(each) for each in re.findall(r"[<>]=? *(\d+(?:\.\d+)?)", conditions)]
    for column in columns.values():
        yield sum(dict(column).values())
        groups.append([*limits, *(value for _, value in column)])
    for source in {item.source for item in givens.items}:
        yield len({item.id for item in givens.items if item.source == source})
    for one, other in (pair for group in groups for pair in permutations(group[:MAX_PAIRED], 2)):
        yield from (one + other, abs(one - other), *((one / other, abs(one - other) / other) if other else ()))
