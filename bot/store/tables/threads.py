"""Conversations with people."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Prose


class Thread(SQLModel, table=True):
    __tablename__ = "threads"
    __table_args__ = (UniqueConstraint("channel", "thread_ts", name="uq_threads_place"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    channel: str
    thread_ts: str
    title: str = Field(default="", sa_type=Prose)  # how it began
    person: str | None = None  # the last who wrote
    private_to: str | None = None
    outcome: str | None = None  # as reflection last judged it
    last_message_at: datetime = Field(index=True)
    created_at: datetime

    @property
    def lane(self) -> str:
        return f"thread:{self.id}"
