"""Where a new trigger or task goes in a text, however that is laid out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from bot.config.editing import flow, splice
from bot.config.editing.entries import INLINE_TASKS

NO_TASKS = re.compile(r"( *tasks *:) *(?:\[ *\]|~|null)?( +#.*| *)", re.I)
_HEADING = re.compile(r"#+ +\W*(active )?tasks\W*", re.I)

Keys = Mapping[str, str]


def with_trigger(text: str, keys: Keys) -> str:
    """At the end of the file's own list. `text` is empty, or ends with a line break. Raises YAMLError."""
    scanned = flow.Scanned(text)
    root: Any = next(yaml.compose_all(text, flow.LOADER), None)
    if root is None:
        return _inserted(text, len(text), ["triggers:", *splice.new_entry(2, keys)], apart=True)
    if isinstance(root, yaml.ScalarNode):
        return _in_place_of(scanned, root, ["triggers:", *splice.new_entry(2, keys)])
    if isinstance(root, yaml.SequenceNode):
        return _in_list(scanned, root, keys, 0)
    key, listed = next((pair for pair in root.value if pair[0].value == "triggers"), (None, None))
    if root.flow_style and not isinstance(listed, yaml.SequenceNode):
        if listed is None:
            return scanned.append(scanned.opening(scanned.offset(root.start_mark)), f"triggers: [{flow.mapping(keys)}]")
        before, after = text[: scanned.offset(listed.start_mark)], text[scanned.offset(listed.end_mark) :]
        return f"{before.rstrip(' ')} [{flow.mapping(keys)}]{after}"
    if key is None:
        margin = root.value[0][0].start_mark.column
        block = [f"{' ' * margin}triggers:", *splice.new_entry(margin + 2, keys)]
        return _inserted(text, scanned.line_start(scanned.offset(root.end_mark)), block, apart=True)
    return _in_list(scanned, listed, keys, None if root.flow_style else key.start_mark.column + 2)


def with_task(lines: list[str], starts: list[int], keys: Keys) -> Iterator[list[str]]:
    """The ways to add it, the best first: a line may turn out to be in a comment, or in a section that is ignored.

    `starts` are the indexes of the tasks' first lines. Raises YAMLError.
    """
    for last in sorted(starts)[-1:]:
        if INLINE_TASKS.fullmatch(lines[last]):
            scanned = flow.Scanned(lines[last])
            yield [*lines[:last], scanned.append(scanned.opening(0), flow.mapping(keys)), *lines[last + 1 :]]
        else:
            end = splice.end_of_entry(lines, last)
            yield [*lines[:end], "", *splice.new_entry(splice.indent_of(lines[last]), keys), *lines[end:]]
    for at, line in enumerate(lines):
        if empty := NO_TASKS.fullmatch(line):
            entry = splice.new_entry(splice.indent_of(line) + 2, keys)
            yield [*lines[:at], empty[1] + empty[2].rstrip(), *entry, *lines[at + 1 :]]
    block = ["tasks:", *splice.new_entry(2, keys)]
    for at, line in enumerate(lines):
        if _HEADING.fullmatch(line):
            yield [*lines[: at + 1], "", *block, *lines[at + 1 :]]
    yield [*lines, "", *block] if lines else block


def _in_list(scanned: flow.Scanned, node: Any, keys: Keys, indent: int | None) -> str:
    """`indent` is that of a first entry; None inside brackets, where no line of its own can start."""
    start, end = scanned.offset(node.start_mark), scanned.offset(node.end_mark)
    if indent is not None and re.fullmatch(r"\[ *\]|~|null|", scanned.text[start:end], re.I):
        return _in_place_of(scanned, node, splice.new_entry(indent, keys))
    if not isinstance(node, yaml.SequenceNode):
        raise yaml.YAMLError
    if node.flow_style:
        return scanned.append(scanned.opening(start), flow.mapping(keys))
    dash = next(each.start for each in scanned.tokens if each.kind == "-" and each.start >= start)
    indent, lines = dash - scanned.line_start(dash), scanned.text[: scanned.line_start(end)].split("\n")
    # Comments after the last entry are left to what follows.
    while not lines[-1].strip() or (lines[-1].lstrip().startswith("#") and splice.indent_of(lines[-1]) <= indent + 2):
        lines.pop()
    return _inserted(scanned.text, len("\n".join(lines)) + 1, splice.new_entry(indent, keys), apart=True)


def _in_place_of(scanned: flow.Scanned, nothing: Any, block: list[str]) -> str:
    """Take out a `[]`, `~` or `null`, and put the lines below what is left of its line."""
    text, start, end = scanned.text, scanned.offset(nothing.start_mark), scanned.offset(nothing.end_mark)
    line = scanned.line_start(start)
    if start == end == line:  # there is nothing after a ---
        return _inserted(text, line, block)
    before, (after, _, rest) = text[line:start], text[end:].partition("\n")
    left = (before.rstrip() + after if before.strip() else before + after.lstrip()).rstrip()
    return text[:line] + "".join(f"{each}\n" for each in ([left, *block] if left else block)) + rest


def _inserted(text: str, at: int, block: list[str], *, apart: bool = False) -> str:
    gap = "\n" if apart and text[:at].strip() and not text[:at].endswith("\n\n") else ""
    return text[:at] + gap + "".join(f"{line}\n" for line in block) + text[at:]
