"""Linking the items that a text names."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from bot.agent.check.links import PIECE, target_of
from bot.agent.check.mentions import Mention, Span, holds, mentions_in, overlap, paraphrases_in
from bot.agent.check.report import SeenItem
from bot.delivery.text import address_link

_OPENING = re.compile(r"[^\W_][*_~]+\Z")
_CLOSING = re.compile(r"([*_~]*)(\w?)")

Key = tuple[str, str]  # what an item is, in whichever sources it comes


@dataclass
class Naming:
    text: str  # with its links
    named: set[Key] = field(default_factory=set)
    linked: list[SeenItem] = field(default_factory=list)

    def has(self, item: SeenItem) -> bool:
        return _key(item) in self.named


def link_items(text: str, items: Sequence[SeenItem], news: Collection[SeenItem] = ()) -> Naming:
    """Each is linked once, where it is first named, unless the text has its address already."""
    distinct = list({_key(item): item for item in (*items, *news)}.values())
    draft = _Draft(text, distinct)
    mentions = list(mentions_in(text, distinct, news, draft.pieces))
    for item, span in [*draft.mend_links(mentions), *paraphrases_in(text, distinct, mentions, draft.pieces)]:
        draft.link(item, span)
    return draft.finished()


class _Draft:
    def __init__(self, text: str, items: Sequence[SeenItem]) -> None:
        self.naming, self.pieces = Naming(text), list(PIECE.finditer(text))
        self._edits: dict[Span, str] = {}
        self._targets = {piece.span(): unquote(target_of(piece)) for piece in self.pieces}
        urls = Counter(item.url for item in items)
        self._by_url = {unquote(item.url): item for item in items if item.url and urls[item.url] == 1}
        self._without_url = [item for item in items if not item.url]

    def mend_links(self, mentions: Sequence[Mention]) -> list[Mention]:
        """An item's own address names it, unless the link's words are just another's name. Returns the rest."""
        for piece in self.pieces:
            target, inside = self._targets[piece.span()], [each for each in mentions if holds(piece.span(), each[1])]
            meant = self._only_name(piece, inside)
            opens = self._by_url.get(target) or self._made_from_id(target, meant)
            if opens is None:
                continue
            if meant and meant != opens:
                self._lead_to(meant, piece, opens)
            self.naming.named.add(_key(meant or opens))
            mentions = [each for each in mentions if each not in inside]
        return list(mentions)

    def link(self, item: SeenItem, span: Span) -> None:
        """An empty span gets a link of its own."""
        self.naming.named.add(_key(item))
        if not item.url or item in self.naming.linked or unquote(item.url) in self._targets.values():
            return
        span = self._room_for_link(span)
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", self.naming.text[slice(*span)])
        written = address_link(label, item.url) if label else f" ({address_link('link', item.url)})"
        self._edits[span] = self._edits.get(span, "") + written
        self.naming.linked.append(item)

    def finished(self) -> Naming:
        for (start, end), written in sorted(self._edits.items(), reverse=True):
            self.naming.text = self.naming.text[:start] + written + self.naming.text[end:]
        return self.naming

    def _only_name(self, piece: re.Match[str], inside: Sequence[Mention]) -> SeenItem | None:
        """The item whose names are all that a link's label says."""
        if len({item for item, _ in inside}) != 1:
            return None
        words = (word.span() for word in re.compile(r"\w+").finditer(piece.string, *piece.span("label")))
        return inside[0][0] if all(any(holds(span, word) for _, span in inside) for word in words) else None

    def _made_from_id(self, target: str, meant: SeenItem | None) -> SeenItem | None:
        """For a link that the owner's prompt asked for. Unless its words name an item, its end may be anything."""
        alike = (item for item in self._without_url if meant and item.source == meant.source)
        return next((item for item in alike if re.search(rf"[/=]{re.escape(item.id)}\Z", target)), None)

    def _lead_to(self, meant: SeenItem, piece: re.Match[str], opens: SeenItem) -> None:
        made = None if opens.url else self._targets[piece.span()].removesuffix(opens.id) + meant.id
        url = meant.url or made
        self._targets[piece.span()] = unquote(url or "")
        self._edits[piece.span()] = address_link(piece["label"], url) if url else piece["label"]
        self.naming.linked += [meant] if url else []

    def _room_for_link(self, span: Span) -> Span:
        """The name itself where it can be a label, and else the place after it."""
        text, (start, end) = self.naming.text, span
        touched = [piece for piece in self.pieces if overlap(piece.span(), span)]
        if len(touched) == 1 and touched[0]["code"] and touched[0][0].strip("`") == text[start:end]:
            return touched[0].span()
        if not all(piece["code"] and holds(span, piece.span()) for piece in touched):
            return (max(end, touched[-1].end()),) * 2
        # Between a bracket and a letter, as in Japanese, Markdown takes no mark for emphasis.
        closing = _CLOSING.match(text, end)
        assert closing
        return (closing.end(1),) * 2 if all(closing.groups()) or _OPENING.search(text, 0, start) else span


def _key(item: SeenItem) -> Key:
    return (item.url, item.id) if item.url else (item.source, item.id)
