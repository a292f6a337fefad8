"""The geometry of the charts, in percent of the plot, so that they stretch while their text does not."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.operations.budget import Budget, DayTotal, Point

DAY = timedelta(days=1)
TICK = timedelta(hours=6)
SHORTEST_BAR = 2.5  # so that a day that cost anything does not look free


@dataclass(frozen=True)
class Burndown:
    """What is left of the cap over the UTC day: it starts at the top, and steps down with each charge."""

    top: int  # the amount at the top of the plot
    line: str
    now_x: float
    now_y: float
    reserved_y: float
    held_y: float
    held_x: float  # where the band ends
    forecast: str
    ticks: list[tuple[float, datetime]]


@dataclass(frozen=True)
class Bar:
    x: float
    width: float
    height: float
    total: DayTotal


@dataclass(frozen=True)
class Bars:
    top: int
    bars: list[Bar]


@dataclass(frozen=True)
class Trend:
    """A goal's measure, from its first reading until now."""

    since: datetime
    low: float
    high: float
    line: str
    now_y: float


def burndown(budget: Budget, points: list[Point], now: datetime) -> Burndown:
    start = budget.resets_at - DAY

    def x(at: datetime) -> float:
        return _percent((at - start) / DAY)

    def y(spent: int) -> float:
        return _percent(spent / budget.cap) if budget.cap else 100

    committed = budget.spent + budget.reserved
    return Burndown(
        top=budget.cap,
        line=f"M0 {y(0)}" + "".join(f"H{x(point.at)}V{y(point.spent)}" for point in points) + f"V{y(budget.spent)}",
        now_x=x(now),
        now_y=y(budget.spent),
        reserved_y=y(committed),
        held_y=y(budget.cap - budget.held_back),
        held_x=max(x(now), x(budget.held_until or budget.resets_at)),
        forecast=f"M{x(now)} {y(committed)}{''.join(f'L{x(at)} {y(spent)}' for at, spent in _ahead(budget, now))}H100",
        ticks=[(x(start + step * TICK), start + step * TICK) for step in range(DAY // TICK + 1)],
    )


def _ahead(budget: Budget, now: datetime) -> list[tuple[datetime, int]]:
    """The forecast's corners. It falls at the pace that the runs want, and stays above what is held back."""
    committed, free = budget.spent + budget.reserved, budget.cap - budget.held_back

    def reached(spent: int) -> datetime:
        share = (spent - committed) / (budget.wanted - committed) if budget.wanted > committed else 1
        return now + (budget.resets_at - now) * share

    end, freed = reached(budget.forecast), budget.held_until
    if freed and committed <= free < budget.forecast and reached(free) < freed:
        return [(reached(free), free), (freed, free), (max(end, freed), budget.forecast)]
    return [(end, budget.forecast)]


def bars(days: list[DayTotal], cap: int) -> Bars:
    """Scaled to the cap, unless that would flatten every bar."""
    most = max(day.spent for day in days)
    top, width = most if most > cap or 0 < most < cap / 3 else cap, 100 / len(days)

    def height(day: DayTotal) -> float:
        return max(_percent(day.spent / top), SHORTEST_BAR) if day.spent else 0

    return Bars(top, [Bar(round(at * width, 2), round(width, 2), height(day), day) for at, day in enumerate(days)])


def trend(readings: list[tuple[datetime, float]], now: datetime) -> Trend | None:
    """None until the measure has moved. A reading holds until the next one."""
    values = [value for _, value in readings]
    if len(set(values)) < 2 or now <= readings[0][0]:
        return None
    since, low, high = readings[0][0], min(values), max(values)
    points = [(_percent((at - since) / (now - since)), _percent((high - v) / (high - low))) for at, v in readings]
    steps = "".join(f"H{x}V{y}" for x, y in points[1:])
    return Trend(since, low, high, f"M0 {points[0][1]}{steps}H100", points[-1][1])


def _percent(share: float) -> float:
    return round(100 * min(max(share, 0), 1), 2)
