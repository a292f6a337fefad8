"""Hears everyone in its channels, and finds questions that nobody answered and promises whose time has come."""

from datetime import timedelta
from typing import Any, ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from bot.config.fields import Interval, Names
from bot.runs.job import Job
from bot.runs.work import Work
from bot.schedule import Every, Schedule
from bot.store.tables import Trigger
from bot.triggers.spec import TriggerType


class ListenSpec(TriggerType):
    fast_model: ClassVar[bool] = True

    type: Literal["listen"] = "listen"
    channels: Names = Field(description='The channels that it hears, as "#name" or Slack ids.')
    after: Interval = Field(default=timedelta(hours=4), description="How long a question may go unanswered.")
    every: Interval = Field(default=timedelta(minutes=15), description="How often it looks.")
    find: Names = Field(default=["questions", "promises"], description="questions, promises, or both.")
    speak: Literal["rollUp", "digest"] = Field(default="rollUp", description="Where it speaks.")
    nudge: bool = Field(default=False, description="Whether it also replies in the thread of each loose end.")
    shared_channels: bool = Field(default=False, description="Whether it hears channels shared with others.")

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Every(self.every)

    def work(self, job: Job, trigger: Trigger) -> Work[Any]:
        raise NotImplementedError
