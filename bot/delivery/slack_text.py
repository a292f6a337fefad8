"""All that a Slack message says, as plain text: its `text`, its blocks and its attachments.

People keep Slack's form, `<@U123>`, and a channel that comes with no name reads `#C123`. Whatever has another shape
than Slack documents is passed over.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bot.store.tables import Json

MAX_DEPTH = 12  # of blocks within blocks
PREVIEW = "(Link preview)"  # in a conversation, the line before words that are a page's and not the person's
FORWARDED = "(Forwarded message)"  # the same, before somebody else's message

_ANGLED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_CHANNEL_NAME = re.compile(r"(<#\w+)\|[^<>]*>")
_PLACEHOLDERS = ("[no preview available]", "This content can't be displayed.")
_LIST_MARK = re.compile(r"^[ \t]*(?:[0-9]{1,3}|[a-z]|[ivx]+)\. ", re.M)


def typed(text: str, bot_user: str | None = None) -> str:
    """Slack's markup as it was typed. A mention of the bot is dropped; others stay, as they say whom it is for."""

    def read(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target == f"@{bot_user}":
            return ""
        if target.startswith("!date") and label:
            return label
        if target.startswith("!subteam") and label:  # no scope of ours could look its name up
            return f"<{target}|{label}>"
        if target.startswith(("@", "!")):
            return f"<{target}>"
        return f"#{label or target[1:]}" if target.startswith("#") else _link(label, target)

    return _unescaped(_ANGLED.sub(read, text)).strip()


def mentions(text: str, user: str | None) -> bool:
    return any(match[1] == f"@{user}" for match in _ANGLED.finditer(text))


def text_of(message: Json, bot_user: str | None = None) -> str:
    """What `text` only repeats for notifications is said once. A mention of `bot_user` is dropped."""
    reader = _Reader(bot_user)
    written, blocks = _string(message.get("text")), reader.blocks(message.get("blocks"))
    body = reader.markup(written)
    if not _covers(reader.markup(_CHANNEL_NAME.sub(r"\1>", written)), blocks):  # rich text names no channel
        body = _once(body, blocks)
    attached = _joined("\n\n", map(reader.attachment, objects(message.get("attachments"))))
    # A person's own words stand, even if what they forward holds them too.
    return _once(body, attached) if message.get("bot_id") else _joined("\n\n", (body, attached))


def is_preview(attachment: Json) -> bool:
    """What Slack adds under a link, in the words of the page."""
    return not attachment.get("is_share") and any(map(attachment.get, ("from_url", "original_url", "is_app_unfurl")))


def own_words(said: str) -> str:
    """Of a person's message in a conversation: without what they forwarded, or Slack added."""
    return said.partition(PREVIEW)[0].partition(FORWARDED)[0]


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


class _Reader:
    def __init__(self, bot_user: str | None) -> None:
        self._bot_user = bot_user

    def markup(self, value: object) -> str:
        text = typed(_string(value), self._bot_user)
        return "" if text in _PLACEHOLDERS else text

    def blocks(self, blocks: object, depth: int = 0) -> str:
        return _joined("\n", (self._node(block, depth) for block in objects(blocks)))

    def attachment(self, attachment: Json) -> str:
        def part(key: str) -> str:
            return self.markup(attachment.get(key))

        fields = (
            _joined(": ", (self.markup(field.get("title")), self.markup(field.get("value"))))
            for field in objects(attachment.get("fields"))
        )
        title = part("title") and _link(part("title"), _string(attachment.get("title_link")))
        content = _joined("\n", (title, _once(part("text"), self.blocks(attachment.get("blocks"))), *fields))
        content = _once(part("pretext"), content or part("fallback"))
        said = _joined("\n", (part("author_name"), content, self.blocks(attachment.get("actions")), part("footer")))
        whose = PREVIEW if is_preview(attachment) else FORWARDED if attachment.get("is_share") else None
        return f"{whose}\n{said}" if said and self._bot_user and whose else said

    def _node(self, node: Any, depth: int) -> str:
        """A block, an element or a text object."""
        if not isinstance(node, dict) or depth > MAX_DEPTH:
            return self.markup(node)

        text = _string(node.get("text"))
        match node.get("type"):
            case "plain_text":
                return _unescaped(text)
            case "text" | "raw_text" | "markdown":
                return text
            case "link":
                return _link(text, _string(node.get("url")))
            case "user" | "usergroup" | "channel" | "broadcast" | "emoji" | "date":
                return self._reference(node)
        return self._container(node, depth)

    def _container(self, node: Json, depth: int) -> str:
        def each(key: str) -> Iterator[str]:
            value = node.get(key)
            return (self._node(child, depth + 1) for child in (value if isinstance(value, list) else [value]))

        match node.get("type"):
            case "button":
                return _link("".join(each("text")), _string(node["url"])) if node.get("url") else ""
            case "image":
                said = _once("".join(each("title")), _string(node.get("alt_text")), ": ")
                return said and f"[image: {said}]"
            case "context" | "actions":
                return _joined(" · ", each("elements"))
            case "rich_text_section":
                return "".join(each("elements")).rstrip("\n")
            case "rich_text_quote":
                return "\n".join(f"> {line}" for line in "".join(each("elements")).splitlines())
            case "rich_text_preformatted":
                return f"```\n{''.join(each('elements'))}\n```"
            case "rich_text_list":
                return _listed(node, each("elements"))
            case "table" if isinstance(node.get("rows"), list):
                rows = ([self._node(cell, depth + 1) for cell in objects(row)] for row in node["rows"])
                return "\n".join(" | ".join(" ".join(cell.split()) for cell in row) for row in rows)
        keys = ("title", "text", "description", "fields", "elements", "accessory")
        return _joined("\n", (part for key in keys for part in each(key)))

    def _reference(self, node: Json) -> str:
        key, form = _REFERENCES[node["type"]]
        value = _string(node.get(key))
        return form.format(value) if value and value != self._bot_user else ""


_REFERENCES = {
    "user": ("user_id", "<@{}>"),
    "usergroup": ("usergroup_id", "<!subteam^{}>"),
    "channel": ("channel_id", "#{}"),
    "broadcast": ("range", "<!{}>"),
    "emoji": ("name", ":{}:"),
    "date": ("fallback", "{}"),
}


def _listed(node: Json, entries: Iterable[str]) -> str:
    indent, offset = (value if isinstance(value := node.get(key), int) else 0 for key in ("indent", "offset"))
    return "\n".join(
        "    " * min(indent, MAX_DEPTH) + (f"{number}. " if node.get("style") == "ordered" else "• ") + entry
        for number, entry in enumerate(entries, offset + 1)
    )


def _once(first: str, second: str, between: str = "\n") -> str:
    """Both, unless one holds the other. Of two that say the same, the first."""
    if _holds(first, second):
        return first
    return second.strip() if _holds(second, first) else first + between + second.strip()


def _holds(whole: str, part: str) -> bool:
    """Word for word, whatever their markup."""
    words, within = _words(part), _words(whole)
    if not words:
        return part.strip() in whole
    return "".join(words) == "".join(within) or f" {' '.join(words)} " in f" {' '.join(within)} "


def _covers(text: str, blocks: str) -> bool:
    """As `_holds`, but with gaps, since `text` also has what a person's blocks hold in elements that we do not know."""
    words, within = _words(blocks), iter(_words(text))
    return _holds(text, blocks) or bool(words and all(word in within for word in words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _LIST_MARK.sub("", text).casefold())


def _link(label: str | None, url: str) -> str:
    if label and url and url not in (label, f"http://{label}", f"mailto:{label}", f"tel:{label}"):
        return f"{label} ({url})"
    return label or url


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _string(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _joined(between: str, parts: Iterable[str]) -> str:
    return between.join(part for part in parts if part.strip())
