"""Text from outside, as a model gets it: bounded, and marked as data."""

import json
import re
from typing import Any

CUT = "… [cut]"
_TAG = re.compile(r"<(?=[\s\\/]*data)", re.IGNORECASE)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def clip(text: str, max_bytes: int) -> str:
    """At most `max_bytes` of valid UTF-8, saying so if it was more."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= max_bytes:
        return encoded.decode()
    kept = encoded[: max(0, max_bytes - size(CUT))] + CUT.encode()
    return kept[:max_bytes].decode(errors="ignore")


def clip_values(value: Any, max_bytes: int) -> Any:
    """Cut each long text in JSON data, so that one long field does not push out the others."""
    if isinstance(value, dict):
        return {key: clip_values(inner, max_bytes) for key, inner in value.items()}
    if isinstance(value, list):
        return [clip_values(inner, max_bytes) for inner in value]
    return clip(value, max_bytes) if isinstance(value, str) else value


def block(label: str, content: str) -> str:
    """Nothing in `content` can close the block, or open another."""
    return f"<data from={_TAG.sub('&lt;', as_json(label))}>\n{_TAG.sub('&lt;', content)}\n</data>"
