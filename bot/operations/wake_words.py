"""The answer to a wake, or to a text for the next run: what will really come of it."""

from dataclasses import dataclass

from sqlmodel import col, select

from bot.operations.access import Reader
from bot.operations.ambient import Ambient
from bot.operations.labels import label_of
from bot.operations.prospects import Prospect, prospect
from bot.store.runs import UNFINISHED
from bot.store.tables import Json, Run, Trigger


@dataclass(frozen=True)
class Verdict:
    said: str  # once it is done
    refusal: str | None = None  # in its place, where it would be in vain
    plain: bool = False


def verdict_on(ambient: Ambient, trigger: Trigger, reader: Reader, given: Json, *, at_next: bool) -> Verdict:
    """`given` is the run's input."""
    ahead, label = prospect(ambient, trigger, given), label_of(ambient, trigger, reader)
    name = label if label == trigger.name else f"“{label}”"
    caveat = _of_next(ambient, trigger, name, ahead) if at_next else _of_now(name, ahead, has_text="text" in given)
    return caveat or Verdict(plainly(name, at_next=at_next), plain=True)


def plainly(name: str, *, at_next: bool) -> str:
    return f"{name} gets your text at its next run." if at_next else f"Woke {name}."


def _of_now(name: str, ahead: Prospect, *, has_text: bool) -> Verdict | None:
    if ahead.stopped:
        return Verdict(f"{name} will not run: {ahead.stopped}.", f"{name} was not woken: {ahead.stopped}.")
    waits = ahead.short and ahead.defers and ahead.asks and not ahead.no_model
    if has_text and not waits and (why := ahead.no_model or ahead.short):
        return Verdict(
            f"Woke {name}. But no model will get your text: {why}.",
            f"{name} was not woken, as no model would get your text: {why}. Clear the text to wake it.",
        )
    if waits:
        return Verdict(f"{name} will be deferred until there is money again: {ahead.short}.")
    if has_text and ahead.needs_news:
        return Verdict(f"{name} looks now. With no news it asks no model, and your text is dropped.")
    return None


def _of_next(ambient: Ambient, trigger: Trigger, name: str, ahead: Prospect) -> Verdict | None:
    if why := ahead.no_model:
        return Verdict(
            f"Your text is kept for {name}, but no model will get it: {why}.",
            f"Nothing was added to {name}, as no model would get your text: {why}.",
        )
    if why := ahead.stopped or ("it is disabled by its failures" if trigger.disabled_at else None):
        return Verdict(f"Your text is kept until {name} runs again: {why}.")
    if trigger.next_fire_at is None and not _has_run_to_come(ambient, trigger):
        return Verdict(
            f"Your text is kept, but {name} has no next run.",
            f"Nothing was added, as {name} has no next run. Wake it now to use the text.",
        )
    return Verdict(f"{name} gets your text at its next run that finds news.") if ahead.needs_news else None


def _has_run_to_come(ambient: Ambient, trigger: Trigger) -> bool:
    with ambient.db.read() as session:
        return session.exec(select(Run.id).where(col(Run.lane) == trigger.lane, UNFINISHED)).first() is not None
