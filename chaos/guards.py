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
        Promise.NOT_LOST, "nobody takes over a dead process's runs", "bot.engine.rescue.requeue", lambda *_: None
    ),
    "history": Guard(
        Promise.NOT_DOUBLED,
        "a post whose reply was lost is not looked for",
        "bot.delivery.slack_history.copies",
        lambda *_: {},
    ),
    "approvers": Guard(Promise.APPROVED, "anybody's ✅ counts", "bot.operations.decide.may_decide", lambda *_: True),
    "one-attempt": Guard(
        Promise.ONCE, "an action that was begun is begun again", "bot.approvals.cards.begin", lambda *_: True
    ),
    "cap": Guard(Promise.CAP, "every reservation fits", "bot.budget.ledger.limit_of", lambda *_: 10**12),
    "forfeit": Guard(
        Promise.LEDGER, "a request with an unknown fate costs nothing", "bot.budget.ledger.forfeit", _free_of_charge
    ),
}
