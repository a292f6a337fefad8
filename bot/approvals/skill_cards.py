"""The cards on which skill drafts are decided."""

from datetime import datetime
from typing import Any

from sqlmodel import Session

from bot.approvals import cards
from bot.delivery.text import literal
from bot.store import values
from bot.store.tables import Approval, Skill


def nudge(session: Session, now: datetime, skill_id: int, *, intro: str = "", **options: Any) -> Approval | None:
    """One more card for a draft; None if it is decided already. `options` are those of `cards.propose`."""
    lock(session)
    skill = session.get(Skill, skill_id, populate_existing=True)
    if skill is None or skill.status != "draft":
        return None
    return propose(session, now, skill, intro or "This skill draft still waits for a decision.", **options)


def decide(session: Session, now: datetime, skill: Skill, keep: bool, why: str) -> None:
    """Make it a skill or discard it, and withdraw the cards that still ask about it."""
    skill.status = "active" if keep else "discarded"
    cards.withdraw(session, now, _subject(skill), why)


def lock(session: Session) -> None:
    """Names are unique among the skills in use, and a draft is decided once."""
    values.lock(session, "skills")


def _subject(skill: Skill) -> str:
    return f"skill:{skill.id}"


def propose(session: Session, now: datetime, skill: Skill, intro: str, **options: Any) -> Approval:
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
