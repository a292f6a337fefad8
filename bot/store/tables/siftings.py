"""What each `listen` trigger has made of the messages that it heard."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import Id


class Fate(StrEnum):
    NOTHING = "nothing"  # it is neither a question nor a promise
    PENDING = "pending"
    RULE = "rule"  # settled by a free rule
    MODEL = "model"  # settled by the model
    RAISED = "raised"


class Sifted(SQLModel):
    """One message, for one trigger. It holds none of the message's words."""

    trigger_id: int = Field(primary_key=True, sa_type=Id)
    channel: str = Field(primary_key=True)
    ts: str = Field(primary_key=True)
    words: str  # a digest of its text
    written_at: datetime = Field(index=True)
    edited_at: datetime | None = None
    author: str | None = None
    thread_ts: str | None = None

    kind: str | None = None  # a LooseEndKind
    fate: str = Fate.NOTHING
    why: str | None = None  # it was settled, in our own words
    promised_for: datetime | None = None  # a promise's time, as last moved
    due_at: datetime | None = None  # when a look next takes it up
    judged_on: str | None = None  # digests of what had been said when the model found it open
    verdicts: int = 0
    tries: int = 0  # paid requests that gave no verdict on it


class Sifting(Sifted, table=True):
    __tablename__ = "siftings"
    __table_args__ = (Index("ix_siftings_due", "trigger_id", "due_at"),)
