"""Why a run goes no further, for now or for good."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.agent.ask import Cause, NoAnswer
from bot.store.tables import Outcome

WILL_RETRY = "; it will try again"  # ends the reason of a run that waits for the model


class Fault(StrEnum):
    """Why a run failed, which decides how its trigger comes back."""

    SOURCE = "source"  # can be checked for free
    MODEL = "model"  # passes by itself, so it never disables
    REFUSED = "refused"  # the model declined; this never disables either
    ACCOUNT = "account"  # not the trigger's fault at all
    AMBIENT = "ambient"  # it could not be worked on; the owner is told at once
    OTHER = "other"


@dataclass(frozen=True)
class Stop:
    outcome: Outcome
    reason: str
    until: datetime | None = None  # for `waiting` and `deferred`: when to carry on; None waits to be woken
    keeps_lane: bool = False  # later runs of the lane wait behind it
    fault: Fault = Fault.OTHER
    retry_in: timedelta | None = None  # for a failure: how long its source has asked to be left alone

    @property
    def is_final(self) -> bool:
        return self.outcome not in (Outcome.WAITING, Outcome.DEFERRED)


def posted(reason: str) -> Stop:
    """Messages are in the outbox. The run shows as `posted` once a channel has taken them."""
    return Stop(Outcome.POSTED, reason)


def failed(refusal: NoAnswer) -> Stop:
    """For a run that cannot go on without the model. Nothing that the model API answers is its trigger's fault."""
    faults = {Cause.ACCOUNT: Fault.ACCOUNT, Cause.REFUSED: Fault.REFUSED, Cause.UNAVAILABLE: Fault.MODEL}
    fault = faults.get(refusal.cause, Fault.MODEL if refusal.by_model else Fault.OTHER)
    return Stop(Outcome.FAILED, refusal.reason, fault=fault)


class Stopped(Exception):
    """Raised anywhere in a run to stop it. Nothing of its transaction is kept."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.reason)
        self.stop = stop


class Failure(Stopped):
    """Fails the run, with words for people."""

    def __init__(self, reason: str, fault: Fault = Fault.OTHER, retry_in: timedelta | None = None) -> None:
        super().__init__(Stop(Outcome.FAILED, reason, fault=fault, retry_in=retry_in))
