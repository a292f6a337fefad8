"""A simulation that somebody is waiting for, and that shares a process with the real triggers."""

import threading
import time
from datetime import timedelta

from bot.config.load import Loaded
from bot.operations.ambient import Ambient
from bot.simulation.model import habits_in
from bot.simulation.simulate import Simulation, report
from bot.simulation.stage import staged

WEEK = timedelta(days=7)
MAX_SECONDS = 15
STEP_SECONDS = 0.5  # of work, between looks at the deadline
_one_at_a_time = threading.Lock()


def rehearse(ambient: Ambient, loaded: Loaded, span: timedelta = WEEK) -> Simulation:
    """From now. When its time is up it stops short, and the result's `end` says where."""
    deadline, habits = time.monotonic() + MAX_SECONDS, habits_in(ambient.db)
    settings = ambient.settings.model_copy(update={"timezone": ambient.people.zone()})
    with _one_at_a_time, staged(loaded, settings, ambient.now, habits) as stage:
        stage.cast.learn_from(ambient.db)
        stage.publish(first_start=False)
        step, end = timedelta(seconds=10), stage.start + span
        while stage.clock.now() < end and (began := time.monotonic()) < deadline:
            stage.run_before(min(end, stage.clock.now() + step))
            step = min(step * 2, timedelta(hours=6)) if time.monotonic() - began < STEP_SECONDS else step / 2
        return report(stage, habits)
