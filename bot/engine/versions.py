"""The versions of the configuration that were in effect lately, which a replay compares an edit with."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlmodel import Session

from bot.config.loaded import Loaded
from bot.sources.history_series import KEEP_FOR
from bot.store import values
from bot.store.catalog import digest
from bot.store.tables import Json

INDEX = "config.versions"
MAX_VERSIONS = 8


@dataclass(frozen=True)
class Version:
    digest: str
    since: datetime
    until: datetime | None  # None while it is the published one

    def in_effect(self, start: datetime, end: datetime) -> timedelta:
        """For how long, between these times."""
        return max(min(self.until or end, end) - max(self.since, start), timedelta(0))


def written(loaded: Loaded) -> Json:
    """As it is stored, with ${NAME} unexpanded. Comments and the folder of the files are no part of it."""
    shared = {key: value for key, value in loaded.shared.raw.items() if key != "directory"}
    return {"shared": shared, "triggers": [[Path(entry.file).name, entry.raw] for entry in loaded.triggers]}


def listed(session: Session) -> list[Version]:
    """Oldest first."""
    return [
        Version(name, datetime.fromisoformat(since), datetime.fromisoformat(until) if until else None)
        for name, since, until in values.get(session, INDEX, [])
    ]


def content(session: Session, version: Version) -> Json:
    """What `written` gave."""
    stored: Json = values.get(session, f"{INDEX}:{version.digest}", {"shared": {}, "triggers": []})
    return stored


def note(session: Session, now: datetime, loaded: Loaded) -> None:
    """Call it when files without a fault are published, under the lock of publishing."""
    before, new = listed(session), written(loaded)
    if before and before[-1].digest == digest(new):
        return
    values.put(session, f"{INDEX}:{digest(new)}", new)
    ended = [Version(each.digest, each.since, each.until or now) for each in before]
    _keep(session, now, [*ended, Version(digest(new), now, None)])


def prune(session: Session, now: datetime) -> None:
    values.lock(session, "publish")
    if versions := listed(session):
        _keep(session, now, versions)


def _keep(session: Session, now: datetime, versions: list[Version]) -> None:
    """The last, and those that were in effect longest during the last week."""
    *earlier, last = versions
    recent = [each for each in earlier if each.until and each.until > now - KEEP_FOR]
    longest = sorted(recent, key=lambda each: each.in_effect(now - KEEP_FOR, now), reverse=True)[: MAX_VERSIONS - 1]
    kept = [*(each for each in earlier if each in longest), last]
    for name in {each.digest for each in versions} - {each.digest for each in kept}:
        values.drop(session, f"{INDEX}:{name}")
    index = [[each.digest, each.since.isoformat(), each.until and each.until.isoformat()] for each in kept]
    values.put(session, INDEX, index)
