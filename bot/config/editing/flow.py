"""Changing a YAML list or mapping that is written in brackets, and no other character of its text."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import yaml

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # as the files are read
_PLAIN = re.compile(r"(?!(?:true|false|null)$)(?:\w[\w .!/()-]*(?<! )|[0-9]+:[0-9]+)", re.I)

Value = str | bool | Mapping[str, str]
# For each key of an entry, the key and value to put in its place, or None to remove it.
Changes = Mapping[str, tuple[str, Value] | None]


@dataclass(frozen=True)
class Token:
    kind: str  # such as "[", "," or "<scalar>"
    start: int
    end: int
    value: str


class Scanned:
    """A text with its tokens. Raises YAMLError."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        scanned: Iterator[Any] = yaml.scan(text, LOADER)
        self.tokens = [
            Token(each.id, self.offset(each.start_mark), self.offset(each.end_mark), getattr(each, "value", ""))
            for each in scanned
        ]

    def offset(self, mark: Any) -> int:
        return min(self._starts[mark.line] + int(mark.column), len(self.text))

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def opening(self, offset: int) -> int:
        """The index of the first token from there on that opens a bracket."""
        return next(at for at, each in enumerate(self.tokens) if each.start >= offset and each.kind in ("[", "{"))

    def items(self, opening: int) -> tuple[list[list[Token]], int]:
        """The tokens of each item in that bracket, and the index of the one that closes it."""
        items: list[list[Token]] = [[]]
        depth = 0
        for at in range(opening + 1, len(self.tokens)):
            token = self.tokens[at]
            depth += (token.kind in ("[", "{")) - (token.kind in ("]", "}"))
            if depth < 0:
                return [item for item in items if item], at
            if depth == 0 and token.kind == ",":
                items.append([])
            elif token.kind != "?":
                items[-1].append(token)
        raise yaml.YAMLError

    def append(self, opening: int, item: str) -> str:
        """The text with one more item in that bracket."""
        (items, closing), text = self.items(opening), self.text
        last, end = self.tokens[closing - 1], self.tokens[closing].start
        comma, line = "," if items and last.kind != "," else "", self.line_start(end)
        if text[line:end].strip():
            return f"{text[: last.end]}{comma}{' ' if items else ''}{item}{text[last.end :]}"
        above = text[self.line_start(items[-1][0].start) : items[-1][0].start] if items else "["
        margin = f"{text[line:end]}  " if above.strip() else above
        return f"{text[: last.end]}{comma}{text[last.end : line]}{margin}{item}\n{text[line:]}"


def mapping(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(pair(key, value) for key, value in fields.items()) + "}"


def change_entry(text: str, line: int, name: str, changes: Changes) -> str | None:
    """None unless a mapping in brackets opens on that line, from 0, as the entry of that name. Raises YAMLError."""
    scanned = Scanned(text)
    start = next(_openings(scanned, line, name), None)
    if start is None:
        return None
    for key, change in changes.items():
        scanned = Scanned(_change_key(scanned, scanned.opening(start), key, change))
    return scanned.text


def _openings(scanned: Scanned, line: int, name: str) -> Iterator[int]:
    """That which has the name, and else that which starts the line's item: an agent's heartbeat needs no name."""
    before = sum(len(each) + 1 for each in scanned.text.split("\n")[:line])
    on_line = [
        (at, each.start)
        for at, each in enumerate(scanned.tokens)
        if each.kind == "{" and scanned.line_start(each.start) == before
    ]
    for at, start in on_line:
        if any((item[0].value, item[-1].value) == ("name", name) for item in scanned.items(at)[0]):
            yield start
    yield from (start for at, start in on_line if scanned.tokens[at - 1].kind in ("-", "[", ",", "<anchor>"))


def _change_key(scanned: Scanned, opening: int, key: str, change: tuple[str, Value] | None) -> str:
    (items, _), text = scanned.items(opening), scanned.text
    item = next((each for each in items if each[0].value.lower() == key.lower()), None)
    if item is None:
        return scanned.append(opening, pair(*change)) if change else text
    start, end = item[0].start, item[-1].end
    if change and change[0] == key and item[2:]:
        return text[: item[2].start] + written(change[1]) + text[end:]
    if change:
        text = scanned.append(opening, pair(*change))  # after the item, which so keeps its place
    if comma := re.compile(r"\s*, *").match(text, end):
        return text[:start] + text[comma.end() :]
    return re.sub(r", *\Z", "", text[:start]) + text[end:]


def pair(key: str, value: Value) -> str:
    return f"{key}: {written(value)}"


def written(value: Value) -> str:
    if isinstance(value, Mapping):
        return mapping(value)
    return value if isinstance(value, str) and _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
