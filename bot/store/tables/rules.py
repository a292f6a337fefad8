"""Rules, and what they have hidden."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Prose


class Rule(SQLModel, table=True):
    """An expression that hides items from a trigger, or else a standing instruction to its model."""

    __tablename__ = "rules"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    trigger_id: int = Field(index=True, sa_type=Id)
    expression: str | None = Field(default=None, sa_type=Prose)
    instruction: str | None = Field(default=None, sa_type=Prose)
    hides_alerts: bool = False  # it was asked for at a threshold's or an urgent trigger's alert
    maker: str | None = None  # None for an `ignore` of the trigger's own entry
    hidden: int = 0  # how many items it has hidden
    created_at: datetime


class HiddenItem(SQLModel, table=True):
    __tablename__ = "hidden_items"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    rule_id: int = Field(index=True, sa_type=Id)
    source: str
    key: str = Field(sa_type=Prose)  # the item's id
    title: str = Field(sa_type=Prose)
    url: str | None = Field(default=None, sa_type=Prose)
    hidden_at: datetime = Field(index=True)
