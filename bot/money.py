"""Money is counted in whole micro-dollars, so that sums are exact on any database."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate, pairwise

MICROS_PER_DOLLAR = 1_000_000
SMALLEST_SHOWN = 100  # micro-dollars: a hundredth of a cent


def micros(usd: Decimal | float) -> int:
    """Rounds down, so that a limit is never raised."""
    return int(Decimal(str(usd)) * MICROS_PER_DOLLAR)


def usd(micros: int) -> float:
    return micros / MICROS_PER_DOLLAR


def dollars(micros: int) -> str:
    """For people: cents, with two more places below ten cents, where most runs are."""
    if 0 < micros < SMALLEST_SHOWN:
        return "<$0.0001"
    if micros >= 100_000:
        return f"${Decimal(micros) / MICROS_PER_DOLLAR:,.2f}"
    return dollars_spent(micros)


def dollars_left(micros: int) -> str:
    """To a hundredth of a cent, rounded down."""
    amount = Decimal(rounded_down(micros)) / MICROS_PER_DOLLAR
    return f"${amount:,.4f}".removesuffix("0").removesuffix("0")


def dollars_spent(micros: int) -> str:
    """To a hundredth of a cent, rounded up, so that with `dollars_left` it makes the whole."""
    return dollars_left(rounded_up(micros))


def dollars_adding_up(parts: Iterable[int]) -> list[str]:
    """Each of `parts`, rounded so that as shown they make the `dollars_spent` of their sum."""
    sums = map(rounded_up, accumulate(parts, initial=0))
    return [dollars_left(after - before) for before, after in pairwise(sums)]


def rounded_up(micros: int) -> int:
    return micros + -micros % SMALLEST_SHOWN


def rounded_down(micros: int) -> int:
    return micros - micros % SMALLEST_SHOWN
