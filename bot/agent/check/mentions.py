"""Finding where a text names items.

In doubt an item counts as not named: a digest then tells it twice, where the other mistake would lose it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from bot.agent.check.report import SeenItem
from bot.delivery.text import UNSPACED
from bot.units import singular

MIN_WORDS = 3  # of a title that may be named in another order, or with a word missing
ENOUGH_WORDS = 0.75

_LETTER = rf"[^\W_{UNSPACED}]"
_BEFORE, _AFTER = rf"(?<!{_LETTER})(?<!{_LETTER}[-_./])", rf"(?![-_./]?{_LETTER})"
_NOUNS = "PR|MR|pull request|issue|ticket"
_OTHER_NOUNS = ("order", "invoice", "build", "customer", "account", "payment")  # whose numbers are their own
_ALIKE = {char: f"[{group}]" for group in ("'’‘", '"“”', "-–—") for char in group}
_HEADING = re.compile(r"^(?:#+ .*|\*\*[^*\n]+\*\*:?)$", re.M)
_WORD = re.compile(r"[^\W\d_]{4,}|\d+")

Span = tuple[int, int]
Mention = tuple[SeenItem, Span]
Pieces = Sequence[re.Match[str]]  # of `links.PIECE`


def mentions_in(text: str, items: Sequence[SeenItem], news: Collection[SeenItem], pieces: Pieces) -> Iterator[Mention]:
    """Longer names first, so that "Fix login page" is no mention of "Fix login".

    A name of several items names none, unless only one of them is news.
    """
    bearers: dict[str, dict[SeenItem, str]] = defaultdict(dict)
    letters = _letters(text)
    for item in items:
        for name, pattern in _names(item):
            if _letters(name) in letters:
                bearers[name.casefold()][item] = pattern
    hidden, headings = [span for piece in pieces for span in _not_prose(piece)], list(_HEADING.finditer(text))
    taken: list[Span] = []
    for name in sorted(bearers, key=len, reverse=True):
        item, *others = [each for each in bearers[name] if each in news] or bearers[name]
        closed = [heading.span() for heading in headings] if name.isalpha() and name.isascii() else []
        for match in re.finditer(bearers[name][item] + _not_going_on(name, items), text):
            span = match.span(match.lastgroup or 0)
            in_the_way = [*taken, *closed, *(each for each in hidden if each == span or not holds(span, each))]
            if not any(overlap(each, span) for each in in_the_way):
                taken.append(span)
                yield from () if others else [(item, span)]


def paraphrases_in(text: str, items: Sequence[SeenItem], named: Sequence[Mention], pieces: Pieces) -> Iterator[Mention]:
    """Where a line that names nothing else has most of one item's title, with a word that no other title has.

    Each span is empty, at the end of its line.
    """
    uses, found = Counter(word for item in items for word in _words(item.title)), {item for item, _ in named}
    titles = {item: words for item in items if item not in found and len(words := _words(item.title)) >= MIN_WORDS}
    taken = [*(span for _, span in named), *(each.span() for each in pieces if not each["ticks"] or "\n" in each[0])]
    for line in re.finditer(r"^.*[^\s|]", text, re.M):
        said = _words(line[0])
        close = [
            item
            for item, words in titles.items()
            if len(words & said) >= ENOUGH_WORDS * len(words) and any(uses[word] == 1 for word in words & said)
        ]
        if len(close) == 1 and not any(overlap(span, line.span()) for span in taken):
            yield close[0], (line.end(), line.end())


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _names(item: SeenItem) -> Iterator[tuple[str, str]]:
    """Each with its pattern. A title of one word must have its own case, or it could be any use of that word."""
    title = item.title.rstrip(".…")
    if len(title) >= 3 and re.search(r"[^\W\d_]", title):
        is_a_word = title.isalpha() and title.isascii()
        exact = f"(?:{title}|{title[0].upper()}{title[1:]})" if is_a_word else f"(?i:{_as_written(title)})"
        yield title, _BEFORE + exact + _AFTER
    if item.number:
        yield f"#{item.number}", _numbered(item)
    for key in dict.fromkeys((item.id, item.id.rpartition("/")[2] if "#" in item.id else "", *item.keys)):
        if len(key) >= 3 and re.search(r"\d", key) and not key.isdecimal() and key != title:
            yield key, f"{_BEFORE}(?i:{_as_written(key)}){_AFTER}"


def _numbered(item: SeenItem) -> str:
    """As in "#412", "PR 412" and "PRs 412 and 413". A "#1" by itself is more often a rank."""
    nouns, about = f"{_NOUNS}|{re.escape(singular(item.source))}", f"{item.source} {item.url} {item.title}".casefold()
    no_other = "".join(f"(?<!{noun} )" for noun in _OTHER_NOUNS if noun not in about)
    forms = [
        rf"\b(?:{nouns}) (?:(?P<signed>\\?#{item.number})|{item.number})",
        rf"\b(?:{nouns})s (?:#?\d+(?:, and |, | and ))*(?P<listed>#?{item.number})",
        *([rf"(?<!{_LETTER}){no_other}\\?#{item.number}"] if item.number != "1" else []),
    ]
    return rf"(?i:{'|'.join(forms)})(?![.,]?{_LETTER})"


def _not_going_on(name: str, items: Sequence[SeenItem]) -> str:
    """With the next word of a longer title, it is more likely that title cut short."""
    longer = (
        title[len(name) :].split()[0] for item in items if (title := item.title.casefold()).startswith(f"{name} ")
    )
    return "".join(f"(?! +(?i:{_as_written(word)}){_AFTER})" for word in dict.fromkeys(longer))


def _as_written(name: str) -> str:
    """In Markdown, any punctuation may have a backslash before it."""
    marks = (char if char.isalnum() else rf"\\?{_ALIKE.get(char) or re.escape(char)}" for char in name)
    return "".join(marks).replace(r"\\?\ ", " +")


def _not_prose(piece: re.Match[str]) -> list[Span]:
    """A block of code, or an address: what stands there names nothing."""
    if piece["label"] is not None:
        return [(piece.start(), piece.start("label")), (piece.end("label"), piece.end())]
    return [] if piece["ticks"] else [piece.span()]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
