from pathlib import Path
from typing import Annotated

import typer

from bot.app import open_ambient
from bot.cli import terminal
from bot.cli.environment import load_settings
from bot.clock import SystemClock
from bot.engine.reload import publish_for_command
from bot.engine.rescue import anyone_serves
from bot.operations.backup import restore, summary
from bot.settings import Settings
from bot.units import counted


def command(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A backup, or an installation's ambient.db.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the database holds, after backing that up here.")
    ] = False,
) -> None:
    """Fill the database that DATABASE_URL names from a backup. Either may be SQLite's or PostgreSQL's."""
    settings, now = load_settings(), SystemClock().now()
    keep_replaced = Path(f"ambient-replaced-{now:%Y%m%d-%H%M%S}.db") if replace else None
    restored = restore(settings.database_url, path, now, keep_replaced=keep_replaced)
    terminal.say(f"Restored {summary(restored.rows)}.")
    if restored.replaced:
        terminal.say(f"What the database held before is in {restored.replaced}.")
    running = _publish_if_running(settings)
    if restored.unfinished_runs:
        when = "now" if running else "when `ambient run` starts"
        terminal.say(f"{counted(restored.unfinished_runs, 'unfinished run')} will carry on {when}.")
    if restored.was_running and restored.waiting_cards:
        terminal.warn(
            f"Ambient was running when this was taken, with these cards waiting: "
            f"{', '.join(map(str, restored.waiting_cards))}. If one has been approved since, "
            "`ambient reject` it now, or its ✅ may count a second time."
        )


def _publish_if_running(settings: Settings) -> bool:
    """A running process publishes its files only when they change, so it would follow the backup's instead."""
    ambient = open_ambient(settings)
    try:
        with ambient.db.read() as session:
            running = anyone_serves(session, ambient.now)
        if running:
            publish_for_command(ambient.services)
        return running
    finally:
        ambient.db.close()
