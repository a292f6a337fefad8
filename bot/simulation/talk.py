"""Playing what people do in channels through the `listen` triggers of a stage."""

from collections.abc import Iterable
from datetime import datetime

from bot.operations.hear import hear
from bot.simulation.happenings import Deleted, Edited, Happening, Reacted, Written, happen, in_order, written
from bot.simulation.stage import Stage

__all__ = ["Deleted", "Edited", "Happening", "Reacted", "Written", "play_talk", "written"]


def play_talk(stage: Stage, happenings: Iterable[Happening], end: datetime) -> None:
    """From the stage's time until just before `end`. Call it after `publish`."""
    for each in in_order(happenings):
        if each.at < end:
            stage.run_before(each.at)
            stage.steady.forget()
            hear(stage.ambient, happen(stage.workspace, each))
    stage.run_before(end)
