"""From a due time to its post, and from a ✅ to its action, with nothing else to do."""

import time

from benchmarks.figures import p99, show
from benchmarks.subjects import Ambient, Plain, warm_up
from tests.standins.slack import OPS, OWNER

SAMPLES = 200
APART = 0.337  # seconds; no multiple of a tick


def measure(kind):
    with kind() as subject:
        subject.start(SAMPLES, cards=True)
        warm_up(subject)
        due = [time.time() + 5 + APART * number for number in range(SAMPLES)]
        subject.schedule(due)
        to_post = [at - due[number] for number, at in subject.posts(SAMPLES).items()]
        slack, web, to_action = subject.live.slack, subject.live.web, []
        for card in slack.messages(OPS, thread_ts=None)[-SAMPLES:]:
            time.sleep(APART)
            web.requests.clear()
            began = time.time()
            slack.react(OWNER, card)
            to_action.append(web.wait_for(lambda: web.requests)[0].at - began)
        return p99(to_post), p99(to_action)


def main():
    (post, action), plain = measure(Ambient), measure(Plain)
    show("Due time to post, p99", f"{post:.2f} s", f"{plain[0]:.2f} s", "under 1.5 s", post < 1.5)
    show("✅ to action, p99", f"{action * 1000:.0f} ms", f"{plain[1] * 1000:.0f} ms", "under 250 ms", action < 0.25)
