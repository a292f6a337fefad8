"""Running a watch's condition on real items. A mistake goes back to the model, with what it needs to mend it."""

import ast
import re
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
_FIXED_SHAPES = ("github", "sentry", "statuspage", "page", "probe", *TABLES)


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
        raise _no_such_field(
            absent[0], subject, "" if is_fixed else " If it only comes later, write has(FIELD) and … first."
        )
    if subject.source.type == "page" and ("number",) in needed:
        _check_number(subject)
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


def _check_number(subject: Subject) -> None:
    if subject.samples and subject.samples[0].get("number") is None:
        narrow = "Give `select` for one price; read_link shows selectors" if subject.is_link else "Judge its text"
        raise _mistake(
            f"The page has no number or several, so its `number` is null and `when` could never hold. {narrow}, or"
            " leave `when` out to hear of any change.",
            subject,
        )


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
            if isinstance(left, FIELD) and parts.path_in_item(left, subject.name) == ("id",):
                _check_id(str(value), subject.samples)


def _check_id(value: str, items: Sequence[Json]) -> None:
    """People say #412 of what a source calls acme/api#412."""
    ids = [str(item["id"]) for item in items]
    if value.lstrip("#").isdigit() and ids and all(re.fullmatch(r".+#\d+", each) for each in ids):
        raise ExpressionError(f"no id is ever {value}, as they look like '{ids[0]}'")


def _holds_several(path: Path, items: Sequence[Json]) -> bool:
    values = [value for item in items if (value := parts.value_at(item, path)) not in (ABSENT, None)]
    return bool(values) and all(isinstance(value, list | dict) for value in values)


def _no_such_field(path: Path, subject: Subject, advice: str = "") -> ToolError:
    name, known = parts.dotted(path), _field_names(subject.samples)
    hint = did_you_mean(name, known) or "."
    if isinstance(subject.source, KnowsEndings) and subject.look.complete:
        advice += " What is merged, closed or resolved leaves an open list: name it in `when`, and give `on`: gone."
    if subject.is_link and (holder := _list_that_has(path[0], subject.samples)):
        advice = f" The entries of its list have it: give `items`: {holder}, and as `id` the field that names one."
    return _mistake(
        f"No item of {subject.name} has the field '{name}'{hint} A text needs quotes.{advice}"
        f" Its fields are: {', '.join(known[:MAX_FIELDS])}.",
        subject,
    )


def _list_that_has(field: object, items: Sequence[Json]) -> str | None:
    lists = ((key, value) for item in items for key, value in item.items() if isinstance(value, list))
    return next((key for key, value in lists if any(isinstance(each, dict) and field in each for each in value)), None)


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
