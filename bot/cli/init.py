import os
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal

# Name, starter file, mode and purpose. .env will hold secrets, so it is private from its first byte.
FILES = (
    ("triggers.yaml", "triggers.yaml", 0o666, "what wakes the bot"),
    ("HEARTBEAT.md", "HEARTBEAT.md", 0o666, "a checklist, which costs nothing until you fill it in"),
    (".env", "env.example", 0o600, "tokens and caps; keep it out of version control"),
)


def command(directory: Annotated[Path, typer.Argument(help="Where to write them.")] = Path()) -> None:
    """Write triggers.yaml, HEARTBEAT.md and .env to start from. It overwrites nothing, and asks nothing."""
    directory.mkdir(parents=True, exist_ok=True)
    rows = []
    for name, starter, mode, purpose in FILES:
        written = _write_new(directory / name, files("bot.config").joinpath("starter", starter).read_bytes(), mode)
        rows.append(
            ["wrote" if written else "kept", str(directory / name), purpose if written else "it was there already"]
        )
    terminal.table(None, rows)
    there = "" if directory.resolve() == Path.cwd() else f"In {directory}, "
    terminal.say(f"\n{there}`ambient run` starts the bot, with no keys needed. `ambient manifest` leads on to Slack.")


def _write_new(path: Path, content: bytes, mode: int) -> bool:
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
