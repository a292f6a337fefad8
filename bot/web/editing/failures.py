"""Why the running triggers of a file are failing, to show beside their entries."""

from pathlib import Path

from sqlmodel import col, select

from bot.operations.ambient import Ambient
from bot.store.tables import Trigger
from bot.triggers import copies, health


def failures_in(ambient: Ambient, file: Path) -> dict[str, list[str]]:
    """By the name of the entry, which with `forEach` has one for each copy that fails."""
    failed = Trigger.file == file.name, col(Trigger.last_error).is_not(None), col(Trigger.removed_at).is_(None)
    with ambient.db.read() as session:
        rows = session.exec(select(Trigger).where(*failed).order_by(col(Trigger.id))).all()
    found: dict[str, list[str]] = {}
    for row in rows:
        if not health.switched_off(row, ambient.settings):
            reason = health.health_of(row, ambient.settings, ambient.now, None).reason
            found.setdefault(copies.entry_name(row), []).append(f"{row.name}: {reason}" if row.person else reason)
    return found
