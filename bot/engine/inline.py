"""The engine with no queue and no threads, for simulation and tests."""

from datetime import datetime

from bot.clock import VirtualClock
from bot.delivery.courier import Courier
from bot.engine import due, poller, runner
from bot.runs.job import Services
from bot.store.tables import Run

EXECUTOR = "inline"


def drain(services: Services, courier: Courier) -> list[Run]:
    """Do all that is due now, and all that it leads to at once. Returns the runs as they were when started."""
    advanced: list[Run] = []
    while True:
        started = poller.tick(services, None, lambda: None)
        for run in started:
            runner.advance(services, run.id, EXECUTOR)
        advanced += started
        first, now = due.earliest(services.db), services.clock.now()
        delivered = first.message is not None and first.message <= now and courier.deliver_due()
        if not (started or delivered or (first.trigger and first.trigger <= now)):
            return advanced


def run_until(services: Services, courier: Courier, clock: VirtualClock, end: datetime) -> None:
    """Move the clock from one due time to the next, up to and including `end`."""
    drain(services, courier)
    while clock.now() < end:
        clock.set(min(due.next_after(services.db, clock.now()) or end, end))
        drain(services, courier)
