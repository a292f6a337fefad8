"""The weekly note: what each trigger cost, and whether anybody answered. It needs no model."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlmodel import Session, col, func

from bot.delivery import outbox
from bot.delivery.text import literal
from bot.money import dollars
from bot.store import values
from bot.store.tables import LooseEnd, LooseEndKind, LooseEndStatus, Message, Tally, Trigger
from bot.units import counted

KIND = "weekly-note"
MONDAYS_AT = time(9)
UNANSWERED_FROM = 3  # posts in the week, so that a trigger that seldom speaks is not blamed
MAX_ROWS = 30
_LAST_WEEK = "weekly_note.monday"


class _Row(NamedTuple):
    name: str
    cost: int
    posts: int
    replies: int
    reactions: int


def post_weekly_note(session: Session, now: datetime, zone: ZoneInfo) -> Message | None:
    """From Monday 09:00, tell the owner of the week before, once. A week in which nothing happened gets no note."""
    today = now.astimezone(zone).date()
    monday = today - timedelta(days=today.weekday())
    if now < datetime.combine(monday, MONDAYS_AT, zone) or values.get(session, _LAST_WEEK) == monday.isoformat():
        return None
    values.put(session, _LAST_WEEK, monday.isoformat())
    first, last = monday - timedelta(days=7), monday - timedelta(days=1)
    rows = _rows(session, first, last)
    dismissed = _dismissed(session, datetime.combine(first, time(0), zone), datetime.combine(monday, time(0), zone))
    if not (rows or dismissed) or not values.put_new(session, f"weekly_note:{monday}", True):
        return None
    running = select(col(Trigger.name)).where(
        col(Trigger.enabled), col(Trigger.removed_at).is_(None), col(Trigger.paused_by).is_(None)
    )
    text = "\n\n".join(filter(None, (_note(first, last, rows, set(session.scalars(running))), dismissed)))
    return outbox.post(session, now, text, kind=KIND, footer="weekly note · no model", unasked=True)


def _rows(session: Session, first: date, last: date) -> list[_Row]:
    """Dearest first. What people scheduled for themselves is theirs alone, so it shows as one row with no name."""
    sums = (func.sum(column) for column in (Tally.cost, Tally.posts, Tally.replies, Tally.reactions))
    query = select(col(Tally.name), *sums).where(col(Tally.day).between(first, last)).group_by(col(Tally.name))
    asked_for = col(Trigger.person).is_not(None) | col(Trigger.maker).is_not(None)  # a channel may be private too
    personal = set(session.scalars(select(col(Trigger.name)).where(asked_for)))
    rows = [_Row(name, *map(int, amounts)) for name, *amounts in session.connection().execute(query)]
    rows = [*(row for row in rows if row.name not in personal), _sum("(personal)", rows, personal)]
    return sorted((row for row in rows if row.cost or row.posts), key=lambda row: (-row.cost, -row.posts, row.name))


def _dismissed(session: Session, start: datetime, end: datetime) -> str:
    """How often `listen` was wrong, if it raised anything. A reminder was asked for, so it does not count."""
    raised = select(col(LooseEnd.kind), col(LooseEnd.status)).where(
        col(LooseEnd.raised_at) >= start,
        col(LooseEnd.raised_at) < end,
        col(LooseEnd.kind) != LooseEndKind.ALERT,
        col(LooseEnd.reminds).is_(None),
    )
    found = session.connection().execute(raised).all()
    if not found:
        return ""
    kinds = (counted(count, kind) for kind, count in sorted(Counter(row.kind for row in found).items(), reverse=True))
    dismissed = sum(row.status == LooseEndStatus.DISMISSED for row in found)
    share = f"{dismissed} of {len(found)} ({dismissed / len(found):.0%})"
    return f"**Loose ends:** I raised {' and '.join(kinds)}. Dismissed with “Not one”: {share}."


def _sum(name: str, rows: list[_Row], names: set[str]) -> _Row:
    return _Row(name, *(sum(int(row[column]) for row in rows if row.name in names) for column in range(1, 5)))


def _note(first: date, last: date, rows: list[_Row], running: set[str]) -> str:
    total = _sum("", rows, {row.name for row in rows})
    posts = f"{total.posts} {'post' if total.posts == 1 else 'posts'}"
    parts = [f"**The week of {first.day} {first:%b} to {last.day} {last:%b}:** {dollars(total.cost)} for {posts}."]
    rest = {row.name for row in rows[MAX_ROWS:]}
    shown = [*rows[:MAX_ROWS], *([_sum(f"({len(rest)} more)", rows, rest)] if rest else [])]
    table = ["| Trigger | Cost | Posts | Replies | Reactions |", "|---|---|---|---|---|"]
    table += [f"| {literal(r.name)} | {dollars(r.cost)} | {r.posts} | {r.replies} | {r.reactions} |" for r in shown]
    parts += ["\n".join(table)] if rows else []
    unanswered = [
        f"- **{literal(row.name)}**: {row.posts} posts, {dollars(row.cost)}"
        for row in rows
        if row.name in running and row.posts >= UNANSWERED_FROM and not (row.replies or row.reactions)
    ]
    if unanswered:
        parts += ["Nobody replied or reacted to these:", "\n".join(unanswered[:MAX_ROWS])]
        parts.append(
            "If one is not worth reading, press Less like this or Mute on its next post, or run `ambient pause NAME`."
        )
    return "\n\n".join(parts)
