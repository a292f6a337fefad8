"""Facts, per person and agent. Each stays in its scope: its DM or private channel, and its sources' readers."""

import re
from collections.abc import Collection, Iterable, Sequence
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
MAX_FACTS = 50  # for each agent, person and scope, so that no DM or channel can push out what others rely on
MAX_FACT_BYTES = 500

_NUMBERED = re.compile(r"\[([0-9]+)\]|#?([0-9]+)$")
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
    channel: str | None = None,
    sources: Collection[str] = (),
) -> Fact | None:
    """Keep a fact about `person`, or for the agent itself.

    Returns None if it is empty, or known already wherever it would be used.
    """
    text = clip(" ".join(text.split()), MAX_FACT_BYTES)
    if not text:
        return None
    agent = agent or DEFAULT_AGENT
    values.lock(session, f"facts:{agent}")
    known = session.exec(select(Fact).where(Fact.agent == agent, Fact.person == person).order_by(col(Fact.id))).all()
    fact = Fact(
        agent=agent,
        person=person,
        text=text,
        private_to=private_to,
        channel=channel,
        sources=sorted(sources),
        created_at=now,
    )
    same = [old for old in known if _gist(old.text) == _gist(text)]
    if any(_covers(old, fact) for old in same):
        return None
    beside = [old for old in known if _covers(old, fact) and _covers(fact, old)]
    # What a person has now said in the open needs no copy in their own DM.
    superseded = [old for old in same if person and old.private_to == person and _covers(fact, old)]
    for old in superseded + beside[: max(0, len(beside) + 1 - MAX_FACTS)]:
        session.delete(old)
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
        text = f"{fact.person or ''} {_line(fact, audience)}".casefold()
        return sum(word in text for word in words)

    return sorted(filter(matches, facts), key=matches, reverse=True)


def named(facts: Sequence[Fact], name: str) -> list[Fact]:
    """Those that a model means by a number, by a fact's whole text, or else by a part of it."""
    if number := _NUMBERED.match(name.strip()):
        return [fact for fact in facts if str(fact.id) == (number[1] or number[2])]
    words = _gist(" ".join(name.split()))
    holding = [fact for fact in facts if words and words in _gist(fact.text)]
    return [fact for fact in holding if _gist(fact.text) == words] or holding


def forget(session: Session, fact_id: int) -> None:
    """The row alone. `runs.forgetting` also sees to its copies."""
    session.exec(delete(Fact).where(col(Fact.id) == fact_id))


def all_kept(session: Session, ids: Collection[int]) -> bool:
    return len(session.exec(select(Fact.id).where(col(Fact.id).in_(ids))).all()) == len(set(ids))


def lines(facts: Iterable[Fact], audience: Audience) -> list[str]:
    """As a model is shown them: each with its number, its date, and whom it is about."""
    return [_line(fact, audience) for fact in facts]


def _line(fact: Fact, audience: Audience) -> str:
    people = audience.people
    about = f", about {people.name(fact.person)}" if fact.person else ""
    return f"[{fact.id}] {fact.created_at.astimezone(people.zone(audience.person)):%Y-%m-%d}{about}: {fact.text}"


def _covers(wide: Fact, narrow: Fact) -> bool:
    """Whether the first is used wherever the second is."""
    in_place = wide.private_to in (None, narrow.private_to) and wide.channel in (None, narrow.channel)
    return in_place and set(wide.sources) <= set(narrow.sources)


def _gist(text: str) -> str:
    return text.casefold().rstrip(".!。 ")
