"""Cursors hold fingerprints and ids, so a change to either would lose news or repeat it.

released.json holds what version 0.1.0 computed. test_examples.py compares its ids.
"""

import json
from pathlib import Path

import pytest

from bot.config.shared import Shared
from bot.settings import Settings
from bot.simulation.world import ScriptedSources

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())


@pytest.fixture
def sources(db, clock):
    return ScriptedSources(Settings.load({"ANTHROPIC_STATUS_URL": "https://status.example.com"}, None), db, clock)


def test_each_kind_keeps_its_fingerprint(sources):
    entries = RELEASED["fingerprints"]
    shared = Shared.parse({"sources": entries}, {})
    assert {name: sources.look(name, shared).fingerprint for name in entries} == {name: name for name in entries}


def test_each_built_in_source_keeps_its_fingerprint(sources):
    assert {name: sources.look(name, Shared()).fingerprint for name in RELEASED["built_in"]} == RELEASED["built_in"]
