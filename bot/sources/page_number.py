"""The one number that a page's text states, such as a price, so that an expression can compare it."""

import re
from collections.abc import Iterable
from itertools import islice

from bot.sources.page_text import CURRENCY

MAX_STRUCK = 50

_DIGITS = r"\d{1,3}(?:[ '’]\d{3}(?!\d)){1,4}(?:[.,]\d{1,6})?|\d{1,15}(?:[.,]\d{1,15}){0,5}"
_NUMBER = re.compile(rf"(?<![\d.,])(?P<minus>(?<![\w%])[-−])?(?P<digits>{_DIGITS})")
_SIGN_BEFORE = re.compile(rf"(?:{CURRENCY}) ?\Z")
_SIGN_AFTER = re.compile(rf" ?(?:{CURRENCY})(?!\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3}(?=\1))*[.,]\d{3}")


def number_in(text: str, struck: Iterable[str] = ()) -> float | None:
    """Its only amount of money, or if it has none its only number. What is `struck` through does not count."""
    for each in islice(struck, MAX_STRUCK):
        text = text.replace(each, " ", 1) if each else text
    numbers = list(_NUMBER.finditer(text))
    prices = [each for each in numbers if _is_money(text, each)]
    values = {_value(each) for each in prices or numbers}
    return values.pop() if len(values) == 1 else None


def _is_money(text: str, number: re.Match[str]) -> bool:
    start, end = number.span()
    return bool(_SIGN_BEFORE.search(text, max(start - 5, 0), start) or _SIGN_AFTER.match(text, end))


def _value(number: re.Match[str]) -> float | None:
    """A mark before the last three digits groups thousands, but for a lone point that has no € or the like by it."""
    digits = re.sub(r"[ '’]", "", number["digits"])
    marks = re.findall(r"[.,]", digits)
    before = number.string[max(number.start() - 4, 0) : number.start()]
    continental = _SIGN_AFTER.match(number.string, number.end()) or re.search(r"€|EUR|kr|R\$", before)
    lone_point = marks == ["."] and not continental
    if not marks or (len(set(marks)) == 1 and _GROUPED.fullmatch(digits) and not lone_point):
        whole, fraction = digits, ""
    elif marks.count(marks[-1]) == 1:
        whole, _, fraction = digits.rpartition(marks[-1])
    else:  # a version or a date
        return None
    whole = ("-" if number["minus"] else "") + re.sub(r"[.,]", "", whole)
    return float(f"{whole}.{fraction}") if fraction.strip("0") else int(whole)
