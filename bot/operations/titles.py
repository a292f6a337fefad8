"""What to call a reminder or a schedule that somebody asked for in chat. Its generated name tells nothing."""

from collections.abc import Iterable

from sqlmodel import col, select

from bot.conversations import reminders
from bot.operations.access import OPERATOR, Reader, ids_of
from bot.operations.ambient import Ambient
from bot.store.tables import Trigger


def titles(ambient: Ambient, names: Iterable[str | None], reader: Reader = OPERATOR) -> dict[str, str]:
    """A title in plain text for each trigger's name, such as "Reminder: call Ana".

    Any other trigger keeps its name. Somebody else's is "Ana's reminder", and one that was pruned is "Reminder".
    """
    found = {name: name for name in names if name}
    generated = {name: origin.noun for name in found if (origin := reminders.origin_of(name))}
    if not generated:
        return found
    with ambient.db.read() as session:
        rows = {row.name: row for row in session.exec(select(Trigger).where(col(Trigger.name).in_(generated)))}
    return found | {name: _title(ambient, noun, rows.get(name), reader) for name, noun in generated.items()}


def _title(ambient: Ambient, noun: str, row: Trigger | None, reader: Reader) -> str:
    if row is None:
        return noun.capitalize()
    if row.file or not row.person:  # a file may use any name
        return row.name
    if row.person not in ids_of(ambient, reader.person):
        return f"{ambient.people.name(row.person)}'s {noun}"
    return f"{noun.capitalize()}: {reminders.summary_of(row)}"
