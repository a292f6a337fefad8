"""Every run, and its decision record."""

from fastapi import APIRouter, Response

from bot.operations import listing
from bot.operations.access import NotFound
from bot.operations.why import why_run
from bot.store.tables import Outcome, RunKind
from bot.web.render import ThisVisit
from bot.web.site import Before, RowId

router = APIRouter()

PAGE = 50


@router.get("/activity")
def activity(visit: ThisVisit, trigger: str = "", outcome: str = "", kind: str = "", before: Before = None) -> Response:
    try:
        name, problem = trigger.strip() or None, None
        runs = listing.runs(visit.ambient, name=name, outcome=outcome, kind=kind, before=before, limit=PAGE + 1)
    except NotFound as error:
        runs, problem = [], str(error)
    return visit.page(
        "activity.html",
        runs=runs[:PAGE],
        older=runs[PAGE - 1].id if len(runs) > PAGE else None,
        problem=problem,
        filters={"trigger": trigger, "outcome": outcome, "kind": kind},
        outcomes=list(Outcome),
        kinds=list(RunKind),
    )


@router.get("/runs/{run_id}")
def run(visit: ThisVisit, run_id: RowId) -> Response:
    return visit.page("run.html", why=why_run(visit.ambient, run_id))
