"""Changing a watch's pace, hours, end or name. It is done at once, unless it could cost more: then a card asks."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import Session, select

from bot.actions.proposals import Result
from bot.agent.check.answer import checked_words
from bot.agent.tool import ToolError
from bot.approvals import cards
from bot.config.editing import timing
from bot.config.triggers import TriggerSpec
from bot.conversations import reminders
from bot.conversations.managing import wanted
from bot.conversations.managing.asking import Asking
from bot.conversations.scheduling import local_time
from bot.conversations.watches.choice import MIN_EVERY, MIN_EVERY_LINK, end_of
from bot.runs.services import Services
from bot.schedule import Every, describe_duration
from bot.store.catalog import digest
from bot.store.database import signal
from bot.store.runs import DUE, UNFINISHED
from bot.store.tables import Approval, Json, Run, Trigger
from bot.triggers import access, names
from bot.triggers.scheduling import adopt, plan
from bot.triggers.spec import cadence_of

KIND = "change"
_GONE = "It has ended, or was deleted."


def change(asking: Asking, watch: Trigger, arguments: Json) -> str:
    services, zone = asking.services, asking.services.people.zone(watch.person)
    asking.need_say_in(watch)
    if arguments.get("enabled") is False:
        raise ToolError("A watch has no `enabled`. Pause it with switch_trigger.")
    before = services.catalog.spec(watch)
    keys = wanted.timing_change(services, watch, before, arguments) | _end(asking, wanted.given(arguments, "ends"))
    after, name = wanted.spec_after(services, watch, keys), _new_name(asking, watch, arguments)
    if not (keys or name):
        raise ToolError("Give `schedule`, `hours`, `ends` or `rename`. To watch something else, make a new watch.")
    least = MIN_EVERY_LINK if watch.links else MIN_EVERY
    if reminders.too_often(after.cadence(zone), asking.job.now, least):
        looks = "A link is read" if watch.links else "A watch looks"
        raise ToolError(f"{looks} at most every {describe_duration(least)}.")
    asks_first = _could_cost_more(before, after, zone)
    with asking.job.claim.transaction() as (session, _):
        if name and name.casefold() != watch.name.casefold():
            name = names.free_name(session, name)
        row = _as_it_was(session, watch)
        if name:
            names.rename(session, row, name)
        if keys and not asks_first:
            _store(session, services, row, keys)
        name = row.name
    renamed = f"{watch.name} is now named {name}. " if name != watch.name else ""
    if not asks_first:
        return f"{renamed}{_outlook(name, after, zone)}"
    return renamed + asking.propose(
        kind=KIND,
        title=f"Change the watch {name}",
        shown="\n".join(wanted.effect(before, after, zone)),
        proposal={"trigger_id": watch.id, "entry": _unnamed(watch), "change": keys},
        person=asking.person,
    )


def apply_decision(session: Session, now: datetime, services: Services, approval: Approval) -> None:
    if approval.status == "approved":
        cards.report(session, now, approval.id, _carry_out(session, services, approval.proposal))


def _carry_out(session: Session, services: Services, proposal: Json) -> Result:
    watch = session.get(Trigger, proposal["trigger_id"], with_for_update=True)
    if watch is None or watch.removed_at:
        return Result(False, _GONE)
    if _unnamed(watch) != proposal["entry"]:
        return Result(False, "It has been changed since this card was made, so I left it as it is. Ask me again.")
    spec = _store(session, services, watch, proposal["change"])
    return Result(True, _outlook(watch.name, spec, services.people.zone(watch.person)))


def _as_it_was(session: Session, watch: Trigger) -> Trigger:
    """Its row, locked. What was judged free of a card must not meet another person's change."""
    # A rename writes to its runs. A worker locks its run and then the trigger, so we must too.
    session.exec(select(Run.id).where(Run.lane == watch.lane, UNFINISHED).with_for_update())
    row = next(iter(access.locked(session, [watch])), None)
    if row is None or row.spec != watch.spec:
        raise ToolError(_GONE if row is None else "Somebody has just changed it. Look at it again.")
    return row


def _store(session: Session, services: Services, watch: Trigger, keys: Json) -> TriggerSpec:
    """Its cursor stays, so nothing old becomes news. The new digest ends a poll that is under way."""
    zone = services.people.zone(watch.person)
    watch.spec = timing.changed(watch.spec, keys)
    spec, watch.digest = services.catalog.spec(watch), digest(watch.spec)
    if adopt(watch, watch.spec, spec, zone) and not watch.disabled_at:
        plan(watch, spec, zone, services.clock.now())
        signal(session, DUE)
    return spec


def _end(asking: Asking, text: str) -> Json:
    if text.lower() in ("", wanted.NONE):
        return {"until": None} if text else {}
    return {"until": end_of(text, asking.zone, asking.job.now)}


def _new_name(asking: Asking, watch: Trigger, arguments: Json) -> str | None:
    job, name = asking.job, wanted.given(arguments, "rename")
    if not name:
        return None
    name = checked_words(job, job.plan.ask if job.plan else None, name)
    return wanted.spec_after(asking.services, watch, {"name": name}).name


def _could_cost_more(before: TriggerSpec, after: TriggerSpec, zone: ZoneInfo) -> bool:
    """Whether it asks a model, and may now look more often, at other hours or for longer."""
    old, new, old_end, new_end = before.cadence(zone), after.cadence(zone), before.end(zone), after.end(zone)
    no_faster = old == new or (isinstance(old, Every) and isinstance(new, Every) and new.interval >= old.interval)
    no_wider = before.hours(zone) in (None, after.hours(zone))
    no_longer = old_end is None or (new_end is not None and new_end <= old_end)
    return after.needs_model and not (no_faster and no_wider and no_longer)


def _outlook(name: str, spec: TriggerSpec, zone: ZoneInfo) -> str:
    end = spec.end(zone)
    return f"{name} looks {cadence_of(spec, zone)}{f', until {local_time(end, spec.zone(zone))}' if end else ''}."


def _unnamed(watch: Trigger) -> Json:
    return {key: value for key, value in watch.spec.items() if key != "name"}
