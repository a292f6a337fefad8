"""Slack's events, kept from before their acknowledgement until they have been handled.

Slack forgets an event once it is acknowledged, and repeats one that is not acknowledged in 3 s. So an event is only
stored while Slack waits. It is handled afterwards, at least once: the operations count a message or a decision once.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import col, select, update

from bot.engine.timer import Timer
from bot.operations.ambient import Ambient
from bot.store.database import insert
from bot.store.tables import Event, Json

log = logging.getLogger(__name__)

WAITING, HANDLED = "(slack)", "(slack, handled)"
LOOK_SECONDS = 2.0
PAUSE_SECONDS = 0.2  # before an event is tried again; it doubles up to LOOK_SECONDS
ABANDONED_AFTER = timedelta(seconds=20)  # by the process that stored it
MAX_AT_ONCE = 8
MAX_FAULTS = 3

_WAITING_EVENTS = select(Event).where(Event.source == WAITING).order_by(col(Event.id))


class NotYet(Exception):
    """The event should be handled again in a moment."""


@dataclass
class _Arrival:
    id: int
    event: Json
    pause: float = PAUSE_SECONDS
    not_before: float = 0.0
    faults: int = 0

    @property
    def lane(self) -> tuple[object, ...]:
        """The events of one thread are handled one at a time, in the order of their arrival."""
        about = self.event.get("item") or self.event
        return about.get("channel"), about.get("thread_ts") or about.get("ts")


class Arrivals:
    """`handle` is given an event, and how long it has waited."""

    def __init__(self, ambient: Ambient, handle: Callable[[Json, timedelta], None]) -> None:
        self._ambient, self._handle = ambient, handle
        self._lock = threading.Lock()
        self._ours: dict[int, _Arrival] = {}
        self._busy: set[tuple[object, ...]] = set()
        self._adopt_after = timedelta.min  # at the start, all that waits was left by a process that ended
        self._timers = [
            Timer("search for abandoned Slack events", LOOK_SECONDS, self._adopt),
            Timer("handling of Slack's events", PAUSE_SECONDS, self._hand_out),
        ]

    def start(self) -> None:
        self._adopt()
        for timer in self._timers:
            timer.start()

    def stop(self) -> None:
        for timer in self._timers:
            timer.stop(0.1)

    def keep(self, event_id: str, event: Json) -> None:
        """An id that has arrived before is dropped."""
        row = {"key": f"slack:{event_id}", "source": WAITING, "payload": event, "received_at": self._ambient.now}
        with self._ambient.db.write() as session:
            statement = insert(session, Event).values(row).on_conflict_do_nothing().returning(col(Event.id))
            kept = session.exec(statement).scalar()
        if kept is not None:
            with self._lock:
                self._ours.setdefault(kept, _Arrival(kept, event))
            self._timers[1].wake()

    def _adopt(self) -> None:
        with self._ambient.db.read() as session:
            rows = session.exec(_WAITING_EVENTS).all()
        with self._lock:
            for row in rows:
                if abs(self._ambient.now - row.received_at) > self._adopt_after:
                    self._ours.setdefault(row.id, _Arrival(row.id, row.payload))
        self._adopt_after = ABANDONED_AFTER

    def _hand_out(self) -> None:
        with self._lock:
            firsts = {each.lane: each for _, each in sorted(self._ours.items(), reverse=True)}
            for each in sorted(firsts.values(), key=lambda each: each.id):
                if len(self._busy) < MAX_AT_ONCE and each.lane not in self._busy and each.not_before < time.monotonic():
                    self._busy.add(each.lane)
                    threading.Thread(target=self._work, args=(each,), name="slack event", daemon=True).start()

    def _work(self, arrival: _Arrival) -> None:
        done = False
        try:
            self._settle(arrival)
            done = True
        except (NotYet, OperationalError):
            pass
        except Exception:
            arrival.faults += 1
            log.exception("Slack's %s event met a fault (%s of %s)", arrival.event["type"], arrival.faults, MAX_FAULTS)
        with self._lock:
            self._busy.remove(arrival.lane)
            if done:
                del self._ours[arrival.id]
            arrival.not_before, arrival.pause = time.monotonic() + arrival.pause, min(arrival.pause * 2, LOOK_SECONDS)
        self._timers[1].wake()

    def _settle(self, arrival: _Arrival) -> None:
        """Only its id is kept afterwards."""
        db, waits = self._ambient.db, (col(Event.id) == arrival.id, col(Event.source) == WAITING)
        with db.read() as session:
            received_at = session.exec(select(Event.received_at).where(*waits)).first()
        if received_at and arrival.faults < MAX_FAULTS:
            self._handle(arrival.event, abs(self._ambient.now - received_at))
        with db.write() as session:
            session.exec(update(Event).where(*waits).values(source=HANDLED, payload={}))
