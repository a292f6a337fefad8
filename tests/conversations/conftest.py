"""People who talk to the bot: their messages stand in the Slack stand-in, and are handed to `reply`."""

from collections import deque

import pytest

from bot.budget import ledger
from bot.delivery.slack_messages import files_of
from bot.operations.ambient import Actor
from bot.operations.reply import reply
from bot.operations.stop import follow_ups, press
from bot.store.tables import Day, Run, Thread
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER

ANSWER, NUDGE = "Here is my answer.", "How did it go?"


def actor(person):
    return Actor(person, person.removeprefix("U").capitalize())


class Talk:
    def __init__(self, bench):
        self.bench = bench
        self.answers, self.insights, self.nudges = deque(), deque(), deque()  # what the stand-in model says next
        bench.model.script = self._script

    def start(self, config="triggers: []\n", **environ):
        people = {
            "AMBIENT_OWNER": OWNER,
            "AMBIENT_APPROVERS": APPROVER,
            "AMBIENT_USERS": MEMBER,
            "AMBIENT_TIMEZONE": "",
        }
        self.bench.start(config, slack=True, **people | environ)
        return self

    @property
    def ambient(self):
        return self.bench.ambient

    def write(self, person, text, channel=None, under=None, files=()):
        """In Slack only: the bot has not heard it yet."""
        channel = under.channel if under else channel
        thread_ts = (under.thread_ts or under.ts) if under else None
        return self.bench.slack.say(person, text, channel, thread_ts, deliver=False, files=files).message

    def hear(self, message, *, mentioned=False, earlier=None):
        return reply(
            self.ambient,
            actor(message.user),
            channel=message.channel,
            ts=message.ts,
            thread_ts=message.thread_ts,
            text=message.text,
            direct=message.channel.startswith("D"),
            mentioned=mentioned,
            files=files_of(message.as_json()),
            earlier=earlier,
        )

    def say(self, person, text, channel=None, *, under=None, mentioned=None, drain=True, files=()):
        """A new message in a channel mentions the bot, unless told otherwise."""
        message = self.write(person, text, channel, under, files)
        self.hear(message, mentioned=bool(channel) if mentioned is None else mentioned)
        if drain:
            self.bench.drain()
        return message

    def unfinished(self, person=OWNER, channel=None, at="2027-01-11T16:00:00Z"):
        """A question, its answer, and a reflection that schedules a follow-up."""
        self.insights.append({"outcome": "partial", "next_check_at": at, "reason": "whether the migration ran"})
        question = self.say(person, "How do I migrate the orders table?", channel)
        self.bench.run_for("30m")
        return question

    def spend_all(self, cap):
        today = self.bench.clock.now().date()
        with self.bench.db.write() as session:
            session.merge(Day(day=today, cap=cap, spent=ledger.limit_of(self.ambient.settings, cap)))

    def thread(self, root):
        """What the bot has posted under a message, as Slack shows it."""
        return self.bench.slack.messages(root.channel, thread_ts=root.ts)

    def texts(self, root):
        return [message.visible for message in self.thread(root)]

    def fired(self):
        return self.bench.messages("follow-up")

    def pending(self):
        return follow_ups(self.ambient)

    def press(self, person, message, label):
        button = next(each for each in message.buttons if each["label"] == label)
        words = press(self.ambient, actor(person), button["action"], button["value"])
        self.bench.drain()
        return words

    def runs(self, kind):
        return self.bench.rows(Run, Run.kind == kind)

    def row(self):
        return self.bench.rows(Thread)[0]

    def asked(self, kind):
        return [request for request in self.bench.model.requests if _kind(request) == kind]

    def _script(self, request):
        queue, default = {
            "reflection": (self.insights, {"outcome": "open"}),
            "follow-up": (self.nudges, NUDGE),
            "chat": (self.answers, ANSWER),
            "trigger": ((), "1. Pay the invoice\n2. Renew the certificate"),
        }[_kind(request)]
        answer = queue.popleft() if queue else default
        return answer(request) if callable(answer) else answer


def _kind(request):
    if request.schema:
        return "reflection"
    if "You are answering" in request.system:
        return "chat"
    return "follow-up" if "Nobody wrote this" in request.prompt else "trigger"


@pytest.fixture
def idle(bench):
    """Not started yet."""
    return Talk(bench)


@pytest.fixture
def talk(idle):
    return idle.start()
