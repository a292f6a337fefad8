"""The recent changes of each source, for replay."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Json


class SourceChange(SQLModel, table=True):
    """How one look at a source differed from the one before. The first row of a series holds a whole look."""

    __tablename__ = "source_changes"
    __table_args__ = (
        Index("ix_source_changes_series", "source", "watch_id", "view", "fingerprint", "id", "size"),
        NEVER_REUSE_IDS,
    )

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    source: str
    watch_id: int = Field(sa_type=Id)  # of the watch whose own link the source is; 0 for any other source
    view: str  # for whom it was read, and which days of a calendar
    fingerprint: str  # of what the source points at
    change: Json = Field(sa_type=JSON)
    digest: str  # of the look, so that an unchanged one is known without reading `change`
    size: int  # in bytes
    seen_at: datetime  # when the look was due, which is when a replay takes it
    read_at: datetime  # when it began
