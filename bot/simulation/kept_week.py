"""What cards say of the kept week, for an audience that may read it."""

from datetime import datetime, timedelta
from itertools import chain
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, func, select

from bot.config.load import Loaded
from bot.config.readers import USERS, readers_of
from bot.config.shared import Shared
from bot.config.triggers import parse_trigger
from bot.delivery import notices
from bot.people.audience import Audience
from bot.runs.replay import PastNews, Replay, Spoke
from bot.runs.services import Services
from bot.simulation.bearing import Bearing
from bot.simulation.past_sources import Pasts
from bot.simulation.replaying import as_far_back_as_time_allows, replaying
from bot.sources import narrowing, readers
from bot.sources.errors import SourceError
from bot.sources.history_past import Past, pasts_of
from bot.sources.history_series import KEEP_FOR, Series, is_kept
from bot.store import catalog
from bot.store.tables import Charge, Json, Message, Tally, Trigger
from bot.triggers import watches
from bot.triggers.scheduling import add_trigger, add_trigger_run
from bot.triggers.spec import TriggerType, typed

# A person waits. A trigger with more to do than this is played on the last part of the week.
MAX_CHANGES = 60  # that could make it speak
MAX_SECONDS = 3  # of work
STALE_AFTER = timedelta(days=3)  # without a look. A weekend is shorter
_OF_PLACE = ("channel", "mention", "forEach")  # an entry is played into the inbox, as the place changes no count


class KeptWeek(Replay):
    def __init__(self, services: Services) -> None:
        self._services = services

    def news(self, name: str, shared: Shared, audience: Audience) -> PastNews | None:
        if not (views := self._pasts(name, shared, audience)):
            return None
        source, past = self._services.sources.source(name, shared), min(views.values(), key=lambda each: each.since)
        items, kept = past.news(source.track), source.kept_paths
        return PastNews(past.since, [narrowing.narrowed(item, kept) for item in items] if kept else items)

    def speaks(self, entry: Json, shared: Shared, audience: Audience) -> Spoke | None:
        """None unless each of its sources has a history. Raises ConfigError if the entry is not a trigger's."""
        entry = {"name": "watch"} | {key: value for key, value in entry.items() if key not in _OF_PLACE}
        spec = typed(parse_trigger(entry, None))
        pasts = {name: self._pasts(name, shared, audience) for name in spec.source_names}
        if not pasts or not all(pasts.values()):
            return None
        trial = _Trial(self._services, entry, spec, shared, pasts, self._services.people.zone(audience.person))
        return as_far_back_as_time_allows(trial.play, trial.since, trial.end)

    def _pasts(self, name: str, shared: Shared, audience: Audience) -> dict[str, Past]:
        """By which days of a calendar were read. The audience must be among its readers now, and have been then."""
        services, now = self._services, self._services.clock.now()
        try:
            source = services.sources.source(name, shared)
        except SourceError:
            return {}
        if not (is_kept(source) and readers.may_read(audience, shared, name)):
            return {}
        watch = self._watch_of(name, shared, audience) if name in shared.linked else None
        if name in shared.linked and watch is None:
            return {}
        with services.db.read() as session:
            series = Series.of(name, source, shared, audience, watch.id if watch else 0)
            found = pasts_of(session, series, now - KEEP_FOR, now)
        today = readers_of(shared, name) if name in shared.sources else [USERS]

        def admits(then: list[str]) -> bool:
            return then == today or name in audience.own_sources or readers.admits(audience, shared, then)

        fresh = {days: past for days, past in found.items() if now - past.last_read <= STALE_AFTER}
        readable = {days: past.while_read_by(admits) for days, past in fresh.items() if not past.is_too_big}
        return {days: past for days, past in readable.items() if past}

    def _watch_of(self, name: str, shared: Shared, audience: Audience) -> Trigger | None:
        """The oldest watch of that link in the audience's own place. That others watch it is their affair."""
        people, link = self._services.people, shared.raw.get("sources", {}).get(name)
        with self._services.db.read() as session:
            alike = [each for each in watches.live(session) if name in each.links and each.links[name] == link]
        for watch in alike:
            if audience.alone in people.ids_of(watch.person) if watch.person else audience.is_at(watch.spec["channel"]):
                return watch
        return None


class _Trial:
    """One entry on the pasts of its sources. Posts are only counted, which takes fewer real polls than their words."""

    def __init__(
        self, services: Services, entry: Json, spec: TriggerType, shared: Shared, pasts: Pasts, zone: ZoneInfo
    ) -> None:
        self._entry, self._spec, self._shared, self._pasts, self._zone = entry, spec, shared, pasts, zone
        self._settings = services.settings.model_copy(update={"timezone": zone})
        self._changes: dict[str, list[datetime]] = {}  # the times of those that bear on it, by source
        for name, views in pasts.items() if spec.is_polled else ():
            bearing = Bearing(name, spec, spec.ignore, services.sources.source(name, shared).track)
            self._changes[name] = sorted(at for past in views.values() for at in bearing.times(past, exact_words=False))
        too_many = sorted(chain(*self._changes.values()))[:-MAX_CHANGES]
        self.since = max([*too_many, *(min(past.since for past in views.values()) for views in pasts.values())])
        self.end = services.clock.now()

    def play(self, start: datetime) -> Spoke:
        """Raises OutOfTime."""
        raw = {key: value for key, value in self._shared.raw.items() if key != "attention"}  # it only holds posts back
        with replaying(Loaded(shared=self._shared), self._settings, start, self._pasts, {}) as replay:
            with replay.stage.db.write() as session:
                catalog.store_shared(session, raw)
                trigger = add_trigger(session, start, self._entry, self._zone)
                if self._spec.needs_baseline_run:
                    add_trigger_run(session, start, trigger, "baseline")
            replay.sources.bearing = {(trigger.id, name): times for name, times in self._changes.items()}
            replay.stage.steady.exact_reasons = False
            replay.play(self.end, MAX_SECONDS)
            with replay.stage.db.read() as session:
                return _spoke(session, start, trigger)


def _spoke(session: Session, since: datetime, trigger: Trigger) -> Spoke:
    said = select(func.count()).where(
        Message.trigger == trigger.name, Message.kind != notices.KIND, col(Message.parent_id).is_(None)
    )
    calls, cost = select(func.count(col(Charge.id))), select(func.sum(Tally.cost))
    return Spoke(since, session.exec(said).one(), session.exec(calls).one(), session.exec(cost).one() or 0)
