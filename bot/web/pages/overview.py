"""Is it healthy, what has it spent, what waits on me, and what comes next?"""

from collections import Counter

from fastapi import APIRouter, Response

from bot.operations import budget, inbox, listing
from bot.web import agenda, charts
from bot.web.render import ThisVisit

router = APIRouter()

TROUBLES_SHOWN = 5
APPROVALS_SHOWN = 3
TOLD_BY_TRIGGERS = ("disabled:", "failing:")  # notices that would repeat a trigger's own line


@router.get("/")
def overview(visit: ThisVisit) -> Response:
    ambient = visit.ambient
    today, triggers = budget.budget(ambient), listing.triggers(ambient)
    troubled = [each for each in triggers if each.disabled or each.health in ("amber", "red")]
    return visit.page(
        "overview.html",
        budget=today,
        burndown=charts.burndown(today, budget.burndown(ambient), ambient.now),
        month=charts.bars(budget.history(ambient), today.cap),
        spenders=budget.spenders(ambient, limit=3),
        colours=Counter(each.health for each in triggers),
        troubled=troubled[:TROUBLES_SHOWN],
        troubled_count=len(troubled),
        notices=[each for each in listing.status(ambient).notices if not each.key.startswith(TOLD_BY_TRIGGERS)],
        approvals=inbox.approvals(ambient, limit=APPROVALS_SHOWN),
        agenda=agenda.next_day(ambient),
        has_model=ambient.services.model is not None,
    )
