"""The list of triggers, a page for each, and the switch that pauses them all."""

from typing import Annotated, Literal, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from bot.config.triggers import COPY_MARK, copy_name
from bot.operations import inbox, listing, pause, watches
from bot.operations.access import NotFound
from bot.operations.dry_run import dry_run
from bot.operations.goals import goals
from bot.operations.wake import wake_and_tell
from bot.web.editing.document import paths
from bot.web.render import ThisVisit, trigger_path

router = APIRouter()

PAGE = 100
RUNS_SHOWN = 20
Shown = Literal["all", "failing", "stumbling", "disabled", "off"]
FORMS = ("wake", "dry-run", "pause", "resume", "delete")  # the ends of the addresses of a trigger's forms


@router.get("/triggers")
def triggers(visit: ThisVisit, show: Shown = "all", q: str = "", page: Annotated[int, Query(ge=1)] = 1) -> Response:
    every, part = listing.triggers(visit.ambient), q.strip().casefold()
    lists = {name: [each for each in every if name in ("all", each.standing)] for name in get_args(Shown)}
    found = [each for each in lists[show] if part in each.name.casefold() or part in each.label.casefold()]
    pages = -(-len(found) // PAGE)
    page = max(1, min(page, pages))
    return visit.page(
        "triggers.html",
        triggers=found[(page - 1) * PAGE : page * PAGE],
        counts={name: len(members) for name, members in lists.items()},
        found=len(found),
        pages=pages,
        show=show,
        q=q.strip(),
        page=page,
    )


@router.get("/triggers/{name:path}")
def trigger(visit: ThisVisit, name: str) -> Response:
    try:
        view = listing.trigger(visit.ambient, name)
    except NotFound:
        its_name, _, form = name.rpartition("/")
        if its_name and form in FORMS:  # a form's answer left this in the address bar
            return RedirectResponse(trigger_path(its_name), 303)
        raise
    editable = paths(visit.ambient.settings).items()
    if view.file and view.person and view.name.casefold() != name.strip().casefold():  # an entry with `forEach`
        return RedirectResponse(f"/triggers?{urlencode({'q': copy_name(name, '')})}", 303)
    return visit.page(
        "trigger.html",
        trigger=view,
        editor=next((key for key, path in editable if path.name == view.file), None),
        entry=view.name.rpartition(COPY_MARK)[0] if view.person else view.name,
        yaml=watches.as_yaml(visit.ambient, view.name) if view.watch and view.watch.what else None,
        goal=next((each for each in goals(visit.ambient) if each.trigger == view.name), None)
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
    return visit.done(wake_and_tell(visit.ambient, visit.site.actor, name, text, when == "next", strict=True).said)


@router.post("/triggers/{name:path}/dry-run")
def dry_run_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.page("dry_run.html", dry=dry_run(visit.ambient, name), trigger=listing.trigger(visit.ambient, name))


@router.post("/triggers/{name:path}/pause")
def pause_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.done(pause.pause(visit.ambient, visit.site.actor, name))


@router.post("/triggers/{name:path}/resume")
def resume_trigger(visit: ThisVisit, name: str) -> Response:
    return visit.done(pause.resume(visit.ambient, visit.site.actor, name))


@router.post("/triggers/{name:path}/delete")
def delete_watch(visit: ThisVisit, name: str) -> Response:
    return visit.done(watches.delete(visit.ambient, visit.site.actor, name), go="/triggers")


@router.post("/pause")
def pause_everything(visit: ThisVisit) -> Response:
    return visit.done(pause.pause(visit.ambient, visit.site.actor))


@router.post("/resume")
def resume_everything(visit: ThisVisit) -> Response:
    return visit.done(pause.resume(visit.ambient, visit.site.actor))
