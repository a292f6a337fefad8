"""The cheap questions that every open page asks."""

from sqlalchemy import func
from sqlmodel import col, select

from bot.approvals import failures
from bot.operations.ambient import Ambient
from bot.store import values
from bot.store.catalog import VERSION, digest
from bot.store.tables import Approval, Day, Goal, LooseEnd, Message, Notice, Phase, Rule, Run, Trigger
from bot.triggers.health import ALL_PAUSED

_TRIGGER_MARKS = (Trigger.last_error, Trigger.disabled_at, Trigger.snoozed_until, Trigger.removed_at)


def pulse(ambient: Ambient) -> str:
    """Changes when a page is worth loading again. A page that this misses catches up within 20 seconds."""
    signs = (
        select(func.max(Run.updated_at)),
        select(func.max(Run.id)),
        select(func.count()).where(col(Run.phase).in_([Phase.DUE, Phase.ACTIVE])),
        select(func.max(Message.id)),
        select(func.count()).where(col(Message.due_at).is_not(None)),
        select(func.count()).where(Approval.status == "pending"),
        select(func.count()).select_from(Notice),
        select(func.max(Goal.updated_at)),
        select(func.count(col(Rule.id)), func.max(Rule.id), func.sum(Rule.hidden)),
        select(func.max(LooseEnd.id), func.count(col(LooseEnd.closed_at)), func.count(col(LooseEnd.ended_at))),
        select(func.max(Trigger.planned_at), func.count(col(Trigger.next_fire_at)), func.sum(Trigger.failures)),
        select(*(func.count(col(each)) for each in _TRIGGER_MARKS)),
        select(Day.cap, Day.spent, Day.reserved).where(Day.day == ambient.now.date()).order_by(Day.cap),
    )
    with ambient.db.read() as session:
        kept = [values.get(session, key) for key in (ALL_PAUSED, VERSION)]
        return digest(
            [kept, failures.undismissed(session), *(session.connection().execute(sign).all() for sign in signs)]
        )
