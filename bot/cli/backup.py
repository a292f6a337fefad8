from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.environment import load_settings
from bot.clock import SystemClock
from bot.operations.backup import back_up, summary


def command(
    path: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="A new file, or a directory for one named by the time.")
    ] = Path(),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
) -> None:
    """Copy the database into one file, also while Ambient runs. triggers.yaml and .env are not in it."""
    if path.is_dir():
        path /= f"ambient-backup-{SystemClock().now():%Y%m%d-%H%M%S}.db"
    rows = back_up(load_settings().database_url, path, overwrite=overwrite)
    terminal.say(f"Wrote {path}: {summary(rows)}.")
