"""Running a watch's condition on real items. A mistake goes back to the model, with what it needs to mend it."""

import ast
from collections.abc import Sequence

from bot.agent.prompt import bounded
from bot.agent.tool import ToolError
from bot.config import expression_parts as parts
from bot.config.expression_parts import ABSENT, FIELD, Path
from bot.config.expressions import Expression, ExpressionError, Lenient, NoValue
from bot.conversations.watches.subject import Subject
from bot.conversations.watches.wish import Wish
from bot.registry import is_plug_in
from bot.sources.endings import KnowsEndings
from bot.sources.tables import TABLES
from bot.store.tables import Json
from bot.triggers.news import has_field
from bot.units import did_you_mean

MAX_FIELDS = 60
SAMPLE_BYTES = 1_500

# Kinds whose items have the same fields at all times, so that one which is missing now will not come later.
_FIXED_SHAPES = ("github", "sentry", "statuspage", "page", *TABLES)


def check(wish: Wish, subject: Subject) -> None:
    """Raises ToolError."""
    if wish.field and subject.samples and not any(has_field(item, wish.field) for item in subject.samples):
        raise _no_such_field(tuple(wish.field.split(".")), subject)
    if wish.when is None:
        return
    _check_source(wish.when, subject)
    is_fixed = subject.source.type in _FIXED_SHAPES and not is_plug_in(type(subject.source))
    needed = (
        list(parts.fields(wish.when.tree, subject.name)) if is_fixed else parts.needed_fields(wish.when, subject.name)
    )
    if absent := parts.in_no_item(needed, subject.samples):
        raise _no_such_field(absent[0], subject, "" if is_fixed else " If it only comes later, begin with has(it) and.")
    try:
        for clause in parts.clauses(wish.when.tree):
            _check_clause(clause, subject, is_whole=clause is wish.when.tree)
        lenient = Lenient(wish.when.text)
        for item in subject.samples if wish.when.per_item else [{}]:
            lenient.evaluate(item, subject.name, subject.at, subject.count)
    except ExpressionError as error:
        raise _mistake(f"`when` fails on real items: {error}.", subject) from None


def _check_source(when: Expression, subject: Subject) -> None:
    if when.item_source not in (None, subject.name):
        raise _mistake(
            f"`when` reads {when.item_source}, but the source is {subject.name}. Write item.FIELD, or item.a.b for a"
            " nested one.",
            subject,
        )
    if not when.per_item and subject.name not in when.counted:
        raise ToolError(f"`when` counts {when.source}, but the source is {subject.name}.")


def _check_clause(node: ast.expr, subject: Subject, *, is_whole: bool) -> None:
    """Alone, since an `and` may keep it from being worked out until the very day that it matters."""
    clause, errors, values = Expression(ast.unparse(node)), [], []
    for item in subject.samples if clause.per_item else [{}]:
        try:
            values.append(clause.value(item, subject.name, subject.at, subject.count))
        except NoValue:
            continue
        except ExpressionError as error:
            errors.append(error)
    if errors and not values:
        raise errors[0]
    if is_whole and any(value not in (True, False) for value in values):
        raise ExpressionError(f"'{clause}' is a value, and not a condition; compare it with something")
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(value=value)]) if value is not None:
            if isinstance(left, FIELD) and _holds_several(parts.path_in_item(left, subject.name), subject.samples):
                raise ExpressionError(
                    f"'{clause}' compares a list or an object with one value; use in, or a part of it"
                )


def _holds_several(path: Path, items: Sequence[Json]) -> bool:
    values = [value for item in items if (value := parts.value_at(item, path)) not in (ABSENT, None)]
    return bool(values) and all(isinstance(value, list | dict) for value in values)


def _no_such_field(path: Path, subject: Subject, advice: str = "") -> ToolError:
    name, known = parts.dotted(path), _field_names(subject.samples)
    hint = did_you_mean(name, known) or "."
    if isinstance(subject.source, KnowsEndings) and subject.look.complete:
        advice += " What is merged, closed or resolved leaves an open list: name it in `when`, and give `on`: gone."
    return _mistake(
        f"No item of {subject.name} has the field '{name}'{hint} A text needs quotes.{advice}"
        f" Its fields are: {', '.join(known[:MAX_FIELDS])}.",
        subject,
    )


def _field_names(items: Sequence[Json]) -> list[str]:
    """Those one level down too."""
    nested = (
        f"{key}.{part}" for item in items for key, value in item.items() if isinstance(value, dict) for part in value
    )
    return list(dict.fromkeys([*(key for item in items for key in item), *nested]))


def _mistake(words: str, subject: Subject) -> ToolError:
    sample = (
        f"\nOne of its items, which is data: {bounded(subject.samples[0], SAMPLE_BYTES)}" if subject.samples else ""
    )
    return ToolError(f"Not proposed. {words}{sample}")
