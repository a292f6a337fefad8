"""Keeping the skills that reflection drafts."""

from datetime import datetime

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.approvals import skill_cards
from bot.conversations import skill_file
from bot.conversations.reflection_form import Draft
from bot.store.privacy import readable
from bot.store.tables import Run, Skill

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
    skill_cards.lock(session)
    if session.exec(select(Skill.id).where(Skill.name == text.name, readable(Skill.private_to, private_to))).first():
        return f"the skill {text.name} was drafted before"
    if session.exec(select(func.count()).where(col(Skill.status) == "draft")).one() >= MAX_WAITING:
        return f"a skill draft was dropped, as {MAX_WAITING} wait already"
    skill = Skill(name=text.name, description=text.description, body=text.body, private_to=private_to, created_at=now)
    session.add(skill)
    session.flush()
    skill_cards.propose(session, now, skill, "I noticed a procedure that could serve again.", run=run, footer=footer)
    return f"drafted the skill {skill.name}"
