"""Publishing the files that users write into the database, where workers read them."""

import logging
from datetime import datetime
from pathlib import Path

from sqlmodel import Session, col, select, update

from bot.config.load import Entry, Loaded, Problem
from bot.config.load import fingerprint as fingerprint_of
from bot.config.people import same_person
from bot.delivery import notices, unknown_people
from bot.delivery.text import literal
from bot.goals.visions import follow_visions
from bot.people.roster import Person, repeated
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.store import catalog, values
from bot.store.database import signal
from bot.store.runs import DUE, UNFINISHED
from bot.store.tables import Charge, Json, Message, Run, RunKind, Tally, Trigger
from bot.triggers import health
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
        services.people.meet(loaded.shared.people)
    with services.db.write() as session:
        values.lock(session, "publish")
        if fingerprint and fingerprint != fingerprint_of(services.settings.triggers):
            return False
        _Publishing(services, session, loaded, services.clock.now()).run(fingerprint, serving)
        signal(session, DUE)
    return True


def _name_of(file: str | Path) -> str:
    """Processes may reach the same files by different paths."""
    return Path(file).name


def _describe(problem: Problem) -> str:
    return f"{_name_of(problem.file)}, line {problem.line}: {problem.message}"


class _Publishing:
    def __init__(self, services: Services, session: Session, loaded: Loaded, now: datetime) -> None:
        self.session, self.loaded, self.now, self.catalog = session, loaded, now, services.catalog
        self.services, self.zone = services, services.people.zone()
        self.main_file = _name_of(services.settings.triggers)
        # Its `heartbeat` section and its sources bear on the other files too.
        self.main_unreadable = self.main_file in map(_name_of, {*loaded.broken, *loaded.blank})
        # A goal's worker locks its run and then its trigger, so we must too, or the two could deadlock.
        session.exec(select(Run.id).where(Run.kind == RunKind.GOAL, UNFINISHED).order_by(col(Run.id)).with_for_update())
        self.rows = {row.name: row for row in session.exec(select(Trigger).order_by(col(Trigger.id)).with_for_update())}
        self.people: list[Person] = []
        self.had_main = any(row.file == self.main_file and not row.removed_at for row in self.rows.values())

    def run(self, fingerprint: str, serving: bool) -> None:
        entries = [] if self.main_unreadable and self.had_main else self.loaded.triggers
        named = {entry.name for entry in entries}
        absent = [row for row in self.rows.values() if row.file and row.name not in named]
        kept = self._to_keep([row for row in absent if not row.removed_at], fingerprint)
        before = self.catalog.shared(self.session).people
        catalog.store_shared(self.session, self._shared(bool(kept)))
        self.people = self.services.people.everybody(self.catalog.shared(self.session).people)
        for gone in {each.slack for each in before.values()} - {each.spec.slack for each in self.people}:
            unknown_people.forget(self.session, gone)
        # By what they say apart from their names, to tell a renamed trigger from a new one.
        leaving = {_unnamed(row.spec): row for row in absent if row.name not in kept}
        for entry in entries:
            row = self._row_for(entry, leaving)
            self._update(row, entry)
            if serving and not row.welcomed and row.enabled:
                self._first_run(row, entry)
        for row in absent:
            if row.name not in named | kept and not row.removed_at:
                self._remove(row)
        follow_visions(self.session, self.services)
        self._report(kept)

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

    def _row_for(self, entry: Entry, leaving: dict[str, Trigger]) -> Trigger:
        row = self.rows.get(entry.name)
        if row and row.file is None:  # a person's trigger gives way to the file's
            self._rename(row, f"{row.name}-{row.id}")
        elif row:
            return row
        if leaving and (row := leaving.pop(_unnamed(entry.raw), None)):
            self._rename(row, entry.name)
            return row
        row = Trigger(name=entry.name, type=entry.spec.type, spec=entry.raw, created_at=self.now)
        self.session.add(row)
        return row

    def _rename(self, row: Trigger, name: str) -> None:
        for table in (Run, Message, Charge):
            self.session.exec(update(table).where(col(table.trigger) == row.name).values(trigger=name))
        taken = select(col(Tally.day)).where(Tally.name == name)
        self.session.exec(
            update(Tally).where(col(Tally.name) == row.name, col(Tally.day).not_in(taken)).values(name=name)
        )
        row.name, row.spec = name, {**row.spec, "name": name}
        self.session.flush()

    def _update(self, row: Trigger, entry: Entry) -> None:
        sources = self.loaded.shared.raw.get("sources") or {}
        digest = catalog.digest([_unnamed(entry.raw), [sources.get(name) for name in entry.spec.source_names]])
        away_since, row.removed_at = row.removed_at, None
        row.file, row.line = _name_of(entry.file), entry.line
        replan = adopt(row, entry.raw, entry.spec, self.zone) or away_since is not None
        if digest != row.digest:
            replan |= row.disabled_at is not None
            row.digest = digest
            health.try_afresh(self.session, row)
        if replan:
            recently = away_since is not None and self.now - away_since <= entry.spec.catch_up
            plan(row, entry.spec, self.zone, self.now, since=away_since if recently else None)

    def _first_run(self, row: Trigger, entry: Entry) -> None:
        spec, row.welcomed = entry.spec, True
        woke_by = "welcome" if spec.welcome else "baseline"
        if spec.welcome or typed(spec).needs_baseline_run:
            self.session.flush()
            if row.last_run_at is None and not (row.next_fire_at and row.next_fire_at <= self.now):
                add_trigger_run(self.session, self.now, row, woke_by)

    def _remove(self, row: Trigger) -> None:
        row.removed_at, row.next_fire_at = self.now, None
        health.try_afresh(self.session, row)
        not_begun = Run.trigger_id == row.id, Run.turn == 0
        cancel_runs(self.session, self.services, "its trigger left the file", *not_begun)

    def _report(self, kept: set[str]) -> None:
        problems = [_describe(error) for error in self.loaded.errors]
        if kept and not problems:
            problems = [
                f"{self.main_file} looks cut off. End it with a line break, or for no triggers write triggers: []"
            ]
        problems += [f"person '{key}': {same_person(other)}" for key, other in repeated(self.people).items()]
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


def _unnamed(raw: Json) -> str:
    return catalog.digest({key: value for key, value in raw.items() if key != "name"})
