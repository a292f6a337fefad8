"""Money is counted in whole micro-dollars, so that sums are exact on any database."""

from decimal import Decimal

MICROS_PER_DOLLAR = 1_000_000


def micros(usd: Decimal | float) -> int:
    """Rounds down, so that a limit is never raised."""
    return int(Decimal(str(usd)) * MICROS_PER_DOLLAR)


def usd(micros: int) -> float:
    return micros / MICROS_PER_DOLLAR


def dollars(micros: int) -> str:
    """For people: cents, with two more places below ten cents, where most runs are."""
    amount = Decimal(micros) / MICROS_PER_DOLLAR
    if 0 < micros < 100:
        return "<$0.0001"
    if micros >= 100_000:
        return f"${amount:,.2f}"
    return f"${amount:.4f}".removesuffix("0").removesuffix("0")
