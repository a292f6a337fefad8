"""Triggers' names. Each is unique, and stands in the trigger's runs, loose ends, messages and charges too."""

from itertools import count

from sqlmodel import Session, col, select, update

from bot.store import values
from bot.store.tables import Charge, LooseEnd, Message, Run, Tally, Trigger
from bot.triggers import copies, health


def rename(session: Session, row: Trigger, name: str) -> None:
    """The row is locked, and no other has that name."""
    if copies.is_copy(row) and row.failures:  # they are kept under its entry's name
        health.clear_notices(session, row)
    for table in (Run, LooseEnd, Message, Charge):
        session.exec(update(table).where(col(table.trigger) == row.name).values(trigger=name))
    taken = select(col(Tally.day)).where(Tally.name == name)
    session.exec(update(Tally).where(col(Tally.name) == row.name, col(Tally.day).not_in(taken)).values(name=name))
    row.name, row.spec = name, {**row.spec, "name": name}
    session.flush()


def free_name(session: Session, wish: str) -> str:
    """`wish`, or else that with a number. It stays free to the end of this write transaction.

    A watch that has ended gives its name up.
    """
    values.lock(session, "publish")
    rows = session.exec(select(Trigger)).all()
    ended = [row for row in rows if row.maker and row.removed_at]
    holding = (row for row in rows if not (row.maker and row.removed_at))
    taken = {name.casefold() for row in holding for name in (row.name, copies.entry_name(row))}
    names = (f"{wish} {number}" if number > 1 else wish for number in count(1))
    name = next(each for each in names if each.casefold() not in taken)
    for row in ended:
        if row.name.casefold() == name.casefold():
            rename(session, row, f"{row.name} (ended, {row.id})")
    return name
