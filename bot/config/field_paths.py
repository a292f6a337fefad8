"""A source's `fields`: dotted paths, each of which keeps all that lies under it. They pass through lists."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from bot.config.fields import Names

MAX_PATHS = 200

Paths = Sequence[str] | None  # None keeps everything


def _tidy(written: list[str]) -> list[str]:
    """`labels[].name`, as JMESPath has it, is `labels.name`."""
    paths = [re.sub(r"\[\*?\](?=\.|$)", "", path.strip()) for path in written]
    if not paths or not all(paths):
        raise ValueError("must name fields, as in [title, user.login]; to keep them all, remove it")
    if len(paths) > MAX_PATHS:
        raise ValueError(f"names more than the limit of {MAX_PATHS} fields")
    return list(dict.fromkeys(paths))


FieldPaths = Annotated[Names, AfterValidator(_tidy)]


def under(paths: Paths, name: str) -> Paths:
    """What they keep of the field `name`, which may be dotted too."""
    if paths is None or any(name == path or name.startswith(f"{path}.") for path in paths):
        return None
    return [path[len(name) + 1 :] for path in paths if path.startswith(f"{name}.")]


def keeps(paths: Paths, name: str) -> bool:
    """Whether they keep that field, or a part of it."""
    return under(paths, name) != []


def in_both(first: Paths, second: Paths) -> Paths:
    if first is None or second is None:
        return second if first is None else first
    return [path for path in (*first, *second) if under(first, path) is None and under(second, path) is None]
