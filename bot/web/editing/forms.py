"""The form for one trigger or task: its name, its schedule and its prompt."""

import re
from dataclasses import dataclass

from ruamel.yaml.error import YAMLError

from bot.config import heartbeat_md
from bot.config.load import Entry, Loaded
from bot.operations.ambient import Refused
from bot.web.editing import splice
from bot.web.editing.document import Document

LABELS = {
    "every": "Every, as in 30m",
    "schedule": "Cron, as in 0 9 * * 1-5",
    "daily": "Daily, as in 09:00",
    "weekly": "Weekly, as in mon 09:00",
    "at": "At a time",
    "before": "Before each meeting, as in 15m",
}
_INTERVALS = ("every", "schedule", "daily", "weekly")
_TASK_WORDS = {"every": "interval", "schedule": "cron"}
_TOO_UNUSUAL = "The form cannot do that to a file that is laid out like this one. Change it in the text instead."


@dataclass(frozen=True)
class Fields:
    entry: str  # the name that it has in the file; "" for one to add
    name: str
    pace: str  # a key of LABELS
    when: str
    prompt: str


def entries_in(document: Document, loaded: Loaded) -> list[Entry]:
    """The checklist as a whole is prose, and has no form."""
    entries = [entry for entry in loaded.triggers if entry.file == str(document.path)]
    whole = document.is_checklist and [entry.name for entry in entries] == [heartbeat_md.MAIN]
    return [] if whole else entries


def has_form(entry: Entry) -> bool:
    """Whether the form shows it truly: it has a name of its own, and its schedule and prompt are plain texts."""
    return all(isinstance(entry.raw.get(key, ""), str | int) for key in ("name", "prompt", *paces_of(entry)))


def paces_of(entry: Entry | None) -> tuple[str, ...]:
    return entry.spec.pace_keys if entry else _INTERVALS


def fields_of(document: Document, entry: Entry | None) -> Fields:
    if entry is None:
        return Fields("", "", "schedule", "", "")
    pace = next((key for key in paces_of(entry) if key in entry.raw), paces_of(entry)[0])
    prompt = (entry.spec.prompt or "") if document.is_checklist else str(entry.raw.get("prompt", ""))
    return Fields(entry.name, str(entry.raw["name"]), pace, str(entry.raw.get(pace, "")), prompt.strip())


def apply(document: Document, text: str, fields: Fields) -> str:
    """The text with the form's changes. Raises Refused if they would break the entry or touch another."""
    before, lines = document.load(text), text.removesuffix("\n").split("\n") if text else []
    entries = {entry.name: entry for entry in entries_in(document, before)}
    if str(document.path) in before.broken or (fields.entry and fields.entry not in entries):
        raise Refused("Mend the errors in the text first.")
    if not fields.name or not (fields.entry or (fields.when and fields.prompt)):
        raise Refused("Give it a name, a schedule and a prompt.")
    try:
        if entry := entries.get(fields.entry):
            lines = splice.change_entry(lines, entry.line - 1, _changes(document, entry, fields))
        else:
            lines = _with_new(document, lines, [each.line - 1 for each in entries.values()], fields)
    except YAMLError:
        raise Refused(_TOO_UNUSUAL) from None
    changed = "\n".join(lines) + "\n"
    if objections := document.judge(changed).objections:
        raise Refused(f"That needs AMBIENT_WEB_EDIT=all. {objections[0]}")
    _verify(document, before, document.load(changed), fields)
    return changed


def _changes(document: Document, entry: Entry, new: Fields) -> splice.Changes:
    old = fields_of(document, entry)
    changes: dict[str, tuple[str, str] | None] = {}
    if new.name != old.name:
        changes["name"] = "name", new.name
    if (new.pace, new.when) != (old.pace, old.when):
        if document.is_checklist and old.pace in _TASK_WORDS:
            changes[old.pace] = None  # a task may spell it either way
        changes[_word(document, old.pace)] = (_word(document, new.pace), new.when) if new.when else None
    if new.prompt != old.prompt:
        changes["prompt"] = ("prompt", new.prompt) if new.prompt else None
    return changes


def _word(document: Document, pace: str) -> str:
    return _TASK_WORDS.get(pace, pace) if document.is_checklist else pace


def _with_new(document: Document, lines: list[str], starts: list[int], fields: Fields) -> list[str]:
    kind = {} if document.is_checklist else {"type": "cron" if fields.pace == "schedule" else "heartbeat"}
    keys = {"name": fields.name, **kind, _word(document, fields.pace): fields.when, "prompt": fields.prompt}
    if starts:
        # An agent's heartbeats are indented further than the file's own triggers.
        last = max(starts, key=lambda start: (-splice.indent_of(lines[start]), start))
        end = splice.end_of_entry(lines, last)
        return [*lines[:end], "", *splice.new_entry(splice.indent_of(lines[last]), keys), *lines[end:]]
    word = "tasks" if document.is_checklist else "triggers"
    block = [f"{word}:", *splice.new_entry(2, keys)]
    for at, line in enumerate(lines):
        if re.fullmatch(rf"{word}: *(\[ *\])? *" if word == "triggers" else r"tasks: *\[ *\] *", line):
            return [*lines[:at], *block, *lines[at + 1 :]]
        if document.is_checklist and re.fullmatch(r"#+ +(active )?tasks *", line, re.I):
            return [*lines[: at + 1], "", *block, *lines[at + 1 :]]
    return [*lines, "", *block] if lines else block


def _verify(document: Document, before: Loaded, after: Loaded, fields: Fields) -> None:
    known = {error.message for error in before.errors}
    new_errors = [error.message for error in after.errors if error.message not in known]
    if new_errors and str(document.path) not in after.broken:
        raise Refused(new_errors[0])
    result = {entry.name: entry for entry in entries_in(document, after)}
    edited = result.pop(fields.name, None)
    others = {entry.name: entry.raw for entry in entries_in(document, before) if entry.name != fields.entry}
    if edited is None or others != {name: entry.raw for name, entry in result.items()}:
        raise Refused(_TOO_UNUSUAL)
    if fields_of(document, edited).prompt.split() != fields.prompt.split():
        raise Refused(_TOO_UNUSUAL)
