"""Taking one guard out of a running process, to show that the campaign notices. The product has no such switch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from chaos.promises import Promise


@dataclass(frozen=True)
class Guard:
    keeps: Promise
    without: str  # what the product does then
    fault: str  # one that the whole product withstands, and this one should not
    target: str
    replacement: Callable[..., Any]

    def take_out(self) -> None:
        """Raises AttributeError if the product no longer has the target."""
        patch(self.target, self.replacement).start()


def _free_of_charge(session: Any, charge: Any) -> None:
    from bot.budget import ledger

    ledger.release(session, charge)


GUARDS = {
    "rescue": Guard(
        keeps=Promise.NOT_LOST,
        without="nobody takes over a dead process's runs",
        fault="kill -9 after an action",
        target="bot.engine.queue.Queue.recover",
        replacement=lambda *_: None,
    ),
    "sweep": Guard(
        keeps=Promise.NOT_LOST,
        without="nobody takes up a run that has no workflow",
        fault="kill -9 a command",
        target="bot.engine.sweep.Sweep.sweep",
        replacement=lambda *_: None,
    ),
    "history": Guard(
        keeps=Promise.NOT_DOUBLED,
        without="a post whose reply was lost is not looked for",
        fault="Slack posts and hangs up",
        target="bot.delivery.slack_history.copies",
        replacement=lambda *_: {},
    ),
    "approvers": Guard(
        keeps=Promise.APPROVED,
        without="anybody's ✅ counts",
        fault="recent events again",
        target="bot.operations.decide.may_decide",
        replacement=lambda *_: True,
    ),
    "one-attempt": Guard(
        keeps=Promise.ONCE,
        without="an action that was begun is begun again",
        fault="kill -9 after an action",
        target="bot.approvals.cards.begin",
        replacement=lambda *_: True,
    ),
    "consume": Guard(
        keeps=Promise.HANDLED,
        without="acting on news does not consume it",
        fault="model 529 after Auto Pilot",
        target="bot.runs.job.Job.consume",
        replacement=lambda *_: None,
    ),
    "last-word": Guard(
        keeps=Promise.ACKNOWLEDGED,
        without="an escalation that is queued is sent, whatever has happened since",
        fault="Slack 503 on escalations",
        target="bot.delivery.escalations.why_unwanted",
        replacement=lambda *_: None,
    ),
    "cap": Guard(
        keeps=Promise.CAP,
        without="every reservation fits",
        fault="model 529",
        target="bot.budget.ledger.limit_of",
        replacement=lambda *_: 10**12,
    ),
    "forfeit": Guard(
        keeps=Promise.LEDGER,
        without="a request with an unknown fate costs nothing",
        fault="model bills and hangs up",
        target="bot.budget.ledger.forfeit",
        replacement=_free_of_charge,
    ),
}
