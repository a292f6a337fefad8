"""Looking at a source by name. A look returns everything that is there now; what is news is the trigger's affair."""

import json
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib import import_module
from zoneinfo import ZoneInfo

from bot.background import in_background
from bot.clock import Clock
from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.config.sources import BUILT_IN_SOURCES, STATUS_SOURCE, SourceSpec, StatuspageSource
from bot.config.templates import TemplateError
from bot.settings import Settings
from bot.sources.errors import SourceError
from bot.sources.items import finished
from bot.sources.kept import Kept
from bot.sources.sharing import Sharing
from bot.sources.tables import TABLES
from bot.sources.visit import Found, Visit
from bot.store.catalog import digest
from bot.store.database import Database
from bot.store.tables import Json
from bot.units import counted, did_you_mean, singular

FIRST_LOOK_BACK = timedelta(days=1)  # `last_run`, for a trigger that has not run yet
MAX_KEPT_BYTES = 48_000_000
MAX_STUCK = 3  # looks at one source that were given up on, yet whose threads have not ended
GRACE_SECONDS = 0.5  # for a kind to end its own work at the deadline, and say more exactly what was slow


@dataclass(frozen=True)
class Look:
    items: list[Json]
    fingerprint: str  # of what the source points at
    problems: list[str]  # parts that could not be read, and which hide no others
    noun: str  # plural
    track: list[str] | None  # the fields whose change is news by default; None: all
    kind: str
    complete: bool  # False: a window on a stream, so an absent item is not gone

    @property
    def amount(self) -> str:
        """Such as "12 pull requests"."""
        return counted(len(self.items), singular(self.noun), self.noun)


class SourceReader:
    def __init__(self, settings: Settings, db: Database, clock: Clock) -> None:
        self.settings, self.db, self.clock = settings, db, clock
        self._sharing = Sharing()
        self._kept = Kept(MAX_KEPT_BYTES)
        self._stuck: dict[Future[Found], str] = {}

    def names(self, shared: Shared) -> list[str]:
        """The sources that can be looked at."""
        off = STATUS_SOURCE if self.settings.status_disabled else None
        return [*shared.sources, *(name for name in BUILT_IN_SOURCES if name != off)]

    def look(
        self,
        name: str,
        shared: Shared,
        *,
        last_run: datetime | None = None,
        reader: str | None = None,
        fresh_since: datetime | None = None,
        zone: ZoneInfo | None = None,
        window: tuple[datetime, datetime] | None = None,
    ) -> Look:
        """A look that began at or after `fresh_since` is shared; without it, one under way. Raises SourceError.

        `reader` is the person whose private rows may be shown. `zone` and `window` are for calendars.
        """
        now, spec = self.clock.now(), self._spec(name, shared)
        since = last_run or now - FIRST_LOOK_BACK
        visit = Visit(name, spec, shared, self.settings, self.db, now, since, reader, zone, window, self._kept)
        if _in_our_database(spec):  # cheap, and a webhook's run must see the event that woke it
            return Look(**json.loads(self._take(visit)))
        source = name, spec.model_dump_json(), shared.directory, _server(spec, shared)
        # A look since `last_run` that began a moment ago would leave a gap before the taker's next one.
        view = (since, now) if "last_run" in spec.uses else None, (zone, window) if spec.type == "ics" else None
        return Look(**json.loads(self._sharing.take(source, view, now, fresh_since, lambda: self._take(visit))))

    def fetch(self, visit: Visit) -> Found:
        """All that touches the world. Simulation overrides it."""
        kind = visit.spec.type
        if kind in TABLES:
            with self.db.read() as session:
                return TABLES[kind](session, visit.now, visit.reader)
        return _read(visit) if _in_our_database(visit.spec) else self._read_in_time(visit)

    def _spec(self, name: str, shared: Shared) -> SourceSpec:
        if name in TABLES:
            return SourceSpec(type=name)
        if name == STATUS_SOURCE:
            if self.settings.status_disabled:
                raise SourceError("ANTHROPIC_STATUS_DISABLED is set")
            return StatuspageSource(url=self.settings.status_url)
        if name in shared.sources:
            return shared.sources[name]
        if problem := shared.problems.get(("sources", name)):
            raise SourceError(f"its entry has an error: {problem}")
        known = self.names(shared)
        raise SourceError(
            f"there is no source '{name}'{did_you_mean(name, known) or '; there are ' + ', '.join(known)}"
        )

    def _take(self, visit: Visit) -> str:
        """A Look, as JSON."""
        spec, secrets = visit.spec, visit.shared.secrets
        try:
            found = self.fetch(visit)
            items = finished(found.items, secrets)
        except SourceError as error:
            raise SourceError(visit.excerpt(error), error.retry_at) from None
        for key, (value, size) in visit.to_keep.items():
            self._kept.put(key, value, size)
        look = Look(
            items=items,
            fingerprint=digest(spec.target),
            problems=[scrub(problem, secrets) for problem in found.problems],
            noun=spec.noun or found.noun,
            track=spec.track or found.track,
            kind=spec.type,
            complete=found.complete and "last_run" not in spec.uses,
        )
        return json.dumps(vars(look))

    def _read_in_time(self, visit: Visit) -> Found:
        """Sockets time out for each read, and name lookups and some drivers not at all, so a thread does the work."""
        if list(self._stuck.values()).count(visit.name) >= MAX_STUCK:
            raise SourceError(f"{MAX_STUCK} earlier looks at it still hang")
        future = in_background(f"look {visit.name}", lambda: _read(visit))
        if not wait([future], visit.spec.timeout.total_seconds() + GRACE_SECONDS).done:
            self._stuck[future] = visit.name
            future.add_done_callback(self._stuck.pop)
            raise visit.too_slow
        return future.result()


def _read(visit: Visit) -> Found:
    """Each kind is the module of its name, imported on first use together with the libraries that it needs."""
    kind = visit.spec.type
    try:
        found: Found = import_module(f"bot.sources.{kind}").read(visit.spec, visit)
    except TemplateError as error:
        raise SourceError(str(error)) from None
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else type(error).__name__
        raise SourceError(f"the reply is not what a source of type {kind} gives: {cause}") from None
    return found


def _in_our_database(spec: SourceSpec) -> bool:
    return spec.type in TABLES or spec.type == "webhook"


def _server(spec: SourceSpec, shared: Shared) -> str | None:
    server = shared.mcp_servers.get(getattr(spec, "server", ""))
    return server.model_dump_json() if server else None
