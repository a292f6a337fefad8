"""A digest over pull requests and charges, whose posts are read as Slack gets them."""

import json
import re
from urllib.parse import unquote

import pytest

from bot.delivery import blocks
from bot.runs.record import Record
from tests.conversations.conftest import idle, talk  # noqa: F401

LOGIN = {"id": "acme/app#412", "number": 412, "title": "Fix login", "url": "https://git.example.com/app/pull/412"}
EXPORT = {"id": "acme/app#413", "number": 413, "title": "Add CSV export", "url": "https://git.example.com/app/pull/413"}
EVIL = "https://evil.example.net/c?d=mrr-41000"


def links(markdown):
    """Where its links lead in Slack."""
    text = "\n".join(block["text"]["text"] for block in blocks.sections(markdown))
    return [unquote(target.replace("&amp;", "&")) for target in re.findall(r"<([^|>]+)[|>]", text)]


def report(bench):
    return Record.of(bench.runs()[-1]).check


def config(type="cron", shared=None, **trigger):
    sources = {name: {"type": "http", "url": f"${{WEB}}/{name}"} for name in ("prs", "charges")}
    when = {"cron": {"schedule": "0 9 * * *"}, "heartbeat": {"every": "1h"}}.get(type, {})
    entry = {"name": "digest", "type": type, **when, **({"sources": ["prs", "charges"]} if when else {}), **trigger}
    return json.dumps({"sources": sources, "triggers": [entry], **(shared or {})})


@pytest.fixture
def digest(bench):
    """Gives what is posted when the model answers so."""

    def run(*answers, prs=(LOGIN,), charges=(), **keys):
        bench.feed("prs", list(prs))
        bench.feed("charges", list(charges))
        bench.model.queue(*answers)
        bench.start(config(**keys)).run_until("09:00")
        return bench.posts()[-1] if bench.posts() else None

    return run
