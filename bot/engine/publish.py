"""Publishing the files that users write into the database, where workers read them."""

import logging
from datetime import datetime
from pathlib import Path

from sqlmodel import Session, col, select

from bot.config.load import Loaded, Problem
from bot.config.load import fingerprint as fingerprint_of
from bot.config.people import same_person
from bot.config.triggers import TriggerSpec
from bot.delivery import notices, unknown_people
from bot.delivery.text import literal
from bot.engine import versions
from bot.engine.matching import Matching, unnamed
from bot.engine.placing import Placed, Placing, zones_wanted
from bot.goals.visions import follow_visions
from bot.loose_ends import alerts
from bot.people.roster import repeated
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.sources import history_limits
from bot.store import catalog, values
from bot.store.database import signal
from bot.store.runs import DUE, UNFINISHED
from bot.store.tables import Json, Run, RunKind, Trigger
from bot.triggers import copies, health, lifespan, rules
from bot.triggers.scheduling import add_trigger_run, adopt, plan
from bot.triggers.spec import typed

log = logging.getLogger(__name__)

PUBLISHED = "config.published"
NOTICE = "config"
SECTIONS = ("sources", "actions", "agents", "channels", "mcpServers", "mcp_servers")
MAX_PROBLEMS_TOLD = 10


def published_fingerprint(session: Session) -> str | None:
    fingerprint: str | None = values.get(session, PUBLISHED, {}).get("fingerprint")
    return fingerprint


def publish(services: Services, loaded: Loaded, fingerprint: str = "", *, serving: bool = False) -> bool:
    """Make the stored triggers match the files. What a fault in a file hides keeps its last good version.

    Only a process that is `serving` starts a new trigger's welcome or baseline run. Returns False, having done
    nothing, if the files no longer have this `fingerprint`: another process may have published them as they are now.
    """
    if serving:
        services.people.meet(loaded.shared.people, zones_wanted(loaded))
    with services.db.write() as session:
        values.lock(session, "publish")
        if fingerprint and fingerprint != fingerprint_of(services.settings.triggers):
            return False
        publishing = _Publishing(services, session, loaded, services.clock.now())
        publishing.report(*publishing.run(fingerprint, serving))
        signal(session, DUE)
    return True


def publish_on_trial(services: Services, loaded: Loaded, fingerprint: str) -> set[str]:
    """For a copy of the database: it tells nobody, and returns the triggers that keep their last good version."""
    with services.db.write() as session:
        kept, _ = _Publishing(services, session, loaded, services.clock.now()).run(fingerprint, serving=False)
    return kept


def _name_of(file: str | Path) -> str:
    """Processes may reach the same files by different paths."""
    return Path(file).name


def _describe(problem: Problem) -> str:
    return f"{_name_of(problem.file)}, line {problem.line}: {problem.message}"


class _Publishing:
    def __init__(self, services: Services, session: Session, loaded: Loaded, now: datetime) -> None:
        self.session, self.loaded, self.now, self.catalog = session, loaded, now, services.catalog
        self.services = services
        self.main_file = _name_of(services.settings.triggers)
        # Its `heartbeat` section and its sources bear on the other files too.
        self.main_unreadable = self.main_file in map(_name_of, {*loaded.broken, *loaded.blank})
        # A goal's worker locks its run and then its trigger, so we must too, or the two could deadlock.
        session.exec(select(Run.id).where(Run.kind == RunKind.GOAL, UNFINISHED).order_by(col(Run.id)).with_for_update())
        self.rows = {row.name: row for row in session.exec(select(Trigger).order_by(col(Trigger.id)).with_for_update())}
        self.had_main = any(row.file == self.main_file and not row.removed_at for row in self.rows.values())

    def run(self, fingerprint: str, serving: bool) -> tuple[set[str], Placing]:
        entries = [] if self.main_unreadable and self.had_main else self.loaded.triggers
        named = {entry.name for entry in entries}
        live = [row for row in self.rows.values() if row.file and not row.removed_at]
        kept = self._to_keep([row for row in live if copies.entry_name(row) not in named], fingerprint)
        placing = self._store_shared(bool(kept))
        matching = Matching(self.session, self.now, self.rows, self.services.people.owner_ids)
        listed = {None, *(matching.holder(each.id) for each in placing.everybody)}
        kept -= {row.name for row in live if matching.holder(row.person) not in listed}
        staying = {self.rows[name].id for name in kept}
        rows = matching.match([each for entry in entries for each in placing.place(entry)], staying)
        for row, placed in rows:
            self._update(row, placed)
            if serving and not row.welcomed and row.enabled:
                self._first_run(row, placed.entry.spec)
        staying |= {row.id for row, _ in rows}
        for row in live:
            if row.id not in staying:
                self._remove(row)
        follow_visions(self.session, self.services)
        history_limits.forget_unwanted(self.session, self.catalog.shared(self.session))
        if not (kept or self.loaded.errors or self.main_unreadable):
            versions.note(self.session, self.now, self.loaded)
        return kept, placing

    def _store_shared(self, keeps_triggers: bool) -> Placing:
        before = self.catalog.shared(self.session).people
        catalog.store_shared(self.session, self._shared(keeps_triggers))
        shared = self.catalog.shared(self.session)
        for gone in {each.slack for each in before.values()} - {each.slack for each in shared.people.values()}:
            unknown_people.forget(self.session, gone)
        return Placing(self.services.people, shared)

    def _to_keep(self, absent: list[Trigger], fingerprint: str) -> set[str]:
        """Triggers whose entry is bad, or that vanished in the very save that broke their file or cut it off."""
        before, errors = values.get(self.session, PUBLISHED, {}), self.loaded.errors
        unfinished = sorted(map(_name_of, self.loaded.unfinished))
        suspect = {_name_of(error.file) for error in errors if error.message not in before.get("errors", [])}
        suspect |= {*unfinished} - {*before.get("unfinished", [])} | {*map(_name_of, self.loaded.broken)}
        named = {error.name for error in errors if error.name and error.section == "triggers"}
        if before.get("fingerprint") == fingerprint:
            named |= set(before.get("kept", []))
        everything = self.main_unreadable and self.had_main
        if any(error.message not in before.get("errors", []) for error in self.loaded.errors):
            notices.clear(self.session, NOTICE)  # the owner has heard only of the others
        named |= {row.name for row in absent if copies.entry_name(row) in named}
        kept = {row.name for row in absent if everything or row.name in named or row.file in suspect}
        faults = {"errors": [error.message for error in errors], "unfinished": unfinished}
        values.put(self.session, PUBLISHED, {"fingerprint": fingerprint, "kept": sorted(kept), **faults})
        return kept

    def _shared(self, keeps_triggers: bool) -> Json:
        old: Json = values.get(self.session, catalog.SHARED, {})
        if old and self.main_unreadable:
            return old
        raw = dict(self.loaded.shared.raw)
        bad = {error.name for error in self.loaded.errors}
        for section in SECTIONS:
            new = raw.get(section) or {}
            last_good = {
                name: entry
                for name, entry in (old.get(section) or {}).items()
                if name in bad or (keeps_triggers and name not in new)
            }
            if last_good:
                raw[section] = {**new, **last_good}
        if people := self._people(old.get("people") or {}, cut_off=keeps_triggers and bool(self.loaded.unfinished)):
            raw["people"] = people
        else:
            raw.pop("people", None)
        return raw

    def _people(self, old: Json, *, cut_off: bool) -> Json:
        """Somebody who was taken out must lose their access, whatever else is wrong in that save."""
        bad = {error.name for error in self.loaded.errors if error.section == "people"}
        new = {name: entry for name, entry in self.loaded.shared.raw.get("people", {}).items() if name not in bad}
        return new | {name: entry for name, entry in old.items() if name in bad or (cut_off and name not in new)}

    def _update(self, row: Trigger, placed: Placed) -> None:
        entry, sources = placed.entry, self.loaded.shared.raw.get("sources") or {}
        read = [sources.get(name) for name in entry.spec.source_names]
        digest = catalog.digest([unnamed(placed.raw), read, *([placed.person.spec.all] if placed.person else [])])
        away_since, row.removed_at = row.removed_at, None
        row.file, row.line, row.person = _name_of(entry.file), entry.line, placed.person.id if placed.person else None
        revived = row.spec != placed.raw and lifespan.revive(row)
        row.spec = placed.raw
        spec = entry.spec if placed.raw == entry.raw else self.catalog.spec(row)
        replan = adopt(row, placed.raw, spec, placed.zone) or away_since is not None or revived
        if digest != row.digest:
            replan |= row.disabled_at is not None or bool(placed.person and row.failures)
            row.digest = digest
            if row.id:
                alerts.look_again(self.session, row.id)
            health.try_afresh(self.session, row)
        if replan:
            recently = away_since is not None and self.now - away_since <= spec.catch_up
            plan(row, spec, placed.zone, self.now, since=away_since if recently else None)
        rules.follow_entry(self.session, self.now, row)

    def _first_run(self, row: Trigger, spec: TriggerSpec) -> None:
        row.welcomed = True
        woke_by = "welcome" if spec.welcome else "baseline"
        if spec.welcome or typed(spec).needs_baseline_run:
            self.session.flush()
            if row.last_run_at is None and not (row.next_fire_at and row.next_fire_at <= self.now):
                add_trigger_run(self.session, self.now, row, woke_by)

    def _remove(self, row: Trigger) -> None:
        row.removed_at, row.next_fire_at = self.now, None
        alerts.look_again(self.session, row.id)
        health.try_afresh(self.session, row)
        not_begun = Run.trigger_id == row.id, Run.turn == 0
        cancel_runs(self.session, self.services, "its trigger left the file", *not_begun)

    def report(self, kept: set[str], placing: Placing) -> None:
        problems = [_describe(error) for error in self.loaded.errors]
        if kept and not problems:
            advice = "For no triggers write triggers: [], and end the file with a line break"
            problems = [f"{self.main_file} is empty, or looks cut off. {advice}"]
        problems += [f"person '{key}': {same_person(other)}" for key, other in repeated(placing.everybody).items()]
        problems += placing.unplaced
        if not problems:
            notices.clear(self.session, NOTICE)
            return
        for problem in problems:
            log.error("%s", problem)
        lines = [f"- {literal(problem)}" for problem in problems[:MAX_PROBLEMS_TOLD]]
        if len(problems) > MAX_PROBLEMS_TOLD:
            lines.append(f"- and {len(problems) - MAX_PROBLEMS_TOLD} more; `ambient check` lists them")
        still = f" These run as they last were: {literal(', '.join(sorted(kept)[:20]))}." if kept else ""
        text = "I cannot read all of the configuration.\n\n" + "\n".join(lines) + f"\n\nThe rest carries on.{still}"
        notices.tell(self.session, self.now, NOTICE, text)
