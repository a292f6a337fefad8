"""Finding the kinds of source, action and trigger.

One of ours is a class whose `type` field has its name as default. A plug-in is named by its package's entry point.
"""

import pkgutil
from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import cache, cached_property
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from pydantic import BaseModel

K = TypeVar("K", bound=BaseModel)

# The types that files could name before there were plug-ins, which no plug-in may take. Never add to them: a later
# kind of ours gives way to a plug-in of its name, since a file may already mean that one.
_RESERVED = {
    "sources": "http statuspage github sentry rss imap sql command file slack prometheus ics webhook mcp",
    "actions": "http command email",
}


class PluginError(Exception):
    """A plug-in is installed, but cannot be used."""


class Kinds(Mapping[str, type[K]]):
    """The kinds of `sources` or of `actions`, by name: those in that package of ours, and the installed plug-ins.

    A plug-in is imported when it is asked for, which may raise PluginError.
    """

    def __init__(self, base: type[K], section: str) -> None:
        self._base = base
        self._group = f"ambient.{section}"
        self._ours = built_in(base, f"bot.{section}")
        self._reserved = [name for name in _RESERVED[section].split() if name in self._ours]

    def __iter__(self) -> Iterator[str]:
        """In order of precedence. Finding a reserved name costs no search of the installed packages."""
        yield from self._reserved
        yield from (name for name in {**self._installed, **self._ours} if name not in self._reserved)

    def __len__(self) -> int:
        return len({*self._installed, *self._ours})

    def __contains__(self, name: object) -> bool:
        return name in self._ours or name in self._installed

    def __getitem__(self, name: str) -> type[K]:
        if name in self._reserved or name not in self._installed:
            return self._ours[name]
        point, *rivals = self._installed[name]
        if rivals:
            raise PluginError(f"both {point.value} and {rivals[0].value} are plug-ins named '{name}'; uninstall one")
        about = f"the plug-in '{name}' ({point.value})"
        try:
            kind = point.load()
        except (Exception, SystemExit) as error:
            raise PluginError(f"{about} cannot be imported: {type(error).__name__}: {error}") from error
        if not isinstance(kind, type) or not issubclass(kind, self._base):
            raise PluginError(f"{about} is not a subclass of bot.plugin.{self._base.__name__}")
        if missing := sorted(kind.__abstractmethods__):
            raise PluginError(f"{about} does not define {' or '.join(missing)}")
        if taken := [key for key in kind.model_fields if hasattr(self._base, key) and not hasattr(BaseModel, key)]:
            raise PluginError(f"{about} cannot have a field '{taken[0]}': {self._base.__name__} uses that name")
        try:
            kind.model_rebuild()
        except Exception as error:
            raise PluginError(f"{about} has a field that cannot be built: {str(error).splitlines()[0]}") from error
        if "timeout" in self._base.model_fields and kind.model_fields["timeout"].annotation is not timedelta:
            raise PluginError(f"{about} cannot have a field 'timeout' of its own: it has one already, a timedelta")
        readers = self._base.model_fields.get("readers")
        if readers and kind.model_fields["readers"].annotation != readers.annotation:
            raise PluginError(f"{about} cannot have a field 'readers' of its own: that key says who may read it")
        return kind

    @cached_property
    def _installed(self) -> dict[str, list[EntryPoint]]:
        found: dict[str, list[EntryPoint]] = {}
        for point in sorted(entry_points(group=self._group), key=lambda point: (point.name, point.value)):
            found.setdefault(point.name, []).append(point)
        return found


def is_plug_in(kind: type[BaseModel]) -> bool:
    return not kind.__module__.startswith("bot.")


def built_in(base: type[K], package: str) -> dict[str, type[K]]:
    """The kinds that the modules of one of our packages define, by name."""
    return {name: kind for name, kind in _kinds_in(package).items() if issubclass(kind, base)}


@cache
def _kinds_in(package: str) -> dict[str, type[BaseModel]]:
    modules = [
        import_module(f"{package}.{each.name}") for each in pkgutil.iter_modules(import_module(package).__path__)
    ]
    return {
        name: kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, BaseModel) and kind.__module__ == module.__name__
        if "type" in kind.model_fields and isinstance(name := kind.model_fields["type"].default, str)
    }
