"""Statements that every run needs are built once, with `bindparam`.

Building one, and passing it through the ORM, costs several times what the database then takes to run it.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import CursorResult, Executable
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, SQLModel

Insert = postgresql.Insert | sqlite.Insert


def upsert(table: type[SQLModel], build: Callable[[Insert], Executable]) -> dict[str, Executable]:
    """An INSERT with `on_conflict_do_…`, for each database."""
    return {"sqlite": build(sqlite.insert(table)), "postgresql": build(postgresql.insert(table))}


def execute(
    session: Session, statement: Executable | dict[str, Executable], /, **values: Any
) -> "CursorResult[*tuple[Any, ...]]":
    """Gives columns, not rows of a table, and does not update the rows that the session has loaded."""
    session.flush()
    connection = session.connection()
    return connection.execute(statement[connection.dialect.name] if isinstance(statement, dict) else statement, values)
