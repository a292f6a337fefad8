"""The one rule that keeps what was said in a DM out of channels and other people's DMs."""

from typing import Any

from sqlalchemy import BindParameter, ColumnElement, or_
from sqlmodel import col


def readable(private_to: Any, reader: str | BindParameter[Any] | None) -> ColumnElement[bool]:
    """Rows that may reach `reader`: a person in their own DM, or None for a place that others can read."""
    column = col(private_to)
    return column.is_(None) if reader is None else or_(column.is_(None), column == reader)
