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
    opener_id: int | None = Field(default=None, index=True, sa_type=Id)  # our own first message, until it has a ts
    title: str = Field(default="", sa_type=Prose)  # how it began
    person: str | None = None  # the last who wrote
    private_to: str | None = None
    addressed: bool = False  # somebody has talked to the bot here, and not only under its post
    outcome: str | None = None  # as reflection last judged it: resolved, partial or open
    reflected_to: int = Field(default=0, sa_type=Id)  # the last turn that reflection has seen
    stopped: bool = False  # nothing may wake here until a person writes to the bot again
    follow_ups: int = 0  # how many have fired, ever
    last_follow_up_at: datetime | None = None
    line_id: int | None = Field(default=None, sa_type=Id)  # the message that announces the pending follow-up
    last_message_at: datetime = Field(index=True)
    created_at: datetime

    @property
    def lane(self) -> str:
        """Also the name of its transcript."""
        return f"thread:{self.id}"
