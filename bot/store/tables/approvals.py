"""Stored proposals."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from bot.store.tables.base import NEVER_REUSE_IDS, Id, Json, Prose


class Approval(SQLModel, table=True):
    __tablename__ = "approvals"
    # A subject holds an item's id, which may be longer than PostgreSQL's usual index takes.
    __table_args__ = (Index("ix_approvals_subject", "subject", postgresql_using="hash"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True, sa_type=Id)
    kind: str  # what a yes does: action, tool, skill, schedule…
    title: str = Field(sa_type=Prose)  # plain text
    intro: str = Field(default="", sa_type=Prose)  # Markdown above the proposal
    shown: str = Field(default="", sa_type=Prose)  # plain text: exactly what would run
    proposal: Json = Field(sa_type=JSON)  # all that is needed to do it, with ${NAME} unexpanded
    subject: str | None = Field(default=None, sa_type=Prose)  # what it is about, for withdrawing it
    run_id: int | None = Field(default=None, index=True, sa_type=Id)  # the run that proposed it
    trigger: str | None = None
    person: str | None = None  # who may decide it, where that is not the approvers
    private_to: str | None = None
    editable: bool = False
    revision: int = 0  # how often it was edited
    message_id: int | None = Field(default=None, sa_type=Id)  # the card that shows this revision
    place: Json | None = Field(default=None, sa_type=JSON)  # Auto Pilot has no card: where its result is told

    status: str = Field(default="pending", index=True)  # pending, approved, rejected, expired or withdrawn
    due_at: datetime | None = Field(default=None, index=True)  # pending: when it expires; approved: when to check on it
    decided_by: str | None = None
    decided_at: datetime | None = None
    verdict: str = Field(default="", sa_type=Prose)  # plain text: who decided, or why nobody can any more
    started_at: datetime | None = None  # set once, before the action starts
    finished_at: datetime | None = None
    result: str | None = Field(default=None, sa_type=Prose)  # as people are shown it
    returned: Json | None = Field(default=None, sa_type=JSON)  # the whole `Result`, for the agent that asked
    created_at: datetime
