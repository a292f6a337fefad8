"""Several processes, and several people, at the same moment. On PostgreSQL only the locks keep them apart."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from bot.engine.alerts import tend_due
from tests.alerts.conftest import ANA, BEN, PROPOSE
from tests.standins.slack import OWNER

QUEUES = dict.fromkeys("abcde", 4000)


def at_once(*calls):
    barrier = threading.Barrier(len(calls))

    def call(each):
        barrier.wait()
        return each()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(call, calls))


def test_a_step_is_taken_once_however_many_tick(on_call):
    bench = on_call.start(items=QUEUES, propose=PROPOSE, every="1h").bench
    bench.clock.set(bench.clock.now() + timedelta(minutes=10))
    at_once(*[partial(tend_due, bench.ambient.services)] * 3)
    assert len(bench.messages("escalation")) == len(QUEUES)


def test_of_those_who_acknowledge_and_decide_together_one_has_it(on_call):
    on_call.start(items=QUEUES, propose=PROPOSE, every="1h").run_for("10m")
    for card in on_call.posts:
        presses = ((BEN, "Acknowledge"), (OWNER, "Acknowledge"), (ANA, "Reject"))
        said = at_once(*(partial(on_call.press, person, card, label, drain=False) for person, label in presses))
        assert said.count("You have it now.") <= 1 and said[2].startswith("Rejected")
    on_call.bench.drain()
    for end, card, page in zip(on_call.ends(), on_call.posts, on_call.dm(ANA), strict=True):
        assert f"Acknowledged by {on_call.bench.ambient.people.name(end.closed_by)}" in page.visible
        assert "Rejected by Avery" in card.visible and card.buttons == page.buttons == []
