"""Alerts that escalate: the people who take them or sleep through them, and what is owed for each."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from chaos.people import People
from chaos.posts import Posts
from chaos.promises import Breach, Promise
from chaos.script import ALARM
from chaos.world import STEPS, World
from tests.standins.slack import MEMBER, OWNER
from tests.standins.slack_workspace import Message

PAST_LAST_STEP_SECONDS = max(STEPS) + 1
TAKEN = "Acknowledged by"

Fate = Literal["ignored", "taken", "brief"]  # a brief one recovers by itself, about when a step is due
FATES: dict[Fate, int] = {"ignored": 2, "taken": 3, "brief": 1}


@dataclass
class Alarm:
    token: str
    fate: Fate
    after: float  # seconds from its post until it is taken, or recovers
    seen_at: float | None = None
    taken_on: Message | None = None  # all that a message names are taken together
    is_over: bool = False


class Alarms:
    def __init__(self, world: World, people: People, chance: random.Random) -> None:
        self._world, self._slack, self._people, self._chance = world, world.slack, people, chance
        self.all: list[Alarm] = []

    def sound_any(self) -> None:
        fate = self._chance.choices(list(FATES), list(FATES.values()))[0]
        self.sound(fate, self._chance.uniform(0, max(STEPS)))

    def sound(self, fate: Fate, after: float) -> None:
        self.all.append(alarm := Alarm(self._world.token("alarm"), fate, after))
        self._world.gauges[alarm.token] = True

    def attend(self, posts: Posts) -> None:
        """Any but a brief one lasts until all that it is owed has come, so that a recovery excuses nothing."""
        for alarm in list(self.all):
            if alarm.is_over or alarm.token not in posts.alerts:
                continue
            alarm.seen_at = alarm.seen_at or time.monotonic()
            age = time.monotonic() - alarm.seen_at
            if alarm.taken_on and alarm.taken_on.deleted:  # a second copy, on which a 👀 or an "ack" may be lost
                alarm.taken_on = None
            if alarm.fate == "taken" and not alarm.taken_on and age >= alarm.after:
                self._take(alarm, posts)
            is_served = age >= PAST_LAST_STEP_SECONDS and not any(self._owed_while_on(alarm, posts))
            if is_served or (alarm.fate == "brief" and not alarm.taken_on and age >= alarm.after):
                alarm.is_over, self._world.gauges[alarm.token] = True, False

    def lost(self, posts: Posts) -> Iterator[Breach]:
        for alarm in list(self.all):
            owed = self._owed_when_over(alarm, posts) if alarm.is_over else self._owed_while_on(alarm, posts)
            yield from (Breach(Promise.ESCALATED, f"{alarm.token} {words}") for words in owed)

    def _owed_while_on(self, alarm: Alarm, posts: Posts) -> Iterator[str]:
        if alarm.token not in posts.alerts:
            yield "was never posted"
        elif TAKEN in posts.alerts[alarm.token][0].visible:
            return
        elif alarm.taken_on:
            yield "was acknowledged, and its post does not say so"
        else:
            for to in (each for places in STEPS.values() for each in places):
                if (alarm.token, self._slack.channel(to).id) not in posts.escalations:
                    yield f"was never escalated to {to}"

    def _owed_when_over(self, alarm: Alarm, posts: Posts) -> Iterator[str]:
        for token, channel in posts.escalations.keys() - posts.recoveries.keys():
            if token == alarm.token:
                yield f"was escalated to {channel}, where nobody heard of its recovery"

    def _take(self, alarm: Alarm, posts: Posts) -> None:
        """By any of the three ways, on its post or on an escalation."""
        post = posts.alerts[alarm.token][0]
        if ALARM.findall(post.visible)[0] != alarm.token:
            return  # the first decides for its post, or nearly every post of several would be taken
        escalation = posts.escalations.get((alarm.token, self._slack.channel(MEMBER).id), [])
        who, message = self._chance.choice([(OWNER, post), (MEMBER, post), *((MEMBER, each) for each in escalation)])
        with self._slack.lock:
            if message.deleted or "Acknowledge" not in message.buttons:
                return
            self._acknowledge(who, message)
        for other in list(self.all):
            if other.token in ALARM.findall(message.visible):
                other.taken_on = message

    def _acknowledge(self, who: str, message: Message) -> None:
        match self._chance.choice(["button", "eyes", "word"]):
            case "button":
                envelope = self._slack.click(who, message, "Acknowledge", deliver=False)
            case "eyes":
                envelope = self._slack.react(who, message, "eyes", deliver=False)
            case _:
                envelope = self._slack.say(who, "ack", message.channel, message.ts, deliver=False)
        self._people.do(envelope)
