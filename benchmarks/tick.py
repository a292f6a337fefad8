"""A tick that finds nothing due."""

import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler

from benchmarks.figures import show
from bot.clock import VirtualClock
from bot.engine import tick
from tests.harness import Bench

REPEATS = 2000


def median_ms(call):
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def ours(directory, count):
    bench = Bench(directory, f"sqlite:///{directory}/ours-{count}.db", VirtualClock(datetime(2027, 6, 1, tzinfo=UTC)))
    entry = '- {{name: t{0}, type: cron, schedule: "{1} 9 1 1 *", message: Hello}}\n'
    services = bench.start("".join(entry.format(n, n % 60) for n in range(count))).ambient.services
    try:
        return median_ms(lambda: tick.tick(services, None, lambda: None))
    finally:
        bench.close()


def plain(directory, count):
    scheduler = BackgroundScheduler(jobstores={"default": SQLAlchemyJobStore(f"sqlite:///{directory}/plain.db")})
    scheduler.start(paused=True)
    for number in range(count):
        scheduler.add_job(print, "cron", year=2999, minute=number % 60)
    scheduler.resume()
    try:
        return median_ms(scheduler._process_jobs)  # noqa: SLF001  its tick has no public name
    finally:
        scheduler.shutdown()


def main():
    with tempfile.TemporaryDirectory() as name:
        few, many, theirs = ours(Path(name), 100), ours(Path(name), 10_000), plain(name, 10_000)
    show("Idle tick, 10,000 triggers", f"{many:.2f} ms", f"{theirs:.2f} ms", "no slower than it", many <= theirs)
    show(f"  against 100 triggers ({few:.2f} ms)", f"{many / few:.2f}×", "", "at most 1.5×", many <= few * 1.5)
