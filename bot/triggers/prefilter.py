"""The free look that decides whether a heartbeat has news for a model."""

from functools import partial

from bot.agent.ask import Finding
from bot.config.expressions import Expression
from bot.config.triggers import PreFilter
from bot.triggers import news
from bot.triggers.cursors import News
from bot.triggers.looks import Looks, Reading

WHOLE = "(when)"  # the key of the mark of a condition that is about no one item


def find_news(looks: Looks, pre_filter: PreFilter, *, baseline: bool) -> list[News]:
    """Raises Failure if a source could not be read and the others have nothing: that is not all clear."""
    readings = [reading for name in pre_filter.sources if (reading := looks.try_read(name))]
    if not readings:
        raise looks.failure()
    if not looks.unreadable:
        news.require_fields(readings, pre_filter.track)
    when, found = pre_filter.when, []
    holds = looks.holds(when, None, readings[0].source) if when and not when.per_item else None
    for reading in readings:
        silent = reading.first and baseline
        judged = when is not None and when.per_item and when.item_source in (None, reading.source)
        for_item = partial(looks.holds, when, source=reading.source) if when and judged else None
        found += news.compare(reading, pre_filter.track, silent=silent or holds is False, when=for_item)
        if when and holds is not None and reading.source == pre_filter.sources[0]:
            found += _turned_true(reading, when, holds, silent)
    if looks.unreadable and not found:
        raise looks.failure()
    return found


def _turned_true(reading: Reading, when: Expression, holds: bool, silent: bool) -> list[News]:
    mark = {"held": holds}
    if reading.marks.get(WHOLE) == mark:
        return []
    if silent or not holds:
        reading.move.put[WHOLE] = mark
        return []
    reading.note["changed"] += 1
    item = {"id": WHOLE, "name": when.text, "count": len(reading.look.items)}
    return [News(finding=Finding(source=reading.source, item=item, change=news.TURNED_TRUE), key=WHOLE, mark=mark)]
