"""Cutting items down to their source's `fields`."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.config.field_paths import Paths, keeps, under
from bot.sources.items import naming
from bot.store.tables import Json
from bot.units import did_you_mean


def narrowed(item: Json, paths: Sequence[str]) -> Json:
    """It keeps its id, and what a post needs to name it and link to it."""
    kept = naming(item) | part_of(item, ["id", *paths])
    return {name: kept[name] for name in item if name in kept}


def part_of(value: Any, paths: Paths) -> Any:
    """In the shape that it had. A text or a number has no parts, and becomes null."""
    if paths is None:
        return value
    if isinstance(value, list):
        return [part_of(each, paths) for each in value]
    if not isinstance(value, dict):
        return None
    roots = {path.partition(".")[0] for path in paths}
    parts = ((name, under(paths, name)) for name in value if name.partition(".")[0] in roots)
    return {name: part_of(value[name], inner) for name, inner in parts if inner != []}


def tracked(track: Sequence[str] | None, paths: Sequence[str], items: Sequence[Json]) -> list[str]:
    """The fields whose change is still news. With only `id`, only a new item is."""
    if track is None:
        present = {name for item in items for name in item}
        track = list(dict.fromkeys(path if path in present else path.partition(".")[0] for path in paths))
    return [name for name in track if keeps(paths, name)] or ["id"]


def absences(items: Sequence[Json], paths: Sequence[str]) -> list[str]:
    """One problem for all the paths that lead nowhere, or none."""
    missing = [path for path in paths if items and not any(_may_have(item, path) for item in items)]
    if not missing:
        return []
    known = list(dict.fromkeys(_paths_in(items[0], missing[0].count("."))))
    hint = did_you_mean(missing[0], known) or f"; the first item has {', '.join(list(items[0])[:12])}"
    return [f"'fields' names {', '.join(map(repr, missing))}, which no item has{hint}"]


def _may_have(value: Any, path: str) -> bool:
    """A null or an empty list on the way does not tell against it."""
    if isinstance(value, list):
        return not value or any(_may_have(each, path) for each in value)
    if not isinstance(value, dict):
        return value is None
    inside = (name for name in value if path.startswith(f"{name}."))
    return path in value or any(_may_have(value[name], path[len(name) + 1 :]) for name in inside)


def _paths_in(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, list) and value:
        yield from _paths_in(value[0], depth)
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield name
        if depth:
            yield from (f"{name}.{path}" for path in _paths_in(inner, depth - 1))
