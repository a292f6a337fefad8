"""Warning of a trigger that reads a field which its source's `fields` drops."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot.config.expressions import ITEM, Expression
from bot.config.field_paths import keeps
from bot.config.shared import Shared
from bot.config.template_paths import paths_in
from bot.config.triggers import TriggerSpec
from bot.sources.items import NAMING_FIELDS
from bot.triggers.calendar import CalendarSpec
from bot.triggers.cron import CronSpec
from bot.triggers.heartbeat import HeartbeatSpec
from bot.triggers.spec import typed
from bot.triggers.status_change import StatusChangeSpec

Reading = tuple[str, str, Sequence[str]]  # the trigger's key, the field, and the sources of which one must have it

_ADDED = {  # to the item that a template is given
    "calendar": ("time",),
    "status_change": ("body", "update"),
    "threshold": ("count",),
}


def dropped_fields(spec: TriggerSpec, shared: Shared) -> Iterator[str]:
    kept = {name: source.kept_paths for name, source in shared.sources.items()}
    if not any(kept.get(name) for name in spec.source_names):
        return
    for key, field, sources in (*_judged(spec), *_printed(spec)):
        if sources and not any(keeps(kept.get(source), field) for source in sources):
            yield f"its '{key}' reads '{field}', which the source '{sources[0]}' drops; add it to its 'fields'"


def _judged(spec: TriggerSpec) -> Iterator[Reading]:
    for expression in spec.ignore:
        yield from _in_expression("ignore", expression, spec.source_names)
    if isinstance(spec, CronSpec):
        yield from (("track", name, spec.source_names) for name in spec.track or ())
    elif isinstance(spec, StatusChangeSpec) and spec.field:
        yield "field", spec.field, [spec.source]
    elif isinstance(spec, HeartbeatSpec) and (pre_filter := spec.pre_filter):
        yield from (("track", name, pre_filter.sources) for name in pre_filter.track or ())
        yield from _in_expression("when", pre_filter.when, pre_filter.sources) if pre_filter.when else ()
    elif condition := typed(spec).condition:
        yield from _in_expression("watch", condition, spec.source_names[:1])


def _in_expression(key: str, expression: Expression, sources: Sequence[str]) -> Iterator[Reading]:
    """It is asked of each source's items, so each must keep the field."""
    for name in expression.inputs({}, datetime.min.replace(tzinfo=UTC), lambda _: 0):
        root, *rest = name.split(".")
        steps = rest if rest and root in (ITEM, expression.item_source) else [root, *rest]
        field = ".".join([steps[0], *(step for step in steps[1:] if not step.isdigit())])
        if not name.startswith("count("):
            yield from ((key, field, [source]) for source in sources if expression.item_source in (None, source))


def _printed(spec: TriggerSpec) -> Iterator[Reading]:
    sources = [spec.source] if isinstance(spec, CalendarSpec) else spec.source_names
    given = ("change", "previous", *NAMING_FIELDS, *_ADDED.get(spec.type, ()))
    for key, template in (("message", spec.message), ("propose", spec.propose and spec.propose.with_)):
        for path in paths_in(template):
            root, *steps = path[1:] if path[0] == "sources" and path[1:] else path
            if steps and steps[0] not in given and root in (ITEM, "items", "previous", *sources):
                yield key, ".".join(steps), [root] if root in sources else sources
