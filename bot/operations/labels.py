"""What people call a trigger: its name, or for a reminder or a schedule that was set in chat, its text."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from bot.conversations import reminders
from bot.operations.access import Reader, ids_of
from bot.operations.ambient import Ambient
from bot.store.tables import Trigger

MAX_LABEL = 120  # characters, as for a name


def label_of(ambient: Ambient, trigger: Trigger, reader: Reader) -> str:
    """Plain text. Of somebody else's reminder it tells only whose it is."""
    origin = reminders.origin_of(trigger.name)
    if origin is None or trigger.file or trigger.maker or trigger.person is None:
        return trigger.name
    if trigger.person not in ids_of(ambient, reader.person):
        return f"A {origin.noun} for {ambient.people.name(trigger.person)}"
    text = " ".join(reminders.text_of(trigger).split())
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"


def labels(ambient: Ambient, session: Session, names: Iterable[str | None], reader: Reader) -> dict[str | None, str]:
    """By name, also for triggers that have been removed or pruned."""
    found: dict[str | None, str] = {name: name for name in names if name}
    if asked := {name: origin for name in found if name and (origin := reminders.origin_of(name))}:
        found |= {name: f"A deleted {origin.noun}" for name, origin in asked.items()}
        rows = session.exec(select(Trigger).where(col(Trigger.name).in_(asked)))
        found |= {row.name: label_of(ambient, row, reader) for row in rows}
    return found
