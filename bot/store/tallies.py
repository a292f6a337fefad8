"""Daily totals, which stay when records are pruned."""

from datetime import date

from sqlmodel import Session

from bot.store.database import insert
from bot.store.tables import Run, Tally


def name_of(run: Run) -> str:
    return run.trigger or f"({run.kind})"


def add(session: Session, day: date, name: str, **amounts: int) -> None:
    """Add to the columns of `Tally` that `amounts` names."""
    statement = insert(session, Tally).values(day=day, name=name, **amounts)
    sums = {column: getattr(Tally, column) + statement.excluded[column] for column in amounts}
    session.exec(statement.on_conflict_do_update(index_elements=["day", "name"], set_=sums))
