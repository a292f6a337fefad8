"""Today's money, where it is heading, and the days before."""

from collections import Counter
from datetime import date, datetime, timedelta

from sqlalchemy import func
from sqlmodel import col, select

from bot.budget import ledger
from bot.clock import next_utc_day
from bot.engine.holdback import held_back
from bot.operations.access import OPERATOR
from bot.operations.ambient import Ambient
from bot.operations.forecast import Forecast, forecast
from bot.operations.labels import labels
from bot.operations.models_in_use import first_usable
from bot.operations.views import Money, Time, View, named
from bot.store.runs import DEFERRED
from bot.store.tables import Charge, Day
from bot.triggers import health

DAY = timedelta(days=1)
STEP = timedelta(minutes=5)  # of the burndown


class Account(View):
    cap: Money = named("cap_usd")
    spent: Money = named("spent_usd")
    reserved: Money = named("reserved_usd")
    remaining: Money = named("remaining_usd")


class Budget(Account):
    held_back: Money = named("held_back_usd")  # the part of `remaining` that only high-priority runs may spend
    held_until: Time | None = None  # when the last of those is due
    forecast: Money = named("forecast_usd")  # what will have been spent by `resets_at`, of what runs may spend
    wanted: Money = named("wanted_usd")  # the same with no cap
    deferred: int  # runs that wait for tomorrow's money
    resets_at: Time
    chat: Account


class Point(View):
    at: Time
    spent: Money = named("spent_usd")  # so far that day


class Spender(View):
    name: str  # a trigger, or a kind of run such as (reflection)
    label: str  # what people call it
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
        will_spend = first_usable(ambient, session) is not None and not health.all_off(session, settings)
        committed = today.spent + today.reserved
        held = min(today.remaining, held_back(session, ambient.services, now)) if will_spend else 0
        ahead = forecast(ambient, session, now, today.remaining, held) if will_spend else Forecast()
        deferred = select(func.count()).where(DEFERRED)
        return Budget(
            **vars(today),
            held_back=held,
            held_until=ahead.held_until,
            forecast=committed + ahead.spend,
            wanted=committed + ahead.spend + ahead.unmet,
            deferred=session.exec(deferred).one(),
            resets_at=next_utc_day(now),
            chat=Account(**vars(chat)),
        )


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
        rows = session.exec(query.order_by(cost.desc(), Charge.tally).limit(limit)).all()
        called = labels(ambient, session, (name for name, _, _ in rows), OPERATOR)
    return [Spender(name=name, label=called[name], cost=int(total), requests=count) for name, total, count in rows]


def history(ambient: Ambient, days: int = 30) -> list[DayTotal]:
    """Every UTC day up to today, oldest first."""
    dates = [ambient.now.date() - back * DAY for back in reversed(range(days))]
    with ambient.db.read() as session:
        spent = {(row.day, row.cap): row.spent for row in session.exec(select(Day).where(col(Day.day).in_(dates)))}
    return [DayTotal(day=day, spent=spent.get((day, "ambient"), 0), chat=spent.get((day, "chat"), 0)) for day in dates]


def _charged_on(day: date) -> tuple[bool, ...]:
    return Charge.day == day, Charge.cap == "ambient", Charge.cost > 0
