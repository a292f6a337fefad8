"""Everything that is made to go wrong. A fault returns whether it struck, and only then does it count."""

import random
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from functools import partial
from typing import Any

from chaos.alarms import Alarms
from chaos.clocks import Calendar
from chaos.databases import PostgreSQL, SQLite
from chaos.fleet import Fleet
from chaos.people import People
from chaos.script import ESCALATES, follows_auto_pilot
from chaos.waiting import wait_until
from chaos.world import STEPS, World

AIM_SECONDS = 20  # for a call or a process to come by
PAST_TAKEOVER_SECONDS = 25  # the others take a silent process's runs after 20
PAST_TIMEOUT_SECONDS = 5  # Slack's timeout is 2 here, and the bot looks in history 2 later


class Kind(StrEnum):
    KILL = "kill"
    FREEZE = "frozen process"
    DATABASE = "database restart"
    DISK = "full disk"
    CLOCK = "clock jump"
    RATE_LIMIT = "429"
    SERVER_ERROR = "5xx"
    LOST_REPLY = "lost reply"
    REPEAT = "repeated event"


@dataclass(frozen=True)
class Scene:
    world: World
    people: People
    alarms: Alarms
    fleet: Fleet
    database: SQLite | PostgreSQL
    calendar: Calendar


Strike = Callable[[Scene, random.Random], bool]


@dataclass(frozen=True)
class Fault:
    kind: Kind
    name: str
    strike: Strike


def _signal_one(number: signal.Signals, scene: Scene, chance: random.Random) -> bool:
    chance.choice(scene.fleet.members).send(number)
    return True


def _kill_all(scene: Scene, chance: random.Random) -> bool:
    scene.fleet.send(signal.SIGKILL)
    return True


def _kill_while_starting(scene: Scene, chance: random.Random) -> bool:
    member = chance.choice(scene.fleet.members)
    member.send(signal.SIGKILL)
    time.sleep(chance.uniform(1, 3))
    member.send(signal.SIGKILL)
    return True


def _trap(number: signal.Signals, point: str, scene: Scene, chance: random.Random) -> bool:
    traps = scene.fleet.traps
    traps.arm(point, number)
    wait_until(lambda: not traps.is_armed(point, number), AIM_SECONDS)
    return not traps.disarm(point, number)


def _kill_a_command(scene: Scene, chance: random.Random) -> bool:
    """With no worker up, `ambient wake` works on its run itself, outside DBOS."""
    trap = "after a look", signal.SIGKILL
    with scene.fleet.down():
        scene.fleet.traps.arm(*trap)
        chance.choice(scene.fleet.members).run_command("wake", "free_a")
        return not scene.fleet.traps.disarm(*trap)


def _freeze(stop: Strike, scene: Scene, chance: random.Random) -> bool:
    if struck := stop(scene, chance):
        time.sleep(PAST_TAKEOVER_SECONDS)
        scene.fleet.send(signal.SIGCONT)
    return struck


def _interrupt(crash: bool, scene: Scene, chance: random.Random) -> bool:
    scene.database.interrupt(chance.uniform(1, 4), crash=crash)
    return True


def _fill_disk(scene: Scene, chance: random.Random) -> bool:
    with scene.database.full_disk(scene.fleet):
        time.sleep(chance.uniform(2, 5))
    return True


def _jump(by: timedelta, scene: Scene, chance: random.Random) -> bool:
    scene.calendar.set_wrong(by)
    time.sleep(chance.uniform(3, 6))
    scene.calendar.set_wrong(timedelta())
    return True


def _skew(by: timedelta, scene: Scene, chance: random.Random) -> bool:
    dial = chance.choice(scene.fleet.members).dial
    scene.calendar.skew(dial, by)
    time.sleep(chance.uniform(3, 6))
    scene.calendar.skew(dial, timedelta())
    return True


def _at(server: str, how: str, *arguments: Any, hold: float = 0, **options: Any) -> Strike:
    """One of a stand-in's own faults, for the next call that it fits."""

    def strike(scene: Scene, chance: random.Random) -> bool:
        fault = getattr(getattr(scene.world, server), how)(*arguments, **options)
        if wait_until(lambda: fault.hits, AIM_SECONDS):
            time.sleep(hold)
        fault.release()
        return fault.hits > 0

    return strike


def _repeat(times: int, scene: Scene, chance: random.Random) -> bool:
    """Copies that are sent together reach different processes together."""
    recent = scene.people.deeds[-10:]
    copies = [scene.people.repeat(deed) for deed in recent for _ in range(times)]
    return wait_until(lambda: any(copy.acked for copy in copies), AIM_SECONDS / 4)


def _with_an_alert(fault: Fault) -> Fault:
    """So that an escalation soon comes by. It is acknowledged between its two steps."""

    def strike(scene: Scene, chance: random.Random) -> bool:
        scene.alarms.sound("taken", min(STEPS) + 1)
        return fault.strike(scene, chance)

    return replace(fault, strike=strike)


def _kill_at(point: str) -> Fault:
    return Fault(Kind.KILL, f"kill -9 {point}", partial(_trap, signal.SIGKILL, point))


def _freeze_at(point: str) -> Fault:
    return Fault(Kind.FREEZE, f"freeze {point}", partial(_freeze, partial(_trap, signal.SIGSTOP, point)))


def _escalates(call: Any) -> bool:
    return ESCALATES in str(call.args)


_POST = "chat.postMessage"
_BOTH_SIDES = ("a commit", "a post", "an action", "a model request")

KILL_AFTER_ACTION = _kill_at("after an action")
KILLS = [
    Fault(Kind.KILL, "kill -9 at a random moment", partial(_signal_one, signal.SIGKILL)),
    Fault(Kind.KILL, "kill -9 every process", _kill_all),
    Fault(Kind.KILL, "kill -9 while starting", _kill_while_starting),
    Fault(Kind.KILL, "kill -9 a command", _kill_a_command),
    _kill_at("after a look"),
    Fault(Kind.KILL, "SIGTERM", partial(_signal_one, signal.SIGTERM)),
    *(_kill_at(f"before {deed}") for deed in _BOTH_SIDES),
    *(_kill_at(f"after {deed}") for deed in _BOTH_SIDES if deed != "an action"),
    *(_with_an_alert(_kill_at(f"{side} an escalation")) for side in ("before", "after")),
]
FREEZES = [
    Fault(Kind.FREEZE, "freeze at a random moment", partial(_freeze, partial(_signal_one, signal.SIGSTOP))),
    *(_freeze_at(f"before {deed}") for deed in _BOTH_SIDES),
    _freeze_at("after a model request"),
    _with_an_alert(_freeze_at("before an escalation")),
]
INTERRUPTIONS = [
    Fault(Kind.DATABASE, "database stopped", partial(_interrupt, False)),
    Fault(Kind.DATABASE, "database crashed", partial(_interrupt, True)),
]
FULL_DISK = Fault(Kind.DISK, "disk full", _fill_disk)
JUMPS = [
    Fault(Kind.CLOCK, "clock a year ahead", partial(_jump, timedelta(days=365))),
    Fault(Kind.CLOCK, "clock three hours ahead", partial(_jump, timedelta(hours=3))),
    Fault(Kind.CLOCK, "clock three hours behind", partial(_jump, timedelta(hours=-3))),
    Fault(Kind.CLOCK, "one process's clock two hours ahead", partial(_skew, timedelta(hours=2))),
]
AT_SLACK = [
    Fault(Kind.RATE_LIMIT, "Slack 429 on a post", _at("slack", "rate_limit", _POST)),
    Fault(Kind.RATE_LIMIT, "Slack 429 on everything", _at("slack", "rate_limit", "*", times=None, hold=2)),
    Fault(Kind.SERVER_ERROR, "Slack 503 on a post", _at("slack", "http_error", _POST)),
    Fault(Kind.SERVER_ERROR, "Slack 500 after posting", _at("slack", "http_error", _POST, 500, after_work=True)),
    Fault(Kind.SERVER_ERROR, "Slack 503 on everything", _at("slack", "http_error", "*", times=None, hold=2)),
    Fault(Kind.LOST_REPLY, "Slack posts and hangs up", _at("slack", "drop", _POST)),
    Fault(Kind.LOST_REPLY, "Slack posts after the timeout", _at("slack", "hang", _POST, hold=PAST_TIMEOUT_SECONDS)),
    Fault(Kind.REPEAT, "recent events again", partial(_repeat, 1)),
    Fault(Kind.REPEAT, "recent events three times at once", partial(_repeat, 3)),
]
_REFUSE_ESCALATIONS = _at("slack", "http_error", _POST, when=_escalates, times=None, hold=5)  # past an acknowledgement
_LOSE_ITS_REPLY = _at("slack", "drop", _POST, when=_escalates)
AT_ESCALATIONS = [
    _with_an_alert(Fault(Kind.SERVER_ERROR, "Slack 503 on escalations", _REFUSE_ESCALATIONS)),
    _with_an_alert(Fault(Kind.LOST_REPLY, "Slack posts an escalation and hangs up", _LOSE_ITS_REPLY)),
]
AT_MODEL = [
    Fault(Kind.RATE_LIMIT, "model 429", _at("model", "fail", "rate_limited")),
    Fault(Kind.SERVER_ERROR, "model 529", _at("model", "fail", "overloaded")),
    Fault(Kind.SERVER_ERROR, "model 529 after Auto Pilot", _at("model", "fail", "overloaded", when=follows_auto_pilot)),
    Fault(Kind.LOST_REPLY, "model bills and hangs up", _at("model", "drop")),
]
AT_WEB = [
    Fault(Kind.RATE_LIMIT, "source 429", _at("web", "fail", "/free_a", 429, headers={"Retry-After": 1})),
    Fault(Kind.SERVER_ERROR, "source 500", _at("web", "fail", "/jobs")),
    Fault(Kind.SERVER_ERROR, "action done, then 504", _at("web", "fail", "/act", 504, after_work=True)),
    Fault(Kind.LOST_REPLY, "action done, and hangs up", _at("web", "drop", "/act")),
]
_AT_SERVERS = *AT_SLACK, *AT_ESCALATIONS, *AT_MODEL, *AT_WEB
BY_NAME = {
    fault.name: fault
    for fault in (KILL_AFTER_ACTION, *KILLS, *FREEZES, *INTERRUPTIONS, FULL_DISK, *JUMPS, *_AT_SERVERS)
}


class Dealer:
    """Deals each day's faults. Those of one track come one after another, and the tracks run side by side."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._piles: dict[int, list[Fault]] = {}

    def day(self) -> list[list[Fault]]:
        """Every kind, every day."""
        draw = self._draw
        tracks = [
            [KILL_AFTER_ACTION, draw(KILLS), draw(KILLS), draw(FREEZES)],
            [draw(INTERRUPTIONS), FULL_DISK],
            [draw(JUMPS)],
            AT_SLACK,
            AT_MODEL,
            AT_WEB,
            AT_ESCALATIONS,
        ]
        return [self._chance.sample(track, len(track)) for track in tracks]

    def _draw(self, deck: list[Fault]) -> Fault:
        """None comes again before all of its deck have come."""
        if not self._piles.get(id(deck)):
            self._piles[id(deck)] = self._chance.sample(deck, len(deck))
        return self._piles[id(deck)].pop()
