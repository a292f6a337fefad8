"""Reading and saving a file that somebody else may be editing too."""

import codecs
import hashlib
import os
import re
import secrets
import statistics
import threading
from dataclasses import dataclass, field
from pathlib import Path

from bot.operations.ambient import Refused

MAX_BYTES = 512 * 1024
DOWNLOAD = "Download it instead."
_LINE_END = re.compile(r"\r\n?")
_saving = threading.Lock()


@dataclass(frozen=True)
class Snapshot:
    text: str  # with \n line ends, whatever the file has
    version: str  # of its bytes; "" if there is no file
    data: bytes = field(default=b"", repr=False)

    def encode(self, text: str) -> bytes:
        """In the file's own style, so that a save changes only the lines that were edited."""
        if text == self.text:
            return self.data
        ending = statistics.mode(re.findall(rb"\r\n?|\n", self.data) or [b"\n"]).decode()
        return text.replace("\n", ending).encode("utf-8-sig" if self.data.startswith(codecs.BOM_UTF8) else "utf-8")


class Conflict(Exception):
    """The file is no longer the one that was opened."""


def tidy(text: str) -> str:
    """What a browser sent, as the editor works with it."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise Refused(f"The text is larger than the editor's limit of {MAX_BYTES // 1024} KiB.")
    return _LINE_END.sub("\n", text)


def ended(text: str) -> str:
    """The loader takes a last line with no end for a file that was cut off."""
    return text.removesuffix("\n") + "\n" if text else ""


def read(path: Path) -> Snapshot:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise Refused(f"{path.name} is larger than the editor's limit of {MAX_BYTES // 1024} KiB.")
        text = data.decode("utf-8-sig")
    except FileNotFoundError:
        return Snapshot("", "")
    except OSError as error:
        raise Refused(f"{path.name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Refused(f"{path.name} is not UTF-8. Save it as UTF-8, then open it here.") from None
    version = hashlib.sha256(data).hexdigest()[:24]
    return Snapshot(_LINE_END.sub("\n", text), version, data)


def save(path: Path, text: str, version: str) -> None:
    """Replace the file in one step, if it still is `version`. Raises Conflict."""
    with _saving:
        current = read(path)
        if current.version != version:
            raise Conflict
        try:
            replace(path.resolve(), current.encode(text), path.stat().st_mode if current.version else None)
        except OSError as error:
            raise Refused(f"{path.name} cannot be written: {error.strerror}. {DOWNLOAD}") from None


def replace(path: Path, data: bytes, mode: int | None) -> None:
    """Write it whole or not at all. Raises OSError."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
