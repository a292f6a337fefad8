"""The published configuration, as workers read it from the database."""

import hashlib
import json
from typing import Any

from sqlmodel import Session

from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec, parse_trigger
from bot.settings import Settings
from bot.store import values
from bot.store.database import signal
from bot.store.tables import Json, Trigger

SHARED = "config.shared"
VERSION = "config.version"
PEOPLE = "config.people"  # that section alone, and the topic that is signalled when it is stored
MAX_CACHED_SPECS = 50_000


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()[:24]


class Catalog:
    """Parses stored specs in this process's environment, once each."""

    def __init__(self, settings: Settings) -> None:
        self._environ = settings.environ
        self._shared: tuple[str | None, Shared] = None, Shared.parse({}, self._environ)
        self._specs: dict[tuple[bool, str], TriggerSpec] = {}

    def shared(self, session: Session) -> Shared:
        version = values.get(session, VERSION)
        if version != self._shared[0]:
            self._shared = version, Shared.parse(values.get(session, SHARED, {}), self._environ)
        return self._shared[1]

    def spec(self, trigger: Trigger) -> TriggerSpec:
        """Raises ConfigError. What a person asked for in chat never reads the environment."""
        from_file = trigger.file is not None
        key = from_file, json.dumps(trigger.spec)
        spec = self._specs.get(key)
        if spec is None:
            if len(self._specs) >= MAX_CACHED_SPECS:
                self._specs.clear()
            spec = self._specs[key] = parse_trigger(trigger.spec, self._environ if from_file else None)
        return spec


def store_shared(session: Session, raw: Json) -> None:
    values.put(session, SHARED, raw)
    values.put(session, VERSION, digest(raw))
    values.put(session, PEOPLE, raw.get("people") or {})
    signal(session, PEOPLE)
