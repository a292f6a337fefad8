import re

import pytest

from bot.config.fields import camel
from bot.config.shared import AttentionSpec, PriceSpec
from bot.config.triggers import trigger_types
from bot.config.triggers_yaml import SECTIONS
from bot.settings import Settings
from tests.config.files import loaded, specs
from tests.paths import ROOT

REFERENCE, HEARTBEAT = ((ROOT / "docs" / name).read_text() for name in ("configuration.md", "heartbeat-md.md"))


def examples(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page)


def test_the_reference_names_every_section_key_and_variable():
    kinds = [*trigger_types().values(), AttentionSpec, PriceSpec]
    keys = {camel(field.alias or name) for kind in kinds for name, field in kind.model_fields.items()}
    assert {*SECTIONS, *keys, *Settings.variables()} <= set(re.findall(r"`(\w+)[`:]", REFERENCE))


def test_the_examples_of_the_reference_load():
    (yaml,), (jobs,) = examples(REFERENCE, "yaml"), examples(REFERENCE, "json")
    assert list(specs(loaded(yaml, cron=jobs, GITHUB_TOKEN="abcdef"))) == ["morning_digest", "queue_backlog", "standup"]


@pytest.mark.parametrize(("index", "names"), [(0, ["heartbeat"]), (1, ["reviews", "week_ahead"])])
def test_the_example_checklists_load(index, names):
    (yaml,) = examples(HEARTBEAT, "yaml")
    assert list(specs(loaded(yaml, examples(HEARTBEAT, "markdown")[index], GITHUB_TOKEN="abcdef"))) == names
