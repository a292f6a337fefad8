"""A listen trigger on the bench, with people who write in Slack and a model that judges by their words."""

import json
from datetime import datetime, timedelta

from bot.operations.hear import hear
from bot.store.tables import LooseEnd, Sifting
from tests.standins.slack import APPROVER, MEMBER, OWNER

QUESTION = "How do I rotate the staging key?"
PROMISE = "I'll send the report by 3pm"


class Room:
    """MEMBER uses Ambient, and STRANGER does not. The model finds open all that `verdicts` has no words of."""

    def __init__(self, bench):
        self.bench, self.slack, self.model = bench, bench.slack, bench.model
        self.verdicts = {}
        self.meanwhile = None  # what happens, once, while the model thinks
        self.model.script = self._judge

    def start(self, keys="", *, channels='["#general"]', times="after: 4h, every: 15m", more="", **environ):
        people = {"AMBIENT_OWNER": OWNER, "AMBIENT_USERS": f"{MEMBER},{APPROVER}"}
        self.bench.start(self.config(keys, channels, times, more), slack=True, **people, **environ)
        self.bench.run_for("1s")
        return self

    def config(self, keys="", channels='["#general"]', times="after: 4h, every: 15m", more="", name="unanswered"):
        return f"triggers:\n  - {{name: {name}, type: listen, channels: {channels}, {times}, {keys}}}\n{more}"

    def say(self, person, text, under=None, channel="#general", *, heard=True):
        return self._happen(self.slack.say(person, text, channel, under and under.ts, deliver=False), heard)

    def edit(self, message, text, *, heard=True):
        self._happen(self.slack.edit(message, text, deliver=False), heard)

    def delete(self, message, *, heard=True):
        self._happen(self.slack.delete(message, deliver=False), heard)

    def tick(self, person, message, *, heard=True):
        self._happen(self.slack.react(person, message, deliver=False), heard)

    def until(self, time):
        """Only the last half hour is played, which saves looks that could find nothing new."""
        end = datetime.fromisoformat(f"{time}Z" if "-" in time else f"{self.bench.clock.now().date()} {time}Z")
        self.bench.clock.set(max(self.bench.clock.now(), end - timedelta(minutes=29)))
        self.bench.run_until(end)

    def ends(self):
        return self.bench.rows(LooseEnd)

    def fates(self):
        return [(row.fate, row.why) for row in self.bench.rows(Sifting) if row.kind]

    def told(self, place=None):
        """The lists of loose ends that stand in Slack."""
        stamps = {ts for message in self.bench.messages("loose-ends") for ts in message.parts}
        return [message for message in self.slack.messages(place) if message.ts in stamps]

    def _happen(self, envelope, heard):
        if heard:
            hear(self.bench.ambient, [envelope.payload["event"]])
        return envelope.message

    def _judge(self, request):
        if happen := self.meanwhile:
            self.meanwhile = None
            happen()
        lines = [line for line in request.prompt.splitlines() if line.startswith('{"item"')]
        return {str(json.loads(line)["item"]["id"]): self._verdict(line) for line in lines}

    def _verdict(self, line):
        return next((verdict for words, verdict in self.verdicts.items() if words in line), "open")
