"""The data in a YAML or JSON file, with the line of every key."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.config.fields import KeyPath, camel

MAX_FILE_BYTES = 8_000_000
MAX_DEPTH = 32
MAX_VALUES = 500_000

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s\[\]{},:"]+')


class FileError(ValueError):
    """Nothing in the file can be used."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Fault:
    """Something wrong at one place, which leaves the rest of the file readable."""

    path: KeyPath
    line: int
    message: str


@dataclass
class Document:
    data: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def line_of(self, path: KeyPath) -> int:
        """The line of the last step that exists, in either spelling of its keys."""
        data, walked, line = self.data, list[str | int](), self.lines.get((), 1)
        for step in path:
            if isinstance(data, dict) and step not in data:
                step = next((key for key in data if camel(key) == camel(str(step))), step)
            if not isinstance(data, dict | list) or step not in (data if isinstance(data, dict) else range(len(data))):
                break
            data = data[step]  # type: ignore[index]
            walked.append(step)
            line = self.lines.get(tuple(walked), line)
        return line


@dataclass
class _Open:
    value: Any
    path: KeyPath
    key: str | None = None
    key_line: int = 0


class Builder:
    """Makes a Document from a reader's values, in the order of the file. A mapping is given keys and values in turn."""

    def __init__(self) -> None:
        self.document = Document()
        self._open: list[_Open] = []
        self._values = 0

    @property
    def wants_key(self) -> bool:
        return bool(self._open) and isinstance(self._open[-1].value, dict) and self._open[-1].key is None

    @property
    def path(self) -> KeyPath:
        """Where the next value goes."""
        if not self._open:
            return ()
        last = self._open[-1]
        return (*last.path, len(last.value) if isinstance(last.value, list) else last.key or "")

    def fault(self, line: int, message: str) -> None:
        self.document.faults.append(Fault(self.path, line, message))

    def check_depth(self, more: int, line: int) -> None:
        if len(self._open) + more > MAX_DEPTH:
            raise FileError(f"it is nested deeper than the limit of {MAX_DEPTH}", line)

    def open(self, empty: Any, line: int) -> None:
        self.check_depth(1, line)
        path = self.path
        self.add(empty, line)
        self._open.append(_Open(empty, path))

    def close(self) -> Any:
        return self._open.pop().value

    def add(self, value: Any, line: int) -> None:
        self._values += 1
        if self._values > MAX_VALUES:
            raise FileError(f"it holds more than the limit of {MAX_VALUES:,} keys and values", line)
        if isinstance(value, str) and _UNSTORABLE.search(value):
            self.fault(line, "it holds an escape that stands for no character")
            value = _UNSTORABLE.sub("?", value)
        if not self._open:
            self.document.data, self.document.lines[()] = value, line
            return
        last = self._open[-1]
        if isinstance(last.value, list):
            self.document.lines[self.path] = line
            last.value.append(value)
        elif last.key is None:
            self._take_key(last, value, line)
        else:
            if last.key not in last.value:
                self.document.lines[self.path], last.value[last.key] = last.key_line, value
            last.key = None

    def _take_key(self, mapping: _Open, key: Any, line: int) -> None:
        mapping.key, mapping.key_line = str(key), line
        if isinstance(key, dict | list):
            self.fault(line, "text that starts with {{ must be in quotes, or YAML reads it as a mapping")
        elif mapping.key in mapping.value:
            self.fault(line, f"'{key}' is repeated; it is already on line {self.document.lines[self.path]}")


def read_text(path: Path) -> str | None:
    """None if there is no such file. Raises FileError."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise FileError(f"it cannot be read: {error.strerror}") from None
    _check_size(len(content))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError("it is not UTF-8; save it as UTF-8", error.object.count(b"\n", 0, error.start) + 1) from None


def plain_text(text: str) -> str:
    """With no byte-order mark, and one kind of line ending. Raises FileError."""
    _check_size(len(text))
    text = re.sub(r"\r\n?|[\x85\u2028\u2029]", "\n", text.lstrip("\ufeff"))
    if odd := _UNSTORABLE.search(text):
        raise FileError("it is not UTF-8 text; save it as UTF-8", text.count("\n", 0, odd.start()) + 1)
    return text


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(f"it is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")


def read_json(text: str) -> Document:
    """Raises FileError."""
    text = plain_text(text)
    builder, line = Builder(), 1
    if not text.strip():
        return builder.document
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(f"it is not valid JSON: {likely_json_cause(error)}", error.lineno) from None
    except RecursionError:
        raise FileError(f"it is nested deeper than the limit of {MAX_DEPTH}") from None
    except ValueError:
        raise FileError("a number in it is too long") from None
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in ("[", "{"):
            builder.open([] if token == "[" else {}, line)
        elif token in ("]", "}"):
            builder.close()
        else:
            builder.add(json.loads(token, parse_constant=str, parse_float=number_or_text), line)
    return builder.document


def likely_json_cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    causes = (
        (before.endswith(",") and rest.startswith(("]", "}")), "remove the comma before this bracket"),
        (rest.startswith(("//", "/*", "#")), "it cannot hold comments"),
        (rest.startswith("```"), "remove the ``` lines around it"),
        (rest.startswith(tuple("'“”")), 'text must be in straight "double quotes"'),
    )
    return next((cause for applies, cause in causes if applies), f"{error.msg} (column {error.colno})")


def number_or_text(text: str) -> float | str:
    """A number too large to be stored stays text, for its key to refuse."""
    return text if abs(float(text)) == float("inf") else float(text)
