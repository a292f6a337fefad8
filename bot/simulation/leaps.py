"""Playing months of talk through `listen` triggers. A look that can have nothing to do is counted, and not run."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

from sqlmodel import select

from bot.engine import due
from bot.listening import heard, retention
from bot.listening.promised_time import MAX_AHEAD
from bot.operations.hear import hear
from bot.schedule import next_slot
from bot.simulation.happenings import Edited, Happening, Written, happen, in_order
from bot.simulation.stage import Stage
from bot.store import tallies
from bot.store.tables import Trigger
from bot.triggers.listen import ListenSpec, first_due, next_due

MOMENT, DAY = timedelta(microseconds=1), timedelta(days=1)


def play_in_leaps(stage: Stage, happenings: Iterable[Happening]) -> None:
    """As `play_talk`, until all is played and what was pending has come due. The stage has only `listen` triggers.

    What happens between two real looks is heard all at once, just before the second.
    """
    services, coming = stage.ambient.services, deque(in_order(happenings))
    with stage.db.read() as session:
        listeners = [_Listener(stage, each, coming) for each in session.exec(select(Trigger)).all()]
    last, trimmed = coming[-1].at, stage.start
    while True:
        stage.drain()
        now = stage.clock.now()
        if now - trimmed >= DAY:
            retention.trim(services)
            trimmed = now
        # One more look takes in the last messages, and tells whether any of them is still to fall due.
        leaps = [each.leap(last if now < last else None) for each in listeners]
        step = due.next_after(stage.db, now)
        if not any(leaps) or step is None or step > last + MAX_AHEAD + DAY:
            break
        events = []
        while coming and coming[0].at <= step:
            events += happen(stage.workspace, coming.popleft())
        stage.clock.set(step)
        hear(stage.ambient, events)
    stage.clock.advance(MOMENT)  # a span does not include its end
    for each in listeners:
        each.tally()


class _Listener:
    def __init__(self, stage: Stage, trigger: Trigger, happenings: Sequence[Happening]) -> None:
        spec = stage.ambient.services.catalog.spec(trigger)
        assert isinstance(spec, ListenSpec)
        self._stage, self._trigger, self._spec = stage, trigger, spec
        self._counted: Counter[date] = Counter()
        self._channels = {stage.workspace.place_of(each) for each in spec.channels}
        # For each message that will matter: when that will be, and when it is written. The earliest come first.
        self._matters = deque(
            sorted((max(at, each.at), each.at) for each in happenings if (at := self._first_due(each)))
        )

    def leap(self, at_latest: datetime | None) -> bool:
        """Move its next slot to the first that can have something to do. False if none can."""
        stage, spec = self._stage, self._spec
        with stage.db.write() as session:
            trigger = session.get_one(Trigger, self._trigger.id)
            while self._matters and trigger.last_read_at and self._matters[0][1] <= trigger.last_read_at:
                self._matters.popleft()  # it has been heard, so the trigger itself knows when it is due
            unheard = self._matters[0][0] if self._matters else None
            times = next_due(stage.ambient.services, trigger), unheard, at_latest
            horizon, slot = min(filter(None, times), default=None), trigger.next_fire_at
            cadence, hours = spec.cadence(stage.zone), spec.hours(stage.zone)
            while slot and horizon and slot < horizon:
                self._counted[slot.date()] += 1
                slot = next_slot(cadence, hours, slot)
            trigger.next_fire_at = slot
        return bool(slot and horizon)

    def tally(self) -> None:
        with self._stage.db.write() as session:
            for day, looks in self._counted.items():
                tallies.add(session, day, self._trigger.name, looks=looks)

    def _first_due(self, happening: Happening) -> datetime | None:
        if self._stage.workspace.place_of(happening.channel) not in self._channels:
            return None
        if isinstance(happening, Edited):
            return happening.at
        message = heard.from_slack(happening.channel, happening.message) if isinstance(happening, Written) else None
        return message and first_due(self._spec, message, self._stage.cast.zone(message.person))
