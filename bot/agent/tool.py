"""What a model may call."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.store.tables import Json


class ToolError(Exception):
    """Goes back to the model as the tool's result."""


@dataclass(frozen=True)
class Tool:
    """A tool that runs at once, with no card. It may be called again if the run dies before its result is stored."""

    name: str
    description: str
    schema: Json
    call: Callable[[Json], str]
