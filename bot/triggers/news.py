"""Telling what is new or changed in a look from what was seen before."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from bot.agent.ask import Finding
from bot.runs.work import Failure, Fault
from bot.store.catalog import digest
from bot.store.tables import Json
from bot.triggers.cursors import News
from bot.triggers.looks import Reading

NEW, CHANGED, TURNED_TRUE = "new", "changed", "its condition became true"
MAX_KEPT_CHARS = 200  # of one value in a mark
_MISSING = object()


def compare(
    reading: Reading,
    track: Sequence[str] | None,
    *,
    silent: bool = False,
    when: Callable[[Json], bool] | None = None,
) -> list[News]:
    """The news in a reading. What is not news, and all of it if `silent`, is planned into the reading's move.

    Only an item for which `when` holds is news, and it is news that `when` has come to hold.
    """
    track = track or reading.look.track
    news = []
    for item in reading.look.items:
        key, before = item["id"], reading.marks.get(item["id"])
        wanted = when is None or when(item)
        mark: Json = {"fields": _fields(item, track), "all": not track}
        if when:
            mark["held"] = wanted
        finding = _finding(reading.source, item, mark, before)
        if finding and wanted and not silent:
            news.append(News(finding=finding, key=key, mark=mark))
        elif mark != before:
            reading.move.put[key] = mark
    if reading.look.complete:
        present = {item["id"] for item in reading.look.items}
        reading.move.drop += [key for key, mark in reading.marks.items() if key not in present and "fields" in mark]
    changed = sum(each.finding.change != NEW for each in news)
    reading.note.update(new=len(news) - changed, changed=changed)
    return news


def require_fields(readings: Sequence[Reading], track: Sequence[str] | None) -> None:
    """A tracked field that no item has would never change, and that silence would be taken for all clear."""
    if not readings or not all(reading.look.items for reading in readings):
        return
    for name in track or ():
        if all(field_of(item, name) is _MISSING for reading in readings for item in reading.look.items):
            sources = ", ".join(reading.source for reading in readings)
            raise Failure(f"no item of {sources} has the field '{name}'", Fault.SOURCE)


def has_field(item: Json, name: str) -> bool:
    return field_of(item, name) is not _MISSING


def field_of(item: Json, name: str) -> Any:
    """`name` may be a dotted path."""
    if name in item:
        return item[name]
    value: Any = item
    for part in name.split("."):
        value = value.get(part, _MISSING) if isinstance(value, dict) else _MISSING
    return value


def unchanged(readings: Sequence[Reading], news: Sequence[News]) -> list[Finding]:
    """The items that are not news, as background."""
    told = {(each.finding.source, each.key) for each in news}
    return [
        Finding(source=reading.source, item=item)
        for reading in readings
        for item in reading.look.items
        if (reading.source, item["id"]) not in told
    ]


def _finding(source: str, item: Json, mark: Json, before: Json | None) -> Finding | None:
    if before is None or "fields" not in before:
        return Finding(source=source, item=item, change=NEW)
    old, new = before["fields"], mark["fields"]
    # When `track` is edited, only the fields that were tracked both times can be compared.
    names = old.keys() | new.keys() if mark["all"] and before["all"] else old.keys() & new.keys()
    if previous := {name: old.get(name) for name in sorted(names) if old.get(name) != new.get(name)}:
        return Finding(source=source, item=item, change=CHANGED, previous=previous)
    if mark.get("held") and before.get("held") is False:
        return Finding(source=source, item=item, change=TURNED_TRUE)
    return None


def _fields(item: Json, track: Sequence[str] | None) -> Json:
    return {name: _short(field_of(item, name)) for name in track or item if name != "id"}


def _short(value: Any) -> Any:
    if value is _MISSING:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
    return value if len(text) <= MAX_KEPT_CHARS else f"{text[:MAX_KEPT_CHARS]}… #{digest(value)[:10]}"
