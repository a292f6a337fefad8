"""A card's own page, and deciding, editing or dismissing it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.concurrency import run_in_threadpool

from bot.operations import decide, inbox
from bot.operations.access import NotFound, ids_of
from bot.operations.ambient import Refused
from bot.web.render import ThisVisit
from bot.web.site import RowId

router = APIRouter()

PARAM = "param:"  # before the name of a card's text in its form


@router.get("/approvals/{approval_id}")
def approval(visit: ThisVisit, approval_id: RowId) -> Response:
    card = decide.card_to_decide(visit.ambient, visit.site.actor, approval_id)
    if card.private_to and card.private_to not in ids_of(visit.ambient, visit.site.actor.id):
        raise NotFound(f"There is no approval {approval_id} that you can read.")
    return visit.page("approval.html", approval=inbox.approval_view(card), prefix=PARAM)


@router.post("/approvals/{approval_id}/edit")
async def edit_approval(
    visit: ThisVisit, request: Request, approval_id: RowId, revision: Annotated[int, Form()]
) -> Response:
    form = await request.form()
    changes = {name.removeprefix(PARAM): str(text) for name, text in form.items() if name.startswith(PARAM)}
    decision = await run_in_threadpool(decide.edit, visit.ambient, visit.site.actor, approval_id, changes, revision)
    if not decision.taken:
        raise Refused(decision.text)
    return visit.done(decision.text, go=f"/approvals/{approval_id}")
