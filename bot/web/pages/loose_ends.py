"""The alerts, questions and promises that are open, and those that were closed lately."""

from fastapi import APIRouter, Response

from bot.operations import loose_ends
from bot.web.render import ThisVisit

router = APIRouter(prefix="/loose-ends")

MAX_SHOWN = 200


@router.get("")
def open_ones(visit: ThisVisit, closed: bool = False) -> Response:
    ambient = visit.ambient
    found, now, zone = loose_ends.listed(ambient, closed=closed), ambient.now, ambient.people.zone()
    rows = [(end, end.details(now, zone)) for end in found[:MAX_SHOWN]]
    return visit.page("loose_ends.html", rows=rows, more=len(found) - len(rows), closed=closed)
