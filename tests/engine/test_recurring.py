"""The poller's jobs, on the real APScheduler."""

import threading
from datetime import datetime, timedelta

import apscheduler.schedulers.base
import pytest

from bot.engine import poller

PATIENCE = 30  # seconds


@pytest.fixture
def calls():
    return threading.Semaphore(0)


@pytest.fixture
def started():
    jobs = []

    def start(seconds, call):
        jobs.append(poller.Recurring("test job", seconds, call))
        jobs[-1].start()
        return jobs[-1]

    yield start
    for job in jobs:
        job.stop()


@pytest.mark.parametrize("days", [-365, 365])
def test_a_job_carries_on_after_the_clock_jumps(days, started, calls, monkeypatch):
    class Jumped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=days)

    started(0.05, calls.release)
    assert calls.acquire(timeout=PATIENCE)
    monkeypatch.setattr(apscheduler.schedulers.base, "datetime", Jumped)
    monkeypatch.setattr(poller, "datetime", Jumped)
    while calls.acquire(blocking=False):
        pass
    assert all(calls.acquire(timeout=PATIENCE) for _ in range(4))


def test_a_wake_during_a_call_is_not_lost(started, calls):
    go_on = threading.Event()
    job = started(3600, lambda: (calls.release(), go_on.wait(PATIENCE)))
    assert calls.acquire(timeout=PATIENCE)
    job.wake()
    go_on.set()
    assert calls.acquire(timeout=PATIENCE)


def test_a_job_that_raises_is_called_again_and_logged_once(started, calls, caplog):
    started(0.01, lambda: (calls.release(), 1 / 0))
    assert all(calls.acquire(timeout=PATIENCE) for _ in range(4))
    assert caplog.text.count("The test job failed") == 1
