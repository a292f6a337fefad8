"""Rules about the lines of a web page. A page is one item, so a rule that reads `line` hides lines of it instead."""

from collections.abc import Callable

from bot.config.expression_parts import fields
from bot.config.expressions import Expression
from bot.store.catalog import digest
from bot.store.tables import Json
from bot.triggers import diffs

KIND, TEXT, LINE = "page", "text", "line"
HIDDEN = "(hidden lines)"  # the key of the mark that has the ids of those that the last look hid
MAX_MARKED = 2_000


def are_read_by(expression: Expression) -> bool:
    return (LINE,) in fields(expression.tree, expression.item_source)


def as_item(line: str) -> Json:
    """What a rule judges, and what is counted."""
    return {"id": id_of(line), "title": line, LINE: line}


def id_of(line: str) -> str:
    return digest(diffs.unspaced(line))[:12]


def without(text: str, is_hidden: Callable[[str], bool]) -> str:
    """A long line is taken by sentence, as it is when its changes are told."""
    left = []
    for line in text.splitlines():
        parts = diffs.lines_of(line)
        kept = [part for part in parts if not is_hidden(part)]
        left += [line] if kept == parts else [" ".join(kept)] if kept else []
    return "\n".join(left)
