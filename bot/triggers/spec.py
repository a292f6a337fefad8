"""What the engine asks of a type of trigger, beyond its keys. A type is one module with a subclass of this."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from bot.config.expressions import Expression
from bot.config.fields import ConfigError
from bot.config.triggers import TriggerSpec
from bot.runs.job import Job
from bot.runs.services import Services
from bot.runs.work import Work
from bot.store.tables import Json, RunKind, Trigger


class TriggerType(TriggerSpec):
    run_kind: ClassVar[RunKind] = RunKind.TRIGGER
    most_runs_a_look: ClassVar[int] = 1

    @abstractmethod
    def work(self, job: Job, trigger: Trigger) -> Work[Any]:
        """One turn of one of its runs."""

    @property
    def is_polled(self) -> bool:
        """Whether the looks of its intervals are mostly quiet, and so are taken with no run row."""
        return not self.always_asks

    @property
    def needs_baseline_run(self) -> bool:
        """Whether it must look when it is added, or it would take what comes before its first slot for the past."""
        return False

    @property
    def sets_own_holds(self) -> bool:
        """Whether its looks say how much money to hold back today, rather than its number of slots."""
        return False

    @property
    def item_alias(self) -> str | None:
        """A source whose name stands for the item in its templates."""
        return None

    @property
    def condition(self) -> Expression | None:
        """What it judges items by. As they age, that can turn with no change in them."""
        return None

    def speaks_by(
        self, now: datetime, marks: Sequence[Json], items: Mapping[str, Sequence[Json]]
    ) -> Iterator[datetime]:
        """Times up to which it stays quiet if no source changes. A simulation only counts the polls before them."""
        return iter(())


def cadence_of(spec: TriggerSpec, zone: ZoneInfo) -> str:
    """Its pace and its hours, in English."""
    cadence, hours = spec.describe_cadence(zone), spec.hours(zone)
    return f"{cadence}, {hours.describe()}" if hours else cadence


def spec_of(services: Services, trigger: Trigger) -> TriggerSpec | None:
    """None where this process lacks a variable that the entry reads."""
    try:
        return services.catalog.spec(trigger)
    except ConfigError:
        return None


def typed(spec: TriggerSpec) -> TriggerType:
    assert isinstance(spec, TriggerType)
    return spec
