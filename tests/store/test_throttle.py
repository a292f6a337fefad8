from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from sqlalchemy import event

from bot.store import values
from bot.store.database import CONNECTIONS
from bot.store.throttle import Throttle
from tests.conftest import needs_postgresql


@needs_postgresql
def test_many_threads_that_want_one_row_share_a_few_connections(db):
    threads, opened = 32, []
    together = Barrier(threads)
    event.listen(db.engine, "connect", lambda *_: opened.append(1))

    def count(_):
        together.wait()
        with db.write() as session:
            values.lock(session, "count")
            with db.read() as second:
                values.put(session, "count", values.get(second, "count", 0) + 1)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(count, range(threads)))
    with db.read() as session:
        assert values.get(session, "count") == threads
    assert len(opened) <= CONNECTIONS


def test_a_thread_that_has_waited_long_enough_gets_through():
    throttle = Throttle(1, patience_seconds=0)

    def heartbeat():
        with throttle.admit():
            return "beat"

    with throttle.admit(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(heartbeat).result(30) == "beat"
