"""The death of the process, on the inline engine."""

from bot.engine import rescue


class Died(BaseException):
    """Stands for kill -9: nothing in the product catches it."""


def take_over(bench):
    """What another worker does for the runs of one that died, and for those in its queue."""
    with bench.db.write() as session:
        rescue.requeue(session, bench.clock.now())
