"""The tick's part in alerts: escalating them, ending their snoozes, and ending those that nothing watches any more."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select, update

from bot.config.triggers import trigger_types
from bot.delivery import escalations
from bot.delivery.escalations import OVERDUE
from bot.loose_ends import alert_posts, alerts, escalation
from bot.runs.services import Services
from bot.store import values
from bot.store.database import DATABASE_TROUBLE
from bot.store.tables import LooseEnd, LooseEndStatus, Message, Trigger
from bot.triggers import health, lifespan

log = logging.getLogger(__name__)

AGAIN = timedelta(minutes=1)  # while its trigger is off, its post is on its way, or after a fault
LONGEST_WAIT_FOR_LOOK = timedelta(minutes=2)
LOOK_TAKES = timedelta(seconds=5)
LISTENED_AT = "slack.listened_at"  # the kept value that says up to when nothing in Slack was missed
BEHIND = timedelta(seconds=90)
MAX_POSTS = 200  # in one tick


def tend_due(services: Services) -> None:
    """The alerts of one post go together, so that they escalate in one message."""
    due = col(LooseEnd.due_at) <= services.clock.now()
    with services.db.read() as session:
        posts = session.exec(select(LooseEnd.message_id).where(alerts.IS_ALERT, due).distinct().limit(MAX_POSTS)).all()
    for post_id in posts:
        these = due, col(LooseEnd.message_id) == post_id
        try:
            with services.db.write() as session:
                if ends := alerts.lock(session, *these):
                    _tend(session, services, ends)
        except DATABASE_TROUBLE:
            raise
        except Exception:  # one alert must not keep the others, or the tick, from their work
            log.exception("The alert of message %s met a fault, and will be tried again", post_id)
            with services.db.write() as session:
                session.exec(
                    update(LooseEnd).where(alerts.IS_ALERT, *these).values(due_at=services.clock.now() + AGAIN)
                )


def _tend(session: Session, services: Services, ends: Sequence[LooseEnd]) -> None:
    now, trigger = services.clock.now(), session.get(Trigger, ends[0].trigger_id)
    if why := _why_unwatched(trigger):
        alerts.withdraw(session, services, ends, why)
    lapsed = [end for end in ends if (at := alerts.lapses_at(end)) and at <= now]
    alerts.withdraw(session, services, lapsed, "a day has passed")
    ripe = {
        end.id: at
        for end in ends
        if (at := escalation.next_step_at(end)) and at <= now and not escalations.is_snoozed(end, now)
    }
    not_before = _not_before(session, services, trigger, min(ripe.values())) if trigger and ripe else None
    if ripe and not_before is None:
        _wait_for_slack(session, now, min(ripe.values()))
        escalation.take_steps(session, services, [end for end in ends if end.id in ripe])
    post = session.get(Message, ends[0].message_id) if ends[0].message_id else None
    for end in ends:
        alerts.plan(end, now)
        if not_before and end.id in ripe:
            end.due_at = not_before
        elif _lacks_link(end, post):
            end.due_at = min(end.due_at or now + AGAIN, now + AGAIN)
    alert_posts.show(session, services, ends)


def _why_unwatched(trigger: Trigger | None) -> str | None:
    if trigger is None or trigger.removed_at:
        return "its trigger was deleted"
    if trigger.paused_by == lifespan.PASSED:
        return "its trigger has ended"
    kind = trigger_types().get(trigger.type)
    return None if kind and kind.is_alert else "its trigger is no longer an alert"


def _not_before(session: Session, services: Services, trigger: Trigger, step_at: datetime) -> datetime | None:
    """Steps wait while their trigger is off; and then for its next look, if that is soon, as it may have recovered."""
    now, settings = services.clock.now(), services.settings
    if health.all_off(session, settings) or health.switched_off(trigger, settings) or health.snoozed(trigger, now):
        return now + AGAIN
    unseen = now - step_at > OVERDUE and (trigger.last_run_at is None or trigger.last_run_at < step_at)
    look_at = trigger.next_fire_at
    return look_at + LOOK_TAKES if unseen and look_at and now <= look_at <= now + LONGEST_WAIT_FOR_LOOK else None


def _wait_for_slack(session: Session, now: datetime, step_at: datetime) -> None:
    """After downtime, the process that listens to Slack may come back later than this one."""
    listened_at = values.get(session, LISTENED_AT)
    if listened_at and now - step_at > OVERDUE and now - datetime.fromisoformat(listened_at) > BEHIND:
        escalations.await_catch_up(session, now)


def _lacks_link(end: LooseEnd, post: Message | None) -> bool:
    """Whether it was escalated before its own post went out. The link is added once there is one."""
    on_its_way = post is not None and post.status not in ("sent", "folded") and post.due_at is not None
    return on_its_way and end.status == LooseEndStatus.OPEN and any(step["done"] for step in end.steps)
