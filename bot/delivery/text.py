"""Messages are Markdown. This puts outside text into it so that it stays text, and reads it back out."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from bot.delivery.layout import Layout

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode

MAX_NESTING = 30  # deeper Markdown is shown as it was typed, since the parser would drop its innermost words

_SAFE_URL = re.compile(r"(?:https?://|mailto:)\S", re.I)
# Only what could be read as markup is escaped, since models and JSON readers see the Markdown itself.
_MARKUP = re.compile(r"[\\`*\[\]<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_LINE_MARKUP = re.compile(r"^([ \t]*)([#>=+:-])|^([ \t]*[0-9]+)([.)])(?!\S)", re.M)
CODE = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}+(?!.*`)|~{3,})[\s\S]*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<![\\`])(?P<ticks>`+)(?!`)(?:(?!\n\n)[\s\S])+?(?<!`)(?P=ticks)(?!`)",
    re.M,
)
_LINK = re.compile(r"\[((?:\\.|[^\[\]\\\n])*+)\]\([^\s()]*+\)")
UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af"  # scripts that join a name or an address with no space
_ENDS = r"\s<>()|`—“”，。、；：！？（）「」"
_REST_OF_AN_ADDRESS = rf"(?:[^{_ENDS}]|\([^{_ENDS}]*\))*(?:[^{_ENDS}.,;:!?'\"\]*]|\([^{_ENDS}]*\))"
BARE_URL = re.compile(rf"(https?://{_REST_OF_AN_ADDRESS})")  # what we link in Slack
# What any channel may make a link of: also an address with no scheme, if it has `www.` or a query.
ADDRESS = re.compile(
    r"(?i:https?://|ftps?://|mailto:|(?<![\w@./-])(?:www\.|(?:[a-z0-9-]++\.)+[a-z]{2,}/(?=[\w./%-]*+\?\w)))"
    + _REST_OF_AN_ADDRESS
)


def literal(text: object) -> str:
    """Markdown that reads as exactly `text`."""
    escaped = _MARKUP.sub(r"\\\g<0>", re.sub(r"\r\n?", "\n", str(text)))
    return _LINE_MARKUP.sub(r"\1\3\\\2\4", escaped)


def code_block(text: str) -> str:
    """A fenced block that nothing in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}\n{text.removesuffix(chr(10))}\n{fence}"


def closed(markdown: str) -> str:
    """With a code fence that was left open closed, so that it does not swallow what follows."""
    last = parse(f"{markdown}\n\nend").children[-1]
    return f"{markdown}\n{last.markup}" if last.type == "fence" else markdown


def outside_code(markdown: str, change: Callable[[str], str]) -> str:
    """With `change` made to all but its code spans and fenced blocks."""
    parts, start = [], 0
    for code in CODE.finditer(markdown):
        parts += [change(markdown[start : code.start()]), code[0]]
        start = code.end()
    return "".join([*parts, change(markdown[start:])])


def without_code(markdown: str) -> str:
    return CODE.sub(" ", markdown)


def labels_only(markdown: str) -> str:
    """Each link gives way to its words."""
    return _LINK.sub(r"\1", markdown)


def unlinked(text: str) -> str:
    """As `literal`, with each address as code, which is no link. For words that a model may have chosen."""
    runs = re.split(f"({ADDRESS.pattern})", text)
    return "".join(f"`{run}`" if index % 2 else literal(run) for index, run in enumerate(runs))


def link(label: object, url: str | None) -> str:
    """Just the label, unless `url` is http, https or mailto."""
    shown = literal(" ".join(str(label).split()) or url or "")
    if not url or not is_safe_url(url.strip()):
        return shown
    return address_link(shown, url.strip())


def address_link(markdown: str, url: str) -> str:
    """With a label that is Markdown already; or with none, to show the address."""
    target = quote(url, safe="%/:?#@!$&*+,;=~", errors="replace")
    return f"[{markdown}]({target})" if markdown else f"<{target}>"


def is_safe_url(url: str) -> bool:
    return bool(_SAFE_URL.match(url))


def plain(markdown: str) -> str:
    """For terminals, notifications and channels without markup. A link reads `label (url)`."""
    return "\n\n".join(piece.text for piece in Layout().pieces(parse(markdown)))


def html(markdown: str) -> str:
    """Safe to put in a page: HTML in it is shown as text, and it loads nothing."""
    parser = _parser()
    return str(parser.renderer.render(_tokens(markdown), parser.options, {}))


def parse(markdown: str) -> "SyntaxTreeNode":
    from markdown_it.tree import SyntaxTreeNode

    return SyntaxTreeNode(_tokens(markdown))


def _tokens(markdown: str) -> list["Token"]:
    tokens = _parser().parse(markdown)
    if any(each.level > MAX_NESTING for token in tokens for each in (token, *(token.children or ()))):
        return _parser().parse(literal(markdown))
    return tokens


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return is_safe_url(url)

    # An image would load from elsewhere, a reference would vanish, and indented text is seldom meant as code.
    parser = Parser("js-default", {"breaks": True}).disable(["image", "reference", "code"])
    parser.parse("*a*")  # it compiles its rules on first use, which two threads must not do at once
    return parser


def aside(text: str) -> str:
    """Plain text as a remark of ours, in italics."""
    return f"_{literal(text.strip().rstrip('.'))}._" if text else ""
