"""Triggers whose posts are alerts, which stay open until they recover or nothing watches them any more."""

from collections.abc import Sequence
from functools import cached_property

from sqlmodel import Session

from bot.triggers import plain
from bot.triggers.base import S
from bot.triggers.cursors import News
from bot.triggers.news_work import NewsWork, P
from bot.triggers.open_alerts import OpenAlerts, Wording

HIDDEN = "a rule hides its item"


class AlertWork(NewsWork[S, P]):
    @cached_property
    def alerts(self) -> OpenAlerts:
        return OpenAlerts(self.job, self.trigger, self.spec, self.posts)

    def wording(self, plan: P, news: Sequence[News], line: Wording) -> Wording:
        """How an item's alert reads with no model: by the `message` as it was posted, or else as its `line`."""
        if self.spec.message is None:
            return line
        if self.templates.is_per_item(self.spec.message):
            return lambda finding: self.templates.message([finding], plan.sources)
        whole = self.templates.message([each.finding for each in news], plan.sources)
        return lambda finding: whole if len(news) == 1 else f"{whole} ({plain.name_of(finding)})"

    def close(self, session: Session, plan: P, told: list[News], untold: list[News]) -> None:
        super().close(session, plan, told, untold)
        self.alerts.withdraw(session, [key for move in plan.moves for key in move.gone], "its item is gone")
        self.alerts.withdraw(session, [key for move in plan.moves for key in move.hidden], HIDDEN)
        if plan.baseline:
            self.alerts.withdraw_before(session, plan.looked_at, "its trigger now reads something else")
