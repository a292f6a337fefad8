"""The history that the operator's replay has of each source, or why it has none."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from bot.config.load import Loaded
from bot.config.sources import Source
from bot.operations.ambient import Ambient
from bot.operations.views import Time, View
from bot.people.audience import Audience
from bot.sources.history_limits import beside
from bot.sources.history_past import Past, pasts_of
from bot.sources.history_series import MAX_BYTES, Series, is_kept
from bot.sources.tables import is_table

Views = dict[str, Past]  # by which days of a calendar were read


class Coverage(View):
    source: str
    since: Time | None = None  # None where there is no history
    last_read: Time | None = None
    changes: int = 0
    note: str | None = None  # why there is none, or what to make of it


class Covered:
    """For some versions of the configuration. Of each source, they get the stretch that all who read it have."""

    def __init__(
        self, installation: Ambient, session: Session, versions: Sequence[Loaded], start: datetime, end: datetime
    ) -> None:
        self._installation, self._session, self._start, self._end = installation, session, start, end
        self.pasts: list[dict[str, Views]] = [{} for _ in versions]
        self._read: dict[Series, Views] = {}
        reads = [_read_by(each) for each in versions]
        self.coverage = [
            self._cover(name, {index: each for index, each in enumerate(versions) if name in reads[index]})
            for name in dict.fromkeys(name for names in reads for name in names)
        ]
        self.since = min((each.since for each in self.coverage if each.since), default=None)

    def _cover(self, name: str, readers: dict[int, Loaded]) -> Coverage:
        sources = {
            index: self._installation.services.sources.source(name, each.shared) for index, each in readers.items()
        }
        found = {index: self._views(name, sources[index], each) for index, each in readers.items()}
        if lacking := [why for why in found.values() if isinstance(why, str)]:
            return Coverage(source=name, note=lacking[0])
        pasts = {index: views for index, views in found.items() if not isinstance(views, str)}
        since = max(min(past.since for past in views.values()) for views in pasts.values())
        for index, views in pasts.items():
            self.pasts[index][name] = {days: past.since_time(since) for days, past in views.items()}
        first = min(pasts)
        shown = max(self.pasts[first][name].values(), key=lambda past: past.last_read)
        note = _caveat(sources[first], shown)
        return Coverage(source=name, since=since, last_read=shown.last_read, changes=len(shown.steps), note=note)

    def _views(self, name: str, source: Source, loaded: Loaded) -> Views | str:
        """Those of the owner, or why there are none."""
        if not is_kept(source):
            if source.history_wanted is None:
                return f"a source of type {source.type} is kept only with history: true"
            return "it has history: false"
        series = Series.of(name, source, loaded.shared, Audience(self._installation.people))
        if series not in self._read:
            self._read[series] = pasts_of(self._session, series, self._start, self._end)
        if views := {days: past for days, past in self._read[series].items() if not past.is_too_big}:
            return views
        if self._read[series]:
            return (
                f"it does not fit in the {MAX_BYTES // 1_000_000} MB that a source may take; `fields` makes it smaller"
            )
        if any(each.whose == series.whose and each != series for each in beside(self._session, series)):
            return "it points somewhere else than when it was read"
        return f"no trigger has read it{' for the owner' if source.accounts_used else ''} in that time"


def _read_by(loaded: Loaded) -> list[str]:
    """Ambient's own tables are left out: a replay fills its own."""
    names = (name for entry in loaded.triggers if entry.spec.enabled for name in entry.spec.source_names)
    return [name for name in dict.fromkeys(names) if not is_table(name, loaded.shared)]


def _caveat(source: Source, past: Past) -> str | None:
    failures = sum("error" in step.change.get("about", ()) for step in past.steps)
    kept = past.start.about.get("kept")
    notes = {
        "only the owner's items are played": source.accounts_used,
        "it shows what came since last_run, so another pace is played only roughly": past.start.about.get("confined"),
        "its failures are played too": failures,
        "only the `fields` that it had were kept": kept and kept != source.kept_paths,
    }
    return "; ".join(note for note, holds in notes.items() if holds) or None
