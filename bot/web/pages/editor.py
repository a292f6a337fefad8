"""The editor. Its work in progress travels in the form, so nothing reaches the disk before a review."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Response
from fastapi.responses import RedirectResponse

from bot.config.load import Entry
from bot.operations import draft
from bot.operations.access import NotFound
from bot.operations.ambient import Refused
from bot.web.editing import files, forms
from bot.web.editing.diff import diff
from bot.web.editing.document import Document, Key, paths
from bot.web.rehearsal import WEEK, rehearse
from bot.web.render import ThisVisit, Visit
from bot.web.site import RowId

router = APIRouter(prefix="/editor")

Text = Annotated[str, Form()]
MAX_LISTED = 100  # entries in the preview


class Sheet:
    """A document, with the text that the browser holds and the version of the file that it came from."""

    def __init__(self, visit: Visit, document: Document, text: str, version: str) -> None:
        self.visit, self.document, self.text, self.version = visit, document, text, version

    @property
    def shown(self) -> str:
        return self.document.mask.hide(self.text)

    def page(self, template: str, status_code: int = 200, **context: Any) -> Response:
        return self.visit.page(template, status_code, **self._context(), **context)

    def edit(self, *, problem: str = "", form: forms.Fields | None = None) -> Response:
        """The editor itself, with the form of one entry open or none."""
        entries = {entry.name: entry for entry in self._entries()}
        paces = forms.paces_of(entries.get(form.entry)) if form else ()
        labels = {pace: forms.LABELS[pace] for pace in paces}
        return self.page("editor.html", 400 if problem else 200, problem=problem, form=form, paces=labels)

    def form_for(self, name: str) -> forms.Fields | None:
        """With no name, an empty form."""
        entry = next((entry for entry in self._entries() if entry.name == name), None)
        return forms.fields_of(self.document, entry) if entry or not name else None

    def preview(self) -> Response:
        return self.visit.part("editor_preview.html", **self._context())

    def conflict(self, disk: files.Snapshot) -> Response:
        lines = diff(Document(self.visit.site, self.document.key).mask.hide(disk.text), self.shown)
        return self.page("editor_conflict.html", 409, lines=lines, disk=disk)

    def _entries(self) -> list[Entry]:
        verdict = self.document.judge(self.text)
        return forms.entries_in(self.document, verdict.loaded) if verdict.report else []

    def _context(self) -> dict[str, Any]:
        settings, verdict = self.visit.ambient.settings, self.document.judge(self.text)
        here = (
            [each for each in verdict.report.triggers if each.file == str(self.document.path)] if verdict.report else []
        )
        return {
            "sheet": self,
            "document": self.document,
            "hide": self.document.mask.hide,
            "verdict": verdict,
            "checked": here[:MAX_LISTED],
            "unlisted": len(here[MAX_LISTED:]),
            "with_form": {entry.name for entry in self._entries()},
            "paths": paths(settings),
            "wipes_disk": settings.wipes_disk,
            "has_model": self.visit.ambient.services.model is not None,
        }


def _sent(visit: ThisVisit, key: Key, text: Text = "", version: Text = "") -> Sheet:
    document, text = Document(visit.site, key), files.tidy(text)
    # The loader takes a last line with no end for a file that was cut off.
    return Sheet(visit, document, document.mask.restore(text.removesuffix("\n") + "\n" if text else ""), version)


Sent = Annotated[Sheet, Depends(_sent)]


@router.get("")
def first_file() -> Response:
    return RedirectResponse("/editor/triggers", 303)


@router.get("/drafts/{run_id}")
def drafted(visit: ThisVisit, run_id: RowId) -> Response:
    found = draft.draft(visit.ambient, run_id)
    key = next((key for key, path in paths(visit.ambient.settings).items() if path.name == found.name), None)
    if key is None:
        raise NotFound(f"{found.name} is no longer one of the files here.")
    return visit.page("editor_draft.html", draft=found, key=key, lines=diff(found.before, found.after or found.before))


@router.get("/{key}")
def open_file(visit: ThisVisit, key: Key, entry: str | None = None) -> Response:
    document = Document(visit.site, key)
    sheet = Sheet(visit, document, document.disk.text, document.disk.version)
    return sheet.edit(form=sheet.form_for(entry) if entry else None)


@router.post("/{key}")
def keep_editing(sheet: Sent, open: Text = "") -> Response:
    """`open` is `template`, or `form` and an entry's name with a space between."""
    what, _, name = open.partition(" ")
    if what == "template" and not sheet.text.strip():
        sheet.text = sheet.document.template
    return sheet.edit(form=sheet.form_for(name) if what == "form" else None)


@router.post("/{key}/form")
def apply_form(
    sheet: Sent, entry: Text = "", name: Text = "", pace: Text = "", when: Text = "", prompt: Text = ""
) -> Response:
    if pace not in forms.LABELS:
        raise Refused("That is not a kind of schedule.")
    fields = forms.Fields(entry, name.strip(), pace, when.strip(), files.tidy(prompt).strip())
    try:
        sheet.text = forms.apply(sheet.document, sheet.text, fields)
    except Refused as refusal:
        return sheet.edit(problem=str(refusal), form=fields)
    return sheet.edit()


@router.post("/{key}/preview")
def preview(sheet: Sent) -> Response:
    return sheet.preview()


@router.post("/{key}/review")
def review(sheet: Sent) -> Response:
    document = sheet.document
    if document.disk.version != sheet.version:
        return sheet.conflict(document.disk)
    return sheet.page("editor_review.html", lines=diff(document.mask.hide(document.disk.text), sheet.shown))


@router.post("/{key}/week")
def week(sheet: Sent) -> Response:
    verdict = sheet.document.judge(sheet.text)
    if not verdict.ok:
        raise Refused("Only a text that can be saved is simulated.")
    simulation = rehearse(sheet.visit.ambient, verdict.loaded)
    return sheet.visit.part("editor_week.html", week=simulation, span=WEEK, hide=sheet.document.mask.hide)


@router.post("/{key}/save")
def save(sheet: Sent) -> Response:
    document = sheet.document
    try:
        document.save(sheet.text, sheet.version)
    except files.Conflict as conflict:
        return sheet.conflict(conflict.current)
    except Refused as refusal:
        return sheet.edit(problem=str(refusal))
    return sheet.visit.done(f"Saved {document.path.name}.", go=f"/editor/{document.key}")


@router.post("/{key}/download")
def download(sheet: Sent) -> Response:
    document = sheet.document
    content = document.disk.encode(sheet.text if document.unguarded else sheet.shown)
    disposition = f"attachment; filename*=UTF-8''{quote(document.path.name)}"
    return Response(content, media_type="text/plain", headers={"Content-Disposition": disposition})


@router.post("/{key}/draft")
def ask_for_draft(sheet: Sent, wish: Text = "") -> Response:
    visit, name = sheet.visit, sheet.document.path.name
    try:
        run = draft.ask_for_draft(visit.ambient, visit.site.actor, name, sheet.shown, wish, sheet.version)
    except Refused as refusal:
        return sheet.edit(problem=str(refusal))
    return visit.done(go=f"/editor/drafts/{run.id}")
