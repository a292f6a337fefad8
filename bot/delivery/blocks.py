"""Markdown as Slack blocks. All text is escaped and verbatim, so nothing in it can ping anyone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.delivery import line_buttons
from bot.delivery.layout import Layout, Piece
from bot.delivery.text import BARE_URL, parse, plain
from bot.store.tables import Json

SECTION_LENGTH = 2900  # Slack takes 3,000 characters
POST_LENGTH = 11_000  # and about 13,000 in all the blocks of one post
POST_BLOCKS = 45  # and 50 blocks, of which the rest are for mentions, the post's own buttons and its footer
ROW_LENGTH = 100  # what the words in a row of buttons count for
FALLBACK_LENGTH = 600
LINK_LENGTH = 2000  # a longer link is shown as text, which can be split

_SHY = "\u00ad"  # invisible; mrkdwn has no escape, but takes no mark beside this for markup
_MARKS = {"strong": "*", "em": "_", "s": "~"}
_OPENING_MARK = re.compile(r"(?<![^\W_])([*_~])(?=\S.{0,300}?\1)|`")
_ATOM = re.compile(r"<[^<>]*>|&\w+;|.", re.S)  # what a split must leave whole


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class _Mrkdwn(Layout):
    def text(self, text: str) -> str:
        # Slack links no bare address in verbatim text.
        runs = BARE_URL.split(text)
        return "".join(self.link(run, run) if index % 2 else _inert(run) for index, run in enumerate(runs))

    def code(self, text: str) -> str:
        return _inert(text) if "`" in text else f"`{escape(text)}`"

    def styled(self, style: str, inner: str) -> str:
        """Slack's marks do not reach over the end of a line."""
        mark = _MARKS[style]
        return "\n".join(f"{mark}{line}{mark}" if line else "" for line in inner.split("\n"))

    def link(self, label: str, url: str) -> str:
        target = escape(url.replace("|", "%7C"))
        linked = f"<{target}>" if label in ("", url) else f"<{target}|{escape(label)}>"
        return linked if len(linked) <= LINK_LENGTH else escape(super().link(label, url))

    def heading(self, inner: str) -> str:
        return self.styled("strong", inner)


def _inert(text: str) -> str:
    return _OPENING_MARK.sub(rf"{_SHY}\g<0>{_SHY}", escape(text))


def mrkdwn(text: str) -> Json:
    """A text object for mrkdwn that is already escaped."""
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def sections(markdown: str) -> list[Json]:
    """As many as it takes to hold all of it."""
    texts = (text for piece in _Mrkdwn().pieces(parse(markdown)) for text in _fitted(piece))
    return [_section(text) for text in _packed(texts, "\n\n", SECTION_LENGTH) if text.strip()]


def unfolded(blocks: Iterable[Json]) -> list[Json]:
    """For what a person approves. Slack may hide the end of any other section behind "see more"."""
    return [{**block, "expand": True} if block["type"] == "section" else block for block in blocks]


def context(text: str) -> Json:
    """Small grey plain text."""
    return {"type": "context", "elements": [mrkdwn(next(_split(_inert(text), SECTION_LENGTH)))]}


def actions(buttons: Sequence[Json]) -> list[Json]:
    """Blocks for buttons as the outbox stores them. Slack wants an action only once in a block."""
    rows: list[list[Json]] = []
    for button in buttons:
        if not rows or len(rows[-1]) == 25 or any(each["action_id"] == button["action"] for each in rows[-1]):
            rows.append([])
        label = {"type": "plain_text", "text": button["label"][:75]}
        optional = {name: button[name] for name in ("value", "style") if button.get(name)}
        rows[-1].append({"type": "button", "action_id": button["action"], "text": label, **optional})
    return [{"type": "actions", "elements": row} for row in rows]


@dataclass(frozen=True)
class Post:
    blocks: list[Json]
    fallback: str  # for notifications; escaped

    def as_text(self) -> str:
        """All its words, for when Slack will not take the blocks."""
        objects = (block.get("text") or block["elements"][0] for block in self.blocks if block["type"] != "actions")
        return "\n\n".join(each["text"] for each in objects)


def posts(markdown: str, *, footer: str = "", buttons: Sequence[Json] = (), mentions: str = "") -> list[Post]:
    """One post, or several for a long text. The first has the footer, its own buttons and `mentions`, in mrkdwn."""
    groups = _grouped(list(_units(markdown, buttons)) or [[_section("(empty)")]])
    first = groups[0]
    if mentions:
        first.insert(0, _section(mentions))
    if len(groups) > 1:
        footer = " · ".join(filter(None, (f"part 1 of {len(groups)}, continued in the thread", footer)))
    first += actions(line_buttons.of_whole(buttons))
    if footer.strip():
        first.append(context(footer))
    words = plain(markdown) or "(empty)"
    start = escape(words[:FALLBACK_LENGTH]) + ("…" if len(words) > FALLBACK_LENGTH else "")
    rest = ((group, f"part {number} of {len(groups)}") for number, group in enumerate(groups[1:], 2))
    return [Post(first, f"{mentions} {start}".strip()), *(Post([*group, context(name)], name) for group, name in rest)]


def _section(text: str) -> Json:
    return {"type": "section", "text": mrkdwn(text)}


def _units(markdown: str, buttons: Sequence[Json]) -> Iterator[list[Json]]:
    """Each section, with the buttons under its last line. "See more" must not hide the line that they are for."""
    for text, under in line_buttons.stretches(markdown, buttons):
        found = sections(text)
        yield from ([section] for section in found[:-1])
        if found:
            yield [*unfolded(found[-1:]), *actions(under)] if under else found[-1:]


def _grouped(units: list[list[Json]]) -> list[list[Json]]:
    groups: list[list[Json]] = [[]]
    length = 0
    for unit in units:
        section, *rows = unit
        size = _length(section["text"]["text"]) + ROW_LENGTH * len(rows)
        if length + size > POST_LENGTH or len(groups[-1]) + len(unit) > POST_BLOCKS:
            groups.append([])
            length = 0
        groups[-1] += unit
        length += size
    return groups


def _fitted(piece: Piece) -> Iterator[str]:
    if not piece.code:
        return _split(piece.text, SECTION_LENGTH)
    code = re.sub(r"`(?=``)|(?<=``)`", f"`{_SHY}", escape(piece.text))
    return (f"```\n{text}\n```" for text in _split(code, SECTION_LENGTH - 8))


def _split(text: str, most: int) -> Iterator[str]:
    """Between lines where it can, else between words, else anywhere outside a link or an entity."""

    def cut_line(line: str) -> Iterator[str]:
        words = re.findall(r"(?:<[^<>]*>|\S)+\s*|\s+", line)
        cut = (part for word in words for part in ([word] if _length(word) <= most else _ATOM.findall(word)))
        return _packed(cut, "", most)

    lines = (part for line in text.split("\n") for part in ([line] if _length(line) <= most else cut_line(line)))
    return _packed(lines, "\n", most)


def _packed(texts: Iterable[str], between: str, most: int) -> Iterator[str]:
    batch: list[str] = []
    length = 0
    for text in texts:
        if batch and length + _length(text) > most:
            yield between.join(batch)
            batch, length = [], 0
        batch.append(text)
        length += _length(text) + len(between)
    if batch:
        yield between.join(batch)


def _length(text: str) -> int:
    """In UTF-16 units, the strictest way in which Slack might count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
