"""A team whose pull requests are mostly a bot's, and who can react to posts, press buttons and talk."""

import pytest

from bot.operations.press import press
from bot.operations.reactions import react
from bot.runs.replay import PastNews, Replay
from bot.store.tables import Approval, Rule
from tests.conftest import START
from tests.conversations.conftest import Talk, actor
from tests.standins.model import tool_call
from tests.standins.slack import OWNER

BOT = "dependabot[bot]"
NO_BOT = "item.author == 'dependabot[bot]'"
SOURCES = """
sources:
  prs: {type: http, url: "${WEB}/prs", readers: READERS}
  queue: {type: http, url: "${WEB}/queue", readers: users}
triggers:
"""
IN_DM = "{name: reviews, type: heartbeat, every: 1h, preFilter: prs, budgetUsd: 0}"
IN_OPS = IN_DM.replace("}", ', channel: "#ops"}')
WITH_MODEL = IN_DM.replace(", budgetUsd: 0", "")
BACKLOG = '{name: mail_backlog, type: threshold, watch: "queue.depth > 100", every: 1h, budgetUsd: 0}'


def pr(number, author=BOT, **fields):
    title = f"Bump library {number}" if author == BOT else f"Feature {number}"
    return {"id": number, "title": title, "author": author, **fields}


def config(*triggers, readers="users"):
    return SOURCES.replace("READERS", readers) + "".join(f"  - {each}\n" for each in triggers)


class KeptWeek(Replay):
    def __init__(self, items):
        self.items = [item | {"id": str(item["id"])} for item in items]

    def news(self, name, shared, audience):
        return PastNews(START, self.items)


class Team(Talk):
    def begin(self, *triggers, readers="users", **environ):
        self.items = [pr(1, "ana"), pr(2, "ben")]
        self.bench.feed("prs", self.items)
        self.bench.feed("queue", [{"id": "mail", "depth": 0}, {"id": "test", "depth": 0}])
        self.start(config(*triggers or [IN_DM], readers=readers), **environ)
        self.bench.ambient.services.replay = Replay()
        self.bench.run_for("61m")
        return self

    def news(self, *items):
        """The post that these lead to, if any."""
        before = len(self.bench.slack.messages())
        self.items = [*self.items, *items]
        self.bench.feed("prs", self.items)
        self.bench.run_for("1h")
        return next(iter(self.bench.slack.messages()[before:]), None)

    def alert(self):
        self.bench.feed("queue", [{"id": "mail", "depth": 0}, {"id": "test", "depth": 500}])
        return self.news()

    def react(self, person, message, name="-1", *, drain=True):
        hint = react(self.ambient, actor(person), message.channel, message.ts, name)
        if drain:
            self.bench.drain()
        return hint

    def click(self, person, message, label):
        row = next(each for each in self.bench.messages() if (each.channel, each.ts) == (message.channel, message.ts))
        button = next(each for each in row.buttons if each["label"] == label)
        return self.press_value(person, button["action"], button["value"])

    def press_value(self, person, action, value):
        words = press(self.ambient, actor(person), action, value)
        self.bench.drain()
        return words

    def ignore(self, *calls, person=OWNER, text="Stop telling me about dependabot", **place):
        """Have the model call the tool. Returns what it was told each time."""
        self.answers.extend(tool_call("ignore", **{"trigger": "reviews"} | each) for each in calls)
        self.say(person, text, **place)
        return [use["result"] for use in self.runs("chat")[-1].record["tools"]]

    @property
    def card(self):
        """The latest, as Slack shows it."""
        return self.bench.slack.messages(containing="/ambient rules removes")[-1]

    def cards(self):
        return [each.status for each in self.bench.rows(Approval)]

    def rules(self):
        return [each.expression or each.instruction for each in self.bench.rows(Rule)]


@pytest.fixture
def team(bench):
    return Team(bench)
