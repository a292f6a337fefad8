"""The recent changes of each source, for replay."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Json


class SourceChange(SQLModel, table=True):
    """How one look at a source differed from the one before."""

    __tablename__ = "source_changes"
    __table_args__ = (Index("ix_source_changes_source", "source", "fingerprint", "id"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    source: str
    fingerprint: str  # of what the source points at, and for whom
    change: Json = Field(sa_type=JSON)
    size: int  # of `change`, in bytes
    seen_at: datetime = Field(index=True)
