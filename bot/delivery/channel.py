"""What a channel is given, what it gives back, and the two ways in which it fails."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from bot.store.tables import Message


class Later(Exception):
    """It did not work just now. `maybe_posted` says that the request may have been carried out all the same."""

    def __init__(self, reason: str, wait: timedelta | None = None, *, maybe_posted: bool = False) -> None:
        super().__init__(reason)
        self.wait, self.maybe_posted = wait, maybe_posted


class RateLimited(Later):
    pass


class Undeliverable(Exception):
    """It will not work until a person does `fix`; with no fix, never. `everywhere` means all of Slack."""

    def __init__(self, reason: str, fix: str | None = None, *, everywhere: bool = False) -> None:
        super().__init__(reason)
        self.fix, self.everywhere = fix, everywhere


class Unwanted(Exception):
    """There is no longer any call for it. The message says why, in plain text."""


@dataclass(frozen=True)
class Receipt:
    channel: str
    ts: str | None = None  # None where posts have no ids of their own
    parts: tuple[str, ...] = ()  # the ts of each Slack post that holds some of it
    doubled: bool = False  # a second copy was seen


@dataclass(frozen=True)
class Parcel:
    message: Message  # a copy, free of secrets
    to: str  # a #name, a Slack id, `inbox`, or a name from `channels`
    thread_ts: str | None
    footer: str
    expired: bool
    keep_claim: Callable[[], None]  # call before each request; raises if another sender has taken over
    save_progress: Callable[[Receipt], None]  # call between the parts of a long message
    refuse_if_unwanted: Callable[[], None] = lambda: None  # call last before posting it; raises Unwanted

    def refuse_if_expired(self) -> None:
        if self.expired:
            raise Undeliverable("its time had passed before it could be sent")


class Channel(Protocol):
    def send(self, parcel: Parcel) -> Receipt:
        """Raises Later or Undeliverable."""


class Inbox:
    """The row is the message, so there is nothing to send."""

    def send(self, parcel: Parcel) -> Receipt:
        return Receipt(parcel.to)
