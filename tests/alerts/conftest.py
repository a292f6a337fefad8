"""A queue that can back up, an alert on it in #ops, and the people who are told next."""

import pytest

from bot.operations.ambient import Actor, Refused
from bot.operations.press import press
from bot.operations.reactions import react
from bot.operations.reply import reply
from bot.store.tables import LooseEnd
from tests.standins.slack import APPROVER, MEMBER, OWNER

STEPS = "[{after: 10m, to: ana}, {after: 20m, to: [ben, owner]}]"
PROPOSE = '{action: drain, with: {queue: "{{ item.id }}"}}'
ANA, BEN = APPROVER, MEMBER


def config(**keys):
    """A key that is None is left out."""
    usual = {
        "name": "backlog",
        "type": "threshold",
        "watch": "queue.depth >= 1000",
        "every": "5m",
        "channel": '"#ops"',
        "message": '"{{ item.id }} holds {{ item.depth }} jobs."',
        "escalate": STEPS,
    }
    entry = ", ".join(f"{key}: {value}" for key, value in (usual | keys).items() if value is not None)
    return f"""
        people: {{ana: {ANA}, ben: member@example.com}}
        sources: {{queue: {{type: http, url: "${{WEB}}/queue"}}}}
        actions:
          drain: {{type: http, url: "${{WEB}}/drain?queue={{{{ queue }}}}", params: {{queue: text}}}}
        triggers:
          - {{{entry}}}
    """


class OnCall:
    def __init__(self, bench):
        self.bench, self.slack, self.run_for = bench, bench.slack, bench.run_for

    def start(self, more="", *, items=None, environ=None, **keys):
        """With the alert firing."""
        self.depths(**items or {"mail": 4000})
        self.bench.web.route("/drain", {"ok": True})
        people = {"AMBIENT_OWNER": OWNER, "AMBIENT_APPROVERS": ANA}
        self.bench.start(config(**keys) + f"    {more}", slack=True, **people | (environ or {}))
        return self

    def depths(self, **items):
        self.bench.feed("queue", [{"id": name, "depth": depth} for name, depth in items.items()])

    @property
    def posts(self):
        return self.slack.messages("#ops")

    def dm(self, person):
        return self.slack.messages(person)

    def told(self):
        """How many messages Ana, Ben and the owner have."""
        return [len(self.dm(person)) for person in (ANA, BEN, OWNER)]

    def ends(self):
        return self.bench.rows(LooseEnd)

    def statuses(self):
        return [end.status for end in self.ends()]

    def button(self, message, label):
        buttons = (each for block in message.blocks for each in block.get("elements", ()) if each["type"] == "button")
        return next((each["action_id"], each["value"]) for each in buttons if each["text"]["text"] == label)

    def press(self, person, message, label, *, drain=True):
        return self.use(person, self.button(message, label), drain=drain)

    def use(self, person, button, *, drain=True):
        return self._do(lambda: press(self.bench.ambient, self._actor(person), *button), drain)

    def react(self, person, message, name="eyes"):
        return self._do(lambda: react(self.bench.ambient, self._actor(person), message.channel, message.ts, name))

    def say(self, person, text, under=None):
        thread_ts = under and (under.thread_ts or under.ts)
        said = self.slack.say(person, text, under and under.channel, thread_ts, deliver=False).message
        place = {"channel": said.channel, "ts": said.ts, "thread_ts": thread_ts, "direct": said.channel[0] == "D"}
        self._do(lambda: reply(self.bench.ambient, self._actor(person), text=text, mentioned=False, **place))

    def _actor(self, person):
        return Actor(person, self.bench.ambient.people.name(person))

    def _do(self, act, drain=True):
        try:
            words = act()
        except Refused as refusal:
            words = f"Refused: {refusal}"
        if drain:
            self.bench.drain()
        return words


@pytest.fixture
def on_call(bench):
    return OnCall(bench)
