"""`ambient` as the campaign starts it: on a clock that can jump, with traps, and perhaps without one guard.

python -m chaos.inside DIAL TRAPS [--without GUARD] COMMAND…
"""

import argparse
import functools
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import apscheduler.schedulers.base
from sqlmodel import Session

from bot.actions.http import HttpAction
from bot.agent.providers.anthropic import AnthropicModel
from bot.cli import main
from bot.clock import SystemClock
from bot.delivery.slack import SlackApi
from bot.engine import poller
from bot.sources.http import HttpSource
from chaos.clocks import Dial
from chaos.guards import GUARDS
from chaos.traps import Traps


def use_clock(dial: Dial) -> None:
    time.time = dial.time  # for the libraries
    SystemClock.now = lambda _: datetime.fromtimestamp(dial.time(), UTC)

    class Dialled(datetime):
        @classmethod
        def now(cls, tz: Any = None) -> datetime:
            return datetime.fromtimestamp(dial.time(), tz)

    apscheduler.schedulers.base.datetime = poller.datetime = Dialled


def lay(traps: Traps, deed: str, owner: type, name: str, when: Callable[..., bool] = lambda *_: True) -> None:
    """Lay traps before and after a method, which itself stays as it is."""
    method = getattr(owner, name)

    @functools.wraps(method)
    def trapped(*arguments: Any, **options: Any) -> Any:
        if not when(*arguments):
            return method(*arguments, **options)
        traps.pass_by(f"before {deed}")
        result = method(*arguments, **options)
        traps.pass_by(f"after {deed}")
        return result

    setattr(owner, name, trapped)


def end_with_campaign() -> None:
    """The campaign holds the other end of standard input, so no process outlives it."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGKILL)


def run(dial: Path, folder: Path, guard: str | None, command: list[str]) -> None:
    threading.Thread(target=end_with_campaign, daemon=True).start()
    use_clock(Dial(dial))
    traps = Traps(folder)
    lay(traps, "a commit", Session, "commit")
    lay(traps, "a look", HttpSource, "read")
    lay(traps, "a post", SlackApi, "call", lambda _, method, *__: method == "chat.postMessage")
    lay(traps, "an action", HttpAction, "perform")
    lay(traps, "a model request", AnthropicModel, "create")
    if guard:
        GUARDS[guard].take_out()
    sys.argv = ["ambient", *command]
    main()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("dial", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without", dest="guard", choices=GUARDS)
    parser.add_argument("command", nargs="+")
    run(**vars(parser.parse_args()))
