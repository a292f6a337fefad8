"""The editor's work in progress. It travels in the form, so nothing reaches the disk before a review."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from bot.config.load import Entry
from bot.operations.ambient import Refused
from bot.operations.draft import needed_variable
from bot.operations.editing import files
from bot.web.editing import forms
from bot.web.editing.diff import Line, diff
from bot.web.editing.document import Document, Key, paths
from bot.web.editing.effects import effects_of
from bot.web.editing.failures import failures_in
from bot.web.editing.merge import Part, merge
from bot.web.editing.places import Place, places_of, source_place
from bot.web.render import ThisVisit, Visit

MAX_LISTED = 100  # entries in the preview
VIEWS = ("edit", "split", "preview")


@dataclass(frozen=True)
class OpenForm:
    """The form of one entry, with its secrets hidden."""

    typed: forms.Fields
    was: forms.Fields | None  # when it was opened

    def over(self, entry: forms.Fields) -> forms.Fields:
        """A field that was left alone does not undo what has changed in the text since."""
        typed, was = self.typed, self.was
        if was is None:
            return typed
        timed = entry if (typed.pace, typed.when) == (was.pace, was.when) else typed
        prompt = entry.prompt if typed.prompt == was.prompt else typed.prompt
        return replace(typed, pace=timed.pace, when=timed.when, prompt=prompt)

    def clashes(self, entry: forms.Fields) -> list[str]:
        """What the text now says for each field that was changed both there and here."""
        sides = [
            (f"{each.pace}: {each.when}", f"prompt: {each.prompt}") for each in (self.typed, self.was or entry, entry)
        ]
        return [theirs for mine, was, theirs in zip(*sides, strict=True) if len({mine, was, theirs}) == len(sides)]


@dataclass
class Sheet:
    """A document, with the text that the browser holds and the version of the file that it came from."""

    visit: Visit
    document: Document
    text: str
    version: str
    wish: str = ""
    view: str = "split"
    form: OpenForm | None = None
    focus: str = ""  # the trigger to point out, or `source` and a source's name with a space between
    merged: list[Line] | None = None  # what the file's own changes did to the text, if they came in just now

    @property
    def shown(self) -> str:
        return self.document.mask.hide(self.text)

    @property
    def unsaved(self) -> bool:
        return self.text != self.document.disk.text

    @property
    def behind(self) -> bool:
        return self.version != self.document.disk.version

    def parts(self, theirs: str) -> list[Part]:
        """The text merged with another, both with their secrets hidden."""
        return merge(self.document.base(self.version), self.shown, theirs)

    def catch_up(self) -> bool:
        """Take in what has changed in the file. False, with nothing taken in, if any of it clashes with the text."""
        if not self.behind:
            return True
        document, before = self.document, self.shown
        if document.disk.version:  # a file that is gone takes nothing with it
            parts = self.parts(document.mask.hide(document.disk.text))
            if not all(isinstance(part, str) for part in parts):
                return False
            self.text = document.mask.restore(files.tidy("".join(map(str, parts))))
        self.version, self.merged = document.hand_out(), diff(before, self.shown)
        return True

    def open_form(self, name: str) -> None:
        """With no name, an empty one."""
        entry = self._entries().get(name)
        if entry or not name:
            fields = self._fields_of(entry)
            self.form = OpenForm(fields, fields)

    def close_form(self) -> None:
        """Put what was typed in the form in the text. Raises Refused, and the form then stays open."""
        if self.form and self.form.typed != self.form.was:
            self.catch_up()
            restore = self.document.mask.restore
            entry = self._entries().get(restore(self.form.typed.entry))
            new = self._over(self.form, self._fields_of(entry)) if entry else self.form.typed
            fields = forms.Fields(*map(restore, (new.entry, new.name, new.pace, new.when, new.prompt)))
            self.text = forms.apply(self.document, self.text, fields)
        self.form = None

    def edit(self, problem: str = "") -> Response:
        """The editor itself."""
        return self.page(
            "editor.html",
            400 if problem else 200,
            problem=problem,
            paces=self._paces(self.form.typed) if self.form else [],
            labels=forms.LABELS,
            views=VIEWS,
            places=self._places(),
            posted=self.visit.request.method == "POST",
        )

    def preview(self) -> Response:
        return self.visit.part("editor_side.html", **self._context(), places=self._places())

    def review(self, status_code: int = 200) -> Response:
        """Exactly what Save would write, or else the clashes that must be settled first."""
        if not self.catch_up():
            return self.conflict()
        document = self.document
        lines = diff(document.mask.hide(document.disk.text), self.shown)
        effects, one_way = effects_of(document, self.text), document.is_one_way(self.text)
        return self.page("editor_review.html", status_code, lines=lines, effects=effects, one_way=one_way)

    def conflict(self) -> Response:
        parts = self.parts(self.document.mask.hide(self.document.disk.text))
        known = self.document.base(self.version) is not None
        return self.page("editor_conflict.html", 409, parts=parts, theirs=self.document.hand_out(), known=known)

    def page(self, template: str, status_code: int = 200, **context: Any) -> Response:
        return self.visit.page(template, status_code, **self._context(), **context)

    def _over(self, form: OpenForm, entry: forms.Fields) -> forms.Fields:
        """Refused once if it would undo a change that the person has not seen."""
        self.form = OpenForm(form.over(entry), entry)
        if clashes := form.clashes(entry):
            now = " and ".join(f"“{each}”" for each in clashes)
            raise Refused(f"Since you opened the form, the text has come to say {now}. Press again to replace that.")
        return self.form.typed

    def _entries(self) -> dict[str, Entry]:
        verdict = self.document.judge(self.text)
        entries = forms.entries_in(self.document, verdict.loaded) if verdict.report else []
        return {entry.name: entry for entry in entries if forms.has_form(entry)}

    def _fields_of(self, entry: Entry | None) -> forms.Fields:
        real = forms.fields_of(self.document, entry)
        return forms.Fields(*map(self.document.mask.hide, (real.entry, real.name, real.pace, real.when, real.prompt)))

    def _paces(self, typed: forms.Fields) -> list[str]:
        return list(dict.fromkeys([*forms.paces_of(self._entries().get(typed.entry)), typed.pace]))

    def _places(self) -> list[Place]:
        if self.focus.startswith("source "):
            place = source_place(self.document, self.text, self.focus.removeprefix("source "))
            return [place] if place.lines else []
        return places_of(self.document, self.text, self.focus) if self.focus else []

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
            "with_form": set(self._entries()),
            "failures": failures_in(self.visit.ambient, self.document.path),
            "paths": paths(settings),
            "wipes_disk": settings.wipes_disk,
            "needed_variable": needed_variable(self.visit.ambient),
        }


async def _posted(request: Request) -> Mapping[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


Posted = Annotated[Mapping[str, str], Depends(_posted)]


def _sent(visit: ThisVisit, key: Key, posted: Posted) -> Sheet:
    document = Document(visit.site, key)
    text, view = document.real(files.tidy(posted.get("text", ""))), posted.get("view", "")
    typed = _fields(posted, "")
    return Sheet(
        visit,
        document,
        text if text == document.disk.text else files.ended(text),
        posted.get("version", ""),
        wish=posted.get("wish", ""),
        view=view if view in VIEWS else "split",
        form=OpenForm(typed, _fields(posted, "was_")) if typed else None,
        focus=posted.get("focus", ""),
    )


def _fields(posted: Mapping[str, str], prefix: str) -> forms.Fields | None:
    name, pace, when, prompt = (posted.get(prefix + each, "").strip() for each in ("name", "pace", "when", "prompt"))
    if pace and pace not in forms.LABELS:
        raise Refused("That is not a kind of schedule.")
    return forms.Fields(posted.get("entry", ""), name, pace, when, files.tidy(prompt)) if pace else None


Sent = Annotated[Sheet, Depends(_sent)]
