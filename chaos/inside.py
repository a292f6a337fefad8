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
from sqlalchemy import event
from sqlmodel import Session

from bot.actions.http import HttpAction
from bot.agent.providers.anthropic import AnthropicModel
from bot.cli import main
from bot.clock import SystemClock
from bot.delivery.attempt import Attempt
from bot.delivery.slack import SlackApi
from bot.engine import poller
from bot.loose_ends import alerts
from bot.sources.http import HttpSource
from chaos import moments
from chaos.clocks import Dial
from chaos.guards import GUARDS
from chaos.script import ESCALATES
from chaos.traps import Traps


def use_clock(dial: Dial) -> None:
    time.time = dial.time  # for the libraries
    SystemClock.now = lambda _: datetime.fromtimestamp(dial.time(), UTC)

    class Dialled(datetime):
        @classmethod
        def now(cls, tz: Any = None) -> datetime:
            return datetime.fromtimestamp(dial.time(), tz)

    apscheduler.schedulers.base.datetime = poller.datetime = Dialled


def lay(traps: Traps, deed: str, owner: type, name: str, when: Callable[..., bool] = lambda *_, **__: True) -> None:
    """Lay traps before and after a method, which itself stays as it is."""
    method = getattr(owner, name)

    @functools.wraps(method)
    def trapped(*arguments: Any, **options: Any) -> Any:
        if not when(*arguments, **options):
            return method(*arguments, **options)
        traps.pass_by(f"before {deed}")
        result = method(*arguments, **options)
        traps.pass_by(f"after {deed}")
        return result

    setattr(owner, name, trapped)


def is_escalation(_: SlackApi, method: str, *__: Any, **options: Any) -> bool:
    return method == "chat.postMessage" and ESCALATES in str(options)


def note_moments() -> None:
    """An escalation is begun when a sender takes it up, if that attempt then asks Slack to post it."""
    acknowledge, take_up, call, sender = alerts.acknowledge, Attempt.__init__, SlackApi.call, threading.local()

    def acknowledging(session: Session, *arguments: Any) -> Any:
        taken = acknowledge(session, *arguments)
        if words := " ".join(end.words for end in taken):
            event.listen(session, "after_commit", lambda _: moments.note(moments.STORED, words), once=True)
        return taken

    def taking_up(*arguments: Any) -> None:
        sender.began = time.monotonic()
        take_up(*arguments)

    def calling(*arguments: Any, **options: Any) -> Any:
        if is_escalation(*arguments, **options):
            moments.note(moments.BEGUN, str(options), sender.began)
        return call(*arguments, **options)

    alerts.acknowledge, Attempt.__init__, SlackApi.call = acknowledging, taking_up, calling


def end_with_campaign() -> None:
    """The campaign holds the other end of standard input, so no process outlives it."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGKILL)


def run(dial: Path, folder: Path, guard: str | None, command: list[str]) -> None:
    threading.Thread(target=end_with_campaign, daemon=True).start()
    use_clock(Dial(dial))
    note_moments()
    traps = Traps(folder)
    lay(traps, "a commit", Session, "commit")
    lay(traps, "a look", HttpSource, "read")
    lay(traps, "a post", SlackApi, "call", lambda _, method, *__, **___: method == "chat.postMessage")
    lay(traps, "an escalation", SlackApi, "call", is_escalation)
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
