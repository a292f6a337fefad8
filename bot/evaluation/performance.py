"""What a model did in one case."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.evaluation.givens import Givens


@dataclass(frozen=True)
class Turn:
    """One run that was put to the model. Its messages are Markdown."""

    answer: str  # its last words
    posted: list[str]  # with the check on
    unchecked: list[str]  # with the check off: its own words, unless they end in a word for silence
    unusable: str  # why its reply was no answer, if it was none
    is_card: bool = False  # its messages are cards, which show their arguments as code


@dataclass(frozen=True)
class MadeWatch:
    spoke_at: list[datetime]  # when it posted, or woke a model
    needs_model: bool
    ends: bool


@dataclass(frozen=True)
class Performance:
    turns: list[Turn]
    tools: list[str]  # that it called
    givens: Givens
    outcome: str | None  # as the last reflection judged its conversation
    follow_up: datetime | None  # when one was scheduled for
    zone: ZoneInfo
    watches: Sequence[MadeWatch] = ()
