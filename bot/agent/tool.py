"""What a model may call."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.store.tables import Json

MAX_RESULT_BYTES = 16_000
MAX_LIST_BYTES = MAX_RESULT_BYTES - 1_000  # the rest is for saying what was left out


class ToolError(Exception):
    """Goes back to the model as the tool's result."""


@dataclass(frozen=True)
class Tool:
    """A tool that runs at once, with no card. It may be called again if the run dies before its result is stored."""

    name: str
    description: str
    schema: Json
    call: Callable[[Json], str]
    changes: bool = False  # it changes something, and its result says so in words that a person can be shown
    reads_slack: bool = False  # its result is what people wrote, so an answer may give the addresses in it


def texts(*required: str, **optional: Json) -> Json:
    """The schema of arguments that are texts, and of any that may be left out."""
    properties = {name: {"type": "string"} for name in required} | optional
    return {"type": "object", "properties": properties, "required": list(required)}


def described(description: str) -> Json:
    """The schema of a text."""
    return {"type": "string", "description": description}


def text_in(arguments: Json, name: str, default: str | None = None) -> str:
    """Raises ToolError."""
    value = default if arguments.get(name) is None else arguments[name]
    if not isinstance(value, str):
        raise ToolError(f"'{name}' must be given, as text.")
    return value
