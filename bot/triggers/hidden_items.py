"""What each rule has hidden: a count, and the names of the latest items."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Self

from pydantic import BaseModel
from sqlmodel import Session, col, delete, func, select, update

from bot.config.sources import MAX_ITEMS
from bot.sources import items
from bot.sources.reader import Look
from bot.sources.tables import TABLES
from bot.store.database import Database
from bot.store.tables import HiddenItem, Json, Rule, Trigger

MAX_KEPT = MAX_ITEMS  # for one rule. They also tell which items it has counted, so a whole look must fit.
MAX_URL_CHARS = 500
_AT_ONCE = 500  # keys in one query
_TABLE_KINDS = {table.type for table in TABLES.values()}


class Hidden(BaseModel):
    """An item that a rule hid in a look, and may not have counted yet."""

    rule: int
    source: str
    key: str
    title: str
    url: str | None = None

    @classmethod
    def of(cls, rule: int, source: str, look: Look, item: Json) -> Self:
        """A row of a built-in table is only numbered: it may be one person's, or have to be forgotten."""
        key, url = item["id"], items.url(item)
        if look.kind in _TABLE_KINDS:
            return cls(rule=rule, source=source, key=key, title=f"{source} {key}")
        return cls(rule=rule, source=source, key=key, title=items.title(item), url=url if url and _fits(url) else None)


def count(session: Session, now: datetime, hidden: Sequence[Hidden]) -> None:
    """Add those that their rules have not hidden before. The trigger is locked."""
    for (rule_id, source), group in groupby(sorted(hidden, key=_place), _place):
        if (rule := session.get(Rule, rule_id)) is None:  # it was removed while the run was under way
            continue
        by_key = {each.key: each for each in group}
        keys = list(by_key)
        for at in range(0, len(keys), _AT_ONCE):
            some = col(HiddenItem.key).in_(keys[at : at + _AT_ONCE])
            again = update(HiddenItem).where(col(HiddenItem.rule_id) == rule_id, col(HiddenItem.source) == source, some)
            for key in session.exec(again.values(hidden_at=now).returning(col(HiddenItem.key))).scalars():
                del by_key[key]
        rule.hidden += len(by_key)
        session.add_all(
            HiddenItem(rule_id=rule_id, hidden_at=now, **each.model_dump(exclude={"rule"})) for each in by_key.values()
        )


def latest(session: Session, rule_id: int, limit: int) -> list[HiddenItem]:
    newest_first = col(HiddenItem.hidden_at).desc(), col(HiddenItem.id).desc()
    query = select(HiddenItem).where(HiddenItem.rule_id == rule_id).order_by(*newest_first)
    return list(session.exec(query.limit(limit)))


def prune(db: Database, before: datetime) -> None:
    """Delete the rules of triggers that no longer exist, and the names of old items. A rule's count stays."""
    with db.write() as session:
        session.exec(delete(Rule).where(col(Rule.trigger_id).not_in(select(Trigger.id))))
        session.exec(delete(HiddenItem).where(col(HiddenItem.rule_id).not_in(select(Rule.id))))
        session.exec(delete(HiddenItem).where(col(HiddenItem.hidden_at) < before))
        crowded = select(HiddenItem.rule_id).group_by(col(HiddenItem.rule_id)).having(func.count() > MAX_KEPT)
        for rule_id in session.exec(crowded).all():
            its = col(HiddenItem.rule_id) == rule_id
            newest_first = col(HiddenItem.hidden_at).desc(), col(HiddenItem.id).desc()
            kept = select(HiddenItem.id).where(its).order_by(*newest_first).limit(MAX_KEPT)
            session.exec(delete(HiddenItem).where(its, col(HiddenItem.id).not_in(kept)))


def _place(hidden: Hidden) -> tuple[int, str]:
    return hidden.rule, hidden.source


def _fits(url: str) -> bool:
    return len(url) <= MAX_URL_CHARS
