"""The outbox."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Json, Prose


class Message(SQLModel, table=True):
    __tablename__ = "messages"
    __table_args__ = (Index("ix_messages_place", "channel", "ts"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    key: str = Field(unique=True)  # the outbox id that a post carries; random, as workspaces outlive databases
    kind: str = "post"  # post, card, reply, notice…
    run_id: int | None = Field(default=None, index=True, sa_type=Id)
    trigger: str | None = Field(default=None, index=True)
    approval_id: int | None = Field(default=None, index=True, sa_type=Id)
    private_to: str | None = None

    to: str  # `owner`, or anything that `channel:` takes
    parent_id: int | None = Field(default=None, index=True, sa_type=Id)  # the message in whose thread it goes
    thread_ts: str | None = None
    text: str = Field(sa_type=Prose)  # Markdown
    footer: str = Field(default="", sa_type=Prose)  # plain text
    buttons: list[Json] = Field(default_factory=list, sa_type=JSON)
    mention: list[str] = Field(default_factory=list, sa_type=JSON)

    status: str = Field(default="pending", index=True)  # pending, sending, sent, held, folded or undelivered
    due_at: datetime | None = Field(default=None, index=True)  # when the courier should next look at it
    attempts: int = 0
    fence: int = 0
    error: str | None = Field(default=None, sa_type=Prose)
    channel: str | None = None  # where it landed: a Slack id, `inbox`, or a name from `channels`
    ts: str | None = None
    sent_at: datetime | None = None
    created_at: datetime = Field(index=True)
