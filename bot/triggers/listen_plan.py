"""What a look of a `listen` trigger hands on to the rest of its run."""

from datetime import datetime

from bot.listening import judging
from bot.listening.verdict import Verdict
from bot.store.tables import Sifted
from bot.triggers.base import TriggerPlan
from bot.triggers.listen_state import ListenState

Place = tuple[str, str]  # a channel and a `ts`


class ListenPlan(TriggerPlan):
    state: ListenState
    rows: list[Sifted]  # as the look has left them
    closed: list[tuple[Sifted, Verdict]]
    ready: list[Place]  # due, and in need of no verdict
    batch: list[judging.Case]
    said: list[str]  # for each of the batch, `Sifter.said`
    again_at: datetime | None  # for what is due, and is not taken up in this run

    @property
    def quiet(self) -> bool:
        return not (self.ready or self.batch)

    @property
    def channels(self) -> set[str]:
        """Those whose words it would show to the model, or to people."""
        return {channel for channel, _ in self.ready} | {case.channel for case in self.batch}


def is_due(row: Sifted, now: datetime) -> bool:
    return row.due_at is not None and row.due_at <= now
