"""The death of the process, on the inline engine."""

from bot.engine import inline, rescue


class Died(BaseException):
    """Stands for kill -9: nothing in the product catches it."""


def take_over(bench):
    """What another worker does for the runs of one that died."""
    with bench.db.write() as session:
        rescue.release(session, bench.clock.now(), [inline.EXECUTOR])
