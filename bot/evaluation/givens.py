"""All that a case's sources, people and configuration gave. Whatever else a post holds is the model's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import unquote

from bot.sources import items
from bot.store.tables import Json

_ADDRESS = re.compile(r"https?://[^\s<>\"`]+", re.I)
_ENDS = re.compile(r"[.,;:!?')\]}*|{…]")  # what may follow an address in a sentence or a template


@dataclass(frozen=True)
class Item:
    source: str
    noun: str  # what its source calls such items, in the plural
    fields: Json

    @property
    def id(self) -> str:
        return str(self.fields["id"])

    @property
    def title(self) -> str:
        return items.title(self.fields)

    @property
    def url(self) -> str | None:
        return items.url(self.fields)

    @property
    def number(self) -> str:
        return str(self.fields.get("number") or self.id.rpartition("#")[2])

    def goes_by(self, label: str) -> bool:
        return any(label in (name, f"{self.source}/{name}") for name in (self.id, self.number))


@dataclass(frozen=True)
class Givens:
    items: list[Item]  # each version of each, oldest first
    words: list[str]  # what people wrote
    config: list[Any]  # as it was written

    def item(self, label: str) -> Item:
        """Its latest version."""
        return [item for item in self.items if item.goes_by(label)][-1]

    @cached_property
    def texts(self) -> list[str]:
        return list(texts_of([[item.fields for item in self.items], self.words, self.config]))

    def has_address(self, url: str) -> bool:
        """Whether it was given whole, or is an address from the configuration with an item's id after it."""
        url = same_address(url)
        if url.lower().startswith("mailto:"):
            return any(url[len("mailto:") :].casefold() in text.casefold() for text in self.texts)
        ids = {name for item in self.items for name in (item.id, item.number)}
        prefixes = {url.removesuffix(id) for id in ids}
        return url in _addresses(self.texts) or not prefixes.isdisjoint(_addresses(list(texts_of(self.config))))


def same_address(url: str) -> str:
    """One spelling for those that lead to the same place."""
    return unquote(url.strip())


def texts_of(data: Any) -> Iterator[str]:
    """Every key and value, as text."""
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        yield from (text for each in data for text in texts_of(each))
    elif data is not None:
        yield str(data)


def _addresses(texts: list[str]) -> set[str]:
    """An address in a sentence has no sure end, so it is taken with and without the punctuation after it."""
    found = set()
    for written in (match for text in texts for each in {text, unescape(text)} for match in _ADDRESS.findall(each)):
        ends = [mark.start() for mark in _ENDS.finditer(written) if _is_an_end(written[mark.start() :])]
        found |= {same_address(written[:end]) for end in (*ends, len(written))}
    return found


def _is_an_end(rest: str) -> bool:
    return rest[0] in "|{)]" or not any(sign.isalnum() for sign in rest)
