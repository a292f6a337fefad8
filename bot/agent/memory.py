"""Facts, kept per person and per agent. What was learnt in a DM is private to it."""

import re
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import and_, bindparam, or_
from sqlmodel import Session, col, delete, select

from bot.agent.data import clip
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.sources import readers
from bot.store import values
from bot.store.privacy import readable
from bot.store.tables import Fact

DEFAULT_AGENT = "default"
MAX_FACTS = 50  # for each agent, person and reader, so that no DM can push out what others rely on
MAX_FACT_BYTES = 500

_OF_PEOPLE = and_(col(Fact.agent) == DEFAULT_AGENT, col(Fact.person).is_not(None))
_KNOWN = (
    select(Fact)
    .where(or_(col(Fact.agent) == bindparam("agent"), _OF_PEOPLE), readable(Fact.private_to, bindparam("reader")))
    .order_by(col(Fact.id).desc())
)
_KNOWN_ABOUT = _KNOWN.where(or_(col(Fact.person).is_(None), col(Fact.person).in_(bindparam("about"))))


def remember(
    session: Session,
    now: datetime,
    text: str,
    *,
    agent: str | None = None,
    person: str | None = None,
    private_to: str | None = None,
) -> Fact | None:
    """Keep a fact about `person`, or for the agent itself. Returns None if it is empty or known already."""
    text = clip(" ".join(text.split()), MAX_FACT_BYTES)
    if not text:
        return None
    agent = agent or DEFAULT_AGENT
    values.lock(session, f"facts:{agent}")
    known = session.exec(select(Fact).where(Fact.agent == agent, Fact.person == person).order_by(col(Fact.id))).all()
    same = [fact for fact in known if _gist(fact.text) == _gist(text)]
    if any(fact.private_to in (None, private_to) for fact in same):
        return None
    beside = [fact for fact in known if fact.private_to == private_to]
    superseded = same if private_to is None else []  # now that it was said in the open
    for old in superseded + beside[: max(0, len(beside) + 1 - MAX_FACTS)]:
        session.delete(old)
    fact = Fact(agent=agent, person=person, text=text, private_to=private_to, created_at=now)
    session.add(fact)
    session.flush()
    return fact


def recall(
    session: Session,
    audience: Audience,
    shared: Shared,
    *,
    agent: str | None = None,
    about: Sequence[str] | None = None,
    query: str = "",
) -> list[Fact]:
    """An agent's facts that the audience may see: the best match for `query` first, else the newest.

    Every agent also knows what conversations taught about people. `about` narrows facts on people to those people.
    """
    params = {"agent": agent or DEFAULT_AGENT, "reader": audience.reader, "about": list(about or ())}
    rows = session.exec(_KNOWN if about is None else _KNOWN_ABOUT, params=params).all()
    facts = [fact for fact in rows if readers.shows_fact(audience, shared, fact)]
    words = re.findall(r"\w+", query.casefold())
    if not words:
        return facts

    def matches(fact: Fact) -> int:
        return sum(word in line_of(fact).casefold() for word in words)

    return sorted(filter(matches, facts), key=matches, reverse=True)


def facts_about(session: Session, person: str) -> list[Fact]:
    """What to show a person of themselves: facts about them, and whatever was learnt in their DM. Newest first."""
    theirs = or_(col(Fact.person) == person, col(Fact.private_to) == person)
    query = select(Fact).where(theirs, readable(Fact.private_to, person)).order_by(col(Fact.id).desc())
    return list(session.exec(query))


def forget(session: Session, fact_id: int, person: str | None = None) -> bool:
    """Delete a fact; with `person`, only if it is one of theirs."""
    if person is not None and fact_id not in {fact.id for fact in facts_about(session, person)}:
        return False
    return bool(session.exec(delete(Fact).where(col(Fact.id) == fact_id)).rowcount)


def line_of(fact: Fact) -> str:
    return f"{fact.person}: {fact.text}" if fact.person else fact.text


def _gist(text: str) -> str:
    return text.casefold().rstrip(".!。 ")
