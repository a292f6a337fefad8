"""One of a trigger's real items, and how much of it a place may be shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.config.expression_parts import Path, dotted
from bot.delivery.text import plain
from bot.sources import items
from bot.store.tables import Json, Message

MAX_FIELDS = 40
MAX_DEPTH = 3
MAX_NAME_CHARS = 60
_WHO = ("author", "user", "sender", "from", "actor", "creator", "reporter", "login", "username", "by")
_BOT = re.compile(r"(?:.*(?:\[bot\]|[-_ .]bot)|(?:app/)?(?:dependabot|renovate|github-actions))", re.I)


@dataclass(frozen=True)
class Sample:
    source: str
    item: Json  # to judge by
    shown: Json  # what may be said of it here

    @classmethod
    def as_told(cls, source: str, item: Json, text: str, *, by_template: bool) -> "Sample":
        """Of a source that may not be read here: no more than the post's `text` has told.

        A bot's name is nobody's secret, unless a template chose what to tell.
        """
        told: Json = {name: each for name, each in item.items() if isinstance(each, str) and stands_in(each, text)}
        if stands_in(title := items.title(item), text):
            told = {"id": item["id"], "title": title} | told
        if not by_template and (bot := bot_of(item)):
            (name, *inner), value = bot
            told[name] = {inner[0]: value} if inner else value
        return cls(source, item, told)

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.item["id"]

    @property
    def is_open(self) -> bool:
        return self.shown == self.item


def words_of(post: Message) -> str:
    """Plain, and on one line."""
    return " ".join(plain(post.text).split())


def stands_in(value: str, text: str) -> bool:
    """As whole words. `text` is plain, and on one line."""
    words = " ".join(value.split())
    return bool(words) and words in text and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None


def leaves(item: Json, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each field with its value, also those of the mappings in it."""
    for name, value in item.items():
        if isinstance(value, dict) and value and len(above) + 1 < MAX_DEPTH:
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def field_names(found: Sequence[Json]) -> list[str]:
    """The outer ones first."""
    paths = dict.fromkeys(path for item in found for path, _ in leaves(item))
    return [dotted(path)[:MAX_NAME_CHARS] for path in sorted(paths, key=len)[:MAX_FIELDS]]


def names_its_maker(path: Path) -> bool:
    return path[0] in _WHO and path[1:] in ((), ("login",), ("name",), ("username",))


def bot_of(item: Json) -> tuple[Path, str] | None:
    """The field that says that a program made it, and that program's name."""
    for path, value in leaves(item):
        is_a_name = names_its_maker(path) and isinstance(value, str) and 0 < len(value) <= MAX_NAME_CHARS
        if is_a_name and (_BOT.fullmatch(value) or (path == ("author",) and item.get("bot") is True)):
            return path, value
    return None
