"""Keeping the bot busy."""

import random
import time

from chaos.alarms import Alarms
from chaos.judge import Judge
from chaos.people import People
from chaos.world import FEEDS, World

STEP_SECONDS = 0.5
SLOTS_EVERY_SECONDS = 4
SLOTS_AT_ONCE = 12
NEWS_SHARE = {"jobs": 0.4, "desk": 0.15, "chores": 0.2}  # of the steps; 0.25 for the other feeds
ALARM_SHARE = 0.15  # of the steps
ROUND_SHARE = 0.08  # of the steps at which a goal's last round is over
MAX_BACKLOG = 40  # a slow machine is given less work, so that what is measured is never its speed


class Traffic:
    def __init__(self, world: World, people: People, alarms: Alarms, chance: random.Random) -> None:
        self._world, self._people, self._alarms, self._chance = world, people, alarms, chance
        self._slots_given = 0.0

    def step(self, *, new_work: bool) -> Judge:
        """Even with no new work, people decide on cards and events are sent again. Returns how things stood."""
        judge = Judge(self._world, self._people, self._alarms)
        self._people.decide(judge.posts)
        self._alarms.attend(judge.posts)
        self._people.retry()
        if new_work and len(list(judge.lost(with_model=False))) < MAX_BACKLOG:
            self._give(judge)
        time.sleep(STEP_SECONDS)
        return judge

    def _give(self, judge: Judge) -> None:
        world, chance = self._world, self._chance
        for feed in FEEDS:
            if chance.random() < NEWS_SHARE.get(feed, 0.25):
                world.add_news(feed)
        for goal, rounds in world.rounds.items():  # a measure that moves during a round starts no other
            if chance.random() < ROUND_SHARE and rounds[-1] in judge.posts.reviews:
                world.move_measure(goal)
        if chance.random() < ALARM_SHARE:
            self._alarms.sound_any()
        if chance.random() < 0.4:
            self._people.ask(for_a_job=chance.random() < 0.3)
        if time.monotonic() - self._slots_given > SLOTS_EVERY_SECONDS:
            self._slots_given = time.monotonic()
            world.add_slots(SLOTS_AT_ONCE, SLOTS_EVERY_SECONDS, done={*judge.posts.news, *judge.failures_told})
