"""The part of the cap that low-priority runs must leave for today's remaining high-priority ones."""

from datetime import datetime

from sqlmodel import Session, col, select

from bot.agent.availability import may_spend
from bot.clock import next_utc_day
from bot.config.fields import ConfigError
from bot.money import micros
from bot.runs.services import Services
from bot.schedule import next_slot
from bot.store.tables import Phase, Run, Trigger
from bot.triggers.spec import typed

MAX_SLOTS = 100  # of one trigger, which is enough to reach half of any cap that suits its budget


def held_back(session: Session, services: Services, now: datetime) -> int:
    """Their worst case, in micro-dollars, up to half the cap."""
    most, midnight = micros(services.settings.daily_cap_usd) // 2, next_utc_day(now)
    holding = col(Trigger.holds) > 0, col(Trigger.disabled_at).is_(None)
    held = 0
    for trigger in session.exec(select(Trigger).where(*holding, col(Trigger.next_fire_at) < midnight).limit(MAX_SLOTS)):
        held += _for_one_run(session, services, trigger, now) * _slots_left(services, trigger, midnight)
        if held >= most:
            return most
    # Read second, so that a slot that fires between the two queries is counted twice and not missed.
    under_way = (
        select(Trigger)
        .join(Run, col(Run.trigger_id) == Trigger.id)
        .where(*holding, col(Run.phase).in_([Phase.DUE, Phase.ACTIVE, Phase.WAITING]))
        .where((col(Run.phase) == Phase.ACTIVE) | (col(Run.due_at) < midnight))
    )
    triggers = session.exec(under_way.limit(MAX_SLOTS)).all()
    return min(most, held + sum(_for_one_run(session, services, trigger, now) for trigger in triggers))


def _for_one_run(session: Session, services: Services, trigger: Trigger, now: datetime) -> int:
    try:
        spec = services.catalog.spec(trigger)
    except ConfigError:
        return trigger.holds
    return trigger.holds if may_spend(services, services.catalog.shared(session), spec, now) else 0


def _slots_left(services: Services, trigger: Trigger, midnight: datetime) -> int:
    try:
        spec = services.catalog.spec(trigger)
    except ConfigError:
        return 0
    if typed(spec).sets_own_holds:
        return 1
    zone = services.people.zone(trigger.person)
    count, slot = 0, trigger.next_fire_at
    while slot and slot < midnight and count < MAX_SLOTS:
        count, slot = count + 1, next_slot(spec.cadence(zone), spec.hours(zone), slot)
    return count
