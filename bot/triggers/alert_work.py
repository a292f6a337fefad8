"""Triggers whose posts are alerts, which stay open until they recover or nothing watches them any more."""

from functools import cached_property

from sqlmodel import Session

from bot.triggers.base import S
from bot.triggers.cursors import News
from bot.triggers.news_work import NewsWork, P
from bot.triggers.open_alerts import OpenAlerts

HIDDEN = "a rule hides its item"


class AlertWork(NewsWork[S, P]):
    @cached_property
    def alerts(self) -> OpenAlerts:
        return OpenAlerts(self.job, self.trigger, self.spec, self.posts)

    def close(self, session: Session, plan: P, told: list[News], untold: list[News]) -> None:
        super().close(session, plan, told, untold)
        self.alerts.withdraw(session, [key for move in plan.moves for key in move.gone], "its item is gone")
        self.alerts.withdraw(session, [key for move in plan.moves for key in move.hidden], HIDDEN)
        if plan.baseline:
            self.alerts.withdraw_before(session, plan.looked_at, "its trigger now reads something else")
