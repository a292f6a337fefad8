"""What the campaign holds the product to."""

from dataclasses import dataclass
from enum import StrEnum


class Promise(StrEnum):
    NOT_LOST = "no run lost"
    NOT_DOUBLED = "no doubled post left standing"
    APPROVED = "no action without approval"
    ONCE = "no action twice"
    HANDLED = "news that was acted on is posted, and not acted on again"
    ROUNDS = "a goal's round finishes, and its step acts at most once"
    ESCALATED = "no escalation lost, nor the word of its recovery"
    ESCALATED_ONCE = "no doubled escalation left standing"
    ACKNOWLEDGED = "no escalation begun after an acknowledgement was stored"
    CAP = "the bill never above the cap"
    LEDGER = "the bill never above the ledger"
    STAYS_UP = "no running process ends by itself"


@dataclass(frozen=True)
class Breach:
    promise: Promise
    evidence: str
