"""The list of triggers, a page for each, and the switch that pauses them all."""

from collections.abc import Callable
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from bot.config.triggers import copy_name
from bot.operations import inbox, listing, pause
from bot.operations.dry_run import dry_run
from bot.operations.goals import goals
from bot.operations.listing import TriggerView
from bot.operations.wake import wake
from bot.web.editing.document import paths
from bot.web.render import ThisVisit

router = APIRouter()

PAGE = 100
RUNS_SHOWN = 20
Shown = Literal["all", "failing", "disabled", "off"]
LISTS: dict[Shown, Callable[[TriggerView], bool]] = {
    "all": lambda trigger: True,
    "failing": lambda trigger: trigger.health in ("amber", "red"),
    "disabled": lambda trigger: trigger.disabled,
    "off": lambda trigger: trigger.health == "grey" and not trigger.disabled,
}


@router.get("/triggers")
def triggers(visit: ThisVisit, show: Shown = "all", q: str = "", page: Annotated[int, Query(ge=1)] = 1) -> Response:
    found = [each for each in listing.triggers(visit.ambient) if q.strip().casefold() in each.name.casefold()]
    lists = {name: list(filter(belongs, found)) for name, belongs in LISTS.items()}
    return visit.page(
        "triggers.html",
        triggers=lists[show][(page - 1) * PAGE : page * PAGE],
        counts={name: len(members) for name, members in lists.items()},
        pages=-(-len(lists[show]) // PAGE),
        show=show,
        q=q,
        page=page,
    )


@router.get("/triggers/{name:path}")
def trigger(visit: ThisVisit, name: str) -> Response:
    view, editable = listing.trigger(visit.ambient, name), paths(visit.ambient.settings).items()
    if view.file and view.person and view.name.casefold() != name.strip().casefold():  # an entry with `forEach`
        return RedirectResponse(f"/triggers?{urlencode({'q': copy_name(name, '')})}", 303)
    return visit.page(
        "trigger.html",
        trigger=view,
        editor=next((key for key, path in editable if path.name == view.file), None),
        goal=next((each for each in goals(visit.ambient) if each.trigger == name), None)
        if view.type == "goal"
        else None,
        runs=listing.runs(visit.ambient, name=view.name, limit=RUNS_SHOWN),
        posts=inbox.inbox(visit.ambient, trigger=view.name, everywhere=True, limit=1),
    )


@router.post("/triggers/{name:path}/wake")
def wake_trigger(
    visit: ThisVisit,
    name: str,
    text: Annotated[str, Form()] = "",
    when: Annotated[Literal["now", "next"], Form()] = "now",
) -> Response:
    run = wake(visit.ambient, visit.site.actor, name, text, at_next=when == "next")
    return visit.done(f"Woke {name}." if run else f"{name} gets your text at its next run.")


@router.post("/triggers/{name:path}/dry-run")
def dry_run_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.page("dry_run.html", dry=dry_run(visit.ambient, name))


@router.post("/triggers/{name:path}/pause")
def pause_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.done(pause.pause(visit.ambient, visit.site.actor, name))


@router.post("/triggers/{name:path}/resume")
def resume_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.done(pause.resume(visit.ambient, visit.site.actor, name))


@router.post("/pause")
def pause_everything(visit: ThisVisit) -> Response:
    return visit.done(pause.pause(visit.ambient, visit.site.actor))


@router.post("/resume")
def resume_everything(visit: ThisVisit) -> Response:
    return visit.done(pause.resume(visit.ambient, visit.site.actor))
