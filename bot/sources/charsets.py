"""Bytes as text, by the label that came with them."""

import codecs
import re
from contextlib import suppress

# Senders use these, and browsers do not read them. Python knows other labels too, some of which are no charsets.
_BEYOND_BROWSERS = re.compile(r"(?i)(?:unicode-1-1-)?utf-?7|iso-2022-kr|hz-gb-2312|(?:cp|ibm|latin-)\d+")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.S)
_DECLARED = re.compile(rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.I)
_HEAD_BYTES = 8_192


def decode(content: bytes, label: str | None, errors: str) -> str:
    """As browsers read the label, or as UTF-8 with none or an unknown one. `errors` is as for bytes.decode."""
    import webencodings

    encoding = webencodings.lookup(label or "") or "utf-8"
    if label and _BEYOND_BROWSERS.fullmatch(label):
        with suppress(LookupError):
            encoding = webencodings.Encoding(label, codecs.lookup(label))
    text: str = webencodings.decode(content, encoding, errors)[0]
    return text


def decode_page(content: bytes, label: str | None) -> str:
    """As a browser does: by its byte-order mark, the reply's label or its own, or else as UTF-8 or Windows-1252."""
    import webencodings

    if not (label and webencodings.lookup(label)):
        declared = _DECLARED.search(_COMMENT.sub(b"", content[:_HEAD_BYTES]))
        encoding = webencodings.lookup(declared[1].decode()) if declared else None
        # What could be read as ASCII is not UTF-16, whatever it says.
        label = encoding and ("utf-8" if encoding.name.startswith("utf-16") else encoding.name)
    if label:
        return decode(content, label, "replace")
    try:
        return decode(content, None, "strict")
    except UnicodeDecodeError:
        return decode(content, "windows-1252", "replace")
