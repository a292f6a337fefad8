"""The real Bolt app over a loopback socket, in front of the engine on its virtual clock."""

import uuid

import pytest

from bot.engine.queue import Queue
from bot.slack import arrivals
from bot.slack.app import SlackApp
from bot.store.tables import Event
from tests.standins.slack import APPROVER, MEMBER, OWNER

PATIENCE = 30  # seconds

CONFIG = """
    sources:
      prs:   {type: http, url: "${WEB}/prs"}
      queue: {type: http, url: "${WEB}/queue"}
    actions:
      page:
        type: http
        method: POST
        url: "${WEB}/page"
        params: {note: text}
        json: {note: "{{ note }}"}
    triggers:
      - {name: digest, type: cron, schedule: "0 9 * * *", sources: [prs], prompt: Brief me.}
      - {name: standup, type: cron, schedule: "0 10 * * *", channel: "#general", message: Stand-up time.}
      - {name: payroll, type: cron, schedule: "0 11 * * *", channel: "#private", message: Run the payroll.}
      - name: backlog
        type: threshold
        watch: queue.depth >= 1000
        channel: "#ops"
        message: "{{ item.id }} is deep."
        propose: {action: page, with: {note: "{{ item.note }}"}}
"""


class Bot:
    def __init__(self, bench):
        self.bench, self.slack, self.model, self.app = bench, bench.slack, bench.model, None

    def start(self, config=CONFIG, *, listen=True, **environ):
        self.bench.feed("prs", [{"id": 12, "title": "Split the orders table"}])
        self.bench.feed("queue", [{"id": "mail", "depth": 0}])
        self.bench.web.route("/page", {"ok": True})
        people = {"AMBIENT_OWNER": OWNER, "AMBIENT_APPROVERS": APPROVER, "AMBIENT_USERS": MEMBER}
        self.bench.start(config, slack=True, **people | environ)
        return self.listen() if listen else self

    def listen(self, *, wait=True):
        self._queue = Queue(self.bench.db, uuid.uuid4().hex)
        self.app = SlackApp(self.bench.ambient, self._queue)
        self._queue.start()
        self.app.start()
        if wait:
            self.wait_for(lambda: self.app.healthy)
        return self

    def stop(self):
        if self.app:
            self.app.stop()
            self._queue.close()
            self.app = None
            self.wait_for(lambda: not self.slack.delivery.links)

    def wait_for(self, predicate):
        return self.slack.wait_for(predicate, PATIENCE)

    def take(self, envelope, *, work=True):
        """Wait until it has been acknowledged and handled, and then have the engine do what is due."""
        self.wait_for(lambda: envelope.acked and not self.unhandled())
        if work:
            self.bench.drain()
        return envelope

    def unhandled(self):
        return self.bench.rows(Event, Event.source == arrivals.WAITING)

    def say(self, person, text, channel=None, under=None):
        thread_ts = under and (under.thread_ts or under.ts)
        return self.take(self.slack.say(person, text, under.channel if under else channel, thread_ts)).message

    def told(self, person, act):
        """The next thing that only this person is shown."""
        seen = len(self.slack.ephemerals(person))
        act()
        return self.wait_for(lambda: self.slack.ephemerals(person)[seen:])[0]

    def command(self, person, line, channel=None):
        return self.told(person, lambda: self.slack.command(person, line, channel))

    def click(self, person, message, button):
        return self.told(person, lambda: self.slack.click(person, message, button))

    def home(self, person, button=None):
        before = self.slack.homes.get(person)
        self.slack.click(person, before, button) if button else self.slack.open_home(person)
        self.wait_for(lambda: self.slack.homes.get(person) is not before)
        return self.slack.home_text(person)

    def replies(self, root):
        return self.slack.messages(root.channel, thread_ts=root.ts)

    def card(self, note="Please look.", queues=("mail",), within="1m"):
        self.bench.feed("queue", [{"id": name, "depth": 4000, "note": note} for name in queues])
        self.bench.run_for(within)
        return self.slack.messages("#ops", containing="approves")[-1]

    def paged(self):
        """The notes of the actions that have run."""
        self.bench.drain()
        return [request.json["note"] for request in self.bench.web.requests_to("/page")]

    def unfinished(self, person=OWNER, channel=None):
        """A question whose reflection schedules a follow-up. Returns it, and the line that says when."""
        insight = {"outcome": "partial", "next_check_at": "2027-01-04T12:00:00Z", "reason": "the migration"}
        self.model.queue("Copy it in batches.", insight | {"user_model_updates": {person: ["likes <!here> plans"]}})
        question = self.say(person, "<@UBOT> How do I migrate?", channel)
        self.bench.run_for("30m")
        return question, self.replies(question)[-1]


@pytest.fixture
def idle(bench, monkeypatch):
    monkeypatch.setattr("bot.engine.queue.MESSAGES_SECONDS", 0.1)  # closing the queue waits for its next look
    bot = Bot(bench)
    yield bot
    bot.stop()


@pytest.fixture
def bot(idle):
    return idle.start()
