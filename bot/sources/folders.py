"""Finding the files that a folder or a pattern stands for."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from bot.sources.context import Context
from bot.sources.errors import SourceError

MAX_ENTRIES = 100_000  # of all the folders that one look goes through
ANY_DEPTH = "**"

_WILD = re.compile(r"[*?]|\[.+\]")
# A database is not even opened: closing it would release the locks that this process holds on it.
_NEVER = re.compile(
    r"""\..* | ~\$.* | .*~ | \#.*\# | thumbs\.db | desktop\.ini | icon\r
      | .*\.(?:sw[a-p]|bak|backup|orig|te?mp|lock|lck|part|crdownload|env)
      | .*\.(?:db|sqlite3?)(?:-wal|-shm|-journal)?""",
    re.I | re.X | re.S,
)


@dataclass(frozen=True)
class Found:
    path: Path
    written: str  # as the entry's `path` would name it
    size: int
    modified: float


def files_at(written: str, context: Context) -> list[Found] | None:
    """The newest first. None where the path names one file, which may be missing. Raises SourceError."""
    path = context.path(written)
    if not os.path.isdir(path) and (os.path.lexists(path) or not _WILD.search(written)):
        return None
    folder, pattern = _split(written, context)
    files = _Search(folder, context).files(pattern)
    if not files and pattern != ["*"] and "*" not in written:
        return None  # more likely a file such as report[1].csv that has gone
    return sorted(files, key=lambda file: (file.modified, file.written), reverse=True)


def _split(written: str, context: Context) -> tuple[PurePath, list[str]]:
    """The folder to start from, and the steps below it. A folder that is there is no pattern, whatever its name."""
    folder, steps = PurePath(), list(PurePath(written).parts)
    while steps and (not _WILD.search(steps[0]) or os.path.isdir(context.path(str(folder / steps[0])))):
        folder /= steps.pop(0)
    if not steps or steps[-1] == ANY_DEPTH or written.endswith("/"):
        steps.append("*")
    elif steps[-1].startswith(ANY_DEPTH):  # as in **.md
        steps[-1:] = ANY_DEPTH, steps[-1][1:]
    return folder, steps


class _Search:
    def __init__(self, folder: PurePath, context: Context) -> None:
        self._folder, self._context = folder, context
        self._root = Path(os.path.realpath(context.path(str(folder))))
        self._listed: dict[PurePath, list[os.DirEntry[str]]] = {}
        self._room = MAX_ENTRIES
        self._database = os.path.realpath(context.db.url.database or "") if context.db.is_sqlite else None

    def files(self, pattern: Sequence[str]) -> list[Found]:
        matches = dict.fromkeys(self._matches(PurePath(), pattern))
        return [file for below in matches if (file := self._file(below))]

    def _matches(self, below: PurePath, pattern: Sequence[str]) -> Iterator[PurePath]:
        self._context.seconds_left()
        step, *rest = pattern
        if step == ANY_DEPTH:
            yield from self._matches(below, rest)
        for entry in self._entries(below):
            if not _fits(entry.name, step):
                continue
            if not rest:
                yield below / entry.name
            elif entry.is_dir(follow_symlinks=False):
                yield from self._matches(below / entry.name, pattern if step == ANY_DEPTH else rest)

    def _entries(self, below: PurePath) -> list[os.DirEntry[str]]:
        if below not in self._listed:
            self._listed[below] = []
            try:
                with os.scandir(self._root / below) as entries:
                    self._listed[below] = [entry for entry in entries if self._counts(entry)]
            except OSError as error:
                problem = f"the folder {self._folder / below} cannot be read: {error.strerror}"
                if not below.parts:
                    raise SourceError(problem) from None
                self._context.leave_out(problem)
        return self._listed[below]

    def _counts(self, entry: os.DirEntry[str]) -> bool:
        self._room -= 1
        if self._room < 0:
            raise SourceError(f"{self._folder} holds more than the limit of {MAX_ENTRIES:,} files; name a part of it")
        return not _NEVER.fullmatch(entry.name)

    def _file(self, below: PurePath) -> Found | None:
        """Whoever can write to the folder can put a link in it, so a link must not lead to what is not listed."""
        path, written = Path(os.path.realpath(self._root / below)), (self._folder / below).as_posix()
        try:
            if not path.is_file() or re.sub(r"-(?:wal|shm|journal)$", "", str(path)) == self._database:
                return None
            status = path.stat()
        except OSError as error:
            self._context.leave_out(f"{written} cannot be read: {error.strerror}")
            return None
        if not path.is_relative_to(self._root):
            self._context.problems.append(f"{written} is a link that leads out of the folder, and is not read")
            return None
        # Kubernetes mounts each file as a link into a folder such as ..data.
        if any(_NEVER.fullmatch(part) and not part.startswith("..") for part in path.relative_to(self._root).parts):
            return None
        return Found(path, written, status.st_size, status.st_mtime)


def _fits(name: str, step: str) -> bool:
    """In any letter case. Brackets are a choice of characters, or just brackets."""
    return any(fnmatchcase(name.casefold(), each.casefold()) for each in (step, step.replace("[", "[[]")))
