"""The sections of triggers.yaml."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bot.config import checks
from bot.config.document import Document, Fault, FileError
from bot.config.fields import ConfigError, KeyPath, camel
from bot.config.loaded import Draft, Loaded, Problem
from bot.config.shared import NAMED_SECTIONS, PLAIN_SECTIONS, Shared, noun_of
from bot.units import did_you_mean

SECTIONS = ("triggers", *NAMED_SECTIONS, "heartbeat", *PLAIN_SECTIONS)
MAX_NAMES = 1_000  # in one section


class TriggersYaml:
    """Problems go to `loaded`. Raises FileError if the document has neither of the two shapes."""

    def __init__(self, document: Document, path: Path, loaded: Loaded) -> None:
        self._document, self._path, self._loaded = document, path, loaded
        self._bare = isinstance(document.data, list)
        self._faults: dict[KeyPath, Fault] = {}  # by the entry that each lies in
        self.sections: dict[str, Any] = {"triggers": document.data} if self._bare else self._read_sections()
        for fault in document.faults:
            self._faults.setdefault(self._entry_of(fault.path), fault)

    def line_of(self, path: KeyPath) -> int:
        return self._document.line_of(path[1:] if self._bare else path)

    def draft(self, raw: Any, *path: str | int) -> Draft:
        return Draft(raw, str(self._path), lambda rest: self.line_of((*path, *rest)), self._faults.pop(path, None))

    def shared(self, environ: Mapping[str, str]) -> Shared:
        """An entry that a worker would not find fault with by itself is taken out of what gets stored."""
        raw = {"directory": str(self._path.resolve().parent), **dict(self._shared_sections())}
        shared = Shared.parse(raw, environ)
        for (section, name), message in shared.problems.items():
            path = shared.problem_paths[section, name]
            self._loaded.errors.append(self._problem(section, name, ConfigError(message, path)))
        for entry in [entry for entry in self._faults if entry[0] in NAMED_SECTIONS and len(entry) == 2]:
            fault = self._faults.pop(entry)
            self._drop(shared, str(entry[0]), str(entry[1]), ConfigError(fault.message), fault.line)
        for section, name, error in list(checks.shared_errors(shared)):
            self._drop(shared, section, name, error)
        self._loaded.warnings += [self._problem(*warning) for warning in checks.shared_warnings(shared)]
        return shared

    def drafts(self) -> Iterator[Draft]:
        triggers = self.sections.get("triggers", [])
        if not isinstance(triggers, list):
            cause = "is empty; for none, write 'triggers: []'" if triggers is None else "must be a list of '- name: …'"
            self._error(self.line_of(("triggers",)), f"'triggers' {cause}")
            triggers = []
        for index, raw in enumerate(triggers):
            yield self.draft(raw, "triggers", index)
        agents = self.sections.get("agents")
        for slug, agent in agents.items() if isinstance(agents, dict) else ():
            if isinstance(agent, dict) and isinstance(agent.get("heartbeats"), list):
                yield from self._heartbeats_of(slug, agent["heartbeats"])

    def report_other_faults(self) -> None:
        """Those that lie in no entry."""
        for fault in self._faults.values():
            self._error(fault.line, fault.message)

    def _heartbeats_of(self, slug: str, heartbeats: list[Any]) -> Iterator[Draft]:
        for index, raw in enumerate(heartbeats):
            if isinstance(raw, dict):
                name = f"{slug}-heartbeat" + (f"-{index + 1}" if index else "")
                raw = {"name": name, "type": "heartbeat", "agent": slug, **raw}
            draft = self.draft(raw, "agents", slug, "heartbeats", index)
            if isinstance(raw, dict) and raw["agent"] != slug:
                self._loaded.errors.append(draft.problem(f"it stands under '{slug}', so remove 'agent'", ("agent",)))
            else:
                yield draft

    def _read_sections(self) -> dict[str, Any]:
        data, sections = self._document.data, dict[str, Any]()
        if data is not None and (not isinstance(data, dict) or ("name" in data and "triggers" not in data)):
            message = "it must be a list of triggers, each starting '- name: …', or a mapping with 'triggers'"
            raise FileError(message, self._document.line_of(()))
        for path, names in [((), data), *(((key,), value) for key, value in (data or {}).items())]:
            if isinstance(names, dict) and len(names) > MAX_NAMES:
                raise FileError(f"this holds more than the limit of {MAX_NAMES:,} names", self._document.line_of(path))
        for key, value in (data or {}).items():
            if camel(key) in sections:
                self._error(self._document.line_of((key,)), f"'{key}' is repeated in another spelling")
            elif camel(key) in SECTIONS:
                sections[camel(key)] = value
            elif not key.startswith("x-"):  # a place for anchors
                hint = did_you_mean(key, SECTIONS) or f"; the sections are {', '.join(SECTIONS)}"
                self._error(self._document.line_of((key,)), f"unknown section '{key}'{hint}")
        return sections

    def _shared_sections(self) -> Iterator[tuple[str, Any]]:
        for section, value in self.sections.items():
            if section in PLAIN_SECTIONS and (section,) not in self._faults:
                yield section, value
            elif section in NAMED_SECTIONS and isinstance(value, dict):
                yield section, dict(value)
            elif section in NAMED_SECTIONS:
                cause = "is empty: give it entries or remove it" if value is None else "must map names to entries"
                self._error(self.line_of((section,)), f"'{section}' {cause}")

    def _entry_of(self, path: KeyPath) -> KeyPath:
        path = ("triggers", *path) if self._bare else (camel(str(path[0] if path else "")), *path[1:])
        if path[0] == "agents" and path[2:3] == ("heartbeats",) and len(path) > 3:
            return path[:4]
        return path[:2] if path[0] == "triggers" or path[0] in NAMED_SECTIONS else path[:1]

    def _drop(self, shared: Shared, section: str, name: str, error: ConfigError, line: int | None = None) -> None:
        errors = self._loaded.errors
        errors[:] = [each for each in errors if (each.section, each.name) != (section, name)]
        errors.append(self._problem(section, name, error, line))
        getattr(shared, NAMED_SECTIONS[section][0]).pop(name, None)
        shared.raw.get(section, {}).pop(name, None)
        shared.problems[section, name] = str(error)

    def _problem(self, section: str, name: str, error: ConfigError, line: int | None = None) -> Problem:
        about = f"{noun_of(section)} '{name}'" if section in NAMED_SECTIONS else section
        line = line or self.line_of((section, name, *error.path) if name else (section, *error.path))
        return Problem(str(self._path), line, f"{about}: {error}", section, name or None)

    def _error(self, line: int, message: str) -> None:
        self._loaded.errors.append(Problem(str(self._path), line, message))
