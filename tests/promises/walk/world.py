"""All that is around the bot on a walk, with its own record of what the bot did to it."""

import itertools
import json
from dataclasses import dataclass
from datetime import timedelta

from bot.store.tables import Approval
from tests.conversations.conftest import Talk
from tests.promises.deaths import Died, take_over
from tests.promises.shop import turn_of
from tests.promises.walk import model
from tests.promises.walk.feed import TOKEN, Feed

AMPLE = 100_000_000  # micro-dollars
AFTERMATH = timedelta(minutes=35)  # for which the bot may still keep away from a model that was in trouble
ACTIONS = ("refund", "escalate", "restart")
AGENTS = {
    "clerk": {"toolsAllowed": ["refund"]},
    "pilot": {"toolsAllowed": ["refund"], "autoPilot": ["refund"]},
    "copilot": {"toolsAllowed": ["refund", "escalate"], "autoPilot": ["refund"]},
}


@dataclass
class Entry:
    """A trigger, as its user has it."""

    name: str
    type: str
    agent: str | None = None
    proposes: bool = False
    last_run: bool = False
    edits: int = 0
    paused: bool = False
    deleted: bool = False

    def keys(self, agent_suffix):
        keys = {
            "threshold": {"every": "10m", "watch": f"{self.name}.depth > 5", "mention": "here"},
            "heartbeat": {"every": "10m", "preFilter": self.name, "baseline": False},
            "cron": {"schedule": "*/20 * * * *", "sources": [self.name]},
        }[self.type]
        if self.agent:
            keys["agent"] = self.agent + agent_suffix
        if self.proposes:
            keys["propose"] = {"action": "restart", "with": {"ticket": "{{ item.title }}"}}
        return {"name": self.name, "type": self.type, "channel": "#ops", "prompt": f"Tell {self.edits}.", **keys}


@dataclass
class Act:
    """A request that an action made."""

    action: str
    token: str
    url: str
    approved: set  # the cards that an approver had said yes to by then
    said: list  # the messages that had been written by then


class World:
    def __init__(self, bench, entries):
        self.bench, self.talk = bench, Talk(bench)
        self.entries = {entry.name: entry for entry in entries}
        self.feeds = {name: Feed(self, name) for name in self.entries}
        self.tokens = (f"n{number}x" for number in itertools.count(1))
        self.facts, self.asked, self.acts, self.questions = {}, [], [], []
        self.approved, self.cut_short = set(), set()  # ids of cards; tokens whose action a death forestalled
        self.troubles = []  # of [what, from, until or None]
        self.cap, self.agent_suffix, self.action_version = AMPLE, "", 1
        for name, feed in self.feeds.items():
            bench.web.route(f"/{name}", handler=feed.answer)
        for action in ACTIONS:
            bench.web.route(f"/{action}", handler=self._act)
        bench.model.script = self._answer

    def start(self):
        self.talk.start(self.config(), AMBIENT_TIMEZONE="UTC", AMBIENT_CHAT_DAILY_CAP_USD="100", **self.environ)

    @property
    def now(self):
        return self.bench.clock.now()

    @property
    def environ(self):
        return {"AMBIENT_DAILY_CAP_USD": f"{self.cap / 1e6:.6f}"}

    def config(self):
        sources = {
            name: {"type": "http", "url": f"${{WEB}}/{name}" + "?since={{ last_run }}" * entry.last_run}
            | {"maxPages": 1, "track": ["version"]}
            for name, entry in self.entries.items()
        }
        action = {"type": "http", "params": {"ticket": "string"}, "json": "{{ ticket }}"}
        document = {
            "sources": sources,
            "actions": {name: action | {"url": f"${{WEB}}/{name}?v={self.action_version}"} for name in ACTIONS},
            "agents": {name + self.agent_suffix: keys for name, keys in AGENTS.items()},
            "triggers": [entry.keys(self.agent_suffix) for entry in self.entries.values() if not entry.deleted],
        }
        return json.dumps(document, indent=1)

    def begin(self, trouble):
        self.troubles.append([trouble, self.now, None])

    def end(self, *troubles):
        for each in self.troubles:
            if each[0] in troubles and each[2] is None:
                each[2] = self.now

    def troubles_between(self, start, end):
        """With their aftermath."""
        return {what for what, began, until in self.troubles if began <= end and (until or end) + AFTERMATH >= start}

    @property
    def calm(self):
        """Nothing keeps the bot from finishing a run."""
        return not self.troubles_between(self.now, self.now)

    def surviving(self, work):
        """Do it. If the process dies of it, another takes over."""
        try:
            work()
        except Died:
            self.restart()
            take_over(self.bench)
            self.bench.run_for("10s")

    def restart(self, **when):
        self.end("doomed")
        self.bench.restart(**when, **self.environ)

    def doom(self, moment, call):
        """This process dies just before or after its next action or model request."""
        services = self.bench.ambient.services
        owner, method = (services.actions, "perform") if call == "action" else (services.model, "create")
        work = getattr(owner, method)

        def die(*arguments, **options):
            answers = len(self.asked)
            if moment == "after":
                work(*arguments, **options)
            elif call == "action":
                self.cut_short.update(TOKEN.findall(str(arguments)))
            for lost in self.asked[answers:]:
                lost.usable = False
            raise Died

        setattr(owner, method, die)
        self.begin("doomed")

    def _answer(self, request):
        trouble = next((what for what, _, until in self.troubles if until is None and what in model.TROUBLES), None)
        off = {name for name, entry in self.entries.items() if entry.paused or entry.deleted}
        carded = {*TOKEN.findall(" ".join(card.shown for card in self.bench.rows(Approval)))}
        carded |= {act.token for act in self.acts}
        news, turn, usable = model.news_in(request), turn_of(request), trouble in (None, "refuses")
        self.asked.append(model.Asked(request, news, turn, self.cap, off, carded, usable))
        return model.answer_to(request, trouble, len(self.asked))

    def _act(self, request):
        url = f"{request.path}?v={request.query['v']}"
        self.acts.append(Act(request.path[1:], request.json, url, set(self.approved), self.bench.messages()))
        return {"done": True}
