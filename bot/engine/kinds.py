"""Which work each kind of run does."""

from collections.abc import Callable
from typing import Any

from bot.agent.job import Job
from bot.config.fields import ConfigError
from bot.store.tables import RunKind, Trigger
from bot.triggers.action import ActionWork
from bot.triggers.calendar import CalendarWork
from bot.triggers.conversation.chat import ChatWork
from bot.triggers.conversation.follow_up import FollowUpWork
from bot.triggers.conversation.reflection import ReflectionWork
from bot.triggers.cron import CronWork
from bot.triggers.draft import DraftWork
from bot.triggers.goal.work import GoalWork
from bot.triggers.heartbeat import HeartbeatWork
from bot.triggers.status_change import status_work
from bot.triggers.threshold import ThresholdWork
from bot.triggers.work import Failure, Work

# Each takes the spec of its own type.
BY_TYPE: dict[str, Callable[[Job, Trigger, Any], Work]] = {
    "cron": CronWork,
    "threshold": ThresholdWork,
    "status_change": status_work,
    "heartbeat": HeartbeatWork,
    "calendar": CalendarWork,
    "goal": GoalWork,
}

BY_KIND: dict[str, Callable[[Job], Work]] = {
    RunKind.ACTION: ActionWork,
    RunKind.CHAT: ChatWork,
    RunKind.REFLECTION: ReflectionWork,
    RunKind.FOLLOW_UP: FollowUpWork,
    RunKind.DRAFT: DraftWork,
}


def work_for(job: Job, trigger: Trigger | None) -> Work:
    if job.run.kind in BY_KIND:
        return BY_KIND[job.run.kind](job)
    if trigger is None:
        raise Failure("its trigger no longer exists")
    try:
        spec = job.services.catalog.spec(trigger)
    except ConfigError as error:
        raise Failure(f"its entry cannot be read in this process: {error}") from error
    return BY_TYPE[spec.type](job, trigger, spec)
