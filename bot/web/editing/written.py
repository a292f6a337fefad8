"""A configuration as its files say it, with the entries that do not load."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.config import heartbeat_md
from bot.config.document import FileError
from bot.config.fields import ConfigError, camel
from bot.config.loaded import Loaded
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec, parse_trigger
from bot.config.triggers_yaml import TriggersYaml
from bot.config.yaml_reader import read_yaml
from bot.store.tables import Json


@dataclass(frozen=True)
class WrittenTrigger:
    keys: Json  # in camelCase, with ${NAME} as typed
    spec: TriggerSpec | None = None  # None if it does not load

    @property
    def source_names(self) -> list[str]:
        return self.spec.source_names if self.spec else []


@dataclass(frozen=True)
class Written:
    """`triggers` are by the place that a refusal names, and have the `heartbeat:` section among them."""

    sections: Json
    shared: Shared
    triggers: dict[str, WrittenTrigger]

    @classmethod
    def in_files(cls, loaded: Loaded, main_text: str | None) -> "Written":
        """`main_text` is that of triggers.yaml. Where another file is edited, what loads of it is enough."""
        sections = loaded.shared.raw if main_text is None else {}
        triggers = {}
        with suppress(FileError):
            document = read_yaml(main_text or "")
            file = TriggersYaml(document, Path(), Loaded())
            sections = by_key(document.data) or sections
            triggers = {_place(draft.name): WrittenTrigger(by_key(draft.raw)) for draft in file.drafts()}
            triggers[heartbeat_md.MAIN] = WrittenTrigger(by_key(sections.get(heartbeat_md.MAIN)))
        triggers |= {_place(entry.name): WrittenTrigger(by_key(entry.raw), entry.spec) for entry in loaded.triggers}
        return cls(sections, loaded.shared, triggers)

    @classmethod
    def published(cls, shared: Shared, rows: Iterable[tuple[str, Json]], environ: Mapping[str, str]) -> "Written":
        triggers = {_place(name): WrittenTrigger(by_key(raw), _spec(raw, environ)) for name, raw in rows}
        return cls(shared.raw, shared, triggers)

    def entries(self, section: str) -> dict[str, Any]:
        found = self.sections.get(section)
        return dict(found) if isinstance(found, Mapping) else {}


def by_key(raw: Any) -> Json:
    """Whichever way its keys are spelt. Empty if it is no mapping."""
    keys: Json = {}
    for key, value in raw.items() if isinstance(raw, Mapping) else ():
        keys.setdefault(camel(str(key)), value)
    return keys


def _place(name: str | None) -> str:
    return f"triggers → {name}" if name else "triggers"


def _spec(raw: Json, environ: Mapping[str, str]) -> TriggerSpec | None:
    try:
        return parse_trigger(raw, environ)
    except ConfigError:
        return None
