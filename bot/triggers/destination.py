"""Where a trigger posts."""

from bot.config.sources import STATUS_SOURCE
from bot.config.triggers import TriggerSpec
from bot.delivery.outbox import OWNER
from bot.settings import Settings
from bot.store.tables import Trigger
from bot.triggers.copies import is_copy


def is_status_monitor(trigger: Trigger) -> bool:
    return trigger.type == "status_change" and trigger.spec.get("source") == STATUS_SOURCE


def destination(settings: Settings, trigger: Trigger, spec: TriggerSpec) -> str | None:
    """None for a status monitor that is to watch and post nothing."""
    if is_copy(trigger):
        return trigger.person
    override = settings.status_channel
    if is_status_monitor(trigger):
        return (spec.channel if override is None else override) or None
    if override and spec.source_names == [STATUS_SOURCE] and trigger.person is None:
        return override
    return spec.channel or trigger.person or OWNER
