"""What surrounds the bot: the stand-in servers, its configuration, and the work that it is given.

Each piece of work has a token, such as `slot-17`, by which it is found in the servers' logs.
"""

import itertools
import json
import random
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from chaos.clocks import Calendar
from chaos.script import answer
from tests.standins.model import ModelServer
from tests.standins.slack import APPROVER, BOT, MEMBER, OWNER, SlackServer
from tests.standins.slack_workspace import Channel
from tests.standins.web import WebServer

CAPS = {"ambient": 200_000, "chat": 3_000_000}  # micro-dollars a day
CHANNELS = [f"CCHAOS00{number}" for number in range(8)]
PAGER, WAR_ROOM = "CPAGER001", "CWARROOM1"  # for alerts, and for their last step
STEPS = {2: [MEMBER], 5: [APPROVER, WAR_ROOM]}  # whom an alert is escalated to, after how many seconds
FEED_LENGTH = 200


@dataclass(frozen=True)
class Work:
    token: str
    needs_model: bool


_TEMPLATE = {"message": "News: {{ item.id }}"}
# Of high priority, as one-offs are, so that all may race for the last of the cap.
_PROMPT = {"prompt": "Name these items.", "conversation": "isolated", "priority": "high"}
_CARD = {"message": "Ready: {{ item.id }}", "propose": {"action": "act", "with": {"job": "{{ item.id }}"}}}
FEEDS: dict[str, dict[str, Any]] = {  # each has one heartbeat, with these keys
    "free_a": _TEMPLATE,
    "free_b": _TEMPLATE,
    "plain": {**_PROMPT, "onBudget": "plain"},
    "deferring": {**_PROMPT, "onBudget": "defer"},
    "jobs": {**_CARD, "expiresAfter": "60d"},
    "desk": {**_PROMPT, "agent": "clerk"},
    "chores": {**_PROMPT, "agent": "clerk"},
}
KINDS = {"jobs": ("job",), "desk": ("ticket", "order"), "chores": ("chore",)}  # of token; the other feeds have news
CLERKS_NEWS = KINDS["desk"] + KINDS["chores"]  # the news that the clerk uses its tools on
GOALS = ("cardstep", "autostep")  # each has one goal, whose rounds have one step of that kind


class World:
    def __init__(self, folder: Path, calendar: Calendar, chance: random.Random) -> None:
        self._file, self._calendar, self._chance = folder / "triggers.yaml", calendar, chance
        self._servers = ExitStack()
        self.slack = self._servers.enter_context(SlackServer(now=calendar.now))
        self.web = self._servers.enter_context(WebServer(now=calendar.now))
        # A cap is for a day of the bot's own clock, right or wrong. Every answer is billed at its dearest.
        model = ModelServer(lambda request: answer(request, calendar.now()), worst_case=True, now=calendar.shown)
        self.model = self._servers.enter_context(model)
        self.given: list[Work] = []  # what is owed a post of its own; questions are in `people`
        self.rounds: dict[str, list[str]] = {goal: [] for goal in GOALS}  # each by the token of its step
        self.gauges: dict[str, bool] = {}  # whether each alarm is on
        self._numbers = itertools.count(1)
        self._feeds: dict[str, list[dict[str, str]]] = defaultdict(list)
        self._slots: dict[str, dict[str, Any]] = {}
        for channel in (*CHANNELS, PAGER, WAR_ROOM):
            self.slack.workspace.channels[channel] = Channel(channel, channel.lower(), set(self.slack.workspace.users))
        assert all(BOT in self.slack.channel(channel).members for channel in CHANNELS)
        for feed in FEEDS:
            self.web.route(f"/{feed}", handler=lambda request: self._feeds[request.path[1:]][-FEED_LENGTH:])
        for goal in GOALS:
            self.move_measure(goal)
            self.web.route(f"/{goal}", handler=lambda request: {"next": self.rounds[request.path[1:]][-1]})
        self.web.route("/gauges", handler=lambda _: [{"id": id, "on": on} for id, on in self.gauges.copy().items()])
        self.web.route("/act", {"ok": True})
        self._write()

    @property
    def environ(self) -> dict[str, str]:
        return {
            **self.slack.env,
            **self.model.env,
            **self.web.env,
            "ANTHROPIC_STATUS_DISABLED": "true",
            "AMBIENT_OWNER": OWNER,
            "AMBIENT_APPROVERS": APPROVER,
            "AMBIENT_USERS": MEMBER,
            "AMBIENT_TIMEZONE": "UTC",
            "AMBIENT_MODEL": "claude-haiku-5-5",
            "AMBIENT_DAILY_CAP_USD": str(CAPS["ambient"] / 1e6),
            "AMBIENT_CHAT_DAILY_CAP_USD": str(CAPS["chat"] / 1e6),
            "AMBIENT_SLACK_TIMEOUT": "2s",
            "AMBIENT_MODEL_TIMEOUT": "10s",
            "AMBIENT_REFLECT_AFTER": "3s",
            "PORT": "0",
        }

    def token(self, kind: str) -> str:
        return f"{kind}-{next(self._numbers)}"

    def add_news(self, feed: str) -> None:
        work = Work(self.token(self._chance.choice(KINDS.get(feed, ("news",)))), "prompt" in FEEDS[feed])
        self.given.append(work)
        self._feeds[feed].append({"id": work.token})

    def move_measure(self, goal: str) -> None:
        self.rounds[goal].append(self.token(goal))

    def add_slots(self, count: int, within_seconds: float, done: set[str]) -> None:
        """Add one-off triggers to the file, and take out those that are `done`."""
        self._slots = {token: entry for token, entry in self._slots.items() if token not in done}
        for _ in range(count):
            work = Work(self.token("slot"), needs_model=self._chance.random() < 0.4)
            at = self._calendar.now() + timedelta(seconds=1 + self._chance.uniform(0, within_seconds))
            words = {"prompt": f"Name {work.token}.", "onBudget": "plain"}
            self._slots[work.token] = {
                "name": work.token,
                "type": "cron",
                "at": at.isoformat(timespec="seconds"),
                "sources": [],
                "channel": self._chance.choice(CHANNELS),
                **(words if work.needs_model else {"message": f"It is time for {work.token}."}),
            }
            self.given.append(work)
        self._write()

    def heal(self) -> None:
        for server in (self.slack, self.model, self.web):
            server.heal()

    def close(self) -> None:
        self._servers.close()

    def _write(self) -> None:
        watching = {"type": "heartbeat", "every": "2s", "baseline": False}
        heartbeats = [
            {"name": feed, **watching, "preFilter": feed, "channel": channel, **keys}
            for (feed, keys), channel in zip(FEEDS.items(), CHANNELS, strict=False)
        ]
        pager = {
            "name": "pager",
            "type": "threshold",
            "watch": "gauges.on == true",
            "every": "2s",
            "channel": PAGER,
            "message": "Alarm: {{ item.id }}.",
            "escalate": [{"after": f"{seconds}s", "to": places} for seconds, places in STEPS.items()],
        }
        action = {"type": "http", "url": self.web.url + "/act?job={{ job }}", "params": {"job": "string"}}
        visions = {
            goal: {"title": f"Keep up with {goal}", "measure": f"{goal}.next", "every": "3s", "channel": channel}
            for goal, channel in zip(GOALS, reversed(CHANNELS), strict=False)
        }
        config = {
            "sources": {name: {"type": "http", "url": f"{self.web.url}/{name}"} for name in (*FEEDS, *GOALS, "gauges")},
            "actions": {"act": action, "tidy": action | {"url": self.web.url + "/act?auto={{ job }}"}},
            "agents": {
                "default": {"toolsAllowed": ["act"]},
                "clerk": {"toolsAllowed": ["act", "tidy"], "autoPilot": ["tidy"]},
                **{f"{goal}_lead": {"team": ["clerk"], "vision": vision} for goal, vision in visions.items()},
            },
            "triggers": [*heartbeats, pager, *self._slots.values()],
        }
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps(config, indent=1) + "\n")
        draft.replace(self._file)
