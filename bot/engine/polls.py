"""A poll: the look of an interval, taken before there is a run row or a workflow.

Most find nothing, and are only counted. One that needs a model becomes a row, with its plan, and is queued. Until
then nothing has moved but `polled_by`, so a poll that is lost in a crash is simply due again.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from sqlalchemy import bindparam
from sqlmodel import Session, col, select, update

from bot.engine.runner import Runner
from bot.runs.job import Job
from bot.runs.services import Services
from bot.store.database import signal
from bot.store.runs import DUE, UNFINISHED, Fenced
from bot.store.tables import Outcome, Phase, Run, Trigger
from bot.triggers import scheduling

log = logging.getLogger(__name__)

_IN_LANE = select(Run).where(Run.lane == bindparam("lane"), UNFINISHED)


@dataclass(frozen=True)
class Poll:
    trigger: Trigger  # as it was when its slot came, and so with that slot as `next_fire_at`
    following: datetime | None
    is_alert: bool


class Polls(Protocol):
    """Whoever takes polls for a process."""

    executor: str

    def take(self, polls: Sequence[Poll]) -> None: ...


def is_free(lane: Sequence[Run], now: datetime) -> bool:
    """Whether none of a lane's unfinished runs comes before a poll."""
    return all(
        run.phase == Phase.WAITING and run.outcome != Outcome.DEFERRED and not (run.due_at and run.due_at <= now)
        for run in lane
    )


def poll(services: Services, one: Poll) -> Run:
    """Take it through the runner. Returns its run as it began, with no row."""
    trigger, now = one.trigger, services.clock.now()
    times: dict[str, Any] = dict.fromkeys(("slot", "scheduled_for", "last_for"), trigger.next_fire_at)
    run = Run(woke_by="schedule", turn=1, updated_at=now, **times, **scheduling.run_columns(trigger))
    with services.db.read() as session:
        shared = services.catalog.shared(session)
    try:
        Runner(Job(services, shared, run, _PollClaim(services, one, run))).until_the_model()
    except Fenced:
        log.info("A poll of %s was overtaken, and counts for nothing", trigger.name)
        with services.db.write() as session:
            give_up(session, trigger.polled_by, [trigger.id])
    return run


def give_up(session: Session, executor: str | None, trigger_ids: Sequence[int]) -> None:
    """Make these polls of an executor due again."""
    its_own = col(Trigger.polled_by) == executor, col(Trigger.id).in_(trigger_ids)
    session.exec(update(Trigger).where(*its_own).values(polled_by=None))
    signal(session, DUE)


@dataclass(frozen=True)
class _PollClaim:
    """It holds while nothing else has happened to the trigger since its slot came."""

    services: Services
    poll: Poll
    run: Run

    @contextmanager
    def transaction(self) -> Iterator[tuple[Session, Run]]:
        with self.services.db.write() as session:
            now, trigger = self.services.clock.now(), scheduling.lock(session, self.poll.trigger.id)
            if trigger is None or _version_of(trigger) != _version_of(self.poll.trigger):
                raise Fenced
            if not is_free(session.exec(_IN_LANE, params={"lane": trigger.lane}).all(), now):
                raise Fenced
            trigger.polled_by = None  # `planned_at` stays, and so shows if `following` came from a wrong clock
            trigger.last_slot_at, trigger.next_fire_at = self.run.slot, self.poll.following
            yield session, Run(**self.run.model_dump(exclude={"id"}))  # a copy, in case this is rolled back


def _version_of(trigger: Trigger) -> tuple[object, ...]:
    read = trigger.last_run_at, trigger.last_read_at
    return trigger.polled_by, trigger.next_fire_at, trigger.name, trigger.digest, trigger.snoozed_until, *read
