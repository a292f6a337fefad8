"""When an acknowledgement was stored, and when the sending of an escalation began. Slack's log can show neither.

Each process prints them, with the machine's monotonic clock, which all processes share and no fault moves.
"""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from chaos.promises import Breach, Promise
from chaos.script import ALARM

STORED, BEGUN = "acknowledgement stored", "escalation begun"

_LINE = re.compile(rf"== ({STORED}|{BEGUN}) at ([\d.]+): (.*)")


def note(what: str, text: str, at: float | None = None) -> None:
    """In one write to the process's pipe, which works when the disk is "full"."""
    tokens = " ".join(dict.fromkeys(ALARM.findall(text)))
    os.write(sys.stdout.fileno(), f"== {what} at {at or time.monotonic():.6f}: {tokens}\n".encode())


class Moments:
    def __init__(self, logs: Iterable[Path]) -> None:
        found = [match.groups() for log in logs for match in _LINE.finditer(log.read_text(errors="replace"))]
        each = sorted((float(at), what, token) for what, at, tokens in found for token in tokens.split())
        self.stored = {token: at for at, what, token in reversed(each) if what == STORED}  # the first of each
        self.begun = [(token, at) for at, what, token in each if what == BEGUN]

    def too_late(self) -> Iterator[Breach]:
        for token, at in self.begun:
            if (late := at - self.stored.get(token, at)) > 0:
                words = f"an escalation of {token} was begun {late:.3f} s after its acknowledgement was stored"
                yield Breach(Promise.ACKNOWLEDGED, words)
