"""Templates: Jinja in a sandbox for messages and actions, and plain {name} for prompts."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any

import jinja2
from jinja2 import meta, nodes
from jinja2.runtime import Context
from pydantic import AfterValidator

from bot.clock import iso
from bot.config.filters import FILTERS, refuse_method
from bot.config.sandbox import ALLOWANCE, Allowance, BoundedEnvironment, LimitError

MAX_TEMPLATE_CHARS = 20_000
MAX_OUTPUT_CHARS = 1_000_000

_QUOTE = "ambient quote"  # no template can spell a name with a space
_VAR = re.compile(r"(?<![{$])\{(\w[\w-]*)\}")
_LONE_VALUE = re.compile(r"\{\{((?:(?!\{\{|\}\}).)+)\}\}", re.S)
_GO_TEMPLATE = re.compile(r"\{\{[^{}]{0,20}(?<![\w)\]])\.\w")  # as in docker's --format


class TemplateError(ValueError):
    """A template is malformed, passes a limit, or uses a value that is not there."""


class MissingAccount(TemplateError):
    """It prints an account that the person does not have."""


class _Missing(jinja2.StrictUndefined):
    """A missing value may be tested with `if`, but never printed as if it were empty."""

    def __bool__(self) -> bool:  # type: ignore[override]
        return False


class PersonValue(dict[str, Any]):
    """A person in a template. They print as their `name`, and an account that they lack is said in words."""

    def __init__(self, fields: Mapping[str, str], called: str, *, listed: bool) -> None:
        super().__init__(fields)
        self._called, self._listed = called, listed

    def __missing__(self, key: str) -> jinja2.Undefined:
        mend = f"add '{key}: …' to their entry" if self._listed else f"add an entry for them, with '{key}: …'"
        return _Missing(f"{self._called} has no {key} account under 'people'; {mend}", exc=MissingAccount)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return str(self["name"])


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime) and value.tzinfo:
        return iso(value)
    if isinstance(value, bool | dict | list | tuple) and not isinstance(value, PersonValue):
        return json.dumps(value, ensure_ascii=False, default=_as_text)
    refuse_method(value)
    return str(value)


@jinja2.pass_context
def _substitute(context: Context, value: Any) -> str:
    quote = context.get(_QUOTE)
    return str(quote(_as_text(value))) if quote else _as_text(value)


_environment = BoundedEnvironment(undefined=_Missing, finalize=_substitute, keep_trailing_newline=True, optimized=False)
_environment.filters.update(FILTERS)
_environment.policies["json.dumps_kwargs"] = {"default": _as_text}


def check_template(template: str) -> str:
    """Returns the template, or raises TemplateError if it could never render."""
    if _is_template(template):
        _compile(template)
    return template


Template = Annotated[str, AfterValidator(check_template)]


def texts_in(data: Any) -> Iterator[str]:
    """Every text among the values of JSON-like data."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for value in data.values() if isinstance(data, Mapping) else data:
            yield from texts_in(value)


def names_in(data: Any) -> set[str]:
    """The names that the templates in `data` read from their context. Raises TemplateError."""
    return {name for text in texts_in(data) if _is_template(text) for name in _compile(text)[1]}


def render(template: str, context: Mapping[str, Any], quote: Callable[[str], str] | None = None) -> str:
    """`quote` is applied to every substituted value, and never to the template's own text."""
    return _run(template, {**context, _QUOTE: quote}) if _is_template(template) else template


def render_value(data: Any, context: Mapping[str, Any]) -> Any:
    """Renders each text in JSON-like data. One that is just `{{ value }}` keeps the value's type."""
    if isinstance(data, Mapping):
        return {key: render_value(value, context) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [render_value(value, context) for value in data]
    if not isinstance(data, str):
        return data
    if lone := _LONE_VALUE.fullmatch(data):
        return json.loads(render(f"{{{{ ({lone[1].strip('-')}) | tojson }}}}", context))
    return render(data, context)


def fill_vars(text: str, vars: Mapping[str, object]) -> str:
    """Fills in {name} for each of `vars`. Other braces stay as typed."""
    return _VAR.sub(lambda match: str(vars[match[1]]) if match[1] in vars else match[0], text)


def _is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def _in_plain_words(message: str) -> str:
    """Jinja names its brackets by their role."""
    roles = {"end of print statement": "}}", "end of statement block": "%}", "Jinja was looking for": "It needs one of"}
    for role, word in roles.items():
        message = message.replace(role, word)
    return message


@lru_cache(maxsize=1024)
def _compile(template: str) -> tuple[jinja2.Template, frozenset[str]]:
    if len(template) > MAX_TEMPLATE_CHARS:
        raise TemplateError(f"the template is longer than the limit of {MAX_TEMPLATE_CHARS:,} characters")
    try:
        tree: nodes.Template = _environment.bounded(_environment.parse(template))
        return _environment.from_string(tree), frozenset(meta.find_undeclared_variables(tree))
    except (jinja2.TemplateError, ValueError) as error:
        as_typed = (
            "; braces that are to stay go between {% raw %} and {% endraw %}" if _GO_TEMPLATE.search(template) else ""
        )
        raise TemplateError(f"the template is not valid: {_in_plain_words(str(error))}{as_typed}") from None
    except (RecursionError, SyntaxError, MemoryError):
        raise TemplateError("the template is nested too deeply") from None


def _run(template: str, context: dict[str, Any]) -> str:
    compiled, _ = _compile(template)
    parts, size = [], 0
    token = ALLOWANCE.set(Allowance())
    try:
        for part in compiled.generate(context):
            size += len(part)
            if size > MAX_OUTPUT_CHARS:
                raise LimitError(f"its result is longer than the limit of {MAX_OUTPUT_CHARS:,} characters")
            parts.append(part)
    except MissingAccount:
        raise
    except Exception as error:  # a filter can raise anything on values that it was not made for
        cause = re.sub(r"'\w+ object' has no attribute|'None' has no attribute", "there is no field", str(error))
        if isinstance(error, TypeError) and "datetime" in cause:
            cause += "; a time is no number or text: write (now | int) - 3600, or now.strftime('%Y-%m-%d')"
        raise TemplateError(f"the template failed: {cause}") from None
    finally:
        ALLOWANCE.reset(token)
    return "".join(parts)
