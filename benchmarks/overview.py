"""How long the pages take with 1,000 triggers, 100,000 runs and 30 days of totals: python -m benchmarks.overview"""

import statistics
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import insert

from bot.clock import VirtualClock
from bot.store.tables import Charge, Run, Tally
from tests.harness import Bench
from tests.web.conftest import Dashboard

TRIGGERS, RUNS, CHARGES, REPEATS = 1_000, 100_000, 20_000, 9
NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)
PATHS = ("/", "/pulse", "/triggers", "/triggers/t7", "/activity", "/activity?outcome=missed", "/agents", "/metrics")


def config():
    def entry(n):
        pace = f'type: cron, schedule: "{n % 60} {n % 24} * * *"' if n % 2 else f"type: heartbeat, every: {5 + n % 55}m"
        return f"- {{name: t{n}, {pace}, prompt: Look.}}\n"

    return "".join(map(entry, range(TRIGGERS)))


def fill(db):
    def run(n):
        at = NOW - (RUNS - n) * timedelta(seconds=25)
        times = {"scheduled_for": at, "last_for": at, "updated_at": at}
        own = {"trigger": f"t{n % TRIGGERS}", "trigger_id": n % TRIGGERS + 1, "lane": f"trigger:{n % TRIGGERS + 1}"}
        ended = {"phase": "done", "outcome": "quiet" if n % 10 else "posted", "record": {"prompt": "x" * 1000}}
        return {"kind": "trigger", "woke_by": "schedule", "reason": "nothing new", **times, **own, **ended}

    def charge(n):
        at = NOW - n * timedelta(seconds=125)
        paid = {"cap": "ambient", "model": "m", "status": "settled", "reserved": 900, "cost": 900}
        return {"day": at.date(), "created_at": at, "tally": f"t{n % TRIGGERS}", **paid}

    days = [NOW.date() - timedelta(days=back) for back in range(30)]
    tallies = [{"day": day, "name": f"t{n}", "looks": 3, "cost": 600} for day in days for n in range(TRIGGERS)]
    with db.write() as session:
        session.exec(insert(Run), params=list(map(run, range(RUNS))))
        session.exec(insert(Charge), params=list(map(charge, range(CHARGES))))
        session.exec(insert(Tally), params=tallies)


def measure(dashboard, path):
    clock, processor = time.perf_counter(), time.process_time()
    dashboard.api.get(path).raise_for_status()
    return (time.perf_counter() - clock) * 1000, (time.process_time() - processor) * 1000


def main():
    with tempfile.TemporaryDirectory() as directory:
        bench = Bench(Path(directory), f"sqlite:///{directory}/ambient.db", VirtualClock(NOW + timedelta(seconds=30)))
        dashboard = Dashboard(bench).start(config())
        fill(bench.db)
        for path in PATHS:
            first, *rest = (measure(dashboard, path) for _ in range(1 + REPEATS))
            clock, processor = map(statistics.median, zip(*rest, strict=True))
            print(f"{path:28} first {first[0]:5.0f} ms   median {clock:4.0f} ms   of the processor {processor:4.0f} ms")
        dashboard.close()
        bench.close()


if __name__ == "__main__":
    main()
