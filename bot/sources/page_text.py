"""The visible text of some HTML, as lines.

It runs as a program of its own, since a page or a selector can take any time and memory, and a thread cannot be ended.
It reads the arguments of `read` as JSON, and prints the result.
"""

from __future__ import annotations

import json
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_MEMORY_BYTES = 1_500_000_000
MAX_HINTS = 12
HINT_CHARS = 100
CURRENCY = r"[$€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|INR)|(?<![^\W\d])(?:kr|zł|Kč)\b|(?<=\d)(?:USD|EUR)|円"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNSEEN = _names(
    "head title script style template noscript iframe svg canvas video audio datalist noembed noframes rp annotation"
)
_BLOCKS = _names(
    "address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup option p pre search section "
    "summary table tbody textarea tfoot thead tr ul"
)
_BOXES = _names("button label select img input")  # they stand apart from their neighbours, though on the same line
_HIDING = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.I)
_WITHOUT_WIDTH = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]{0,40}", re.A)
_CELL = "\0"  # which no parsed text holds


def read(html: str, select: str | None = None, find: str | None = None) -> dict[str, Any]:
    """`lines` is None if `select` matches nothing. With `find`, even an empty one, there are `hints` for selectors."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html, scripting=True)
    body = [page.body] if page.body else []
    matches = page.css(select) if select else body
    parts = _outermost(matches) if select else body
    title = page.css_first("head > title")
    return {
        "title": _tidy(title.text()) if title else "",
        "lines": [line for part in parts for line in lines_in(part)] if matches or not select else None,
        "struck": [_tidy(each.text()) for part in parts for each in part.css("del, s, strike")],
        "blank": not matches and not any(map(lines_in, body)),
        "scripts": page.css_first("script") is not None,
        "hints": {} if find is None else _hints(page, parts, find),
    }


def tidy_lines(text: str) -> list[str]:
    """With single spaces, and without blank ones."""
    return [line for line in map(_tidy, text.splitlines()) if line]


def lines_in(root: LexborNode) -> list[str]:
    """A block is a line, and so is a table's row, unless the table only lays out the page."""
    pieces: list[str] = []
    stack: list[tuple[LexborNode | str, bool, bool]] = [(root, False, any(each.tag == "pre" for each in _above(root)))]
    while stack:
        node, in_row, as_typed = stack.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node:
            text = node.text_content or ""
            pieces.append(text if as_typed and not in_row else re.sub(r"\s+", " ", text))
        elif node.is_element_node and not _is_hidden(node):
            edge = _edge(node, in_row)
            pieces.append(edge + _label(node))
            stack.append((edge, False, False))
            inside = in_row or _is_row(node), as_typed or node.tag in ("pre", "textarea")
            stack += [(child, *inside) for child in reversed(list(node.iter(include_text=True)))]
    rows = (" | ".join(filter(None, map(_tidy, line.split(_CELL)))) for line in "".join(pieces).splitlines())
    return [row for row in rows if row]


def _tidy(text: str) -> str:
    return " ".join(text.translate(_WITHOUT_WIDTH).split())


def _edge(node: LexborNode, in_row: bool) -> str:
    """What stands on both sides of an element."""
    if node.tag in ("td", "th"):
        return _CELL if in_row else "\n"
    if node.tag in _BLOCKS:
        return " " if in_row else "\n"
    return " " if node.tag in _BOXES else ""


def _label(node: LexborNode) -> str:
    is_button = node.tag == "input" and (node.attrs.get("type") or "").lower() in ("submit", "button")
    return _tidy(node.attrs.get("value") or "") if is_button else ""


def _is_row(node: LexborNode) -> bool:
    return node.tag == "tr" and node.css_first("table, h1, h2, p + p, li + li") is None


def _is_hidden(node: LexborNode) -> bool:
    given = node.attributes
    if node.tag in _UNSEEN or "hidden" in given or (node.tag == "dialog" and "open" not in given):
        return True
    # A page that hides all of itself shows itself again by a script.
    return node.tag not in ("html", "body") and bool(_HIDING.search(given.get("style") or ""))


def _above(node: LexborNode) -> Iterator[LexborNode]:
    while node.parent and node.parent.is_element_node:
        node = node.parent
        yield node


def _is_seen(node: LexborNode) -> bool:
    return not any(map(_is_hidden, (node, *_above(node))))


def _outermost(matches: list[LexborNode]) -> list[LexborNode]:
    """Each visible one once, though it matches twice or lies in another."""
    by_id = {node.mem_id: node for node in matches}
    return [node for node in by_id.values() if _is_seen(node) and not any(up.mem_id in by_id for up in _above(node))]


def _hints(page: LexborHTMLParser, parts: list[LexborNode], find: str) -> dict[str, str]:
    """By selector, how its text begins: for what holds `find`, or else for prices and the page's main parts."""
    wanted = re.compile(re.escape(find) if find else CURRENCY, re.I if find else 0)
    texts = (node for part in parts for node in part.traverse(include_text=True) if node.is_text_node)
    holders = (node.parent for node in texts if node.parent and wanted.search(_tidy(node.text_content or "")))
    nodes = list(islice(filter(_is_seen, holders), MAX_HINTS))
    nodes += [] if find else list(islice(filter(_is_seen, page.css("main, article, table[id], section[id]")), 4))
    selectors = dict.fromkeys(filter(None, (_selector(page, node) for node in nodes)))
    return {each: " / ".join(lines_in(page.css(each)[0]))[:HINT_CHARS] for each in selectors}


def _selector(page: LexborHTMLParser, node: LexborNode) -> str | None:
    """A short one that matches only this element, or the nearest one around it that has more than a currency sign."""
    if re.fullmatch(CURRENCY, _tidy(node.text())) and node.parent:
        node = node.parent
    chain = [node, *islice(_above(node), 8)]
    for index, each in enumerate(chain):
        for own in _spellings(each):
            outer = (f"{name} {own}" for up in chain[index + 1 :] for name in _spellings(up))
            if found := next((one for one in (own, *outer) if len(page.css(one)) == 1), None):
                return found
        if index == 0 and (found := _by_place(page, chain)):
            return found
    return None


def _by_place(page: LexborHTMLParser, chain: list[LexborNode]) -> str | None:
    """For one of several alike, such as the price of the second plan."""
    own = next(iter(_spellings(chain[0])), "*")
    for each in chain:
        row = [other.mem_id for other in (each.parent.iter() if each.parent else [each]) if other.is_element_node]
        place = f"{next(iter(_spellings(each)), '*')}:nth-child({row.index(each.mem_id) + 1})"
        selector = place if each is chain[0] else f"{place} {own}"
        if [match.mem_id for match in page.css(selector)] == [chain[0].mem_id]:
            return selector
    return None


def _spellings(node: LexborNode) -> list[str]:
    given = node.attributes
    named = [("#", given.get("id") or ""), *((".", name) for name in (given.get("class") or "").split()[:3])]
    return [mark + name for mark, name in (*named, ("", node.tag or "")) if _PLAIN_NAME.fullmatch(name)]


if __name__ == "__main__":
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    print(json.dumps(read(**json.load(sys.stdin.buffer))))
