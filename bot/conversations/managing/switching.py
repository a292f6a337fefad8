"""Pausing, resuming and deleting by asking. None of them needs a card, as the buttons and commands for them do not."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from bot.agent.tool import ToolError, text_in
from bot.conversations import reminders
from bot.conversations.managing.asking import Asking
from bot.conversations.managing.wanted import time_to_come
from bot.conversations.scheduling import local_time
from bot.store.tables import Json, Trigger
from bot.triggers import access, pausing, watches
from bot.triggers.copies import entry_name

ACTIONS = ("pause", "resume", "delete")


def switch_trigger(asking: Asking, arguments: Json) -> str:
    action, until = text_in(arguments, "action"), text_in(arguments, "until", "").strip()
    if action not in ACTIONS:
        raise ToolError(f"`action` must be one of {', '.join(ACTIONS)}.")
    if until and action != "pause":
        raise ToolError("`until` goes only with pause. To have a watch end at a date, use change_trigger.")
    end = time_to_come(until, asking.job.now, asking.zone) if until else None
    meant = asking.meant(arguments)
    for trigger in meant:
        asking.need_say_in(trigger)
    if action == "delete":
        return _delete(asking, meant[0])
    return _switch(asking, meant, text_in(arguments, "name", ""), end, lasting=action == "pause" and not end)


def _switch(asking: Asking, meant: Sequence[Trigger], named: str, end: datetime | None, *, lasting: bool) -> str:
    services = asking.services
    by, whole = services.people.name(asking.person), pausing.whole_entry(services.people, asking.person, named, meant)
    try:
        if not lasting:
            pausing.require_access(services, meant)
        with asking.job.claim.transaction() as (session, _):
            triggers, name = _locked(session, meant), whole or meant[0].name
            pausing.mark_entry(session, whole, by if lasting else None)
            if lasting:
                return _pause(session, asking, triggers, name, by)
            if end:
                return _pause_until(session, asking, triggers, name, end)
            return _resume(session, asking, triggers, name)
    except pausing.CannotResume as error:
        raise ToolError(str(error)) from None


def _locked(session: Session, meant: Sequence[Trigger]) -> list[Trigger]:
    if triggers := access.locked(session, meant):
        return triggers
    raise ToolError(f"{meant[0].name} has just ended, or was deleted.")


def _pause(session: Session, asking: Asking, triggers: Sequence[Trigger], name: str, by: str) -> str:
    for trigger in triggers:
        pausing.pause(session, asking.job.now, trigger, by)
    return f"{name} is paused until somebody resumes it."


def _pause_until(session: Session, asking: Asking, triggers: Sequence[Trigger], name: str, end: datetime) -> str:
    """It takes the place of a pause that has no end."""
    services = asking.services
    for trigger in triggers:
        if trigger.paused_by:
            pausing.resume(session, services, trigger)
        pausing.snooze(session, asking.job.now, trigger, services.people.name(asking.person), end)
    spec = access.spec_of(services, triggers[0])
    last = spec.end(services.people.zone(triggers[0].person)) if spec else None
    said = f"{name} is paused until {local_time(end, asking.zone)}"
    if last and last <= end:
        return f"{said}. But it ends before then, on {local_time(last, asking.zone)}."
    return f"{said}, and then carries on by itself.{_still_off(session, asking, triggers[0])}"


def _resume(session: Session, asking: Asking, triggers: Sequence[Trigger], name: str) -> str:
    resumed = [trigger for trigger in triggers if pausing.resume(session, asking.services, trigger)]
    return f"{name} {'is resumed' if resumed else 'was not paused'}.{_still_off(session, asking, triggers[0])}"


def _still_off(session: Session, asking: Asking, trigger: Trigger) -> str:
    why = pausing.still_off(session, asking.services, trigger)
    return f" But it stays off, because {why}." if why else ""


def _delete(asking: Asking, trigger: Trigger) -> str:
    if trigger.file:
        raise ToolError(
            f"{entry_name(trigger)} is an entry of {trigger.file}, and is deleted there. It can be paused, and an"
            " approver can set `enabled` to false with change_trigger."
        )
    if not (watches.is_watch(trigger) or reminders.origin_of(trigger.name)):
        raise ToolError(f"{trigger.name} belongs to a goal, and ends with it.")
    with asking.job.claim.transaction() as (session, _):
        pausing.delete(session, asking.services, trigger.id, asking.person)
    return f"{trigger.name} is deleted."
