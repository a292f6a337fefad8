"""What can happen on a walk. A step takes the world and the dice, and returns what it did, or None if it could not."""

from datetime import timedelta

import pytest

from bot.operations.ambient import Refused
from bot.operations.decide import decide
from bot.operations.pause import pause, resume
from bot.store.tables import Approval
from tests.conversations.conftest import actor
from tests.promises.walk import model
from tests.promises.walk.world import AMPLE
from tests.standins.slack import APPROVER, MEMBER, OWNER

TYPES = ("threshold", "heartbeat", "cron")
LEAST_CAP = 30_000  # micro-dollars; under a cap that no request fits, a trigger rightly fails


def wait(world, dice):
    duration = dice.choice(["1m", "10m", "10m", "10m", "20m", "30m"])
    world.surviving(lambda: world.bench.run_for(duration))
    return f"{duration} pass"


def change_item(world, dice):
    entry, feed = _some_trigger(world, dice)
    if feed.probed:
        return None
    key = dice.choice("abc")
    feed.change(key, entry.type)
    return f"{entry.name}: item {feed.items[key].id} is at version {feed.items[key].version}"


def hide_item(world, dice):
    entry, feed = _some_trigger(world, dice)
    if feed.probed or not feed.items:
        return None
    item = dice.choice(list(feed.items.values()))
    item.present, item.changed_at = not item.present, world.now
    return f"{entry.name}: item {item.id} {'is back' if item.present else 'leaves'}"


def upset_source(world, dice):
    entry, feed = _some_trigger(world, dice)
    if feed.probed:
        return None
    feed.state = dice.choice(["failing", "empty", "cut"]) if feed.state == "well" else "well"
    return f"{entry.name}: its source is {feed.state}"


def decide_card(world, dice):
    cards = world.bench.rows(Approval, Approval.status == "pending")
    if not cards:
        return None
    card, approve = dice.choice(cards), dice.random() < 0.8
    with pytest.raises(Refused):
        decide(world.bench.ambient, actor(MEMBER), card.id, True)
    assert decide(world.bench.ambient, actor(APPROVER), card.id, approve).taken
    if approve:
        world.approved.add(card.id)
    return f"card {card.id} is {'approved' if approve else 'rejected'}"


def ask(world, dice):
    message = world.talk.say(dice.choice([OWNER, MEMBER]), f"Question {len(world.questions) + 1}?", drain=False)
    world.questions.append(message)
    return f"{message.user} asks: {message.text}"


def upset_model(world, dice):
    was_well = not any(until is None and what in model.TROUBLES for what, _, until in world.troubles)
    _heal_model(world)
    if not was_well:
        return "the model is well"
    trouble = dice.choice(["overloaded", *model.TROUBLES])
    if trouble in model.ERRORS:
        world.bench.model.fail(trouble, times=None)
    elif trouble == "hangs up":
        world.bench.model.drop(times=None)
    world.begin(trouble)
    return f"the model: {trouble}"


def upset_slack(world, dice):
    if dice.random() < 0.5:
        world.bench.slack.drop("chat.postMessage", after_work=True)
        return "Slack will lose its reply to a post"
    world.bench.slack.fail("chat.postMessage", "service_unavailable", times=2)
    return "Slack will refuse two posts"


def pause_trigger(world, dice):
    entry, feed = _some_trigger(world, dice)
    if entry.deleted:
        return None
    entry.paused, feed.failed = not entry.paused, False
    return (pause if entry.paused else resume)(world.bench.ambient, actor(OWNER), entry.name)


def edit_prompt(world, dice):
    entry, _ = _some_trigger(world, dice)
    entry.edits += 1
    return _save(world, f"{entry.name}: its prompt is edited")


def edit_type(world, dice):
    entry, feed = _some_trigger(world, dice)
    entry.type = dice.choice([each for each in TYPES if each != entry.type])
    feed.start_afresh()
    return _save(world, f"{entry.name} becomes a {entry.type}")


def edit_actions(world, _):
    world.action_version += 1
    return _save(world, "the actions get other addresses")


def rename_agents(world, _):
    world.agent_suffix += "x"
    return _save(world, "the agents are renamed")


def delete_trigger(world, dice):
    entry, feed = _some_trigger(world, dice)
    entry.deleted, feed.failed = not entry.deleted, False
    return _save(world, f"{entry.name} is {'deleted' if entry.deleted else 'restored'}")


def spend_cap(world, dice):
    """The cap becomes little more than the day has cost so far, and requests cost their worst case."""
    today = world.bench.model.bill_by_day()[world.now.date()]
    tight = world.bench.model.worst_case = world.cap == AMPLE
    world.cap = max(today + dice.choice([1, 20_000, 60_000]), LEAST_CAP) if tight else AMPLE
    (world.begin if tight else world.end)("tight cap")
    world.restart()
    return f"a restart with a cap of ${world.cap / 1e6}"


def restart(world, dice):
    downtime = dice.choice(["1s", "15m", "5h", "25h"])
    world.restart(after=downtime)
    return f"a restart after {downtime}"


def doom(world, dice):
    if any(what == "doomed" and until is None for what, _, until in world.troubles):
        return None
    moment, call = dice.choice(["before", "after"]), dice.choice(["action", "model request"])
    world.doom(moment, call)
    return f"the process will die just {moment} its next {call}"


def heal(world, _):
    """Not drawn by the dice: it ends every walk."""
    _heal_model(world)
    world.end("tight cap")
    world.cap, world.bench.model.worst_case = AMPLE, False
    for entry in world.entries.values():
        entry.deleted, world.feeds[entry.name].state, world.feeds[entry.name].failed = False, "well", False
    world.bench.write(world.config())
    world.restart(at=(world.now + timedelta(days=1)).replace(hour=9, minute=0, second=0))  # when deferred runs wake
    for entry in world.entries.values():
        if entry.paused:
            entry.paused = False
            resume(world.bench.ambient, actor(OWNER), entry.name)
    world.bench.run_for("40m")
    while cards := world.bench.rows(Approval, Approval.status == "pending"):
        decide(world.bench.ambient, actor(APPROVER), cards[0].id, False)
        world.bench.run_for("5s")
    world.bench.run_for("5m")
    return "all is well again, the next day comes, and the cards that still wait are rejected"


def _some_trigger(world, dice):
    name = dice.choice(list(world.entries))
    return world.entries[name], world.feeds[name]


def _save(world, words):
    world.surviving(lambda: world.bench.reload(world.config()))
    return words


def _heal_model(world):
    world.bench.model.heal()
    world.end(*model.TROUBLES)


USUAL = {wait: 8, change_item: 6, decide_card: 3}  # with their weights
UNUSUAL = {
    hide_item: 2,
    upset_source: 3,
    upset_model: 3,
    upset_slack: 1,
    ask: 1,
    pause_trigger: 2,
    edit_prompt: 1,
    edit_type: 1,
    edit_actions: 1,
    rename_agents: 1,
    delete_trigger: 1,
    spend_cap: 1,
    restart: 1,
    doom: 2,
}
