"""Small facts about the installation as a whole."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Prose


class Value(SQLModel, table=True):
    __tablename__ = "kept_values"

    key: str = Field(primary_key=True)
    value: Any = Field(sa_type=JSON)


class Notice(SQLModel, table=True):
    """A cause of trouble that the owner has been told of. The row stands until the cause is gone."""

    __tablename__ = "notices"

    key: str = Field(primary_key=True)
    text: str = Field(sa_type=Prose)  # Markdown
    since: datetime


class Event(SQLModel, table=True):
    """Something that arrived from outside and must count once: a webhook's body, or a Slack event's id."""

    __tablename__ = "events"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    key: str = Field(unique=True, sa_type=Prose)
    source: str = Field(index=True)
    payload: Any = Field(default=None, sa_type=JSON)
    received_at: datetime = Field(index=True)
