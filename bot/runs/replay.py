"""What a card may ask about the kept week. The answers come from `simulation/`, which lies above those who ask."""

from dataclasses import dataclass
from datetime import datetime

from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.store.tables import Json


@dataclass(frozen=True)
class PastNews:
    since: datetime  # when the history begins, which may be less than a week ago
    items: list[Json]  # those that were new or changed since then, each once, as it last was; oldest change first


@dataclass(frozen=True)
class Spoke:
    since: datetime  # from when it was played, which may be less than a week ago
    posts: int  # with a model, at most: its stand-in always finds something to say
    model_calls: int
    cost: int  # micro-dollars


class Replay:
    """This one has no history, as in a simulation. Call it outside transactions.

    None means that there is no history, or none that the audience may read.
    """

    def news(self, name: str, shared: Shared, audience: Audience) -> PastNews | None:
        """What was news in a source during the last 7 days."""
        return None

    def speaks(self, entry: Json, shared: Shared, audience: Audience) -> Spoke | None:
        """What a trigger with this raw entry would have done on the kept week."""
        return None
