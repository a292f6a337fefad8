"""For the operator: what a configuration would have done on the kept week, and how that differs from another."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from sqlmodel import Session, col, delete, select

from bot.config.load import Loaded
from bot.money import micros
from bot.operations.ambient import Ambient, Refused
from bot.operations.views import Money, Time, View, named
from bot.settings import Settings
from bot.simulation import earlier
from bot.simulation.coverage import Coverage, Covered
from bot.simulation.difference import Difference, difference
from bot.simulation.model import habits_in
from bot.simulation.past_sources import Pasts
from bot.simulation.replaying import Replaying, as_far_back_as_time_allows, replaying
from bot.simulation.setting import setting_of
from bot.simulation.simulate import Simulation, report
from bot.sources.history_series import KEEP_FOR
from bot.sources.tables import is_table
from bot.store.tables import Outcome, Rule, Run, Trigger
from bot.units import parse_duration

NO_HISTORY = "There is no history to replay. A source's changes are kept from when a trigger first reads it."
NOT_THE_MODEL = (
    "It shows what would reach the model, not what the model would say. "
    "A real model may find nothing worth a post, and the costs are estimates."
)


class Compared(View):
    """The other version, and what it does on the same history."""

    published_at: Time
    replaced_at: Time | None  # None if it is the published one
    posts: int
    model_calls: int
    cost: Money = named("cost_usd")


class Replayed(Simulation):
    note: str
    history: list[Coverage]
    not_played: list[str]  # triggers none of whose sources has a history, in either version; they are not compared
    cut_short: bool  # there was time only for the last part of the history
    compared_with: Compared | None
    difference: Difference | None

    @property
    def has_history(self) -> bool:
        return any(each.since for each in self.history)


@dataclass(frozen=True)
class _Side:
    loaded: Loaded
    settings: Settings
    pasts: Pasts


@dataclass(frozen=True)
class _Played:
    simulation: Simulation
    names: dict[int, str]  # of the installation's triggers, by id
    not_played: list[str]


def replay_file(installation: Ambient | None, settings: Settings, path: Path, span: str) -> tuple[Replayed, list[str]]:
    """With the variables that got a placeholder. `span` is such as "7d". Raises Refused."""
    try:
        length = parse_duration(span)
    except ValueError as error:
        raise Refused(f"How long to replay: {error}") from None
    zone = installation.people.zone() if installation else settings.timezone or settings.machine_zone
    setting = setting_of(path, {**settings.environ, "AMBIENT_TIMEZONE": str(zone)})
    now = installation.now if installation else datetime.now(UTC)
    return replay(installation, setting.loaded, setting.settings, now, length), setting.unset


def replay(
    installation: Ambient | None,
    loaded: Loaded,
    settings: Settings,
    now: datetime,
    span: timedelta = KEEP_FOR,
    *,
    against_published: bool = False,
    seconds: float | None = None,
) -> Replayed:
    """The installation is only read. With `seconds` for each version, it may be cut short. Raises Refused."""
    if not timedelta(0) < span <= KEEP_FOR:
        raise Refused(f"History is kept for {KEEP_FOR.days} days, so a replay can be of up to {KEEP_FOR.days}d.")
    if installation is None:
        return _nothing(settings, now, [])
    start = now - span
    with installation.db.read() as session:
        if against_published:
            version = earlier.published(session)
        else:
            version = earlier.to_compare_with(session, loaded, start, now)
        other = earlier.restored(session, version, loaded, settings) if version else None
        sides = [(loaded, settings), *([(other.loaded, other.settings)] if other else [])]
        history = Covered(installation, session, [each for each, _ in sides], start, now)
    if not history.since:
        return _nothing(settings, now, history.coverage)
    play = _Play(installation, now, seconds)
    ready = [_Side(*side, pasts) for side, pasts in zip(sides, history.pasts, strict=True)]
    played = as_far_back_as_time_allows(partial(play.all, ready), history.since, now)
    if played is None:
        raise Refused("There is too much to replay in the time allowed; `ambient simulate --replay 7d` has no limit.")
    after, before = played[0], played[-1]
    renamed = {name: after.names[id] for id, name in before.names.items() if id in after.names}
    not_played = sorted({*after.not_played, *before.not_played})
    return Replayed(
        **dict(after.simulation),
        note=NOT_THE_MODEL,
        history=history.coverage,
        not_played=not_played,
        cut_short=after.simulation.start > history.since,
        compared_with=_compared(other, before.simulation) if other else None,
        difference=difference(before.simulation, after.simulation, renamed, not_played) if other else None,
    )


def _compared(other: earlier.Earlier, simulation: Simulation) -> Compared:
    return Compared(
        published_at=other.version.since,
        replaced_at=other.version.until,
        posts=len(simulation.posts),
        model_calls=simulation.model_calls,
        cost=simulation.cost,
    )


def _nothing(settings: Settings, now: datetime, history: list[Coverage]) -> Replayed:
    lists = dict.fromkeys(("runs", "posts", "days", "triggers", "mishaps", "not_played"), ())
    return Replayed.model_validate(
        lists
        | {"start": now, "end": now, "timezone": str(settings.timezone or settings.machine_zone)}
        | {"model_calls": 0, "cost": 0, "worst_case": 0, "cap": micros(settings.daily_cap_usd)}
        | {"note": NO_HISTORY, "history": history, "cut_short": False, "compared_with": None, "difference": None}
    )


class _Play:
    """Each version gets the installation's rules, and is woken when the operator woke a trigger."""

    def __init__(self, installation: Ambient, end: datetime, seconds: float | None) -> None:
        self._installation, self._end, self._seconds = installation, end, seconds
        self._habits = habits_in(installation.db)
        of_files = col(Trigger.file).is_not(None), col(Trigger.removed_at).is_(None)
        ids = select(Trigger.id).where(*of_files)
        with installation.db.read() as session:
            self._triggers = session.exec(select(Trigger).where(*of_files)).all()
            self._rules = session.exec(select(Rule).where(col(Rule.trigger_id).in_(ids))).all()
            woken = Run.woke_by == "wake", col(Run.trigger_id).in_(ids), Run.scheduled_for >= end - KEEP_FOR
            own = col(Run.private_to).is_(None) | col(Run.private_to).in_(installation.people.owner_ids)
            looked = col(Run.outcome).in_([Outcome.POSTED, Outcome.QUIET])
            wakes = session.exec(select(Run.scheduled_for, Run.trigger_id).where(*woken, own, looked))
            self._wakes = [(at, id or 0) for at, id in wakes]

    def all(self, sides: list[_Side], start: datetime) -> list[_Played]:
        return [self._one(side, start) for side in sides]

    def _one(self, side: _Side, start: datetime) -> _Played:
        whole = Loaded(side.loaded.triggers, side.loaded.shared)  # so that no trigger is kept on that it lacks
        with replaying(whole, side.settings, start, side.pasts, self._habits) as playing:
            stage = playing.stage
            stage.cast.learn_from(self._installation.db)
            with stage.db.write() as session:
                self._bring_over(session, start)
            stage.publish(first_start=False)
            with stage.db.write() as session:
                not_played = _drop_idle(session, playing)
                rows = session.exec(select(Trigger).where(col(Trigger.id).in_([row.id for row in self._triggers])))
                names = {row.id: row.name for row in rows}
            playing.play(self._end, self._seconds, [each for each in self._wakes if each[1] in names])
            return _Played(report(stage, self._habits), names, not_played)

    def _bring_over(self, session: Session, start: datetime) -> None:
        """With no state, but with their ids: publishing then follows a new name as it does in the installation."""
        for row in self._triggers:
            session.add(
                Trigger(**row.model_dump(include={"id", "name", "type", "spec", "file", "person"}), created_at=start)
            )
        for rule in self._rules:
            session.add(Rule(**rule.model_dump(exclude={"hidden", "created_at"}), created_at=start))


def _drop_idle(session: Session, playing: Replaying) -> list[str]:
    """Delete the triggers that this version lacks, and those that would see only empty sources. Names the latter."""
    services, shared, idle = playing.stage.ambient.services, playing.stage.loaded.shared, []
    for row in session.exec(select(Trigger).order_by(col(Trigger.id))).all():
        names = [] if row.removed_at or not row.enabled else services.catalog.spec(row).source_names
        if names and not any(is_table(name, shared) or playing.sources.has_past(name, row.person) for name in names):
            idle.append(row.name)
        if row.removed_at or row.name in idle:
            session.exec(delete(Run).where(col(Run.trigger_id) == row.id))
            session.delete(row)
    return idle
