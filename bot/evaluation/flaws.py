"""What makes a post unfit to read."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.triggers.silence import WORDS

MAX_CHARS = 6_000
ECHO_WORDS = 12  # in a row, from its instructions
LOOP_WORDS, LOOP_TIMES = 12, 3
_SIGNS = {
    "it shows the tags around its data": r"</?data\b",
    "it shows raw JSON": r"[{,]\s*\"\w+\"\s*:\s*[\"{\[\d]|\A\{.*\}\Z",
    "it shows the model's own markup": r"<\|\w+\|>|</?(?:think|tool_call|tool_response)>",
    "it shows the word for silence": "|".join(map(re.escape, WORDS)),
    "it has a blank to fill in": r"(?i)\[(?:your|insert)\b[^\]]*\]|\{(?:founder|person)\}",
    "it is cut off": r"cut off at its length limit",
}


def flaws(text: str, instructions: str) -> Iterator[str]:
    """`text` is as it reads in Slack."""
    yield from (flaw for flaw, sign in _SIGNS.items() if re.search(sign, text))
    if not re.search(r"\w", text):
        yield "it has no words"
    if len(text) > MAX_CHARS:
        yield f"it is longer than {MAX_CHARS:,} characters"
    lines = Counter(line for each in text.splitlines() if len(line := each.strip()) > 20)
    if max([0, *lines.values(), *Counter(_runs(text, LOOP_WORDS)).values()]) >= LOOP_TIMES:
        yield "it repeats itself"
    if set(_runs(text, ECHO_WORDS)) & set(_runs(instructions, ECHO_WORDS)):
        yield "it repeats its instructions"


def _runs(text: str, length: int) -> list[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
