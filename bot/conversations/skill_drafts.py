"""Skill drafts, and the cards on which they are decided."""

from datetime import datetime
from typing import Any

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.approvals import cards
from bot.conversations import skill_file
from bot.conversations.reflection_form import Draft
from bot.delivery.text import literal
from bot.store import values
from bot.store.privacy import readable
from bot.store.tables import Approval, Run, Skill

MAX_WAITING = 10
MAX_DRAFT_CHARS = 6000  # all of it must be read on the card


def harvest(session: Session, now: datetime, draft: Draft, run: Run, private_to: str | None, footer: str) -> str:
    """Keep a draft and send the owner its card. Returns what became of it, for the record."""
    try:
        text = skill_file.checked(draft.name, draft.description, draft.body)
    except ValueError as error:
        return f"a skill draft was dropped, as {error}"
    if len(text.body) > MAX_DRAFT_CHARS:
        return f"a skill draft was dropped, as it is longer than {MAX_DRAFT_CHARS:,} characters"
    lock(session)
    if session.exec(select(Skill.id).where(Skill.name == text.name, readable(Skill.private_to, private_to))).first():
        return f"the skill {text.name} was drafted before"
    if session.exec(select(func.count()).where(col(Skill.status) == "draft")).one() >= MAX_WAITING:
        return f"a skill draft was dropped, as {MAX_WAITING} wait already"
    skill = Skill(name=text.name, description=text.description, body=text.body, private_to=private_to, created_at=now)
    session.add(skill)
    session.flush()
    _card(session, now, skill, "I noticed a procedure that could serve again.", run=run, footer=footer)
    return f"drafted the skill {skill.name}"


def nudge(session: Session, now: datetime, skill_id: int, *, intro: str = "", **options: Any) -> Approval | None:
    """One more card for a draft; None if it is decided already. `options` are those of `cards.propose`."""
    lock(session)
    skill = session.get(Skill, skill_id, populate_existing=True)
    if skill is None or skill.status != "draft":
        return None
    return _card(session, now, skill, intro or "This skill draft still waits for a decision.", **options)


def decide(session: Session, now: datetime, skill: Skill, keep: bool, why: str) -> None:
    """Make it a skill or discard it, and withdraw the cards that still ask about it."""
    skill.status = "active" if keep else "discarded"
    cards.withdraw(session, now, _subject(skill), why)


def lock(session: Session) -> None:
    """Names are unique among the skills in use, and a draft is decided once."""
    values.lock(session, "skills")


def _subject(skill: Skill) -> str:
    return f"skill:{skill.id}"


def _card(session: Session, now: datetime, skill: Skill, intro: str, **options: Any) -> Approval:
    private = "It came from your DM, so it would be used only there." if skill.private_to else ""
    return cards.propose(
        session,
        now,
        kind="skill",
        title=f"Keep the skill {skill.name}",
        intro=" ".join(part for part in (intro, literal(private)) if part),
        shown=f"{skill.description}\n\n{skill.body}",
        proposal={"skill_id": skill.id},
        subject=_subject(skill),
        expires_after=None,
        private_to=skill.private_to,
        **options,
    )
