"""Is it healthy, what has it spent, what waits on me, and what comes next?"""

from collections import Counter

from fastapi import APIRouter, Response

from bot.agent.availability import variable_in
from bot.operations import attention, budget, figures, inbox, listing, models_in_use
from bot.operations.standing import IN_TROUBLE
from bot.web import agenda, charts
from bot.web.render import ThisVisit

router = APIRouter()

TROUBLES_SHOWN = 5
APPROVALS_SHOWN = 3
SPENDERS_SHOWN = 3


@router.get("/")
def overview(visit: ThisVisit) -> Response:
    ambient = visit.ambient
    today, days, triggers = budget.budget(ambient), budget.history(ambient), listing.triggers(ambient)
    troubled = [each for each in triggers if each.standing in IN_TROUBLE]
    spenders, others = figures.shares(today, budget.spenders(ambient, limit=SPENDERS_SHOWN))
    return visit.page(
        "overview.html",
        budget=today,
        shown=figures.today(today),
        burndown=charts.burndown(today, budget.burndown(ambient), ambient.now),
        month=charts.bars(days, today.cap),
        totals=figures.period(days),
        spenders=spenders,
        others=others,
        standings=Counter(each.standing for each in triggers),
        troubled=troubled[:TROUBLES_SHOWN],
        troubled_count=len(troubled),
        failed=attention.failed_actions(ambient),
        approvals=inbox.approvals(ambient, limit=APPROVALS_SHOWN),
        agenda=agenda.next_day(ambient),
        needed_variable=variable_in(lack) if (lack := models_in_use.lack(ambient)) else None,
    )
