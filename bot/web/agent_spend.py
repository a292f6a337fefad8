"""What each agent has spent, from the daily totals that the triggers' and the overview's figures come from."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import func
from sqlmodel import Session, select

from bot.agent.memory import DEFAULT_AGENT
from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.operations.views import Money, View, named
from bot.store.tables import Day, Tally, Trigger


class Spend(View):
    routines: Money = named("routines_usd")  # with what they delegated
    chat: Money = named("chat_usd")  # all of the chat cap
    other: Money = named("other_usd")  # reflection, follow-ups, and triggers that are gone

    @property
    def total(self) -> int:
        return self.routines + self.chat + self.other


def agent_of(ambient: Ambient, trigger: Trigger, slugs: Collection[str]) -> str:
    """One whose entry cannot be read here, or whose agent has gone, is still somebody's."""
    slug = str(spec.agent if (spec := spec_of(ambient, trigger)) else trigger.spec.get("agent"))
    return slug if slug in slugs else DEFAULT_AGENT


def spent(ambient: Ambient, session: Session, slugs: Collection[str], days: int) -> dict[str, Spend]:
    """In the last UTC days. What is of no agent's trigger is the default agent's, so the agents' sum is the whole."""
    since = ambient.now.date() - timedelta(days=days)
    by_cap = select(Day.cap, func.sum(Day.spent)).where(Day.day > since).group_by(Day.cap)
    by_name = select(Tally.name, func.sum(Tally.cost)).where(Tally.day > since).group_by(Tally.name)
    caps, costs = ({key: int(cost) for key, cost in session.exec(sums)} for sums in (by_cap, by_name))
    routines: dict[str, int] = defaultdict(int)
    other: dict[str, int] = defaultdict(int)
    for trigger in session.exec(select(Trigger)):
        (other if trigger.removed_at else routines)[agent_of(ambient, trigger, slugs)] += costs.get(trigger.name, 0)
    other[DEFAULT_AGENT] += max(0, caps.get("ambient", 0) - sum(routines.values()) - sum(other.values()))
    chat = {DEFAULT_AGENT: caps.get("chat", 0)}
    return {slug: Spend(routines=routines[slug], chat=chat.get(slug, 0), other=other[slug]) for slug in slugs}
