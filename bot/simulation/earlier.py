"""The version of the configuration that a replay compares the edited one with."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from bot.config.fields import ConfigError
from bot.config.load import Entry, Loaded
from bot.config.secrets import VARIABLE
from bot.config.shared import Shared
from bot.config.triggers import parse_trigger
from bot.engine import versions
from bot.engine.versions import Version
from bot.settings import Settings
from bot.simulation.setting import PLACEHOLDER
from bot.store.catalog import digest


@dataclass(frozen=True)
class Earlier:
    version: Version
    loaded: Loaded
    settings: Settings


def published(session: Session) -> Version | None:
    return next(reversed(versions.listed(session)), None)


def to_compare_with(session: Session, edited: Loaded, start: datetime, end: datetime) -> Version | None:
    """The published one. A running bot publishes an edit at once: then the other that was in effect longest."""
    current, own = published(session), digest(versions.written(edited))
    if current is None or current.digest != own:
        return current
    others = [each for each in versions.listed(session) if each.digest != own and each.in_effect(start, end)]
    return max(others, key=lambda each: each.in_effect(start, end), default=None)


def restored(session: Session, version: Version, edited: Loaded, settings: Settings) -> Earlier:
    """As in any simulation, a variable that is not set gets a placeholder."""
    stored = versions.content(session, version)
    needed = {match["name"] for match in VARIABLE.finditer(json.dumps(stored)) if match["default"] is None}
    unset = {name: PLACEHOLDER.format(name) for name in needed if not settings.environ.get(name)}
    environ, entries = settings.environ | unset, []
    for file, raw in stored["triggers"]:
        with suppress(ConfigError):  # a plug-in that it needs has gone, or a variable has changed
            spec = parse_trigger(raw, environ)
            entries.append(Entry(spec.name, raw, spec, file, 1))
    shared = Shared.parse(stored["shared"] | {"directory": str(edited.shared.directory)}, environ)
    return Earlier(version, Loaded(entries, shared), settings.model_copy(update={"environ": environ}))
