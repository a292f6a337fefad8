"""Daily totals, which stay when records are pruned."""

from datetime import date

from sqlmodel import Session

from bot.store import prepared
from bot.store.tables import Run, Tally

_SUMS = [name for name in Tally.model_fields if name not in ("day", "name")]
_ADD = prepared.upsert(
    Tally,
    lambda insert: insert.on_conflict_do_update(
        index_elements=["day", "name"], set_={name: getattr(Tally, name) + insert.excluded[name] for name in _SUMS}
    ),
)


def name_of(run: Run) -> str:
    return run.trigger or f"({run.kind})"


def add(session: Session, day: date, name: str, **amounts: int) -> None:
    """Add to the columns of `Tally` that `amounts` names."""
    prepared.execute(session, _ADD, day=day, name=name, **dict.fromkeys(_SUMS, 0) | amounts)
