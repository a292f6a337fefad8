"""Many runs due at once, each with a model call and a post."""

import time

from benchmarks.figures import cpu_seconds, show
from benchmarks.subjects import Ambient, Plain, warm_up


def measure(kind, count):
    """The seconds until Slack has every post, and those of the processor."""
    with kind() as subject:
        subject.start(count)
        warm_up(subject)
        began, before = subject.schedule([time.time()] * count), cpu_seconds(subject.pid)
        posts = subject.posts(count)
        assert len(posts) == count
        return max(posts.values()) - began, cpu_seconds(subject.pid) - before


def main():
    (few, processor), (many, _) = measure(Ambient, 1000), measure(Ambient, 10_000)
    (plain_few, _), (plain_many, _) = measure(Plain, 1000), measure(Plain, 10_000)
    show("Runs a second, 1,000 due", f"{1000 / few:.0f}", f"{1000 / plain_few:.0f}", "60 or more", 1000 / few >= 60)
    show("  processor time for each", f"{processor:.1f} ms")
    show(
        "10,000 against 1,000", f"{many / few:.1f}×", f"{plain_many / plain_few:.1f}×", "at most 12×", many <= few * 12
    )
