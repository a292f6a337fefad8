"""Work that may hang, and that its caller will not wait for for ever."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from bot.deadline import Deadline, DeadlinePassed

T = TypeVar("T")


def in_background(name: str, work: Callable[[], T]) -> Future[T]:
    """On a daemon thread of its own, since a pool's would keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future


def within(seconds: float, name: str, work: Callable[[], T]) -> T:
    """For code that is not ours, which may hang on anything. Raises DeadlinePassed.

    Its connections are then closed and it can open no more, but a thread cannot be stopped.
    """

    def limited() -> T:
        with Deadline(seconds):
            return work()

    future = in_background(name, limited)
    if not wait([future], seconds).done:
        raise DeadlinePassed(seconds)
    return future.result()
