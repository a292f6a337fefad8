"""What a span would cost, worked out from the schedules, where a simulation has played only its beginning."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import select

from bot.budget.prices import price_of
from bot.clock import next_utc_day
from bot.engine.slot_count import TICK, count_slots
from bot.money import micros
from bot.operations.estimates import bare_request
from bot.operations.views import Money, View, named
from bot.schedule import Cron, Hours, Schedule, next_slot
from bot.simulation.model import Habit, usage_of
from bot.simulation.simulate import Simulation, TriggerSpend, worst_case
from bot.simulation.stage import Stage
from bot.store.tables import Trigger
from bot.triggers.spec import TriggerType, typed


class TriggerEstimate(View):
    name: str
    looks: int
    cost: Money = named("cost_usd")


class Estimate(View):
    triggers: list[TriggerEstimate]
    cost: Money = named("cost_usd")
    worst_case: Money = named("worst_case_usd")
    capped: bool  # on some day, the triggers ask for more than the cap


@dataclass(frozen=True)
class Planned:
    spec: TriggerType
    schedule: Schedule
    hours: Hours | None
    first: datetime

    @property
    def asks_with_no_news(self) -> bool:
        return self.spec.needs_model and not self.spec.is_polled

    def slots(self, start: datetime, end: datetime) -> int:
        """An interval counts from its first slot, and a cron schedule from wherever it is asked."""
        if isinstance(self.schedule, Cron):
            first = next_slot(self.schedule, self.hours, max(start, self.first) - TICK)
            return count_slots(self.schedule, self.hours, first, end) if first else 0
        before, in_all = (count_slots(self.schedule, self.hours, self.first, each) for each in (start, end))
        return in_all - before


def planned_on(stage: Stage) -> dict[str, Planned]:
    """The triggers that will run, by name. Call it before anything is played."""
    with stage.db.read() as session:
        rows = session.exec(select(Trigger)).all()
    planned = {}
    for row in rows:
        spec, zone = typed(stage.ambient.services.catalog.spec(row)), stage.cast.zone(row.person)
        if row.next_fire_at:
            planned[row.name] = Planned(spec, spec.cadence(zone), spec.hours(zone), row.next_fire_at)
    return planned


def estimate(
    stage: Stage, planned: Mapping[str, Planned], played: Simulation, habits: Mapping[str, Habit], end: datetime
) -> Estimate:
    """Every slot up to `end` is counted, however little was played. A trigger that waits for news costs what it did."""
    spends = {each.name: each for each in played.triggers}
    asking = {name: each.spec for name, each in planned.items() if each.asks_with_no_news}
    prices = {name: _price(stage, spec, spends[name], habits.get(name)) for name, spec in asking.items()}
    costs = Counter({name: each.cost for name, each in spends.items() if name not in asking})
    looks, worst, capped = Counter[str](), 0, False
    for day in _days(stage.start, end):
        slots = {name: each.slots(*day) for name, each in planned.items()}
        wanted = {name: _within_own_limit(spec, slots[name] * prices[name]) for name, spec in asking.items()}
        looks.update(slots)
        costs.update(_within_cap(wanted, asking, played.cap))
        worst += min(played.cap, sum(worst_case(planned[name].spec, count) for name, count in slots.items()))
        capped |= sum(wanted.values()) > played.cap
    triggers = [TriggerEstimate(name=name, looks=looks[name], cost=costs[name]) for name in spends]
    return Estimate(triggers=triggers, cost=costs.total(), worst_case=max(worst, costs.total()), capped=capped)


def _days(start: datetime, end: datetime) -> Iterator[tuple[datetime, datetime]]:
    """In UTC, as the cap is."""
    while start < end:
        yield start, min(next_utc_day(start), end)
        start = next_utc_day(start)


def _price(stage: Stage, spec: TriggerType, played: TriggerSpend, habit: Habit | None) -> int:
    """Of one run: as it was played, or else as the stand-in would bill its request."""
    if played.model_calls:
        return played.cost // played.model_calls
    shared = stage.loaded.shared
    request = bare_request(stage.ambient.settings, shared, spec)
    if habit is None or request.problem or "max_tokens" not in request.request:
        return request.expected
    usage = usage_of(habit, request.request_bytes, request.request["max_tokens"])
    return price_of(request.model, shared.prices, stage.start, shared.hosts).cost(usage) or 0


def _within_own_limit(spec: TriggerType, cost: int) -> int:
    return cost if spec.daily_budget_usd is None else min(cost, micros(spec.daily_budget_usd))


def _within_cap(wanted: Mapping[str, int], specs: Mapping[str, TriggerType], cap: int) -> dict[str, int]:
    """Money is held back for those of high priority, and the others share the rest."""
    granted: dict[str, int] = {}
    for high in (True, False):
        group = {name: cost for name, cost in wanted.items() if specs[name].high_priority == high}
        room, asked = cap - sum(granted.values()), sum(group.values())
        granted |= {name: cost if asked <= room else cost * room // asked for name, cost in group.items()}
    return granted
