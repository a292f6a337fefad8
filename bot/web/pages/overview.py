"""Is it healthy, what has it spent, what waits on me, and what comes next?"""

from collections import Counter

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from bot.operations import budget, inbox, listing
from bot.web import charts
from bot.web.pulse import pulse
from bot.web.render import ThisVisit
from bot.web.site import TheSite

router = APIRouter()

TROUBLES_SHOWN = 5
APPROVALS_SHOWN = 3
WAKES_SHOWN = 8
TOLD_BY_TRIGGERS = ("disabled:", "failing:")  # notices that would repeat a trigger's own line


@router.get("/")
def overview(visit: ThisVisit) -> Response:
    ambient = visit.ambient
    today, triggers = budget.budget(ambient), listing.triggers(ambient)
    troubled = [each for each in triggers if each.disabled or each.health in ("amber", "red")]
    upcoming = listing.upcoming(ambient, each_once=True)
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
        wakes=[wake for wake in upcoming if not wake.repeats][:WAKES_SHOWN],
        watchers=[wake for wake in upcoming if wake.repeats],
        has_model=ambient.services.model is not None,
    )


@router.get("/pulse")
def beat(site: TheSite) -> Response:
    return PlainTextResponse(pulse(site.ambient))
