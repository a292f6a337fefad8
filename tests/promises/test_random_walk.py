"""Every promise holds on seeded random walks. `WALKS=500` goes on a longer hunt, and `-k` repeats one seed."""

import os

import pytest

from tests.promises.walk import steps
from tests.promises.walk.walk import Broken, walk
from tests.promises.walk.world import Entry

WALKS = int(os.environ.get("WALKS", "10"))
GUARDS = {  # what takes it out, the promise that then breaks, and the trigger and the unusual step that show it
    "bot.approvals.cards.begin": (lambda *_: True, "one_action", {"proposes": True}, steps.doom),
    "bot.runs.job.Job.consume": (lambda *_: None, "acted_means_handled", {"agent": "clerk"}, steps.upset_model),
    "bot.triggers.cursors.GONE_AFTER": (1, "absent_is_not_well", {"proposes": True}, steps.hide_item),
}


@pytest.mark.parametrize("seed", range(WALKS), ids="seed{}.".format)
def test_every_promise_holds(tmp_path, seed):
    walk(tmp_path / "bot", seed)


@pytest.mark.parametrize("guard", GUARDS)
def test_without_a_guard_a_walk_breaks_its_promise(tmp_path, monkeypatch, guard):
    stand_in, promise, keys, step = GUARDS[guard]
    monkeypatch.setattr(guard, stand_in)

    def broken_by(seed):
        try:
            walk(tmp_path / str(seed), seed, entries=[Entry("first", "heartbeat", **keys)], unusual={step: 6})
        except Broken as broken:
            return broken.promises
        return ()

    assert any(promise in broken_by(seed) for seed in range(20))
