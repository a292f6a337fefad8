"""Turning the job files of nanobot, OpenClaw and Hermes into entries for triggers.yaml."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import yaml

from bot.config.document import FileError, read_json
from bot.config.fields import ConfigError
from bot.config.secrets import as_typed
from bot.config.triggers import parse_trigger
from bot.schedule import describe_duration

Job = dict[str, Any]

_NO_EQUIVALENT = {
    "script": "its script; make that a source of type command",
    "skill": "its skill",
    "skills": "its skills",
    "agentId": "its agent; define one under 'agents'",
    "workdir": "its working directory",
    "payload.thinking": "its thinking level",
    "payload.timeoutSeconds": "its timeout",
    "delivery.threadId": "its thread; it posts in the channel",
    "schedule.staggerMs": "its stagger; it runs on time",
}


@dataclass(frozen=True)
class Imported:
    """`yaml` is a list of triggers. `left_out` says, a line each, what could not be carried over."""

    yaml: str
    left_out: list[str]


def import_jobs(text: str) -> Imported:
    """Raises ConfigError if the text is not a job file."""
    triggers, left_out, names = [], [], Counter[str]()
    for number, job in enumerate(_jobs_in(text), 1):
        name = _unused(_name_of(job, number), names)
        try:
            trigger, notes = _convert(job, name)
            parse_trigger(trigger, {})
        except ConfigError as error:
            left_out.append(f"{name}: the whole job: {error}")
        else:
            triggers.append(trigger)
            left_out += [f"{name}: {note}" for note in notes]
    return Imported(yaml.dump(triggers, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116), left_out)


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        needs_quotes = re.search(r"[\x85\u2028\u2029]|^(?:[-0-9].*|true|false|null)\Z", text, re.I)
        style = '"' if needs_quotes else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _jobs_in(text: str) -> list[Any]:
    try:
        document = read_json(text)
    except FileError as error:
        raise ConfigError(f"line {error.line}: {error}") from None
    for fault in document.faults:
        raise ConfigError(f"line {fault.line}: {fault.message}")
    data = document.data
    jobs = data.get("jobs", [data] if "schedule" in data else None) if isinstance(data, dict) else data
    if not isinstance(jobs, list | dict):
        raise ConfigError("it is not a job file of nanobot, OpenClaw or Hermes: it has no list of 'jobs'")
    return list(jobs.values()) if isinstance(jobs, dict) else jobs


def _first(job: Any, *paths: str) -> Any:
    """The first of the dotted paths that has a value."""
    for path in paths:
        value = job
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value:
            return value
    return None


def _name_of(job: Any, number: int) -> str:
    """One word, so that it can be typed in a command."""
    return re.sub(r"[^\w-]+", "_", str(_first(job, "name", "id") or ""))[:100].strip("_") or f"job_{number}"


def _unused(name: str, names: Counter[str]) -> str:
    names[name] += 1
    return name if names[name] == 1 else _unused(f"{name}_{names[name]}", names)


def _convert(job: Any, name: str) -> tuple[Job, list[str]]:
    prompt = _first(job, "payload.message", "payload.text", "prompt", "message")
    if not isinstance(prompt, str):
        raise ConfigError("it has no prompt; a job that only runs a program becomes a source of type command")
    notes: list[str] = []
    trigger = {"name": name, **_schedule(job, notes)}
    if job.get("enabled") is False or job.get("state") in ("paused", "completed"):
        trigger["enabled"] = False
    optional = {"channel": _channel(job, notes), "model": _model(job, notes)}
    trigger |= {key: value for key, value in optional.items() if value} | {"prompt": as_typed(prompt)}
    return trigger, [*notes, *_other_notes(job, trigger)]


def _schedule(job: Job, notes: list[str]) -> Job:
    # `sources: []`, because these jobs were not written as digests of the built-in sources.
    if expression := _first(job, "cron"):
        return {"type": "cron", "schedule": expression, "timezone": job.get("timezone") or "UTC", "sources": []}
    kind, zone = _first(job, "schedule.kind"), _first(job, "schedule.tz")
    if kind == "cron":
        if not zone:
            notes.append("its time zone, which the file does not name; it runs in yours")
        return {"type": "cron", "schedule": _expression(job), "timezone": zone or "user", "sources": []}
    if kind in ("at", "once"):
        zone = zone or ("UTC" if kind == "at" else "user")
        return {"type": "cron", "at": _moment(job), "timezone": zone, "sources": []}
    if kind in ("every", "interval"):
        notes.append("posting every time; as a heartbeat, it is silent when the model finds nothing to say")
        return {"type": "heartbeat", "every": _interval(job), "conversation": "isolated"}
    raise ConfigError(f"its schedule is of the unknown kind '{kind}'" if kind else "it has no schedule")


def _expression(job: Job) -> str:
    """Six fields start with seconds in OpenClaw, and end with them in the others."""
    fields = str(_first(job, "schedule.expr") or "").split()
    seconds = 0 if "delivery" in job or "sessionTarget" in job or _first(job, "payload.kind") == "agentTurn" else 5
    if len(fields) == 6 and fields[seconds] == "0":
        del fields[seconds]
    return " ".join(fields)


def _moment(job: Job) -> Any:
    if written := _first(job, "schedule.at", "schedule.run_at"):
        return written
    try:
        return datetime.fromtimestamp(int(_first(job, "schedule.atMs", "schedule.at_ms")) // 1000, UTC).isoformat()
    except (TypeError, ValueError, OverflowError, OSError):
        raise ConfigError("its schedule has no usable time") from None


def _interval(job: Job) -> str:
    minutes, milliseconds = _first(job, "schedule.minutes"), _first(job, "schedule.everyMs", "schedule.every_ms")
    try:
        interval = timedelta(minutes=float(minutes)) if minutes else timedelta(milliseconds=float(milliseconds))
    except (TypeError, ValueError, OverflowError):
        raise ConfigError("its schedule has no usable interval") from None
    return describe_duration(max(interval, timedelta(0)))


def _channel(job: Job, notes: list[str]) -> str | None:
    service, to = _destination(job)
    if service in ("none", "local"):
        return "inbox"
    target = re.sub(r"^(?:channel|user):", "", to)
    if service in ("slack", "") and (match := re.fullmatch(r"([CGDUW][A-Z0-9]+|#[^\s#:]+)(:[0-9.]+)?", target)):
        if match[2]:
            notes.append(_NO_EQUIVALENT["delivery.threadId"])
        return match[1]
    if service not in ("slack", "", "last", "origin") or to:
        # The address stays out of the note, since a webhook's is a secret.
        notes.append(f"its delivery to {service or 'another service'}; it goes to the owner")
    return None


def _destination(job: Job) -> tuple[str, str]:
    deliver, mode = job.get("deliver"), _first(job, "delivery.mode")
    if mode in ("none", "webhook"):
        return mode, ""
    if isinstance(deliver, str) and deliver != "origin":
        service, _, to = deliver.partition(":")
        return service.lower(), to
    service = _first(job, "delivery.channel", "payload.channel", "origin.platform") or ""
    return str(service).strip().lower(), str(_first(job, "delivery.to", "payload.to", "origin.chat_id") or "").strip()


def _model(job: Job, notes: list[str]) -> str | None:
    written = _first(job, "payload.model", "model")
    if written and (match := re.fullmatch(r"(?:[\w-]+/)*(claude-[\w.-]+)", str(written))):
        return match[1].replace(".", "-")
    if written:
        notes.append(f"its model '{written}', which is not a Claude model id; it uses the default")
    return None


def _other_notes(job: Job, trigger: Job) -> Iterator[str]:
    yield from (what for path, what in _NO_EQUIVALENT.items() if _first(job, path))
    if _first(job, "repeat.times") and "at" not in trigger:
        yield "its limit on repeats; it runs until you remove it"
