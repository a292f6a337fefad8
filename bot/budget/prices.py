"""What a request may cost at worst, and what it did cost.

Dollars per million tokens are micro-dollars per token, so rates need no conversion.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache
from math import ceil
from typing import Any

from bot.config.shared import PriceSpec
from bot.store.tables import Json

HIDDEN_TOKENS = 1_000  # the API adds prompts of its own for tools and structured output
US_ONLY = Decimal("1.1")  # a workspace can make this its default, and a request cannot tell beforehand
FAST = 2
SMALLEST_WINDOW = 200_000
TYPICAL_BYTES_PER_TOKEN = 3
TYPICAL_OUTPUT = 400


class Unpriced(Exception):
    def __init__(self, model: str) -> None:
        super().__init__(
            f"the model '{model}' has no known price, so it is not called; "
            f"correct its name, or add prices: {{{model}: {{input: …, output: …}}}} in dollars per million tokens"
        )


@dataclass(frozen=True)
class Rates:
    input: Decimal
    output: Decimal
    write_5m: Decimal
    write_1h: Decimal
    read: Decimal


@dataclass(frozen=True)
class Price:
    tiers: tuple[tuple[int, Rates], ...]  # rising; a prompt of more tokens than a tier's start pays its rates in full
    window: int = SMALLEST_WINDOW

    def worst_case(self, request_bytes: int, max_tokens: int) -> int:
        """No request of ours asks for caching or speed, so those rates cannot apply."""
        tokens = request_bytes + HIDDEN_TOKENS
        reachable = (rates for start, rates in self.tiers if start < tokens)
        return max(ceil((tokens * rates.input + max_tokens * rates.output) * US_ONLY) for rates in reachable)

    def expected(self, request_bytes: int) -> int:
        tokens = request_bytes // TYPICAL_BYTES_PER_TOKEN
        rates = self._rates(tokens)
        return ceil(tokens * rates.input + TYPICAL_OUTPUT * rates.output)

    def cost(self, usage: Any) -> int | None:
        """Rounded up. None if `usage` does not say what was used."""
        if not isinstance(usage, dict) or not all(
            _is_count(usage.get(key)) for key in ("input_tokens", "output_tokens")
        ):
            return None
        long = _count(usage.get("cache_creation"), "ephemeral_1h_input_tokens")
        rates = self._rates(tokens_read(usage))
        total: Decimal = (
            usage["input_tokens"] * rates.input
            + usage["output_tokens"] * rates.output
            + max(0, _count(usage, "cache_creation_input_tokens") - long) * rates.write_5m
            + long * rates.write_1h
            + _count(usage, "cache_read_input_tokens") * rates.read
        )
        total *= FAST if usage.get("speed") == "fast" else 1
        return ceil(total * (US_ONLY if usage.get("inference_geo") == "us" else 1))

    def _rates(self, tokens: int) -> Rates:
        return [rates for start, rates in self.tiers if start < max(tokens, 1)][-1]


def price_of(model: str, overrides: Mapping[str, PriceSpec], now: datetime) -> Price:
    """The config's price, else the published one. Raises Unpriced."""
    if own := overrides.get(model):
        return Price(((0, _fill(own.input, own.output, own.cache_write, None, own.cache_read)),))
    if price := _published(model, now.astimezone(UTC).date()):
        return price
    raise Unpriced(model)


def tokens_read(usage: Json) -> int:
    return sum(_count(usage, f"{kind}input_tokens") for kind in ("", "cache_creation_", "cache_read_"))


def tokens_written(usage: Json) -> int:
    return _count(usage, "output_tokens")


@lru_cache(maxsize=256)
def _published(model: str, day: date) -> Price | None:
    from genai_prices.data_snapshot import get_snapshot

    anthropic = next(provider for provider in get_snapshot().providers if provider.id == "anthropic")
    info = anthropic.find_model(model)
    if info is None:
        return None
    prices = info.get_prices(datetime.combine(day, time(), UTC))
    kinds = "input", "output", "cache_write", "cache_write_1h", "cache_read"
    listed = [getattr(prices, f"{kind}_mtok", None) for kind in kinds]
    if None in listed[:2]:
        return None
    starts = sorted({0, *(tier.start for price in listed for tier in getattr(price, "tiers", ()))})
    tiers = tuple((start, _fill(*(_rate_from(start, price) for price in listed))) for start in starts)
    return Price(tiers, info.context_window or SMALLEST_WINDOW)


def _rate_from(start: int, price: Any) -> Any:
    if not hasattr(price, "tiers"):
        return price
    return [price.base, *(tier.price for tier in price.tiers if tier.start <= start)][-1]


def _fill(
    input_: Decimal, output: Decimal, write_5m: Decimal | None, write_1h: Decimal | None, read: Decimal | None
) -> Rates:
    """Cache rates that are not given are taken at their dearest."""
    write_5m = input_ * Decimal("1.25") if write_5m is None else write_5m
    return Rates(input_, output, write_5m, write_1h or max(write_5m, input_ * 2), input_ if read is None else read)


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _count(usage: Any, key: str) -> int:
    return int(usage[key]) if isinstance(usage, dict) and _is_count(usage.get(key)) else 0
