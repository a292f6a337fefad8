"""How a card shows a value, so that it can be read and nothing in it can hide or pass for something else."""

import json
import re
import unicodedata
from typing import Any

MAX_SHOWN_CHARS = 20_000  # a card is never cut, since what was cut would run unseen
BAR = "│"  # before each line of a text of several lines
NARROWEST = 16  # characters of such a line that fit on any screen before it wraps
_STEP = "  "
_JOINERS = "\u200c\u200d"  # invisible, but emoji and several scripts need them
_UNESCAPED_BREAKS = re.compile("[\x7f-\x9f\u2028\u2029]")  # JSON leaves these as they are
_SPELT_OUT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]|<(?=U\+[0-9A-F]{4,6}>)")
_LIKE_A_KEY = re.compile(r'(?<=\s\s)"(?=[^"]*"\s*:)')


def visible(text: str) -> str:
    """Spell out the characters that would hide or reorder text on a card."""
    if text.isascii():
        return text
    hides = {char for char in set(text) if unicodedata.category(char) in ("Cf", "Cs") and char not in _JOINERS}
    return text.translate({ord(char): _spelt(char) for char in hides})


def laid_out(data: Any) -> str:
    """As indented JSON, but a text of several lines stands under its key as those lines, each behind a bar.

    Where the bars would make it too long for a card, all of it is JSON.
    """
    text = _laid_out(data, "", "")
    return text if len(text) <= MAX_SHOWN_CHARS else _as_json(data, indent=len(_STEP))


def _laid_out(value: Any, indent: str, comma: str) -> str:
    inner = indent + _STEP
    if isinstance(value, str) and "\n" in value:
        lines = value.split("\n")
        return "\n".join([f"({len(lines)} lines){comma}", *(f"{inner}{BAR} {_line(line)}" for line in lines)])
    if not (value and isinstance(value, dict | list)):
        return _as_json(value) + comma
    if isinstance(value, dict):
        opens, closes, entries = "{", "}", [(f"{_as_json(key)}: ", each) for key, each in value.items()]
    else:
        opens, closes, entries = "[", "]", [("", each) for each in value]
    rows = (
        f"{inner}{key}{_laid_out(each, inner, ',' if number < len(entries) else '')}"
        for number, (key, each) in enumerate(entries, 1)
    )
    return "\n".join([opens, *rows, f"{indent}{closes}{comma}"])


def _line(line: str) -> str:
    """The rest of a line that wraps has no bar before it, so it must not look like an indented key."""
    line = _SPELT_OUT.sub(lambda found: _spelt(found[0]), line)
    return _LIKE_A_KEY.sub(lambda quote: quote[0] if quote.start() <= NARROWEST else _spelt(quote[0]), line)


def _as_json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNESCAPED_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _spelt(char: str) -> str:
    return f"<U+{ord(char):04X}>"
