"""Items that lack a field which a trigger judges them by, or have it null. Unless `mayLack` allows it, that fails."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from bot.config.expression_parts import ABSENT, Path, dotted, in_no_item, needed_fields, value_at
from bot.config.expressions import Expression, Lenient
from bot.runs.stop import Failure, Fault
from bot.triggers.looks import MarkedLook

MayLack = Annotated[
    Literal["none", "some", "all"],
    Field(description="Which items may lack a field that it judges by, or have it null. With some, one must have it."),
]


def as_judged(condition: Expression, may_lack: MayLack) -> Expression:
    return condition if may_lack == "none" else Lenient(condition.text)


def require_fields(condition: Expression, marked: MarkedLook, may_lack: MayLack) -> None:
    """A field that no item has may be misspelt or renamed, and that silence would be taken for all clear."""
    needed = needed_fields(condition, marked.source) if may_lack == "some" else []
    if absent := in_no_item(needed, marked.listed):
        raise Failure(f"no item of {marked.source} has the field '{dotted(absent[0])}'", Fault.SOURCE)


def without_value(paths: Sequence[Path], marked: MarkedLook) -> set[str]:
    """The ids of the items in which one of these fields is missing or null."""
    return {item["id"] for item in marked.look.items if any(value_at(item, path) in (ABSENT, None) for path in paths)}
