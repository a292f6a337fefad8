"""Taking the words of a deleted message out of its loose end, and out of the records of runs that have read it."""

from typing import Any

from sqlalchemy import String, cast
from sqlmodel import Session, col, select

from bot.store.tables import LooseEnd, Phase, Run

ERASED = "(It is no longer kept, as it quoted a message that was deleted.)"


def erase(session: Session, end: LooseEnd) -> None:
    """It is locked. Wherever a run was given its words, its permalink stands with them."""
    if not end.title:
        return
    end.title, link = "", f"/{end.channel}/p{(end.ts or '').replace('.', '')}"
    since_then = Run.phase == Phase.DONE, Run.updated_at >= end.opened_at
    query = select(Run).where(*since_then, cast(col(Run.record), String).contains(link))
    for run in session.exec(query.order_by(col(Run.id)).with_for_update()).all():
        record = {key: part for key, part in run.record.items() if key != "check"}  # which names items by their titles
        run.record = _without(record, link)


def _without(data: Any, link: str) -> Any:
    if isinstance(data, dict):
        return {key: _without(value, link) for key, value in data.items()}
    if isinstance(data, list):
        return [_without(each, link) for each in data]
    return ERASED if isinstance(data, str) and link in data else data
