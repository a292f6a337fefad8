"""The built-in sources that read Ambient's own tables. Each shows only what its reader may see."""

from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import or_
from sqlmodel import Session, col, select

from bot.config.sources import MAX_ITEMS
from bot.sources.visit import Found
from bot.store.privacy import readable
from bot.store.tables import Approval, Fact, Goal, Skill, Thread, Trigger

RECENT = timedelta(days=7)  # how long a quiet thread or a finished goal is still listed
HOUR = timedelta(hours=1)


def skill_drafts(session: Session, now: datetime, reader: str | None) -> Found:
    query = select(Skill).where(Skill.status == "draft", readable(Skill.private_to, reader))
    items = [
        {
            "id": skill.id,
            "name": skill.name,
            "description": skill.description,
            "created_at": skill.created_at,
            "pending_days": max((now - skill.created_at).days, 0),
        }
        for skill in session.exec(query.order_by(col(Skill.id)).limit(MAX_ITEMS))
    ]
    return Found(items, "skill drafts", ["name", "description"])


def threads(session: Session, now: datetime, reader: str | None) -> Found:
    query = select(Thread).where(col(Thread.last_message_at) > now - RECENT, readable(Thread.private_to, reader))
    items = [
        {
            "id": thread.id,
            "title": thread.title,
            "channel": thread.channel,
            "person": thread.person,
            "outcome": thread.outcome or "open",
            "last_message_at": thread.last_message_at,
            "quiet_hours": max((now - thread.last_message_at) // HOUR, 0),
        }
        for thread in session.exec(query.order_by(col(Thread.last_message_at).desc()).limit(MAX_ITEMS))
    ]
    return Found(items, "threads", ["outcome", "last_message_at"])


def approvals(session: Session, now: datetime, reader: str | None) -> Found:
    query = select(Approval).where(Approval.status == "pending", readable(Approval.private_to, reader))
    items = [
        {
            "id": approval.id,
            "title": approval.title,
            "kind": approval.kind,
            "trigger": approval.trigger,
            "created_at": approval.created_at,
            "expires_at": approval.due_at,
            "pending_hours": max((now - approval.created_at) // HOUR, 0),
        }
        for approval in session.exec(query.order_by(col(Approval.id)).limit(MAX_ITEMS))
    ]
    return Found(items, "waiting approvals", ["title"])


def runs(session: Session, now: datetime, reader: str | None) -> Found:
    """Triggers in trouble, not single runs: a trigger that watches this must not be woken by its own."""
    query = select(Trigger).where(
        or_(col(Trigger.failures) > 0, col(Trigger.disabled_at).is_not(None)),
        col(Trigger.enabled),
        col(Trigger.removed_at).is_(None),
        col(Trigger.paused_by).is_(None),
        readable(Trigger.person, reader),
    )
    items = [
        {
            "id": trigger.name,
            "name": trigger.name,
            "status": "disabled" if trigger.disabled_at else "failing",
            "failures": trigger.failures,
            "error": trigger.last_error,
            "last_ok_at": trigger.last_ok_at,
        }
        for trigger in session.exec(query.order_by(col(Trigger.name)).limit(MAX_ITEMS))
    ]
    return Found(items, "failing triggers", ["status"])


def memory(session: Session, now: datetime, reader: str | None) -> Found:
    query = select(Fact).where(readable(Fact.private_to, reader))
    items = [
        {"id": fact.id, "text": fact.text, "agent": fact.agent, "person": fact.person, "created_at": fact.created_at}
        for fact in session.exec(query.order_by(col(Fact.id).desc()).limit(MAX_ITEMS))
    ]
    return Found(items, "remembered facts", ["text"])


def goals(session: Session, now: datetime, reader: str | None) -> Found:
    current = or_(col(Goal.status).in_(("active", "paused")), col(Goal.updated_at) > now - RECENT)
    query = select(Goal).where(current, readable(Goal.private_to, reader))
    items = [
        {
            "id": goal.id,
            "title": goal.title,
            "agent": goal.agent,
            "status": goal.status,
            "progress": goal.progress,
            "reading": goal.reading,
            "measure": goal.measure,
            "deadline": goal.deadline,
        }
        for goal in session.exec(query.order_by(col(Goal.id)).limit(MAX_ITEMS))
    ]
    return Found(items, "goals", ["title", "status", "progress", "reading", "deadline"])


TABLES: dict[str, Callable[[Session, datetime, str | None], Found]] = {
    table.__name__: table for table in (skill_drafts, threads, approvals, runs, memory, goals)
}
