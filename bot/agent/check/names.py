"""Finding the items that a text names, and linking them.

In doubt an item counts as not named: a digest then tells it twice, where the other mistake would lose it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from bot.agent.check.links import PIECE, target_of
from bot.agent.check.report import SeenItem
from bot.delivery.text import address_link

MIN_WORDS = 3  # of a title that may be named in another order, or with a word missing
ENOUGH_WORDS = 0.75

_BEFORE, _AFTER = r"(?<![a-zA-Z0-9])(?<![a-zA-Z0-9][-_./])", r"(?![-_./]?[a-zA-Z0-9])"
_NUMBERED = r"(?i:\\?#|\b(?:PR|MR|pull request|issue|ticket) )"
_WORD = re.compile(r"[^\W\d_]{4,}|\d+")

Span = tuple[int, int]
Key = tuple[str, str]  # what an item is, in whichever sources it comes


@dataclass
class Naming:
    text: str  # with its links
    named: set[Key] = field(default_factory=set)
    linked: list[SeenItem] = field(default_factory=list)

    def has(self, item: SeenItem) -> bool:
        return _key(item) in self.named


def link_items(text: str, items: Sequence[SeenItem]) -> Naming:
    """Each is linked once, where it is first named, unless the text has its address already."""
    distinct = list({_key(item): item for item in reversed(items)}.values())[::-1]
    draft = _Draft(text, distinct)
    mentions = list(_mentions(text, distinct, draft.pieces))
    draft.mend_links(mentions)
    for item, span in mentions:
        draft.link(item, span)
    unnamed = [item for item in distinct if not draft.naming.has(item)]
    for item, end in _paraphrases(text, distinct, unnamed, [span for _, span in mentions], draft.pieces):
        draft.link(item, (end, end))
    return draft.finished()


class _Draft:
    def __init__(self, text: str, items: Sequence[SeenItem]) -> None:
        self.naming, self.pieces = Naming(text), list(PIECE.finditer(text))
        self._edits: dict[Span, str] = {}
        self._targets = {piece.span(): unquote(target_of(piece)) for piece in self.pieces}
        urls = Counter(item.url for item in items)
        self._by_url = {unquote(item.url): item for item in items if item.url and urls[item.url] == 1}

    def mend_links(self, mentions: Sequence[tuple[SeenItem, Span]]) -> None:
        """An item's own address names it, unless the link's words are those of another item."""
        for piece in self.pieces:
            opens = self._by_url.get(self._targets[piece.span()])
            meant = {item for item, span in mentions if _holds(piece.span(), span)}
            if opens and len(meant) == 1 and opens not in meant and piece["label"]:
                (opens,) = meant
                self._targets[piece.span()] = unquote(opens.url or "")
                self._edits[piece.span()] = address_link(piece["label"], opens.url) if opens.url else piece["label"]
                self.naming.linked += [opens] if opens.url else []
            self.naming.named |= {_key(opens)} if opens else set()

    def link(self, item: SeenItem, span: Span) -> None:
        """An empty span gets a link of its own."""
        self.naming.named.add(_key(item))
        around = next((piece for piece in self.pieces if _overlap(piece.span(), span)), None)
        if not item.url or item in self.naming.linked or unquote(item.url) in self._targets.values():
            return
        if around and not around["code"]:  # it is the label of a link that the owner's prompt asked for
            span = around.end(), around.end()
        elif around and not _holds(span, around.span()):
            is_all = around[0].strip("`") == self.naming.text[slice(*span)]
            span = around.span() if is_all else (max(around.end(), span[1]),) * 2
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", self.naming.text[slice(*span)])
        written = address_link(label, item.url) if label else f" ({address_link('link', item.url)})"
        self._edits[span] = self._edits.get(span, "") + written
        self.naming.linked.append(item)

    def finished(self) -> Naming:
        for (start, end), written in sorted(self._edits.items(), reverse=True):
            self.naming.text = self.naming.text[:start] + written + self.naming.text[end:]
        return self.naming


def _mentions(text: str, items: Sequence[SeenItem], pieces: Sequence[re.Match[str]]) -> Iterator[tuple[SeenItem, Span]]:
    """Longer names first, so that "Fix login page" is no mention of "Fix login". A name of several items names none."""
    bearers: dict[str, dict[SeenItem, str]] = defaultdict(dict)
    letters = _letters(text)
    for item in items:
        for name, pattern in _names(item):
            if _letters(name) in letters:
                bearers[name.casefold()][item] = pattern
    taken = [span for piece in pieces for span in _not_prose(piece)]
    for name in sorted(bearers, key=len, reverse=True):
        (item, pattern), *others = bearers[name].items()
        for match in re.finditer(pattern, text):
            if not any(_overlap(span, match.span()) for span in taken):
                taken.append(match.span())
                yield from () if others else [(item, match.span())]


def _names(item: SeenItem) -> Iterator[tuple[str, str]]:
    """Each with its pattern. A title of one word must have its own case, or it could be any use of that word."""
    title = item.title.rstrip(".…")
    if len(title) >= 3 and re.search(r"[^\W\d_]", title):
        is_a_word = title.isalpha() and title.isascii()
        exact = f"(?:{title}|{title[0].upper()}{title[1:]})" if is_a_word else f"(?i:{_as_written(title)})"
        yield title, _BEFORE + exact + _AFTER
    if item.number:
        yield f"#{item.number}", _NUMBERED + item.number + r"(?![.,]?\w)"
    for key in (item.id, *item.keys):
        if re.search(r"\d", key) and len(key) >= (6 if key.isdecimal() else 3) and key != title:
            yield key, f"{_BEFORE}(?i:{_as_written(key)}){_AFTER}"


def _as_written(name: str) -> str:
    """In Markdown, any punctuation may have a backslash before it."""
    return "".join(char if char.isalnum() else " +" if char == " " else rf"\\?{re.escape(char)}" for char in name)


def _not_prose(piece: re.Match[str]) -> list[Span]:
    """A block of code, or an address: what stands there names nothing."""
    if piece["label"] is not None:
        return [(piece.start(), piece.start("label")), (piece.end("label"), piece.end())]
    return [] if piece["ticks"] else [piece.span()]


def _paraphrases(
    text: str,
    items: Sequence[SeenItem],
    unnamed: Sequence[SeenItem],
    mentions: Sequence[Span],
    pieces: Sequence[re.Match[str]],
) -> Iterator[tuple[SeenItem, int]]:
    """Where a line that names nothing else has most of one item's title, with a word that no other title has."""
    uses = Counter(word for item in items for word in _words(item.title))
    titles = {item: words for item in unnamed if len(words := _words(item.title)) >= MIN_WORDS}
    taken = [*mentions, *(piece.span() for piece in pieces if not piece["ticks"] or "\n" in piece[0])]
    for line in re.finditer(r"^.*[^\s|]", text, re.M):
        said = _words(line[0])
        close = [
            item
            for item, words in titles.items()
            if len(words & said) >= ENOUGH_WORDS * len(words) and any(uses[word] == 1 for word in words & said)
        ]
        if len(close) == 1 and not any(_overlap(span, line.span()) for span in taken):
            yield close[0], line.end()


def _key(item: SeenItem) -> Key:
    return (item.url, item.id) if item.url else (item.source, item.id)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
