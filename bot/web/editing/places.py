"""Where a trigger and its sources stand in the text."""

import re
from dataclasses import dataclass

from bot.config.editing import splice
from bot.config.triggers import COPY_MARK
from bot.web.editing.document import Document


@dataclass(frozen=True)
class Place:
    name: str
    lines: tuple[int, int] | None  # the first and the last, from 1; None if it is not in this file


def places_of(document: Document, text: str, name: str) -> list[Place]:
    """The trigger, then each of its sources that triggers.yaml defines. Empty if the text has no such trigger."""
    verdict, lines = document.judge(text), text.split("\n")
    names = name, name.rpartition(COPY_MARK)[0]
    # With objections, what was loaded could show what a variable holds.
    here = {each.name: each for each in verdict.loaded.triggers if verdict.report and each.file == str(document.path)}
    entry = next((here[each] for each in names if each in here), None)
    if entry is None:
        return [place for each in names if each and (place := _by_name(lines, each))][:1]
    is_listed = lines[entry.line - 1].lstrip().startswith(("-", "*", "+"))
    end = splice.end_of_entry(lines, entry.line - 1) if is_listed else entry.line
    sources = [each for each in entry.spec.source_names if each in verdict.loaded.source_lines]
    return [Place(entry.name, (entry.line, end)), *(source_place(document, text, each) for each in sources)]


def source_place(document: Document, text: str, name: str) -> Place:
    first = document.load(text).source_lines.get(name)
    if first is None or document.is_checklist:
        return Place(name, None)
    lines, last = text.split("\n"), first
    for number, line in enumerate(lines[first:], first + 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if splice.indent_of(line) <= splice.indent_of(lines[first - 1]):
                break
            last = number
    return Place(name, (first, last))


def _by_name(lines: list[str], name: str) -> Place | None:
    """An entry with an error is not loaded, and is the one that most needs finding."""
    names_it = re.compile(rf"""\bname: *["']?{re.escape(name)}["']? *(?:$|[,}}#])""")
    at = next((at for at, line in enumerate(lines) if names_it.search(line) and line.lstrip()[0] != "#"), None)
    if at is None:
        return None
    opens = (each for each in range(at, -1, -1) if lines[each].lstrip().startswith("- "))
    start = next(
        (each for each in opens if each == at or splice.indent_of(lines[each]) < splice.indent_of(lines[at])), at
    )
    return Place(name, (start + 1, splice.end_of_entry(lines, start)))
