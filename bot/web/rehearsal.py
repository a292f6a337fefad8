"""A simulation that somebody is waiting for, and that shares a process with the real triggers."""

import threading
import time
from datetime import timedelta

from bot.config.load import Loaded
from bot.operations.ambient import Ambient
from bot.settings import Settings
from bot.simulation.estimate import Estimate, estimate, planned_on
from bot.simulation.model import habits_in
from bot.simulation.replay import Replayed, replay
from bot.simulation.simulate import Simulation, report
from bot.simulation.stage import staged
from bot.units import counted
from bot.web.editing.trial import as_it_would_run

WEEK = timedelta(days=7)
MAX_SECONDS = 15
REPLAY_SECONDS = 8  # of work, for each of the two versions
STEP_SECONDS = 0.5  # of work, between looks at the deadline
_UNITS = {unit: timedelta(**{f"{unit}s": 1}) for unit in ("day", "hour", "minute", "second")}
_one_at_a_time = threading.Lock()


class Rehearsal(Simulation):
    estimate: Estimate | None  # of the whole span, where only its beginning was played
    kept: list[str]  # entries that are played as they last were, though the files no longer say so

    @property
    def played(self) -> str:
        """Such as "34 minutes", rounded down."""
        span = self.end - self.start
        unit, length = next((each for each in _UNITS.items() if span >= 2 * each[1]), ("second", _UNITS["second"]))
        return counted(span // length, unit)


def rehearse(ambient: Ambient, loaded: Loaded, span: timedelta = WEEK) -> Rehearsal:
    """What would run, from now. When its time is up it stops short, and the result's `end` says where."""
    loaded, kept = as_it_would_run(ambient.services, loaded)
    deadline, habits = time.monotonic() + MAX_SECONDS, habits_in(ambient.db)
    with _one_at_a_time, staged(loaded, _in_owners_zone(ambient), ambient.now, habits) as stage:
        stage.cast.learn_from(ambient.db)
        stage.publish(first_start=False)
        planned = planned_on(stage)
        step, end = timedelta(seconds=10), stage.start + span
        while stage.clock.now() < end and (began := time.monotonic()) < deadline:
            stage.run_before(min(end, stage.clock.now() + step))
            step = min(step * 2, timedelta(hours=6)) if time.monotonic() - began < STEP_SECONDS else step / 2
        played = report(stage, habits)
        whole = estimate(stage, planned, played, habits, end) if played.end < end else None
        return Rehearsal(**dict(played), estimate=whole, kept=kept)


def replay_edit(ambient: Ambient, loaded: Loaded) -> Replayed:
    """The kept week with this text, beside what is running. Raises Refused."""
    loaded, _ = as_it_would_run(ambient.services, loaded)
    with _one_at_a_time:
        return replay(
            ambient, loaded, _in_owners_zone(ambient), ambient.now, against_published=True, seconds=REPLAY_SECONDS
        )


def _in_owners_zone(ambient: Ambient) -> Settings:
    return ambient.settings.model_copy(update={"timezone": ambient.people.zone()})
