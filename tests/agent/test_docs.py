import re

import pytest

from bot.config.agents import AgentSpec, Executor, McpServerSpec, Vision
from bot.config.fields import camel
from tests.config.files import loaded
from tests.paths import ROOT

AGENTS, GOALS = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("agents.md", "goals.md"))


@pytest.mark.parametrize(
    ("spec", "page"),
    [(AgentSpec, AGENTS), (Executor, AGENTS), (McpServerSpec, AGENTS), (Vision, GOALS)],
    ids=["agent", "executor", "server", "vision"],
)
def test_every_key_is_documented(spec, page):
    assert set(map(camel, spec.model_fields)) <= set(re.findall(r"`(\w+)`", page))


@pytest.mark.parametrize("text", re.findall(r"(?s)```yaml\n(.*?)```", AGENTS + GOALS), ids=lambda text: text[:30])
def test_the_examples_load(text):
    result = loaded(text, SHOP_TOKEN="abcdef", WIKI_TOKEN="abcdef")
    assert result.shared.agents and not result.errors
