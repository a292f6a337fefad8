import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.fields import ConfigError
from bot.config.importing import import_jobs
from bot.config.load import load
from tests.config.files import NOWHERE, settings, specs

DAILY = {"kind": "cron", "expr": "0 9 * * *", "tz": "Asia/Shanghai"}


def imported(*jobs):
    result = import_jobs(json.dumps({"version": 1, "jobs": jobs}))
    return specs(load(NOWHERE, settings(), {"triggers.yaml": result.yaml})), result.left_out


def test_nanobot_jobs():
    triggers, left_out = imported(
        {"name": "Morning brief", "schedule": DAILY, "payload": {"message": "Hi", "channel": "slack", "to": "C0123"}},
        {
            "name": "poll",
            "enabled": False,
            "schedule": {"kind": "every", "everyMs": 5400000},
            "payload": {"message": "P"},
        },
        {
            "name": "once",
            "schedule": {"kind": "at", "atMs": 1800000000000, "expr": None},
            "payload": {"message": "Call", "channel": "telegram", "to": "42"},
        },
    )
    brief, poll, once = (triggers[name] for name in ("Morning_brief", "poll", "once"))
    assert (brief.schedule, brief.timezone, brief.channel, brief.prompt) == (
        "0 9 * * *",
        "Asia/Shanghai",
        "C0123",
        "Hi",
    )
    assert (poll.every, poll.enabled) == (timedelta(minutes=90), False)
    assert (once.at, once.channel) == (datetime(2027, 1, 15, 8, tzinfo=UTC), None)
    assert left_out[-1] == "once: its delivery to telegram; it goes to the owner"


def test_openclaw_jobs():
    triggers, left_out = imported(
        {
            "name": "a",
            "schedule": {**DAILY, "expr": "0 30 7 * * 1-5"},
            "payload": {"kind": "agentTurn", "message": "One\nTwo", "model": "anthropic/claude-opus-4.5"},
            "delivery": {"channel": "slack", "to": "channel:C0123", "threadId": "1700000000.000100"},
        },
        {
            "name": "a",
            "schedule": {"kind": "at", "at": "2027-02-01T16:00:00"},
            "payload": {"kind": "systemEvent", "text": "Remind me", "model": "openai/gpt"},
            "delivery": {"channel": "slack", "to": "user:U0123"},
        },
        {
            "name": "b",
            "schedule": DAILY,
            "payload": {"message": "x"},
            "delivery": {"mode": "webhook", "to": "https://h/s3"},
        },
    )
    first, second, _ = triggers.values()
    assert (first.schedule, first.model, first.channel) == ("30 7 * * 1-5", "claude-opus-4-5", "C0123")
    assert (second.name, second.prompt, second.model, second.channel) == ("a_2", "Remind me", None, "U0123")
    assert second.cadence(ZoneInfo("Asia/Tokyo")).at == datetime(2027, 2, 1, 16, tzinfo=UTC)
    assert all(word in note for word, note in zip(("thread", "openai/gpt", "webhook"), left_out, strict=True))
    assert "https" not in left_out[2]


def test_hermes_jobs():
    triggers, left_out = imported(
        {"name": "a", "prompt": "A", "schedule": {"kind": "cron", "expr": "0 9 * * 1"}, "deliver": "slack:#ops"},
        {
            "name": "b",
            "prompt": "B",
            "schedule": {"kind": "interval", "minutes": 30},
            "deliver": "local",
            "script": "s",
        },
        {
            "name": "c",
            "prompt": "C",
            "schedule": {"kind": "once", "run_at": "2027-02-01T16:00:00+01:00"},
            "deliver": "origin",
            "origin": {"platform": "slack", "chat_id": "D0123"},
        },
    )
    assert [trigger.channel for trigger in triggers.values()] == ["#ops", "inbox", "D0123"]
    assert (triggers["b"].every, triggers["c"].at) == (timedelta(minutes=30), datetime(2027, 2, 1, 15, tzinfo=UTC))
    assert left_out[0] == "a: its time zone, which the file does not name; it runs in yours"
    assert left_out[-1] == "b: its script; make that a source of type command"


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ({"schedule": DAILY}, "no prompt"),
        ({"prompt": "x"}, "no schedule"),
        ({"prompt": "x", "schedule": {"kind": "on-exit"}}, "unknown kind 'on-exit'"),
        ({"prompt": "x", "schedule": {"kind": "every", "everyMs": "often"}}, "no usable interval"),
        ({"prompt": "x", "schedule": {"kind": "every", "everyMs": -5000}}, "at least 1s"),
        ({"prompt": "x", "schedule": {"kind": "at", "atMs": 1e300}}, "no usable time"),
        ({"prompt": "x", "schedule": {**DAILY, "expr": "*/5 * * * * *"}}, "five fields"),
        ("words", "no prompt"),
    ],
)
def test_a_job_that_cannot_be_carried_over_is_named_and_the_others_are(job, cause):
    triggers, (note,) = imported(job, {"name": "good", "prompt": "x", "schedule": DAILY})
    assert (list(triggers), note.startswith("job_1: the whole job"), cause in note) == (["good"], True, True), note


@pytest.mark.parametrize("text", ["", "{}", '{"jobs": 5}', "name: yaml"])
def test_what_is_not_a_job_file_is_refused(text):
    with pytest.raises(ConfigError, match=r"not a job file|not valid JSON"):
        import_jobs(text)


PIECES = [
    "${HOME}",
    "$${A}",
    " #ops",
    ": ",
    "\n",
    "\r",
    "\t",
    "'",
    '"',
    "1e+22",
    "tRUE",
    "nULL",
    "é",
    "\x85",
    "- ",
    " ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join).filter(str.strip))
def test_any_prompt_arrives_as_it_was(prompt):
    triggers, _ = imported({"name": "a", "prompt": prompt, "schedule": DAILY})
    assert triggers["a"].prompt == prompt
