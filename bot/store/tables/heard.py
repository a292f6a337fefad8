"""The messages among which a `listen` trigger finds loose ends."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import Json, Prose


class HeardMessage(SQLModel, table=True):
    """A message of a channel that is listened to. It is kept only while it may bear on a loose end."""

    __tablename__ = "heard_messages"
    __table_args__ = (Index("ix_heard_messages_channel_time", "channel", "written_at"),)

    channel: str = Field(primary_key=True)  # its id
    ts: str = Field(primary_key=True)
    thread_ts: str | None = Field(default=None, index=True)  # of its root, if it is a reply
    person: str | None = None  # None for most apps
    by_bot: bool = False
    text: str = Field(sa_type=Prose)  # plain, with people as <@U123>
    has_files: bool = False
    reactions: Json = Field(default_factory=dict, sa_type=JSON)  # the people, by the name of each reaction
    written_at: datetime = Field(index=True)
