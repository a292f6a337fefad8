"""Done, Snooze and "Not one", under a question or a promise."""

from bot.delivery.outbox import Button
from bot.store.tables import LooseEnd

DONE, SNOOZE, DISMISS = "loose_end_done", "loose_end_snooze", "loose_end_dismiss"
_LABELS = {DONE: "Done", SNOOZE: "Snooze", DISMISS: "Not one"}


def buttons(end: LooseEnd) -> list[Button]:
    """None once it is closed, and no Snooze while it is still to come or to come back."""
    if end.ended_at:
        return []
    return [
        Button(action, label, str(end.id)) for action, label in _LABELS.items() if action != SNOOZE or not end.due_at
    ]
