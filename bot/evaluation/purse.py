"""The money of one evaluation: one limit for all its cases, models and virtual days."""

from dataclasses import dataclass


@dataclass
class Purse:
    """In micro-dollars. Requests go one at a time."""

    limit: int
    spent: int = 0  # a request whose bill is not known counts at its worst case

    def reserve(self, worst_case: int) -> bool:
        """It counts as spent until it is settled, so that no way of ending can lose it."""
        if worst_case and self.spent + worst_case > self.limit:
            return False
        self.spent += worst_case
        return True

    def settle(self, worst_case: int, cost: int) -> None:
        self.spent += cost - worst_case
