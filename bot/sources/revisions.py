"""An item's `revision`: when its author last wrote in it, and a digest of what they wrote."""

from datetime import UTC, datetime

from bot.store.catalog import digest


def revision(written_at: float, content: object) -> str:
    return f"{written_at:.3f}-{digest(content)[:8]}"


def written_at(revision: object) -> datetime | None:
    """None for what is no revision."""
    try:
        return datetime.fromtimestamp(float(str(revision).partition("-")[0]), UTC)
    except (ValueError, OverflowError):
        return None
