"""A message as its reader gets it: the words and the links of the blocks that Slack would be sent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import unescape

from bot.delivery import blocks
from bot.evaluation.givens import Item, same_address

_LINK = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")  # every other < in a block is escaped
_SHORTEST_ID = 3  # a shorter one is more likely a count


@dataclass(frozen=True)
class Link:
    url: str
    label: str  # empty for a bare address


@dataclass(frozen=True)
class Reading:
    text: str  # with each link as its label
    links: list[Link]

    @classmethod
    def of(cls, messages: Iterable[str]) -> "Reading":
        """`messages` are Markdown."""
        sections = (section["text"]["text"] for message in messages for section in blocks.sections(message))
        mrkdwn = "\n\n".join(sections).replace("\u00ad", "")
        links = [Link(unescape(url), unescape(label)) for url, label in _LINK.findall(mrkdwn)]
        return cls(unescape(_LINK.sub(lambda link: link[2] or "", mrkdwn)), links)

    def says(self, words: str) -> bool:
        return holds("\n".join([self.text, *(link.url for link in self.links)]), words)

    def links_to(self, item: Item) -> bool:
        return any(same_address(link.url) == same_address(item.url or "") for link in self.links)

    def names(self, item: Item, called: Iterable[str] = ()) -> bool:
        return self.links_to(item) or is_named(self.text, item, called)


def is_named(text: str, item: Item, called: Iterable[str] = ()) -> bool:
    """By its title, its number, an id that could be nothing else, or the words that a case allows."""
    ids = [each for each in (item.id, item.number, str(item.fields.get("short_id", ""))) if len(each) >= _SHORTEST_ID]
    ids = [each for each in ids if any(sign.isdigit() for sign in each)]
    whole = (item.title, f"#{item.number}", *ids)
    return any(holds(text, each, whole=True) for each in whole) or any(holds(text, each) for each in called)


def holds(text: str, words: str, *, whole: bool = False) -> bool:
    """Whatever the letter case, spacing and emphasis. Unless it must be `whole`, the last word may go on."""
    text, words = _folded(text), _folded(words)
    start = r"(?<![a-z0-9])(?<!\d\.)" if re.match(r"[a-z0-9]", words) else ""
    end = r"(?!\.?\d)" if words[-1:].isdigit() else ""
    end += r"(?![a-z0-9])" if whole else ""
    return bool(words) and re.search(start + re.escape(words) + end, text) is not None


def _folded(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|[*`~]", "", text.casefold().replace("’", "'"))
    return " ".join(re.sub(r"[_\u2010\u2011-]", " ", text).split())
