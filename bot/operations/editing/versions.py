"""What a file held before each save. It may hold secrets, so it stays beside the file, for its owner alone to read."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bot.operations.editing import files

FOLDER = ".ambient-versions"
MAX_KEPT = 50  # of each file


@dataclass(frozen=True, order=True)
class Version:
    number: int
    replaced_at: datetime
    path: Path


def kept(path: Path) -> list[Version]:
    """The newest first."""
    real = path.resolve()
    named = re.compile(rf"{re.escape(real.name)}\.([0-9]+)\.([0-9]{{8}}T[0-9]{{6}}Z)\.bak")
    try:
        matches = {each: named.fullmatch(each.name) for each in (real.parent / FOLDER).iterdir()}
    except OSError:
        return []
    found = (Version(int(match[1]), datetime.fromisoformat(match[2]), each) for each, match in matches.items() if match)
    return sorted(found, reverse=True)


def keep(path: Path, data: bytes, now: datetime) -> None:
    """Raises OSError."""
    real, earlier = path.resolve(), kept(path)
    if earlier and earlier[0].path.read_bytes() == data:  # by a save that then failed
        return
    folder = real.parent / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    number = earlier[0].number + 1 if earlier else 1
    name = f"{real.name}.{number}.{now.astimezone(UTC):%Y%m%dT%H%M%SZ}.bak"
    files.replace(folder / name, data, mode=real.stat().st_mode & 0o600)
    for version in earlier[MAX_KEPT - 1 :]:
        version.path.unlink(missing_ok=True)
