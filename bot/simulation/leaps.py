"""Playing months of talk through `listen` triggers. A look that can have nothing to do is counted, and not run."""

from collections import Counter, deque
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.engine import due
from bot.listening import channels, heard, retention
from bot.listening.promised_time import MAX_AHEAD
from bot.operations.ambient import Refused
from bot.operations.hear import hear
from bot.schedule import next_slot
from bot.simulation.foresight import Foresight, Heard
from bot.simulation.happenings import Happening, Written, happen, in_order
from bot.simulation.stage import Stage
from bot.store import tallies
from bot.store.tables import HeardMessage, Outcome, Run, Sifting, Trigger
from bot.triggers.listen import ListenSpec
from bot.triggers.listen_state import ListenState

MOMENT = timedelta(microseconds=1)
TRIM_EVERY = 500  # messages
LONGEST_TAIL = MAX_AHEAD + timedelta(days=1)  # after the last message, for a trigger that never gets done

_PENDING = select(Sifting.channel, Sifting.ts, Sifting.due_at, Sifting.judged_on).where(
    Sifting.trigger_id == bindparam("trigger"), col(Sifting.due_at).is_not(None)
)
_LAST_RUN = select(Run).where(Run.trigger_id == bindparam("trigger")).order_by(col(Run.id).desc()).limit(1)


def play_in_leaps(stage: Stage, happenings: Iterable[Happening]) -> None:
    """As `play_talk`, until all is played and what was pending has come due. The stage has only `listen` triggers.

    What is written between two real looks is stored all at once, and posts are not edited for later answers.
    Raises Refused.
    """
    services = stage.ambient.services
    with stage.db.read() as session:
        listened, secrets = channels.listened_to(session, services), services.catalog.shared(session).secrets
        triggers = session.exec(select(Trigger)).all()
    coming: deque[Heard] = deque()
    for each in in_order(happenings):
        if (channel := stage.workspace.place_of(each.channel)) in listened:
            message = heard.from_slack(channel, each.message, None, secrets) if isinstance(each, Written) else None
            coming.append(Heard(each, channel, message))
    listeners = [_Listener(stage, each, coming) for each in triggers]
    limit, untrimmed = (coming[-1].happening.at if coming else stage.start) + LONGEST_TAIL, 0
    while True:
        stage.drain()
        if untrimmed >= TRIM_EVERY:
            retention.trim(services)
            untrimmed = 0
        with stage.db.write() as session:
            have_work = [each.leap(session) for each in listeners]
        step = due.next_after(stage.db, stage.clock.now())
        if not any(have_work) or step is None or step > limit:
            break
        stage.clock.set(step)
        untrimmed += _hear_up_to_now(stage, coming)
    stage.clock.advance(MOMENT)  # a span does not include its end
    with stage.db.write() as session:
        for listener in listeners:
            listener.tally(session)


def _hear_up_to_now(stage: Stage, coming: deque[Heard]) -> int:
    """Returns how many messages were new."""
    new: list[HeardMessage] = []
    changes = []
    while coming and coming[0].happening.at <= stage.clock.now():
        happening, _, message = coming.popleft()
        events = happen(stage.workspace, happening)
        new += [message] if message else []
        changes += [] if isinstance(happening, Written) else events
    if new:
        with stage.db.write() as session:
            heard.keep(session, new)
    if changes:
        hear(stage.ambient, changes)
    return len(new)


class _Listener:
    def __init__(self, stage: Stage, trigger: Trigger, everything: Iterable[Heard]) -> None:
        spec = stage.ambient.services.catalog.spec(trigger)
        assert isinstance(spec, ListenSpec)
        self._trigger, self._spec, self._zone = trigger, spec, stage.zone
        self._counted: Counter[date] = Counter()
        its_own = {stage.workspace.place_of(each) for each in spec.channels}
        self._foresight = Foresight(spec, stage.cast, [each for each in everything if each.channel in its_own])

    def leap(self, session: Session) -> bool:
        """Move its next slot to the first that can have something to do. False if none can."""
        trigger = session.get_one(Trigger, self._trigger.id)
        pending = session.exec(_PENDING, params={"trigger": trigger.id}).all()
        horizon = self._foresight.next_work(trigger.last_read_at, pending, ListenState.load(session, trigger.id).pace)
        if horizon and (held_until := self._held_until(session)):
            horizon = max(horizon, held_until)
        slot, cadence, hours = trigger.next_fire_at, self._spec.cadence(self._zone), self._spec.hours(self._zone)
        while slot and horizon and slot < horizon:
            self._counted[slot.date()] += 1
            slot = next_slot(cadence, hours, slot)
        trigger.next_fire_at = slot if horizon else None
        return trigger.next_fire_at is not None

    def _held_until(self, session: Session) -> datetime | None:
        """For want of money. No stand-in fails, so a run that does would fail to the end, and raises Refused."""
        run = session.exec(_LAST_RUN, params={"trigger": self._trigger.id}).first()
        if run and run.outcome == Outcome.FAILED:
            raise Refused(f"{self._trigger.name} cannot work as it is written: {run.reason}")
        return run.due_at if run and run.outcome == Outcome.DEFERRED else None

    def tally(self, session: Session) -> None:
        for day, looks in self._counted.items():
            tallies.add(session, day, self._trigger.name, looks=looks)
