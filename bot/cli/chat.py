"""ambient chat"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.messages import show_message
from bot.cli.opening import local_actor, opened
from bot.engine.command import see_through
from bot.engine.rescue import anyone_serves
from bot.operations import memory, schedules, stop
from bot.operations.ambient import Ambient, Refused
from bot.operations.inbox import inbox
from bot.operations.reply import reply_in_inbox
from bot.store.tables import Phase, Run

HELP = "/new starts another thread, /memory and /forget ID show and delete facts, /schedules lists yours, Ctrl-D ends."
RETRY_POLL_SECONDS = 0.5


def command(
    text: Annotated[list[str] | None, typer.Argument(help="Ask just this, and end.")] = None,
    reply: Annotated[int | None, typer.Option(metavar="ID", help="Write in the thread of this inbox message.")] = None,
) -> None:
    """Talk to the bot in the terminal, as in a DM. With no TEXT, each line of input is a message."""
    with opened() as ambient:
        chat = _Chat(ambient, reply)
        if text:
            chat.say(" ".join(text))
            return
        for line in _lines():
            try:
                chat.take(line)
            except Refused as refusal:
                if not sys.stdin.isatty():
                    raise
                terminal.warn(str(refusal))
        with ambient.db.read() as session:
            if sys.stdin.isatty() and not anyone_serves(session, ambient.now):
                terminal.warn("Reflection, follow-ups and reminders happen while `ambient run` is up.", "dim")


def _lines() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() its line editing)
        terminal.warn(HELP, "dim")
    with suppress(EOFError):
        while (line := input("> " if sys.stdin.isatty() else "").strip()) not in ("/quit", "/exit"):
            if line:
                yield line


class _Chat:
    def __init__(self, ambient: Ambient, under: int | None) -> None:
        self.ambient, self.actor = ambient, local_actor()
        self.under = under  # a message of the thread that is being written in

    def take(self, line: str) -> None:
        match line.split():
            case ["/new"]:
                self.under = None
            case ["/help"]:
                terminal.say(HELP)
            case ["/loop-stop"]:
                terminal.say(stop.stop_loops(self.ambient, self.actor))
            case ["/memory"]:
                facts = memory.facts(self.ambient, self.actor)
                lines = (f"{fact.id}  {fact.text}  ({fact.details})" for fact in facts)
                terminal.say("\n".join(lines) or "I remember nothing of you yet.")
            case ["/forget", fact_id]:
                terminal.say(stop.press(self.ambient, self.actor, "forget", fact_id))
            case ["/schedules"]:
                theirs = schedules.schedules(self.ambient, self.actor)
                terminal.say("\n".join(f"{each.name}  {each.when}  {each.what}" for each in theirs) or "You have none.")
            case _:
                self.say(line)

    def say(self, text: str) -> None:
        run = self._answered(reply_in_inbox(self.ambient, self.actor, text, self.under))
        for message in reversed(inbox(self.ambient)):
            if message.run_id == run.id:
                show_message(message, self.ambient.now, self.ambient.people.zone())
                self.under = message.id
        if run.phase != Phase.DONE:
            terminal.warn(f"The answer waits: {run.reason}. It will be in `ambient inbox`.")

    def _answered(self, run: Run) -> Run:
        """Stays through the retries of a model that is down, as nobody else may be there to make them."""
        told = ""
        while True:
            with terminal.console(stderr=True).status("Working…"):
                run = see_through(self.ambient.services, self.ambient.courier, run.id)
            if run.phase in (Phase.DONE, Phase.WAITING):
                return run
            if run.reason != told:
                terminal.warn(told := run.reason)
            time.sleep(RETRY_POLL_SECONDS)
