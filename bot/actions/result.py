"""How an action ends: refused before it has a card, or with a result."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.config.secrets import scrub

MAX_READ_BYTES = 200_000  # of a reply, or of each stream of a command
MAX_RESULT_CHARS = 2_500
WAITS = 4  # where `timeout` is for each wait for a server, the whole may take this many times as long

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class ActionError(ValueError):
    """The action cannot be done as asked, or is certain to have failed. The message is for people."""


class OutcomeUnknown(Exception):
    """The action may have happened, in whole or in part. The message is for people."""


@dataclass(frozen=True)
class Result:
    ok: bool
    text: str = ""  # plain text
    unknown: bool = False  # it may have happened, in whole or in part

    def presentable(self, secrets: Iterable[str]) -> "Result":
        """Without secrets or terminal codes, and short enough for a thread."""
        # Secrets go first: a cut could leave half of one, which scrubbing would not recognise.
        text = scrub(_UNPRINTABLE.sub("", self.text), secrets).strip()
        if len(text) <= MAX_RESULT_CHARS:
            return replace(self, text=text)
        if len(self.text) >= MAX_READ_BYTES // 4:  # reading may have stopped short, so its end is not the real end
            return replace(self, text=f"{text[:MAX_RESULT_CHARS]}\n… [cut]")
        half = MAX_RESULT_CHARS // 2
        return replace(self, text=f"{text[:half]}\n… [cut] …\n{text[-half:]}")
