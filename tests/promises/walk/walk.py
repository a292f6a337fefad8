"""Taking one walk, and telling its story when it breaks a promise."""

import random
from contextlib import closing

from bot.clock import VirtualClock
from tests.conftest import START, empty_database
from tests.harness import Bench
from tests.promises.walk import oracle, steps
from tests.promises.walk.world import AGENTS, Entry, World

LENGTH = 45


class Broken(AssertionError):
    def __init__(self, faults, story):
        self.promises = {promise for promise, _ in faults}
        super().__init__("\n".join([*(f"{promise}: {how}" for promise, how in faults), "", *story]))


def walk(directory, seed, *, entries=None, unusual=None):
    """Raises Broken. The seed picks the triggers and about half of the unusual steps, unless they are given."""
    dice = random.Random(seed)
    entries = entries or [_some_entry(dice, name, type) for name, type in _some_types(dice)]
    weights = steps.USUAL | (unusual or {step: n for step, n in steps.UNUSUAL.items() if dice.random() < 0.5})
    directory.mkdir()
    with empty_database(directory) as url, closing(Bench(directory, url, VirtualClock(START))) as bench:
        journey = _Journey(World(bench, entries), dice, [f"Seed {seed}", *map(str, entries)])
        for step in [*[steps.change_item] * 4, *dice.choices(list(weights), list(weights.values()), k=LENGTH)]:
            journey.take(step, oracle.ALWAYS)
        journey.take(steps.heal, oracle.IN_THE_END)
        return journey.world


def _some_types(dice):
    return zip(("first", "second"), dice.sample(steps.TYPES, 2), strict=True)


def _some_entry(dice, name, type):
    return Entry(name, type, dice.choice([None, *AGENTS]), proposes=dice.random() < 0.4, last_run=dice.random() < 0.25)


class _Journey:
    def __init__(self, world, dice, story):
        self.world, self.dice, self.story = world, dice, story
        self._told = set()
        world.start()

    def take(self, step, promises):
        world, began = self.world, self.world.now
        try:
            words = step(world, self.dice)
            if words is None:
                return
            self.story.append(f"{began:%a %H:%M:%S}  {words}")
            world.surviving(world.bench.drain)
        except Exception as error:
            raise Broken([(step.__name__, repr(error))], self.story) from error
        judge = oracle.Oracle(world)
        self._tell_what_followed(judge)
        if faults := [(promise.__name__, how) for promise in promises for how in promise(judge)]:
            raise Broken(faults, self.story)

    def _tell_what_followed(self, judge):
        world = self.world
        lines = [
            *(f"{each.item.trigger} saw {each.item.id} v{each.version} as {key}" for key, each in world.facts.items()),
            *(f"answer {n}: turn {each.turn} about {each.news}" for n, each in enumerate(world.asked, 1)),
            *(f"action {n}: {each.action} {each.token}" for n, each in enumerate(world.acts, 1)),
            *(f"card {card.id} to {card.title} {token} is {card.status}" for card, token in judge.cards),
            *(_line(each) for each in judge.messages if not each.approval_id),
            *(f"run {each.id} is {each.outcome}: {each.reason[:100]}" for each in judge.runs if each.outcome in _ODD),
        ]
        self.story += [f"{'':16}{line}" for line in lines if line not in self._told]
        self._told.update(lines)


_ODD = ("failed", "deferred", "skipped", "cancelled")


def _line(message):
    under = f" under {message.parent_id}" if message.parent_id else ""
    return f"{message.kind} {message.id}{under}: {' '.join(message.text.split())[:120]}"
