"""The difference between two texts, as lines to show."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

CONTEXT = 3


@dataclass(frozen=True)
class Line:
    kind: Literal["same", "removed", "added", "gap"]
    number: int | None  # in the old text for a removed line, else in the new
    text: str


def diff(old: str, new: str) -> list[Line]:
    """Empty if nothing differs."""
    before, after = old.splitlines(), new.splitlines()
    lines: list[Line] = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT):
        if lines:
            lines.append(Line("gap", None, ""))
        for tag, old_start, old_end, start, end in group:
            if tag != "equal":
                lines += [Line("removed", at + 1, before[at]) for at in range(old_start, old_end)]
            lines += [Line("same" if tag == "equal" else "added", at + 1, after[at]) for at in range(start, end)]
    return lines
