"""Laying parsed Markdown out as lines of text, for places that have no lists, quotes or tables of their own."""

import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

MAX_TABLE_WIDTH = 72  # a wider grid would wrap, so its rows become a list


class Piece(NamedTuple):
    text: str
    code: bool = False  # to be shown as it is, in a fixed width


class Layout:
    """Writes plain text. A subclass adds its markup through the first five methods."""

    def text(self, text: str) -> str:
        return text

    def code(self, text: str) -> str:
        return text

    def styled(self, style: str, inner: str) -> str:
        """`style` is strong, em or s."""
        return inner

    def link(self, label: str, url: str) -> str:
        return url if label in ("", url) else f"{label} ({url})"

    def heading(self, inner: str) -> str:
        return inner

    def pieces(self, parent: "Node") -> Iterator[Piece]:
        for node in parent.children:
            yield from (piece for piece in self._block(node) if piece.text.strip())

    def _block(self, node: "Node") -> Iterator[Piece]:
        match node.type:
            case "fence":
                yield Piece(node.content.removesuffix("\n"), code=True)
            case "heading":
                yield Piece(self.heading(self._inline(node, frozenset({"strong"}))))
            case "bullet_list" | "ordered_list":
                yield from _joined(self._list(node))
            case "blockquote":
                yield from (_indented(piece, "> ", "> ") for piece in self.pieces(node))
            case "table":
                yield self._table(node)
            case "hr":
                yield Piece("———")
            case _:
                yield Piece(self._inline(node))

    def _inline(self, node: "Node", styles: frozenset[str] = frozenset()) -> str:
        match node.type:
            case "text":
                return self.text(node.content)
            case "code_inline":
                return self.code(node.content)
            case "softbreak" | "hardbreak":
                return "\n"
            case "link":
                return self.link(" ".join(_words(node).split()), str(node.attrs["href"]))
            case "strong" | "em" | "s" if node.type not in styles:
                return self.styled(node.type, self._inline(node, styles | {node.type}))
        return "".join(self._inline(child, styles) for child in node.children)

    def _list(self, node: "Node") -> Iterator[Piece]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = f"{number}. " if node.type == "ordered_list" else "• "
            pieces = list(self.pieces(item))
            if not pieces or pieces[0].code:
                pieces.insert(0, Piece(""))
            yield from (_indented(piece, "    " if index else marker, "    ") for index, piece in enumerate(pieces))

    def _table(self, node: "Node") -> Piece:
        rows = [row.children for section in node.children for row in section.children]
        cells = [[_words(cell) for cell in row] for row in rows]
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        has_links = any(each.type == "link" for each in node.walk())
        if len(rows) > 1 and (has_links or sum(widths) + 2 * len(widths) > MAX_TABLE_WIDTH):
            return Piece("\n".join(self._record(cells[0], row) for row in rows[1:]))
        cells.insert(1, ["-" * width for width in widths])
        padded = (
            [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells
        )
        return Piece("\n".join("  ".join(row).rstrip() for row in padded), code=True)

    def _record(self, names: list[str], row: list["Node"]) -> str:
        values = zip(names, map(self._inline, row), strict=True)
        return "• " + " · ".join(f"{self.text(name)}: {value}" if name else value for name, value in values if value)


def _words(node: "Node") -> str:
    """Its text with no markup."""
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return node.content if node.type in ("text", "code_inline") else "".join(map(_words, node.children))


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char) for char in text)


def _indented(piece: Piece, first: str, rest: str) -> Piece:
    return piece if piece.code else Piece(first + piece.text.replace("\n", f"\n{rest}"))


def _joined(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """The same, with no blank line between neighbours that are prose."""
    lines: list[str] = []
    for piece in pieces:
        if piece.code:
            yield from (Piece("\n".join(lines)), piece)
            lines = []
        else:
            lines.append(piece.text)
    yield Piece("\n".join(lines))
