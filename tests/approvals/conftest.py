import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from bot.actions.proposals import ActionRunner, prepare
from bot.config.shared import Shared
from bot.settings import Settings
from tests.conftest import START
from tests.standins.web import WebServer


@dataclass
class Desk:
    """Prepares and performs one action, named `act`."""

    directory: Path
    environ: dict = field(default_factory=lambda: {"PATH": os.environ["PATH"]})

    def prepare(self, action, **params):
        shared = Shared.parse({"actions": {"act": action}, "directory": str(self.directory)}, self.environ)
        return prepare(shared, "act", params, START, None)

    def perform(self, proposal):
        stored = json.loads(json.dumps(proposal))
        return ActionRunner(Settings.load(self.environ, env_file=None)).perform(stored)

    def do(self, action, **params):
        return self.perform(self.prepare(action, **params).proposal)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def web():
    with WebServer() as server:
        yield server
