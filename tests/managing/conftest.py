"""A team with a source that all may read, and watches that are stored as an approved card stores them."""

import json

import pytest

from bot.operations.decide import decide
from bot.store.tables import Approval
from bot.triggers.scheduling import add_trigger
from tests.conversations.conftest import Talk, actor
from tests.standins.model import tool_call
from tests.standins.slack_workspace import MEMBER

SOURCES = 'sources:\n  queue: {type: http, url: "${WEB}/queue", readers: users}\n'
DEEP = {"type": "threshold", "watch": "queue.depth > 1000", "every": "5m", "budgetUsd": 0}
JUDGED = {"type": "heartbeat", "preFilter": "queue", "every": "1h", "prompt": "Is it bad?"}


class Team(Talk):
    def depth(self, depth):
        self.bench.feed("queue", [{"id": "mail", "depth": depth}])

    def watch(self, name, maker=MEMBER, channel=None, keys=DEEP, **columns):
        person = None if channel else maker
        raw = {"name": name, **keys, "channel": channel or maker}
        self.ambient.people.channels.learn(raw["channel"])
        with self.bench.db.write() as session:
            zone = self.ambient.people.zone(person)
            add_trigger(session, self.ambient.now, raw, zone, maker=maker, person=person, **columns)
        self.bench.drain()

    def call(self, person, tool, channel=None, under=None, **arguments):
        """What the tool told the model."""
        self.answers.append(tool_call(tool, **arguments))
        self.asking = self.say(person, "please", channel, under=under, mentioned=bool(channel or under))
        said = str(self.asked("chat")[-1].body["messages"][-1]["content"][0]["content"])
        return said.removeprefix(f'<data from="{tool}">\n').removesuffix("\n</data>")

    def listed(self, person, channel=None):
        lines = self.call(person, "list_triggers", channel).splitlines()
        return {each["name"]: each for each in (json.loads(line) for line in lines if line.startswith("{"))}

    @property
    def card(self):
        return self.bench.rows(Approval)[-1]

    def decide(self, person, approve=True, card=None):
        """The reply to the card."""
        card = card or self.card
        decide(self.ambient, actor(person), card.id, approve)
        self.bench.drain()
        return self.bench.rows(Approval, Approval.id == card.id)[0].result

    def alerts(self):
        return self.bench.messages("post")


@pytest.fixture
def team(bench):
    """Not started yet."""
    team = Team(bench)
    team.depth(3)
    return team
