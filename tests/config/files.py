"""Loading files that a test gives as text."""

from pathlib import Path
from textwrap import dedent

from bot.config.load import load
from bot.settings import Settings

NOWHERE = Path(__file__).parent / "no-such-folder" / "triggers.yaml"


def settings(**environ):
    return Settings.load({"AMBIENT_TIMEZONE": "UTC", **environ}, None)


def loaded(yaml="triggers: []\n", heartbeat=None, cron=None, **environ):
    """Each text is dedented, and its first line is the one after the opening quotes."""
    texts = {"triggers.yaml": yaml, "HEARTBEAT.md": heartbeat, "cron.json": cron}
    given = {name: dedent(text).removeprefix("\n") for name, text in texts.items() if text is not None}
    return load(NOWHERE, settings(**environ), given)


def specs(result):
    assert result.errors == []
    return {entry.name: entry.spec for entry in result.triggers}


def names(result):
    return [entry.name for entry in result.triggers]


def only_error(result):
    (error,) = result.errors
    return error
