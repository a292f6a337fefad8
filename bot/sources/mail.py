"""An email as an item. Anyone can send one, so no mail, however malformed, may fail the look."""

from collections.abc import Callable
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import parseaddr

from bot.clock import iso
from bot.sources.context import Context
from bot.sources.items import html_to_text
from bot.store.catalog import digest
from bot.store.tables import Json

BODY_CHARS = 2_000
HEADER_CHARS = 2_000


def summarize(raw: bytes, received: datetime, uid: int, context: Context) -> Json:
    """`raw` may be cut off anywhere."""
    written = BytesHeaderParser(policy=policy.compat32).parsebytes(raw).raw_items()
    headers = {name.lower(): " ".join(value[:HEADER_CHARS].split()) for name, value in written}

    def decoded(name: str) -> str:
        # As unstructured text, since the parsers of addresses and ids raise on what real senders write.
        return context.excerpt(
            _or_nothing(lambda: str(policy.default.header_factory("subject", headers.get(name, ""))))
        )

    def address(name: str) -> str:
        return _or_nothing(lambda: parseaddr(headers.get(name, ""))[1])

    message_id = headers.get("message-id", "")
    return {
        "id": digest([message_id or uid, iso(received), address("from")]),  # a rebuilt folder has new UIDs
        "subject": decoded("subject") or "(no subject)",
        "from": decoded("from"),
        "from_address": address("from"),
        "reply_to": address("reply-to") or address("from"),
        "to": decoded("to"),
        "date": iso(received),
        "message_id": message_id,
        "body": context.excerpt(_or_nothing(lambda: _text(message_from_bytes(raw, policy=policy.default))), BODY_CHARS),
    }


def _text(message: EmailMessage) -> str:
    part = message.get_body(("plain", "html"))
    if part is None:
        return ""
    text: str = part.get_content()
    return html_to_text(text) if part.get_content_subtype() == "html" else text


def _or_nothing(read: Callable[[], str]) -> str:
    try:
        return read()
    except Exception:  # the email package raises all kinds on damaged input
        return ""
