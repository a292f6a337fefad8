"""Taking the addresses that a run has not seen out of what its model wrote."""

import re

from bot.agent.check.seen import Seen
from bot.delivery.layout import Layout
from bot.delivery.text import ADDRESS, CODE, UNSPACED, address_link, is_safe_url, literal, parse

REMOVED = "(link removed)"

_INLINE = (
    r"(?<!\\)!?\[(?P<label>(?:\\.|[^\[\]\\\n]|\[[^\[\]\n]*\])*+)\]"
    r"""\(\s*<?(?P<target>(?:\\.|[^\s()<>\\]|\([^\s()]*\))*+)>?(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)"""
)
_ANGLED = r"(?<!\\)<(?P<angled>(?i:https?://|mailto:)[^\s<>|]+|[\w.+-]+@[\w.-]+)(?:\|(?P<alias>[^<>\n]*))?>"
# A piece of Markdown whose inside is not prose.
PIECE = re.compile(rf"(?P<code>{CODE.pattern})|{_INLINE}|{_ANGLED}|(?P<bare>{ADDRESS.pattern})", re.M)
_AFTER_AN_ADDRESS = re.compile(rf"""["'\]*–…’]|[{UNSPACED}]+|[_~]+$""")
_RUNS_ON = re.compile(rf"[{UNSPACED}].*|[_~]+$")


class Grounding:
    """With `as_text`, an unseen address stays where it can be read and copied, and is no link."""

    def __init__(self, seen: Seen, *, as_text: bool = False) -> None:
        self._seen, self._as_text = seen, as_text
        self.unseen: list[str] = []

    def markdown(self, text: str) -> str:
        grounded = PIECE.sub(self._piece, text)
        return re.sub(rf" ?\({re.escape(REMOVED)}\)", "", grounded)

    def words(self, text: str) -> str:
        """For plain text."""

        def grounded(match: re.Match[str]) -> str:
            address, _, rest = self._split(match[0])
            return f"{address or REMOVED} {self.words(rest)}".rstrip()

        return ADDRESS.sub(grounded, text)

    def slipped_through(self, markdown: str) -> list[str]:
        """Unseen addresses that only the parser puts together, from entities, escapes or emphasis."""
        pieces = _AsRead(self._as_text).pieces(parse(markdown))
        read = (
            match[0] for piece in pieces if not (piece.code and self._as_text) for match in ADDRESS.finditer(piece.text)
        )
        return [address for address in read if not self._find(address)]

    def _piece(self, match: re.Match[str]) -> str:
        if match["code"]:
            return match[0] if self._as_text else self.words(match[0])
        if match["bare"]:
            return self._bare(match[0])
        if angled := match["angled"]:
            is_email = not is_safe_url(angled)
            return self._link(match, f"mailto:{angled}" if is_email else angled, match["alias"] or is_email * angled)
        return self._link(match, target_of(match), match["label"])

    def _link(self, match: re.Match[str], target: str, label: str) -> str:
        if not ADDRESS.match(target) and (self._as_text or match.string[: match.start()][-1:].isalnum()):
            return ADDRESS.sub(lambda inner: self._bare(inner[0]), match[0])  # such as handlers[0](event)
        address = self._find(target) if ADDRESS.match(target) else None
        if address and is_safe_url(address):
            is_exact = address == (match["target"] or match["angled"]) and not match["alias"]
            if any(self._seen.find(inner[0]) != address for inner in ADDRESS.finditer(label)):
                return address_link("", address)  # it would show one address and open another
            has_more = re.search(r"""^!|["']\s*\)$""", match[0])  # an image, or a title
            return match[0] if is_exact and not has_more else address_link(label, address)
        shown = PIECE.sub(self._piece, label)
        if not self._as_text:
            return shown or REMOVED
        return _as_code(target) if label in ("", target) else f"{shown} ({_as_code(target)})"

    def _bare(self, written: str) -> str:
        address, head, rest = self._split(written)
        if address is None:
            shown = _as_code(head) if self._as_text else REMOVED
        elif address == written == literal(written) or not is_safe_url(address):
            shown = literal(address)
        else:
            shown = address_link("", address)
        return shown + PIECE.sub(self._piece, rest)

    def _split(self, written: str) -> tuple[str | None, str, str]:
        """The address as it was seen, if it was; as it is written; and the prose that it has run on into."""
        ends = [len(written), *reversed([match.start() for match in _AFTER_AN_ADDRESS.finditer(written)])]
        end = next((end for end in ends if self._seen.find(_unescaped(written[:end]))), None)
        end = end or len(_RUNS_ON.sub("", written))
        head = _unescaped(written[:end])
        return self._find(head), head, written[end:]

    def _find(self, written: str) -> str | None:
        address = self._seen.find(written)
        if address is None and written not in self.unseen:
            self.unseen.append(written)
        return address


class _AsRead(Layout):
    """Plain text in which each link and each piece of code stands apart from its neighbours."""

    def __init__(self, hides_code: bool) -> None:
        self._hides_code = hides_code

    def code(self, text: str) -> str:
        return " " if self._hides_code else f" {text} "

    def link(self, label: str, url: str) -> str:
        return f" {label} {url} "


def target_of(piece: re.Match[str]) -> str:
    """Where a match of PIECE leads; nothing for code."""
    return _unescaped(piece["target"] or piece["angled"] or piece["bare"] or "")


def _unescaped(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text)


def _as_code(address: str) -> str:
    return f"`{address.replace('`', '%60')}`"
