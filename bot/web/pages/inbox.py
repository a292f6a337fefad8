"""Messages, cards, follow-ups and replies. With no Slack, this is where people and Ambient talk."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from bot.operations import inbox, stop
from bot.operations.access import MAX_ID, OPERATOR
from bot.operations.press import press
from bot.operations.reply import reply_in_inbox
from bot.operations.resend import resend
from bot.web import threads
from bot.web.render import ThisVisit
from bot.web.site import Before, RowId

router = APIRouter()

APPROVALS_SHOWN = 25


@router.get("/inbox")
def messages(
    visit: ThisVisit, show: Literal["inbox", "everywhere", "undelivered"] | None = None, before: Before = None
) -> Response:
    ambient = visit.ambient
    show = show or ("everywhere" if ambient.people.has_owner else "inbox")
    status = "undelivered" if show == "undelivered" else None
    found, older = threads.recent(ambient, everywhere=show != "inbox", status=status, before=before)
    approvals = [] if before or status else inbox.approvals(ambient, limit=APPROVALS_SHOWN)
    shown_above = {approval.message_id for approval in approvals}
    return visit.page(
        "inbox.html",
        show=show,
        approvals=approvals,
        threads=[
            each for each in found if len(each.lines) > 1 or not each.message or each.message.id not in shown_above
        ],
        older=older,
        follow_ups=stop.follow_ups(ambient, OPERATOR),
    )


@router.get("/inbox/{message_id}")
def thread(visit: ThisVisit, message_id: RowId) -> Response:
    return visit.page("thread.html", thread=threads.around(visit.ambient, message_id))


@router.post("/inbox")
def write(
    visit: ThisVisit, text: Annotated[str, Form()] = "", to: Annotated[int | None, Form(ge=1, le=MAX_ID)] = None
) -> Response:
    reply_in_inbox(visit.ambient, visit.site.actor, text, to)
    return visit.done()


@router.post("/inbox/{message_id}/resend")
def send_again(visit: ThisVisit, message_id: RowId) -> Response:
    resend(visit.ambient, visit.site.actor, message_id)
    return visit.done("It is on its way again.")


@router.post("/press")
def press_button(visit: ThisVisit, button: Annotated[str, Form()]) -> Response:
    """`button` is an action and its value, with a space between."""
    action, _, value = button.partition(" ")
    return visit.done(press(visit.ambient, visit.site.actor, action, value))
