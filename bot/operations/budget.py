"""Today's money, where it is heading, and the days before."""

from collections import Counter
from datetime import date, datetime, timedelta

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.budget import ledger
from bot.clock import next_utc_day
from bot.engine.holdback import held_back
from bot.engine.slot_count import count_slots
from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.operations.estimates import bare_request
from bot.operations.slots import slots_of
from bot.operations.views import Money, Time, View, named
from bot.store.tables import Charge, Day, Outcome, Phase, Run, Tally, Trigger
from bot.triggers import health

DAY = timedelta(days=1)
LEARN_FROM = timedelta(days=7)
STEP = timedelta(minutes=5)  # of the burndown
MAX_ESTIMATED = 20  # triggers with no history whose requests are sized; their mean stands for any more


class Account(View):
    cap: Money = named("cap_usd")
    spent: Money = named("spent_usd")
    reserved: Money = named("reserved_usd")
    remaining: Money = named("remaining_usd")


class Budget(Account):
    held_back: Money = named("held_back_usd")  # the part of `remaining` that only high-priority runs may spend
    forecast: Money = named("forecast_usd")  # what will have been spent by `resets_at`; never above the cap
    wanted: Money = named("wanted_usd")  # the same with no cap
    deferred: int  # runs that wait for tomorrow's money
    resets_at: Time
    chat: Account


class Point(View):
    at: Time
    spent: Money = named("spent_usd")  # so far that day


class Spender(View):
    name: str  # a trigger, or a kind of run such as (reflection)
    cost: Money = named("cost_usd")
    requests: int


class DayTotal(View):
    day: date
    spent: Money = named("spent_usd")
    chat: Money = named("chat_usd")


def budget(ambient: Ambient) -> Budget:
    now, settings = ambient.now, ambient.settings
    with ambient.db.read() as session:
        today, chat = (ledger.balance(session, settings, now, cap) for cap in ("ambient", "chat"))
        will_spend = ambient.services.model is not None and not health.all_off(session, settings)
        committed = today.spent + today.reserved
        wanted = committed + (_still_to_come(ambient, session, now) if will_spend else 0)
        deferred = select(func.count()).where(Run.phase == Phase.WAITING, Run.outcome == Outcome.DEFERRED)
        return Budget(
            **vars(today),
            held_back=min(today.remaining, held_back(session, ambient.services, now)) if will_spend else 0,
            forecast=max(committed, min(wanted, today.cap)),
            wanted=wanted,
            deferred=session.exec(deferred).one(),
            resets_at=next_utc_day(now),
            chat=Account(**vars(chat)),
        )


def _still_to_come(ambient: Ambient, session: Session, now: datetime) -> int:
    """Each trigger's remaining slots, at what a look of it has cost in the last week or else at its request's size."""
    midnight, shared = next_utc_day(now), ambient.services.catalog.shared(session)
    sums = select(Tally.name, func.sum(Tally.cost), func.sum(Tally.looks)).where(Tally.day >= (now - LEARN_FROM).date())
    past = {name: (int(cost), int(looks)) for name, cost, looks in session.exec(sums.group_by(Tally.name))}
    total = 0.0
    sized: list[int] = []
    for trigger in session.exec(select(Trigger).where(col(Trigger.next_fire_at) < midnight)):
        spec, first = spec_of(ambient, trigger), next(slots_of(ambient, trigger), None)
        if spec is None or first is None or not spec.needs_model:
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
            zone = ambient.people.zone(trigger.person)
            total += each * count_slots(spec.cadence(zone), spec.hours(zone), max(first, now), midnight)
    # Reflections and follow-ups have no schedule, so the past week's rate stands for them.
    unscheduled = sum(cost for name, (cost, _) in past.items() if name in ("(reflection)", "(follow-up)"))
    return round(total + unscheduled * ((midnight - now) / LEARN_FROM))


def burndown(ambient: Ambient) -> list[Point]:
    """Today's spend against the main cap as it grew, from midnight UTC to now."""
    now = ambient.now
    start = next_utc_day(now) - DAY
    steps: Counter[datetime] = Counter()
    with ambient.db.read() as session:
        charges = select(Charge.created_at, Charge.cost).where(*_charged_on(start.date()))
        for at, cost in session.exec(charges):
            steps[min(now, at - (at - start) % STEP + STEP)] += cost
    points = [Point(at=start, spent=0)]
    for at in sorted({*steps, now}):
        points.append(Point(at=at, spent=points[-1].spent + steps[at]))
    return points


def spenders(ambient: Ambient, limit: int = 10) -> list[Spender]:
    """Who spent most of today's main cap. People's own triggers are among them, so it is for the operator."""
    cost = func.sum(Charge.cost)
    query = select(Charge.tally, cost, func.count()).where(*_charged_on(ambient.now.date())).group_by(Charge.tally)
    with ambient.db.read() as session:
        rows = session.exec(query.order_by(cost.desc(), Charge.tally).limit(limit))
        return [Spender(name=name, cost=int(total), requests=requests) for name, total, requests in rows]


def history(ambient: Ambient, days: int = 30) -> list[DayTotal]:
    """Every UTC day up to today, oldest first."""
    dates = [ambient.now.date() - back * DAY for back in reversed(range(days))]
    with ambient.db.read() as session:
        spent = {(row.day, row.cap): row.spent for row in session.exec(select(Day).where(col(Day.day).in_(dates)))}
    return [DayTotal(day=day, spent=spent.get((day, "ambient"), 0), chat=spent.get((day, "chat"), 0)) for day in dates]


def _charged_on(day: date) -> tuple[bool, ...]:
    return Charge.day == day, Charge.cap == "ambient", Charge.cost > 0
