"""Starting, and sitting idle with Slack connected."""

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.figures import cpu_seconds, resident_mb, show
from benchmarks.subjects import Ambient, Plain, warm_up
from tests.paths import ROOT

STARTS, IDLE_SECONDS = 9, 60
SETTLE_SECONDS = 60  # DBOS polls more often in its first minute


def measure(kind):
    with kind() as subject:
        starts = [subject.start(3)]
        for _ in range(STARTS - 1):
            subject.stop()
            starts.append(subject.start(3))
        warm_up(subject)
        time.sleep(SETTLE_SECONDS)
        before = cpu_seconds(subject.pid)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(subject.pid) - before) / IDLE_SECONDS
        return starts[0], statistics.median(starts), share, resident_mb(subject.pid)


def help_seconds():
    began = time.monotonic()
    subprocess.run([Path(sys.executable).with_name("ambient"), "--help"], check=True, capture_output=True)
    return time.monotonic() - began


def main():
    compileall.compile_dir(ROOT / "bot", quiet=1)
    (first, start, share, memory), plain = measure(Ambient), measure(Plain)
    show("Start to ready", f"{start:.2f} s", f"{plain[1]:.2f} s", "under 2 s", start < 2)
    show("  on a new database", f"{first:.2f} s", f"{plain[0]:.2f} s")
    seconds = statistics.median(help_seconds() for _ in range(STARTS))
    show("ambient --help", f"{seconds:.2f} s", "", "under 0.3 s", seconds < 0.3)
    show("Idle, share of a core", f"{share:.2%}", f"{plain[2]:.2%}", "under 2%", share < 0.02)
    show("Memory after a model call", f"{memory:.0f} MB", f"{plain[3]:.0f} MB", "under 190 MB", memory < 190)
