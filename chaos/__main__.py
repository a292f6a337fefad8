"""Hurt real `ambient run` processes, and check the promises against the stand-in servers' logs."""

import argparse
import shutil
import signal
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from chaos import report
from chaos.campaign import Campaign, Plan
from chaos.databases import DATABASES, CannotRun
from chaos.guards import GUARDS

FULL = {"runs": 2000, "faults": 200}  # on each database
SHORT = {"runs": 30, "faults": 15}  # one day is enough for these
AT_ONCE = 2

say = partial(print, flush=True)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m chaos", description=__doc__)
    parser.add_argument("--short", action="store_true", help="one day of faults, and no guard taken out")
    parser.add_argument("--seed", type=int, default=1, help="deals the faults and the work (default: 1)")
    parser.add_argument("--database", choices=DATABASES, help="only this one")
    parser.add_argument("--without", choices=GUARDS, action="append", help="only show that this guard is missed")
    parser.add_argument("--keep", action="store_true", help="keep the logs even if all goes well")
    return parser.parse_args()


def plans_for(options: argparse.Namespace) -> list[Plan]:
    databases = [options.database] if options.database else list(DATABASES)
    whole = [Plan(database, options.seed, **(SHORT if options.short else FULL)) for database in databases]
    guards = dict.fromkeys(options.without or ([] if options.short else GUARDS))
    maimed = [Plan(databases[0], options.seed, without=guard) for guard in guards]
    return maimed if options.without else whole + maimed


def carry_out(plan: Plan, folder: Path, cancelled: threading.Event) -> bool:
    if cancelled.is_set():
        return False
    try:
        result = Campaign(plan, folder / plan.name.replace(" ", "-"), say, cancelled).run()
    except CannotRun as trouble:
        say(f"{plan.name}: the campaign could not finish: {trouble}")
        return False
    say(report.describe(result))
    return report.as_expected(result)


def main() -> int:
    options = parse()
    if sys.platform != "linux":
        sys.exit("The campaign needs Linux, to limit the files of a running process.")
    cancelled = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: cancelled.set())
    folder = Path(tempfile.mkdtemp(prefix="ambient-chaos-"))
    say(f"Seed {options.seed}. Logs are in {folder}.")
    with ThreadPoolExecutor(AT_ONCE) as pool:
        passed = all(list(pool.map(partial(carry_out, folder=folder, cancelled=cancelled), plans_for(options))))
    if passed and not options.keep:
        shutil.rmtree(folder)
    say("\nPassed." if passed else f"\nFAILED. Logs are in {folder}.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
