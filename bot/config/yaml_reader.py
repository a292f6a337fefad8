"""YAML as people mean it: `22:00`, `no`, `1.10` and dates stay as typed, and what would be lost silently is a fault."""

import re
from typing import Any

import yaml

from bot.config.document import MAX_DEPTH, Builder, Document, FileError, number_or_text, plain_text

MAX_ALIASED_CHARS = 10_000_000

_CHARS_A_VALUE = 20  # so that aliases of empty values reach the limit too
_MERGE = "<<"
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?P<fraction>(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)")
_PROSE_KEYS = ("prompt", "message", "instructions", "systemPrompt", "system_prompt", "subject", "body", "title")
_HARD_SPACE = re.compile(r"[ -]*+(?:[\w-]++:)?\xa0")  # text copied from a web page has them
_NOT_A_SPACE = "no-break spaces do not count as spaces; type plain ones"
_UNEXPECTED = "this line cannot be read; check its indentation, and put text with signs such as : # @ or - in quotes"
_VALUE = re.compile(r"[ -]*+[\w-]+: +(\S.*)")


def read_yaml(text: str) -> Document:
    """Raises FileError, whose message quotes nothing of the file, since a line may hold a secret."""
    text = plain_text(text)
    reader = _Reader(text.split("\n"))
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            reader.take(event)
    except yaml.MarkedYAMLError as error:
        raise _explain(error, reader.lines) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise FileError(f"it holds the invisible character U+{error.character:04X}; remove it", line) from None
    return reader.builder.document


class _Reader:
    """Works from the parser's events, which lets limits apply before anything large or deep is built."""

    def __init__(self, lines: list[str]) -> None:
        self.lines, self.builder = lines, Builder()
        self._anchors: dict[str, Any] = {}
        self._open: list[tuple[str | None, int]] = []
        self._aliased = 0

    def take(self, event: Any) -> None:
        line = min(event.start_mark.line + 1, len(self.lines))
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(event, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._check_tag(event, line)
            self.builder.open({} if isinstance(event, yaml.MappingStartEvent) else [], line)
            self._open.append((event.anchor, line))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close()
        elif isinstance(event, yaml.AliasEvent):
            self.builder.add(self._follow(str(event.anchor), line), line)

    def _scalar(self, event: Any, line: int) -> None:
        value = event.value
        if not self._open and self.builder.document.data is not None and not value:
            return  # a closing ---
        self._check_tag(event, line)
        if not event.style and "\xa0" in value and _HARD_SPACE.match(self.lines[line - 1]):
            raise FileError(_NOT_A_SPACE, line)
        if not event.style and not event.tag and not self.builder.wants_key:
            self._check_comment(event)
            value = _typed(value, as_json="json" in self.builder.path)
        self.builder.add(value, line)
        if event.anchor:
            self._anchors[event.anchor] = value

    def _check_tag(self, event: Any, line: int) -> None:
        if not self._open and self.builder.document.data is not None:
            raise FileError("a second document starts here; remove the --- above it", line)
        if event.tag and event.tag not in (f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map")):
            self.builder.fault(line, "text that starts with ! must be in quotes; YAML tags are not supported")

    def _check_comment(self, event: Any) -> None:
        end, path = event.end_mark, self.builder.path
        if not path or end.line >= len(self.lines):
            return
        if not re.compile(r"[ \t]+#[^\s#]").match(self.lines[end.line], end.column):
            return
        if not event.value:
            message = f"'{path[-1]}' is empty, because YAML reads # as the start of a comment: put the value in quotes"
            self.builder.fault(end.line + 1, message)
        elif path[-1] in _PROSE_KEYS:
            self.builder.fault(
                end.line + 1,
                f"YAML would cut '{path[-1]}' short at the #: put the text in quotes, or for a comment put a space"
                " after the #",
            )

    def _close(self) -> None:
        (anchor, line), value = self._open.pop(), self.builder.close()
        if isinstance(value, dict) and _MERGE in value:
            merged = value.pop(_MERGE)
            for defaults in merged if isinstance(merged, list) else [merged]:
                if not isinstance(defaults, dict):
                    raise FileError("<< takes the alias of a mapping, as in '<<: *defaults'", line)
                value.update({key: each for key, each in defaults.items() if key not in value})
        if anchor:
            self._anchors[anchor] = value

    def _follow(self, anchor: str, line: int) -> Any:
        if anchor not in self._anchors:
            raise FileError("no finished &anchor above has this name; text that starts with * must be in quotes", line)
        level, depth = [self._anchors[anchor]], 0
        while level:
            self.builder.check_depth(depth, line)
            self._aliased += sum(_CHARS_A_VALUE + (len(part) if isinstance(part, str) else 0) for part in level)
            if self._aliased > MAX_ALIASED_CHARS:
                raise FileError(f"its aliases stand for more than the limit of {MAX_ALIASED_CHARS:,} characters", line)
            level, depth = [child for part in level for child in _children(part)], depth + 1
        return self._anchors[anchor]


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return value if isinstance(value, list) else []


def _typed(text: str, *, as_json: bool) -> Any:
    """A number is one only if it reads back as typed, except in a request's body, where 0.50 must not be text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if match := _NUMBER.fullmatch(text):
        number = number_or_text(text) if match["fraction"] else int(text)
        return number if as_json or str(number) == text else text
    return text


def _explain(error: yaml.MarkedYAMLError, lines: list[str]) -> FileError:
    context = error.context or ""
    began_earlier = "quoted scalar" in context or "simple key" in context or "flow" in context
    mark = error.context_mark if began_earlier and error.context_mark else error.problem_mark
    line = min(mark.line + 1 if mark else 1, len(lines))
    cause = _likely_cause(lines[line - 1], context, error.problem or "") or _UNEXPECTED
    return FileError(f"it is not valid YAML: {cause}", line)


def _likely_cause(line: str, context: str, problem: str) -> str | None:
    value = match[1] if (match := _VALUE.match(line)) else ""
    causes = (
        ("exceeded" in problem, f"it is nested deeper than the limit of {MAX_DEPTH}"),
        (re.match(r" *\t", line), "indent with spaces, not tabs"),
        (_HARD_SPACE.match(line), _NOT_A_SPACE),
        (line.startswith("```"), "remove the ``` lines around it"),
        ("escape" in problem or "hexdecimal" in problem, "a backslash in \"double quotes\" is an escape; use 'single'"),
        ("quoted scalar" in context, "a quote opens here and never closes"),
        (value.startswith(tuple("*@`%&")), f"a value that starts with {value[:1]} must be in quotes"),
        ("flow" in context, "a bracket opens here and never closes, or text in it with { # @ * or : lacks quotes"),
        (value.startswith(("{", "[")), f"text that starts with {value[:1]} must be in quotes"),
        (value.startswith(("'", '"')) and value.count(value[0]) > 2, "a quote inside the text ends it early"),
        ("mapping values" in problem and re.search(r":( |$)", value), "text that holds ': ' must be in quotes"),
        ("simple key" in context, "expected 'key: value', with a space after the colon"),
        ("mapping values" in problem or "block" in context, "it is not indented like the lines around it"),
    )
    return next((cause for applies, cause in causes if applies), None)
