"""The words with which a model answers that it has nothing to say: ours, and those of the products that we import."""

import re
from collections.abc import Collection

WORDS = "HEARTBEAT_OK", "NO_REPLY", "[SILENT]"
_WORD = r"(HEARTBEAT\\?_OK|NO\\?_REPLY|\[SILENT\\?\])"
_NAMED = re.compile(rf"(?<![a-z0-9]){_WORD}(?![a-z0-9@])", re.I)
_AT_THE_END = re.compile(rf"(?:^|\n|[.!。] )[\W_]{{0,12}}{_WORD}[\W_]{{0,24}}\Z", re.I)


def silence_word(answer: str, *told: str | None) -> str | None:
    """The word that ends the answer, as a line or a sentence of its own, if one of the texts in `told` names any.

    Where nobody asked for silence, text from a source cannot bring it about.
    """
    match = _AT_THE_END.search(answer.strip())
    asked = any(_NAMED.search(text or "") for text in told)
    return match[1].replace("\\", "").upper() if match and asked else None


def words_allowed_by(*told: str | None) -> Collection[str]:
    """All of them, if one of these texts names any. Where nobody asked for silence, no source can bring it about."""
    return WORDS if any(_NAMED.search(text or "") for text in told) else ()
