"""cron.json: a list of jobs, each with `name`, `cron`, `message` and perhaps `timezone`."""

from collections.abc import Iterator
from typing import Any

from bot.config.document import Document, Fault, FileError
from bot.config.fields import ConfigError, KeyPath
from bot.config.loaded import Draft
from bot.config.secrets import as_typed

FILE = "cron.json"

_WRITTEN = {"schedule": "cron", "prompt": "message"}


def drafts(document: Document, file: str) -> list[Draft]:
    """Raises FileError."""
    jobs, root = document.data, tuple[str, ...]()
    if isinstance(jobs, dict) and "jobs" in jobs:
        jobs, root = jobs["jobs"], ("jobs",)
    if not isinstance(jobs, list):
        raise FileError('it must be a list of jobs, as in [{"name": "…", "cron": "0 9 * * *", "message": "…"}]')
    faults: dict[KeyPath, Fault] = {}
    for fault in document.faults:
        if len(fault.path) <= len(root):
            raise FileError(fault.message, fault.line)
        faults.setdefault(fault.path[: len(root) + 1], fault)
    return list(_each(document, file, jobs, root, faults))


def _each(
    document: Document, file: str, jobs: list[Any], root: KeyPath, faults: dict[KeyPath, Fault]
) -> Iterator[Draft]:
    for index, job in enumerate(jobs):
        path = (*root, index)

        def line_of(rest: KeyPath, path: KeyPath = path) -> int:
            return document.line_of((*path, *rest))

        try:
            yield Draft(_trigger(job), file, line_of, faults.get(path), _WRITTEN)
        except ConfigError as error:
            yield Draft(job, file, line_of, faults.get(path) or Fault(path, line_of(error.path), str(error)))


def _trigger(job: Any) -> dict[str, Any]:
    if not isinstance(job, dict):
        raise ConfigError("each job must be an object with name, cron and message")
    if isinstance(job.get("schedule"), dict):
        raise ConfigError("this is another product's job file; convert it with `ambient import`", ("schedule",))
    for key, word in _WRITTEN.items():
        if key in job:
            raise ConfigError(f"unknown key '{key}'; here it is called '{word}'", (key,))
        if word not in job:
            raise ConfigError(f"'{word}' is missing")
    rest = {key: value for key, value in job.items() if key not in _WRITTEN.values()}
    prompt = as_typed(job["message"]) if isinstance(job["message"], str) else job["message"]
    return {"type": "cron", "timezone": "UTC", **rest, "schedule": job["cron"], "prompt": prompt}
