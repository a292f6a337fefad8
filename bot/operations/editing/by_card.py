"""The ✅ on a card that changes when a trigger of the file runs.

The file is written before the decision is committed. After a crash between the two the card still waits, and the next
✅ finds that the file says so already.
"""

import os
from datetime import datetime
from pathlib import Path

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.config.document import FileError
from bot.config.editing import timing
from bot.config.editing.timing import CannotEdit
from bot.config.load import load
from bot.engine.placing import Placing
from bot.operations.ambient import Ambient, Refused
from bot.operations.editing import files, saving, versions
from bot.store.tables import Approval, Json


def apply_decision(session: Session, now: datetime, ambient: Ambient, approval: Approval) -> None:
    if approval.status != "approved":
        return
    try:
        result = Result(True, _edit(session, now, ambient, approval.proposal))
    except (CannotEdit, FileError, Refused) as error:
        result = Result(False, f"Nothing was written: {str(error).removesuffix(files.DOWNLOAD).rstrip('. ')}.")
    except files.Conflict:
        result = Result(False, "Nothing was written: somebody saved the file at the same moment. Ask me again.")
    cards.report(session, now, approval.id, result)


def _edit(session: Session, now: datetime, ambient: Ambient, proposal: Json) -> str:
    settings, name, change = ambient.settings, proposal["name"], proposal["change"]
    timing.require_editable(settings, proposal["file"])
    its_file = settings.triggers.with_name(proposal["file"])
    if not its_file.exists():
        raise CannotEdit(f"{its_file.name} is not on the machine that took this decision")
    saving.take_turn(session)
    read = {path: files.read(path) for path in (settings.triggers, its_file)}
    loaded = load(settings.triggers, settings, {path.name: each.text for path, each in read.items() if each.version})
    entry = timing.entry_named(loaded, name, its_file.name)
    path = timing.file_of(settings, entry)
    says = [timing.in_camel_case(each.raw) for each in Placing(ambient.people, loaded.shared).place(entry)]
    if timing.changed(proposal["entry"], change) in says:
        return f"{path.name} says so already."
    if timing.in_camel_case(proposal["entry"]) not in says:
        raise CannotEdit(f"the entry of {name} has changed since this card was made. Ask me again")
    if _is_read_only(path):
        raise CannotEdit(f"{path.name} is read-only")
    text = timing.rewritten(settings, loaded, entry, read[path].text, change)
    not_kept = saving.save(session, now, path, read[path], text)
    before = f"could not be kept: {not_kept}" if not_kept else f"is kept in {versions.FOLDER}"
    return f"{path.name} is saved, and takes effect in a few seconds. The version before {before}."


def _is_read_only(path: Path) -> bool:
    """A save replaces the file, which its own mode would not prevent; and for root, `os.access` ignores the mode."""
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
