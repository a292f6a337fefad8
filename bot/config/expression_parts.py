"""What a condition is made of: its clauses, the fields that they read, and what it is about."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bot.config.expressions import ITEM, Expression, path_of

Path = tuple[Any, ...]  # the steps from an item to one of its fields

FIELD = ast.Name | ast.Attribute | ast.Subscript
ABSENT = object()
_ORDERS = ast.Lt | ast.LtE | ast.Gt | ast.GtE
_IDENTIFIERS = ("id", "number", "short_id", "key")


def clauses(node: ast.expr) -> Iterator[ast.expr]:
    """What `and`, `or` and `not` join."""
    match node:
        case ast.BoolOp(values=values):
            for value in values:
                yield from clauses(value)
        case ast.UnaryOp(ast.Not(), operand):
            yield from clauses(operand)
        case _:
            yield node


def path_in_item(node: ast.expr, source: str | None) -> Path:
    path = path_of(node)
    return tuple(path[1:] if len(path) > 1 and path[0] in (ITEM, source) else path)


def fields(node: ast.AST, source: str | None) -> Iterator[Path]:
    """Those that it reads, of an item of `source`."""
    if isinstance(node, FIELD):
        yield path_in_item(node, source)
    elif not is_call(node, "count"):
        for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
            yield from fields(child, source)


def needed_fields(expression: Expression, source: str) -> list[Path]:
    """Those that it reads and does not ask about, with has() or null."""
    asked = {path for node in ast.walk(expression.tree) if asks_if_there(node) for path in fields(node, source)}
    read = dict.fromkeys(fields(expression.tree, source))
    return [path for path in read if not any(path[: len(each)] == each for each in asked)]


def asks_if_there(node: ast.AST) -> bool:
    match node:
        case ast.Compare(comparators=[ast.Constant(value=None)]):
            return True
    return is_call(node, "has")


def can_hold_without_a_field(expression: Expression) -> bool:
    return any(isinstance(node, ast.Or | ast.IfExp) or asks_if_there(node) for node in ast.walk(expression.tree))


def value_at(item: Mapping[str, Any], path: Path) -> Any:
    """ABSENT if the item has no such field. It is None where a step on the way is null, or an empty list."""
    value: Any = item
    for step in path:
        if value is None or (value == [] and isinstance(step, int)):
            return None
        try:
            value = value[step]
        except (LookupError, TypeError):
            return ABSENT
    return value


def in_no_item(paths: Sequence[Path], items: Sequence[Mapping[str, Any]]) -> list[Path]:
    """With no items, nothing shows that a field is missing."""
    return [path for path in paths if items and all(value_at(item, path) is ABSENT for item in items)]


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def is_about_a_level(expression: Expression) -> bool:
    """Whether it counts, or asks if a number is high or low. Such a thing can recover; an age or a date cannot."""

    def is_level(node: ast.expr) -> bool:
        if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], _ORDERS)):
            return False
        sides = node.left, *node.comparators
        return not any(is_call(part, "age") or _is_date(part) for side in sides for part in ast.walk(side))

    return not expression.per_item or any(map(is_level, clauses(expression.tree)))


def names_one_item(expression: Expression, source: str) -> bool:
    """Whether it says no more than which item is meant, as in `prs.number == 412`."""
    match expression.tree:
        case ast.Compare(left, [ast.Eq()], [ast.Constant()]) if isinstance(left, FIELD):
            return dotted(path_in_item(left, source)) in _IDENTIFIERS
    return False


def is_call(node: ast.AST, function: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == function


def _is_date(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and "-" in node.value[1:]
