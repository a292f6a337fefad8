"""The triggers that HEARTBEAT.md and the `heartbeat:` section make together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.config.checklist import Checklist
from bot.config.document import Fault
from bot.config.fields import ConfigError, camel
from bot.config.loaded import Draft, Loaded, Problem
from bot.config.secrets import as_typed
from bot.config.triggers import trigger_types
from bot.schedule import describe_duration
from bot.settings import Settings
from bot.units import did_you_mean

FILE = "HEARTBEAT.md"
MAIN = "heartbeat"
OWN_WORDS = {"interval": "every", "cron": "schedule"}
GIVEN_BY_THE_FILE = ("name", "type", "prompt")

_CADENCE = ("every", "schedule", "daily", "weekly")


def section_draft(section: Draft, settings: Settings) -> Draft:
    """The `heartbeat:` section as a trigger, which every trigger of the file starts from. Raises ConfigError."""
    if not isinstance(section.raw, dict):
        raise ConfigError("the section must be a mapping, as in 'heartbeat: {interval: 1h}'")
    raw, written = _in_our_words(section.raw)
    for key in GIVEN_BY_THE_FILE:
        if key in raw:
            raise ConfigError(f"'{key}' does not belong in this section: {FILE} gives it", (key,))
    # Off stays off, whatever else is set. The triggers remain, so that they keep their state and show as off.
    if _is_zero(raw.get("every")):
        del raw["every"]
        raw["enabled"] = False
    if not settings.heartbeat_interval:
        raw["enabled"] = False
    elif not any(key in raw for key in _CADENCE):
        raw["every"] = describe_duration(settings.heartbeat_interval)
    return replace(section, raw={"name": MAIN, "type": "heartbeat", **raw}, written=written)


def drafts(checklist: Checklist, defaults: dict[str, Any], file: str, loaded: Loaded) -> Iterator[Draft]:
    for line, warning in checklist.ignored:
        loaded.warnings.append(Problem(file, line, warning))
    prose = as_typed(checklist.prose)
    if prose and not checklist.tasks:
        yield Draft({**defaults, "prompt": prose}, file, lambda _: checklist.line)
    for task in checklist.tasks:
        draft = Draft(task.data, file, task.line_of, next(iter(task.faults), None))
        try:
            raw, written = _in_our_words(task.data)
            draft = replace(draft, written=written)
            _tidy(raw, draft, loaded)
            yield replace(draft, raw=_with_defaults(raw, defaults, prose))
        except ConfigError as error:
            yield replace(draft, fault=draft.fault or Fault(error.path, task.line_of(error.path), str(error)))


def _in_our_words(data: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    raw: dict[str, Any] = {}
    for word, value in data.items():
        key = OWN_WORDS.get(word) or camel(word)
        if key in raw:
            raise ConfigError(f"'{word}' is repeated in another spelling", (word,))
        raw[key] = value
    return raw, {key: word for word, key in OWN_WORDS.items() if word in data}


def _is_zero(interval: Any) -> bool:
    return bool(re.fullmatch(r"0[smhd]?", str(interval)))


def _tidy(raw: dict[str, Any], draft: Draft, loaded: Loaded) -> None:
    """Turns the ways of other products into ours."""
    if str(raw.get("executor")).lower() == "shell":
        raise ConfigError(
            "'executor: shell' is not supported: add a source of type 'command' to triggers.yaml, and name it here as"
            " the task's preFilter",
            ("executor",),
        )
    if "prompt" not in raw and "description" in raw:
        raw["prompt"] = raw.pop("description")
    keys = {camel(field.alias or name) for name, field in trigger_types()[MAIN].model_fields.items()} - {"type"}
    for key in [key for key in raw if key not in keys]:
        del raw[key]
        hint = did_you_mean(key, [*keys, *OWN_WORDS])
        loaded.warnings.append(draft.problem(f"the key '{key}' is not used{hint}", (key,)))
    if "prompt" not in raw and "message" not in raw:
        raise ConfigError("'prompt' is missing")
    if _is_zero(raw.get("every")):
        del raw["every"]
        raw["enabled"] = False
    elif re.fullmatch(r"[0-9]+", str(raw.get("every"))):
        raw["every"] = f"{raw['every']}m"
    raw.update({key: as_typed(raw[key]) for key in ("prompt", "instructions") if isinstance(raw.get(key), str)})
    if isinstance(raw.get("agent"), str):
        agent = raw["agent"] = raw["agent"].removeprefix("@")
        if agent not in loaded.shared.agents and ("agents", agent) not in loaded.shared.problems:
            del raw["agent"]
            message = f"there is no agent '{agent}', so it runs as if it named none"
            loaded.warnings.append(draft.problem(message + did_you_mean(agent, loaded.shared.agents), ("agent",)))


def _with_defaults(task: dict[str, Any], defaults: dict[str, Any], prose: str) -> dict[str, Any]:
    replaced = {"name"}
    for group in (_CADENCE, ("conversation", "resumeSession")):
        if any(key in task for key in group):
            replaced.update(group)
    raw = {**{key: value for key, value in defaults.items() if key not in replaced}, **task}
    if instructions := [str(part) for part in (defaults.get("instructions"), prose, task.get("instructions")) if part]:
        raw["instructions"] = "\n\n".join(instructions)
    if str(defaults.get("enabled")).lower() in ("false", "no", "off", "0"):
        raw["enabled"] = False
    return raw
