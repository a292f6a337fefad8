"""Reading what Slack sends as a message's text back into what the person typed."""

import re

from bot.store.tables import Json

WRITTEN = (None, "file_share", "thread_broadcast", "me_message")  # other subtypes are edits, joins and the like

_ANGLED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def typed(text: str, bot_user: str | None = None) -> str:
    """A mention of the bot is dropped. Other mentions keep Slack's form, as they decide whom a message is for."""

    def read(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target == f"@{bot_user}":
            return ""
        if target.startswith(("@", "!")):
            return f"<{target}>"
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if label and target not in (label, f"http://{label}", f"mailto:{label}", f"tel:{label}"):
            return f"{label} ({target})"
        return label or target

    return _ANGLED.sub(read, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def mentions(text: str, user: str | None) -> bool:
    return any(match[1] == f"@{user}" for match in _ANGLED.finditer(text))


def words_of(message: Json, bot_user: str | None) -> str:
    """With its attachments, which hold a forwarded message, and often all that an alerting tool says."""
    attached = (
        each.get("text") or each.get("fallback") or each.get("title") or "" for each in message.get("attachments") or ()
    )
    return "\n\n".join(filter(None, (typed(text, bot_user) for text in (message.get("text") or "", *attached))))
