"""Which work each kind of run does."""

from collections.abc import Callable
from typing import Any

from bot.config.fields import ConfigError
from bot.conversations.chat import ChatWork
from bot.conversations.config_draft import DraftWork
from bot.conversations.follow_up import FollowUpWork
from bot.conversations.reflection import ReflectionWork
from bot.goals.work import GoalWork
from bot.runs.action import ActionWork
from bot.runs.job import Job
from bot.runs.work import Failure, Work
from bot.store.tables import RunKind, Trigger
from bot.triggers.calendar import CalendarWork
from bot.triggers.cron import CronWork
from bot.triggers.heartbeat import HeartbeatWork
from bot.triggers.status_change import status_work
from bot.triggers.threshold import ThresholdWork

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
