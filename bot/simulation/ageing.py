"""Items grow older, so a condition on their age can turn with no change in them."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from bot.config.expression_parts import is_call
from bot.config.expressions import Expression, ExpressionError
from bot.schedule import Every
from bot.store.tables import Json

Seen = Mapping[str, Sequence[Json]]  # items by source


def reads_age(condition: Expression) -> bool:
    return any(map(_is_age, ast.walk(condition.tree)))


def same_until(condition: Expression, seen: Seen, now: datetime, every: Every, until: datetime) -> datetime:
    """A time, no later than `until`, before which it judges these items as it does now."""
    if not reads_age(condition):
        return until
    if (limits := _limits(condition)) is not None:
        ahead = (seconds for seconds in _seconds_to(limits, condition, seen, now) if seconds >= 0)
        first = min(ahead, default=None)
        return until if first is None or first >= (until - now).total_seconds() else now + timedelta(seconds=first)
    verdicts = _verdicts(condition, seen, now)
    while now < until and (later := every.next_after(now)):
        if verdicts is None or _verdicts(condition, seen, later) != verdicts:
            return now
        now = later
    return until


def _is_age(node: ast.AST) -> bool:
    return is_call(node, "age")


def _limits(condition: Expression) -> list[tuple[Expression, float]] | None:
    """Each age in it, with each number of seconds that it is compared with. None if an age is used in another way."""
    limits, plain = [], 0
    for node in ast.walk(condition.tree):
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        ages = list(filter(_is_age, sides))
        values = [side.value for side in sides if isinstance(side, ast.Constant)]
        numbers = [float(value) for value in values if isinstance(value, int | float)]
        if len(ages) == 1 and len(numbers) == len(sides) - 1:
            plain += 1
            limits += [(Expression(ast.unparse(ages[0])), number) for number in numbers]
    return limits if plain == sum(map(_is_age, ast.walk(condition.tree))) else None


def _seconds_to(
    limits: list[tuple[Expression, float]], condition: Expression, seen: Seen, now: datetime
) -> Iterator[float]:
    for source in (source for source in seen if condition.item_source in (None, source)):
        for age, limit in limits:
            for item in seen[source] if age.per_item else [{}]:
                with suppress(ExpressionError):  # an item that has no age will not come to have one
                    yield limit - age.value(item, source, now, lambda name: len(seen.get(name, ())))


def _verdicts(condition: Expression, seen: Seen, at: datetime) -> list[bool] | None:
    def count(source: str) -> int:
        if source not in seen:
            raise ExpressionError(f"the last poll had no need to read {source}")
        return len(seen[source])

    try:
        if not condition.per_item:
            return [condition.evaluate(None, next(iter(seen)), at, count)]
        judged = [source for source in seen if condition.item_source in (None, source)]
        return [condition.evaluate(item, source, at, count) for source in judged for item in seen[source]]
    except ExpressionError:
        return None
