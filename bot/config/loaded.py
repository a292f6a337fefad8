"""What reading the files gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.config.document import Fault
from bot.config.fields import KeyPath
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec


@dataclass(frozen=True)
class Problem:
    """`section` and `name` say which entry it is about, where it is about one."""

    file: str
    line: int
    message: str
    section: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


@dataclass(frozen=True)
class Entry:
    """A trigger. `raw` is what gets stored, with ${NAME} as typed."""

    name: str
    raw: dict[str, Any] = field(repr=False)
    spec: TriggerSpec = field(repr=False)
    file: str
    line: int


@dataclass
class Loaded:
    """Files are named by their paths.

    `broken` ones could not be read at all, and `blank` ones hold nothing. `unfinished` ones read well but may have been
    cut off: the YAML file has no `triggers`, or its last line has no end.
    """

    triggers: list[Entry] = field(default_factory=list)
    shared: Shared = field(default_factory=Shared)
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    blank: set[str] = field(default_factory=set)
    unfinished: set[str] = field(default_factory=set)
    source_lines: dict[str, int] = field(default_factory=dict)  # in the YAML file, by name


@dataclass(frozen=True)
class Draft:
    """A trigger as some file wrote it, in the keys of triggers.yaml and not yet checked.

    `written` gives the file's own word for a key, where that differs.
    """

    raw: Any
    file: str
    line_of: Callable[[KeyPath], int]
    fault: Fault | None = None
    written: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str | None:
        name = self.raw.get("name") if isinstance(self.raw, Mapping) else None
        return (str(name).strip()[:120] or None) if isinstance(name, str | int | float) else None

    def problem(self, message: str, path: KeyPath = (), line: int | None = None) -> Problem:
        for key, word in self.written.items():
            message = message.replace(f"'{key}'", f"'{word}'")
            message = word + message.removeprefix(key) if message.startswith(f"{key}:") else message
        if path:
            path = (self.written.get(str(path[0]), path[0]), *path[1:])
        about = f"trigger '{self.name}': " if self.name else ""
        return Problem(self.file, line or self.line_of(path), about + message, "triggers", self.name)
