"""The files of a Slack export, in a ZIP or a folder. Nothing is unpacked to disk."""

import json
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from bot.operations.ambient import Refused

LISTS_OF_CHANNELS = ("channels.json", "groups.json")  # the public ones, and the private
MAX_WRAPPERS = 2  # folders around the export itself
MAX_FILES = 1_000_000
MAX_FILE_BYTES = 100_000_000
MAX_BYTES = 1_000_000_000  # of all the files that are read
SHORTER = "Export a shorter range of dates, or listen to fewer channels."

Parts = tuple[str, ...]
Opener = Callable[[], IO[bytes]]

_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError)


class ExportError(Refused):
    """The export cannot be played as it is."""


@dataclass(frozen=True)
class File:
    name: str  # in lower case
    shown: str  # its whole path, for messages
    open: Opener


class ExportFiles:
    def __init__(self, path: Path, found: dict[Parts, Opener]) -> None:
        root, self._room = _root(path, found), MAX_BYTES
        self._folders: dict[str, list[File]] = {}
        for parts, opener in sorted(found.items()):
            if parts[: len(root)] == root and len(parts) <= len(root) + 2:
                folder = "".join(parts[len(root) : -1])
                file = File(parts[-1].lower(), str(path.joinpath(*parts)), opener)
                self._folders.setdefault(one_form(folder), []).append(file)

    def in_folder(self, folder: str = "") -> list[File]:
        """By default those at the top."""
        return self._folders.get(one_form(folder), [])

    def records(self, file: File) -> list[Any]:
        """The JSON list that it holds. Raises ExportError."""
        try:
            with file.open() as opened:
                data = opened.read(MAX_FILE_BYTES + 1)
        except _UNREADABLE as error:
            raise ExportError(f"{file.shown}: it cannot be read: {_cause(error)}") from None
        self._room -= len(data)
        if len(data) > MAX_FILE_BYTES:
            raise ExportError(f"{file.shown}: it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        if self._room < 0:
            raise ExportError(f"{file.shown}: the export passes its limit of {MAX_BYTES // 10**6} MB here. {SHORTER}")
        try:
            records = json.loads(data) if data.strip() else []
        except json.JSONDecodeError as error:
            raise ExportError(f"{file.shown}, line {error.lineno}: it is not JSON: {error.msg}") from None
        except UnicodeDecodeError:
            raise ExportError(f"{file.shown}: it is not UTF-8, as Slack writes it") from None
        except (ValueError, RecursionError):
            raise ExportError(f"{file.shown}: it is nested too deeply, or has a number that is too long") from None
        if not isinstance(records, list):
            raise ExportError(f"{file.shown}: it must hold a JSON list, as Slack writes it")
        return records


@contextmanager
def opened(path: Path) -> Iterator[ExportFiles]:
    """Raises ExportError."""
    if path.is_dir():
        yield ExportFiles(path, _listed(path, _in_folder(path)))
        return
    try:
        archive = zipfile.ZipFile(path)
    except FileNotFoundError:
        raise ExportError(f"{path}: there is no such file or folder") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise ExportError(f"{path}: it is not a whole ZIP. Give the ZIP that Slack made, or its folder.") from None
    except OSError as error:
        raise ExportError(f"{path}: it cannot be read: {_cause(error)}") from None
    with archive:
        entries = ((each.filename, partial(archive.open, each)) for each in archive.infolist())
        yield ExportFiles(path, _listed(path, entries))


def one_form(name: str) -> str:
    """Systems differ in how they store the accents and the case of a name."""
    return unicodedata.normalize("NFKC", name).casefold()


def _in_folder(path: Path) -> Iterator[tuple[str, Opener]]:
    def refuse(error: OSError) -> None:
        raise ExportError(f"{error.filename}: it cannot be read: {_cause(error)}")

    for folder, within, names in os.walk(path, onerror=refuse):
        place = Path(folder).relative_to(path)
        within[:] = [name for name in within if len(place.parts) <= MAX_WRAPPERS and not _is_litter(name)]
        yield from ((str(place / name), partial(_open, Path(folder, name))) for name in names)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _listed(path: Path, entries: Iterator[tuple[str, Opener]]) -> dict[Parts, Opener]:
    found = {}
    for number, (name, opener) in enumerate(entries):
        if number >= MAX_FILES:
            raise ExportError(f"{path}: it has more than the limit of {MAX_FILES:,} files")
        parts = tuple(_as_meant(part) for part in name.replace("\\", "/").split("/") if part not in ("", "."))
        if name.lower().endswith(".json") and not any(map(_is_litter, parts)):
            found[parts] = opener
    return found


def _as_meant(name: str) -> str:
    """Slack's ZIPs do not mark their names as UTF-8, so they are read, and often unpacked, as code page 437."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _root(path: Path, found: dict[Parts, Opener]) -> Parts:
    """The outermost folder that lists channels."""
    roots = sorted({parts[:-1] for parts in found if parts[-1].lower() in LISTS_OF_CHANNELS}, key=len)
    if not roots:
        advice = "Give the whole export, in the JSON format, as its ZIP or its folder."
        raise ExportError(f"{path}: it has no channels.json, so it is not a Slack export. {advice}")
    if len(outermost := sorted("/".join(each) for each in roots if len(each) == len(roots[0]))) > 1:
        raise ExportError(f"{path}: it holds several exports ({', '.join(outermost)}). Give the folder of one.")
    return roots[0]


def _cause(error: Exception) -> str:
    if isinstance(error, RuntimeError) and "password" in str(error):
        return "it has a password"
    return getattr(error, "strerror", None) or str(error) or "it is cut short"
