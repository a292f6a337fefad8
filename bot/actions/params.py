"""The values that fill an action in: checking their types, and placing them in its templates."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from bot.actions.result import ActionError
from bot.config.actions import ParamType
from bot.config.templates import render
from bot.units import did_you_mean

Values = Mapping[str, Any]

MAX_CHARS = {"string": 2_000, "text": 10_000}

_SCALARS: dict[str, tuple[str, Any]] = {
    "integer": ("a whole number", Annotated[int, Field(gt=-(10**30), lt=10**30)]),
    "number": (
        "a number",
        Annotated[int, Field(gt=-(10**30), lt=10**30)] | Annotated[float, Field(allow_inf_nan=False)],
    ),
    "boolean": ("true or false", bool),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\s*[\r\n\u2028\u2029]\s*")
_EDGE = "\x00"  # marks where a value begins and ends; no param or variable can hold it


def check_params(declared: Mapping[str, ParamType], given: Values) -> dict[str, Any]:
    """Each declared param, as its type. Raises ActionError."""
    if unknown := sorted(given.keys() - declared.keys()):
        raise ActionError(f"it has no param '{unknown[0]}'{did_you_mean(unknown[0], declared) or ''}")
    return {name: _check(name, kind, given.get(name)) for name, kind in declared.items()}


def fill(template: str, values: Values, quote: Callable[[str, str], str]) -> str:
    """Render a template, passing each value through `quote(what stands before it, value)`."""
    if _EDGE in template:
        raise ActionError("its template holds the control character U+0000")
    marked = render(template, values, lambda value: f"{_EDGE}{value.replace(_EDGE, '')}{_EDGE}")
    text = ""
    for index, part in enumerate(marked.split(_EDGE)):
        text += quote(text, part) if index % 2 else part
    return text


def one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text).strip()


def excerpt(value: object) -> str:
    """A value, for an error message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"


def _check(name: str, kind: ParamType, value: Any) -> Any:
    if value is None:
        raise ActionError(f"the param '{name}' has no value")
    if kind in MAX_CHARS:
        return _check_text(name, kind, value)
    expected, annotation = _SCALARS[kind]
    wrong = ActionError(f"the param '{name}' must be {expected}, not {excerpt(value)}")
    if isinstance(value, bool) and kind != "boolean":
        raise wrong
    try:
        return TypeAdapter(annotation).validate_python(value.strip() if isinstance(value, str) else value)
    except ValidationError:
        raise wrong from None


def _check_text(name: str, kind: ParamType, value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise ActionError(f"the param '{name}' must be text, not {excerpt(value)}")
    text = str(value).lower() if isinstance(value, bool) else str(value).replace("\r\n", "\n")
    if len(text) > MAX_CHARS[kind]:
        raise ActionError(f"the param '{name}' is longer than the limit of {MAX_CHARS[kind]:,} characters")
    if kind == "string":
        text = text.strip("\n")
        if _LINE_BREAK.search(text):
            raise ActionError(f"the param '{name}' must be one line; the type `text` allows several")
    if control := _CONTROL.search(text):
        raise ActionError(f"the param '{name}' holds the control character U+{ord(control[0]):04X}")
    return text
