"""What a configuration would do over some days: its runs, its messages and its cost."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Literal

from sqlmodel import Session, col, select

from bot.config.load import Loaded
from bot.delivery.text import plain
from bot.engine.no_answer import WAKING_HOURS
from bot.money import micros
from bot.operations.ambient import Refused
from bot.operations.views import Money, Time, View, named
from bot.people.directory import INBOX, OWNER
from bot.runs.record import Record
from bot.schedule import Hours
from bot.settings import Settings
from bot.simulation.model import Habit, habits_in
from bot.simulation.scenario import MAX_DAYS, Script
from bot.simulation.stage import Stage, staged
from bot.store.database import Database
from bot.store.tables import Charge, Message, Run, Tally, Trigger
from bot.triggers.spec import TriggerType, typed


class SimulatedRun(View):
    trigger: str | None
    kind: str
    scheduled_for: Time
    last_for: Time
    count: int
    outcome: str
    reason: str
    cost: Money = named("cost_usd")
    was_deferred: bool


class SimulatedPost(View):
    at: Time
    trigger: str | None
    to: str
    kind: str
    in_thread: bool
    text: str  # plain
    outside_waking_hours: bool
    edited: bool = False  # then this is how it stands at the end
    footer: str = ""
    buttons: tuple[str, ...] = ()  # their labels


class Spend(View):
    looks: int
    model_calls: int
    request_bytes: int
    messages: int
    cost: Money = named("cost_usd")
    worst_case: Money = named("worst_case_usd")  # with news at every look, and every run at its budget


class DaySpend(Spend):
    day: date  # in UTC, as the cap is


class TriggerSpend(Spend):
    name: str
    basis: Literal["history", "prompt size", "no model"]


class Simulation(View):
    start: Time
    end: Time
    timezone: str
    runs: list[SimulatedRun]
    posts: list[SimulatedPost]
    days: list[DaySpend]
    triggers: list[TriggerSpend]
    model_calls: int
    cost: Money = named("cost_usd")
    worst_case: Money = named("worst_case_usd")
    cap: Money = named("cap_usd")
    mishaps: list[str]


def simulate(
    loaded: Loaded,
    settings: Settings,
    start: datetime,
    days: float,
    scenario: Script | None = None,
    history: Database | None = None,
) -> Simulation:
    """`history` is an installation's database, which is only read. Raises Refused."""
    if not 0 < days <= MAX_DAYS:
        raise Refused(f"The number of days must be above 0, and at most {MAX_DAYS}.")
    habits = habits_in(history) if history else {}
    with staged(loaded, settings, start, habits) as stage:
        if history:
            stage.cast.learn_from(history)
        if scenario:
            stage.introduce(scenario)
        stage.publish(first_start=False)
        stage.play(scenario, start + timedelta(days=days))
        return report(stage, habits)


def report(stage: Stage, habits: dict[str, Habit]) -> Simulation:
    with stage.db.read() as session:
        runs = session.exec(select(Run).order_by(col(Run.scheduled_for), col(Run.id))).all()
        posts = _posts(session, stage)
        accounts = _Accounts(session, stage, posts)
    last = (stage.clock.now() - timedelta(microseconds=1)).date()
    dates = [stage.start.date() + timedelta(days=ahead) for ahead in range((last - stage.start.date()).days + 1)]
    days = [DaySpend(day=day, **accounts.of([day], accounts.names)) for day in dates]
    triggers = [
        TriggerSpend(name=name, basis=accounts.basis(name, habits), **accounts.of(dates, [name]))
        for name in accounts.names
    ]
    return Simulation(
        start=stage.start,
        end=stage.clock.now(),
        timezone=str(stage.zone),
        runs=[_run(run) for run in runs],
        posts=posts,
        days=days,
        triggers=triggers,
        model_calls=sum(day.model_calls for day in days),
        cost=sum(day.cost for day in days),
        worst_case=sum(day.worst_case for day in days),
        cap=accounts.cap,
        mishaps=stage.mishaps,
    )


def worst_case(spec: TriggerType, looks: int) -> int:
    """Of one day's looks, with news at each and every run at its budget."""
    worst = looks * spec.most_runs_a_look * micros(spec.budget_usd) if spec.needs_model else 0
    return worst if spec.daily_budget_usd is None else min(worst, micros(spec.daily_budget_usd))


def _run(run: Run) -> SimulatedRun:
    deferred = Record.of(run).was_deferred
    return SimulatedRun(
        was_deferred=deferred, **run.model_dump(include=set(SimulatedRun.model_fields) - {"was_deferred"})
    )


def _posts(session: Session, stage: Stage) -> list[SimulatedPost]:
    sent = select(Message).where(Message.status == "sent").order_by(col(Message.position))
    return [
        SimulatedPost(
            at=(at := message.sent_at or message.created_at),
            trigger=message.trigger,
            to=_reached(stage, message),
            kind=message.kind,
            in_thread=bool(message.parent_id or message.thread_ts),
            text=plain(message.text),
            outside_waking_hours=not _waking_hours(stage, message).contains(at),
            edited=message.revision > 0,
            footer=message.footer,
            buttons=tuple(dict.fromkeys(button["label"] for button in message.buttons)),
        )
        for message in session.exec(sent)
    ]


def _waking_hours(stage: Stage, message: Message) -> Hours:
    """In a DM they are its person's, and else the owner's."""
    return Hours(*WAKING_HOURS, stage.cast.zone(stage.cast.reader(message.channel)))


def _reached(stage: Stage, message: Message) -> str:
    """Where it was sent, or the DM that it went to instead. A person goes by their name under `people`."""
    to = message.to
    if message.channel and stage.workspace.place_of(to) != message.channel:
        to = OWNER if message.channel == INBOX else message.channel
    return stage.cast.key_of(to)


class _Accounts:
    """Totals by day and by the name that a run is tallied under."""

    def __init__(self, session: Session, stage: Stage, posts: list[SimulatedPost]) -> None:
        services = stage.ambient.services
        self.cap = micros(services.settings.daily_cap_usd)
        self._specs = {row.name: services.catalog.spec(row) for row in session.exec(select(Trigger))}
        self._sums: Counter[tuple[date, str, str]] = Counter()
        for tally in session.exec(select(Tally)):
            self._sums.update(
                {(tally.day, tally.name, "looks"): tally.looks, (tally.day, tally.name, "cost"): tally.cost}
            )
        for charge in session.exec(select(Charge)):
            self._sums[charge.day, charge.tally, "model_calls"] += 1
            self._sums[charge.day, charge.tally, "request_bytes"] += charge.request_bytes
        self._sums.update((post.at.date(), post.trigger or "(other)", "messages") for post in posts)
        self.names = list(dict.fromkeys([*self._specs, *(name for (_, name, _), n in self._sums.items() if n)]))

    def of(self, days: Sequence[date], names: Sequence[str]) -> dict[str, int]:
        columns = "looks", "model_calls", "request_bytes", "messages", "cost"
        sums = {column: sum(self._sums[day, name, column] for day in days for name in names) for column in columns}
        worst = sum(min(self.cap, sum(self._worst(day, name) for name in names)) for day in days)
        return {**sums, "worst_case": max(worst, sums["cost"])}

    def basis(self, name: str, habits: dict[str, Habit]) -> Literal["history", "prompt size", "no model"]:
        if name in self._specs and not self._specs[name].needs_model:
            return "no model"
        return "history" if name in habits else "prompt size"

    def _worst(self, day: date, name: str) -> int:
        spec = self._specs.get(name)
        if spec is None or not spec.needs_model:
            return self._sums[day, name, "cost"]
        return worst_case(typed(spec), self._sums[day, name, "looks"])
