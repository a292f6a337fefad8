"""What the rest of the UTC day is likely to cost, of the money that its runs may spend."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, takewhile
from math import ceil, inf

from sqlalchemy import func
from sqlmodel import Session, col, or_, select

from bot.agent.availability import may_spend
from bot.clock import next_utc_day
from bot.config.triggers import TriggerSpec
from bot.engine.holdback import MAX_SLOTS
from bot.engine.slot_count import TICK, count_slots
from bot.money import micros
from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.operations.estimates import bare_request
from bot.operations.slots import deferrals, slots_of
from bot.store.tables import Run, Tally, Trigger
from bot.triggers import health
from bot.triggers.spec import typed

LEARN_FROM = timedelta(days=7)
MAX_ESTIMATED = 20  # triggers with no history whose requests are sized; their mean stands for any more
MAX_STRETCHES = 6  # of the day, each with an amount of its own held back


@dataclass(frozen=True)
class Forecast:
    spend: int = 0  # from now until midnight
    unmet: int = 0  # what more the runs would spend, were there money for them
    held_until: datetime | None = None  # when the last of what is held back is freed


@dataclass
class _Demand:
    """What one trigger asks of the rest of the day."""

    cost_until: Callable[[datetime], float]
    least: float = 0  # the cost of one run
    high_priority: bool = False
    defers: bool = True  # once it does not fit, it waits for tomorrow
    deferred: bool = False


@dataclass(frozen=True)
class _Hold:
    until: datetime
    amount: int


def forecast(ambient: Ambient, session: Session, now: datetime, left: int, held_back: int) -> Forecast:
    """Plays the day a stretch at a time. In each, only high-priority runs get at what is then held back."""
    midnight, demands = next_utc_day(now), list(_demands(ambient, session, now))
    holds = list(_holds(ambient, session, midnight)) if held_back else []
    freed = sorted({hold.until for hold in holds})
    ends = sorted({*freed[:: -max(1, ceil(len(freed) / MAX_STRETCHES))], midnight})
    spend = unmet = 0.0
    before = [0.0] * len(demands)
    for end in ends:
        by_then = [each.cost_until(end) for each in demands]
        asked = [(each, cost - earlier) for each, cost, earlier in zip(demands, by_then, before, strict=True)]
        held = min(held_back, sum(hold.amount for hold in holds if hold.until >= end))
        for high_priority, kept in ((False, held), (True, 0)):
            ours = [(each, cost) for each, cost in asked if cost and each.high_priority == high_priority]
            paid = _pay(ours, max(0, left - spend - kept))
            spend, unmet = spend + paid, unmet + sum(cost for _, cost in ours) - paid
        before = by_then
    return Forecast(round(spend), round(unmet), max(freed, default=None))


def _pay(asked: Sequence[tuple[_Demand, float]], room: float) -> float:
    """What they get of `room`. If it does not reach, they are deferred."""
    wanted = sum(cost for each, cost in asked if not each.deferred and each.least <= room)
    for each, _ in asked:
        each.deferred |= each.defers and max(wanted, each.least) > room
    return min(wanted, room)


def _holds(ambient: Ambient, session: Session, midnight: datetime) -> Iterator[_Hold]:
    """Each trigger's lasts until its last run of the day."""
    holding = select(Trigger).where(col(Trigger.holds) > 0, col(Trigger.next_fire_at) < midnight).limit(MAX_SLOTS)
    shared = ambient.services.catalog.shared(session)
    for trigger in session.exec(holding):
        slots = list(takewhile(lambda slot: slot < midnight, islice(slots_of(ambient, trigger), MAX_SLOTS)))
        if slots and (spec := spec_of(ambient, trigger)) and may_spend(ambient.services, shared, spec, ambient.now):
            if typed(spec).sets_own_holds:
                yield _Hold(midnight, trigger.holds)
            else:
                yield _Hold(slots[-1] + TICK if len(slots) < MAX_SLOTS else midnight, trigger.holds * len(slots))


def _demands(ambient: Ambient, session: Session, now: datetime) -> Iterator[_Demand]:
    """A run counts at what a look of its trigger has cost in the last week, or else at its request's size."""
    shared, deferred = ambient.services.catalog.shared(session), deferrals(session)
    sums = select(Tally.name, func.sum(Tally.cost), func.sum(Tally.looks)).where(Tally.day >= (now - LEARN_FROM).date())
    past = {name: (int(cost), int(looks)) for name, cost, looks in session.exec(sums.group_by(Tally.name))}
    today = dict(session.exec(select(Tally.name, Tally.cost).where(Tally.day == now.date())).all())
    due = or_(col(Trigger.next_fire_at) < next_utc_day(now), col(Trigger.id).in_(list(filter(None, deferred))))
    sized: list[int] = []
    for trigger in session.exec(select(Trigger).where(due)):
        spec = spec_of(ambient, trigger)
        if spec is None or not spec.needs_model or health.switched_off(trigger, ambient.settings):
            continue
        if not may_spend(ambient.services, shared, spec, now):
            continue
        cost, looks = past.get(trigger.name, (0, 0))
        each = cost / max(looks, 1)
        if not cost and spec.always_asks:
            if len(sized) < MAX_ESTIMATED:
                sized.append(bare_request(ambient.settings, shared, spec).expected)
                each = sized[-1]
            else:
                each = sum(sized) / len(sized)
        if each:
            yield _demand(ambient, now, trigger, spec, each, today.get(trigger.name, 0), deferred.get(trigger.id))
    # Reflections and follow-ups have no schedule, so the past week's rate stands for them.
    unscheduled = sum(cost for name, (cost, _) in past.items() if name in ("(reflection)", "(follow-up)"))
    yield _Demand(lambda end: unscheduled * max(0, (end - now) / LEARN_FROM), defers=False)


def _demand(
    ambient: Ambient, now: datetime, trigger: Trigger, spec: TriggerSpec, each: float, spent: int, deferred: Run | None
) -> _Demand:
    """`each` is the cost of a run, and `spent` that of today's so far."""
    zone, first = ambient.people.zone(trigger.person), next(slots_of(ambient, trigger), None)
    schedule, hours, carries_on = spec.cadence(zone), spec.hours(zone), deferred.due_at if deferred else None
    most = inf if spec.daily_budget_usd is None else max(0, micros(spec.daily_budget_usd) - spent)

    def cost_until(end: datetime) -> float:
        runs = count_slots(schedule, hours, max(first, now), end) if first else 0
        if carries_on and carries_on < min(end, first or end):  # else it goes with a slot
            runs += 1
        return min(each * runs, most)

    waits = deferred and carries_on and deferred.updated_at.date() == now.date() < carries_on.date()
    return _Demand(cost_until, each, spec.high_priority, spec.defers, deferred=bool(waits))
