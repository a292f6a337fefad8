"""Memory over 100,000 runs: polls of an HTTP source, and about one in a hundred with a model call and a post."""

import time

from benchmarks.figures import resident_mb, show
from benchmarks.subjects import Ambient
from tests.standins.slack import OPS

RUNS, STEP, POLLS = 100_000, 10_000, 100
CONFIG = (
    'sources: {queue: {type: http, url: "${WEB}/queue"}}\ntriggers:\n'
    f"- {{name: t0, type: heartbeat, every: 1s, channel: {OPS}, prompt: Say something.}}\n"
    + "".join(f"- {{name: p{n}, type: threshold, watch: queue.depth > 9, every: 1s}}\n" for n in range(POLLS))
)


def main():
    with Ambient() as subject:
        live, memory = subject.live, []
        live.model.script = lambda request: f"It is {request.at}."
        live.web.route("/queue", [{"id": "mail", "depth": 1}])
        subject.start(0, config=CONFIG)
        while len(memory) < RUNS // STEP:
            time.sleep(2)
            assert live.process.poll() is None, live.output
            if subject.finished() >= STEP * (len(memory) + 1):
                memory.append(resident_mb(subject.pid))
    print("MB after each 10,000 runs:", *(f"{each:.0f}" for each in memory))
    growth = memory[-1] - memory[1]
    show("Memory, from run 20,000 to 100,000", f"{growth:+.1f} MB", "", "flat: under 5 MB", growth < 5)
