"""The engine as a running process has it: a tick, a queue, a heartbeat and the hourly chores."""

import logging
import threading
import time
import uuid
from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.budget import ledger
from bot.delivery.courier import Courier
from bot.delivery.weekly import post_weekly_note
from bot.engine import poller, rescue, runner
from bot.engine.prune import believable, prune
from bot.engine.queue import Queue
from bot.engine.timer import Timer
from bot.money import micros
from bot.runs.job import Services
from bot.store import runs, values
from bot.store.tables import Outcome, Phase, Run
from bot.store.tables import Worker as WorkerRow

log = logging.getLogger(__name__)

TICK_SECONDS = 0.5
CHORE_SECONDS = 3600
STALLED_SECONDS = 10  # with no tick, after which the process is not healthy
UNCLAIMED_AFTER = timedelta(seconds=20)
# After a gap in its own beats (a frozen process, a database restart, a clock jump), every peer looks silent.
BEATS_BEFORE_JUDGING = 4
LAST_CAP = "cap.last"

_PEERS = select(WorkerRow).where(WorkerRow.executor != bindparam("executor"))
_ACTIVE = select(Run).where(Run.phase == Phase.ACTIVE)


class Worker:
    def __init__(self, services: Services, courier: Courier) -> None:
        self._services, self._courier = services, courier
        self.executor = uuid.uuid4().hex
        self._working: list[int] = []  # run ids; one may stand twice while a fenced turn winds down
        self._idle = threading.Condition()
        self._stopping = False
        self._ticked = 0.0
        self._last_beat: datetime | None = None
        self._steady_beats = 0
        self._tick_timer = Timer("tick", TICK_SECONDS, self._tick)
        self._timers = [
            self._tick_timer,
            Timer("heartbeat", rescue.BEAT.total_seconds(), self._beat),
            Timer("hourly chores", CHORE_SECONDS, self._chores),
        ]

    def start(self) -> None:
        db = self._services.db
        with db.write() as session:
            rescue.beat(session, self.executor, self._services.clock.now(), serves=True)
            self._resume_if_cap_raised(session)
        self._queue = Queue(db, self.executor, self._advance)
        db.listen(runs.DUE, self._tick_timer.wake)
        for timer in self._timers:
            timer.start()

    @property
    def ticking(self) -> bool:
        return not self._stopping and time.monotonic() - self._ticked < STALLED_SECONDS

    def stop(self, grace_seconds: float) -> None:
        """Let the runs in flight finish for so long, and hand back the rest. The process must exit afterwards."""
        self._tick_timer.stop()
        with self._idle:
            self._stopping = True
            self._idle.wait_for(lambda: not self._working, grace_seconds)
        for timer in self._timers:
            timer.stop(0.2)
        with self._services.db.write() as session:
            rescue.release(session, self._services.clock.now(), [self.executor])

    def _tick(self) -> None:
        started = poller.tick(self._services, self._queue.enqueue, self._courier.wake)
        self._ticked = time.monotonic()
        if started:
            self._queue.wake(started)

    def _advance(self, run_id: int) -> None:
        with self._idle:
            if self._stopping:
                self._hand_back(run_id)
                return
            self._working.append(run_id)
        try:
            runner.advance(self._services, run_id, self.executor)
        except Exception:  # the next beat finds it held by this process but not worked on
            log.exception("Run %s broke off", run_id)
        finally:
            with self._idle:
                self._working.remove(run_id)
                self._idle.notify_all()
            self._queue.refill()

    def _hand_back(self, run_id: int) -> None:
        with self._services.db.write() as session:
            rescue.requeue(session, self._services.clock.now(), Run.id == run_id, col(Run.executor).is_(None))

    def _beat(self) -> None:
        now = self._services.clock.now()
        steady = self._last_beat is not None and abs(now - self._last_beat) < rescue.BEAT * 3
        self._steady_beats = self._steady_beats + 1 if steady else 0
        with self._services.db.write() as session:
            rescue.beat(session, self.executor, now, serves=True)
            peers = session.exec(_PEERS, params={"executor": self.executor}).all()
            active = session.exec(_ACTIVE).all()
        self._last_beat = now
        judging = self._steady_beats >= BEATS_BEFORE_JUDGING
        dead = [peer.executor for peer in peers if (rescue.is_silent(peer, now) if judging else rescue.is_gone(peer))]
        known = {None, self.executor, *(peer.executor for peer in peers)}
        dropped = self._dropped(list(active), now)
        if dead or dropped or any(run.executor not in known for run in active):
            with self._services.db.write() as session:
                rescue.release(session, now, dead)
                for run in dropped:  # unless it has moved on since we read it
                    rescue.requeue(session, now, Run.id == run.id, Run.fence == run.fence, Run.turn == run.turn)

    def _dropped(self, active: list[Run], now: datetime) -> list[Run]:
        """Active runs that nobody is working on, or will."""
        broken_off = [run for run in active if run.executor == self.executor and run.id not in self._working]
        unclaimed = [run for run in active if run.executor is None and abs(now - run.updated_at) > UNCLAIMED_AFTER]
        queued = self._queue.still_queued(unclaimed) if unclaimed else set()
        return broken_off + [run for run in unclaimed if run.id not in queued]

    def _chores(self) -> None:
        services, now = self._services, self._services.clock.now()
        with services.db.write() as session:
            ledger.abandon_stale(session, now)
            if services.catalog.shared(session).attention.weekly_note and not services.settings.disabled:
                post_weekly_note(session, now, services.people.zone())
        reached = believable(services.db, now)
        prune(services.db, reached, services.settings.keep_records)
        self._queue.prune(reached - timedelta(days=1))

    def _resume_if_cap_raised(self, session: Session) -> None:
        """Somebody who raises the cap wants what was deferred today, not tomorrow."""
        cap, now = micros(self._services.settings.daily_cap_usd), self._services.clock.now()
        if cap > values.get(session, LAST_CAP, cap):
            deferred = select(Run.id).where(Run.phase == Phase.WAITING, Run.outcome == Outcome.DEFERRED)
            for run_id in session.exec(deferred).all():
                runs.wake_run(session, run_id, now)
        values.put(session, LAST_CAP, cap)
