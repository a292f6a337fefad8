"""Finding the kinds of source, action and trigger. A kind is a class whose `type` field has its name as default."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TypeVar

from pydantic import BaseModel

K = TypeVar("K", bound=BaseModel)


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
