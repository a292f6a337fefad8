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


class Sifting(SQLModel, table=True):
    """One message, for one trigger. It holds none of the message's words."""

    __tablename__ = "siftings"
    __table_args__ = (
        Index("ix_siftings_due", "trigger_id", "due_at"),
        Index("ix_siftings_place", "channel", "ts"),
    )

    trigger_id: int = Field(primary_key=True, sa_type=Id)
    channel: str = Field(primary_key=True)
    ts: str = Field(primary_key=True)
    words: str  # a digest of its text, which tells an edit
    written_at: datetime = Field(index=True)
    author: str | None = None
    thread_ts: str | None = None

    kind: str | None = None  # a LooseEndKind
    fate: str = Fate.NOTHING
    why: str | None = None  # it was settled, in our own words
    promised_for: datetime | None = None  # a promise's time, as last moved
    due_at: datetime | None = None  # when a look next takes it up
    judged_on: str | None = None  # a digest of what the model was shown when it found it open
    verdicts: int = 0
    tries: int = 0  # paid requests that gave no verdict on it
