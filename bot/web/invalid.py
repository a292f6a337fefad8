"""What is wrong with a request's parameters, in plain words."""

from collections.abc import Mapping
from typing import Any

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "dict": "a JSON object",
    "model": "a JSON object",
    "date": "a date, such as 2027-03-31",
    "datetime": "a time, such as 2027-03-31T09:00:00Z",
}
_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a key that is known here",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_long": "is longer than the limit of {max_length} characters",
    "string_too_short": "is too short",
    "value_error": "is wrong: {error}",
}


def explain(error: Mapping[str, Any]) -> str:
    """`error` is one of pydantic's, whose place begins with `path`, `query` or `body`."""
    kind, (part, *names) = error["type"], error["loc"]
    if kind == "json_invalid":
        return "The body is not valid JSON."
    subject = f"'{'.'.join(map(str, names))}'" if names else f"The {part}"
    if kind in _FAULTS:
        return f"{subject} {_FAULTS[kind].format(**error.get('ctx', {}))}."
    expected = _EXPECTED.get(kind.partition("_")[0])
    return f"{subject} must be {expected}." if expected else f"{subject} has a value that cannot be used."
