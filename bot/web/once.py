"""A form that arrives twice, after a lost reply or a double click, is carried out once and answered alike."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from sqlmodel import col, delete, select, update

from bot.operations.ambient import Ambient, Refused
from bot.store.catalog import digest
from bot.store.database import insert
from bot.store.tables import Event

WAIT_SECONDS = 5.0  # for the first of two to be answered
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Answer:
    said: str
    go: str | None


class Repeated(Exception):
    def __init__(self, answer: Answer) -> None:
        self.answer = answer


async def _key_of(request: Request) -> str | None:
    """`once` is new in each form that a page shows. With other words in its fields, it is another request."""
    form = await request.form()
    if not form.get("once"):
        return None
    return f"form:{digest([request.url.path, sorted((name, str(form[name])) for name in form if name != 'csrf')])}"


FormKey = Annotated[str | None, Depends(_key_of)]


@contextmanager
def first_time(ambient: Ambient, key: str) -> Iterator[None]:
    """Raises Repeated. A form that was refused, or got a page in place of an answer, may be sent again."""
    _claim(ambient, key)
    try:
        yield
    except (Refused, HTTPException, RequestValidationError):
        _release(ambient, key)
        raise
    _release(ambient, key)


def keep_answer(ambient: Ambient, key: str, answer: Answer) -> None:
    with ambient.db.write() as session:
        session.exec(update(Event).where(col(Event.key) == key).values(payload=asdict(answer)))


def _claim(ambient: Ambient, key: str) -> None:
    until = time.monotonic() + WAIT_SECONDS
    while True:
        with ambient.db.write() as session:
            claim = insert(session, Event).values(key=key, source="(form)", payload={}, received_at=ambient.now)
            if session.exec(claim.on_conflict_do_nothing().returning(col(Event.id))).first():
                return
            if answer := session.exec(select(Event.payload).where(Event.key == key)).first():
                raise Repeated(Answer(**answer))
        if time.monotonic() >= until:  # its process broke off, before or after the work
            _release(ambient, key)
            raise Refused("This was sent before, and may have been done. Look at the page; press again to repeat it.")
        time.sleep(_POLL_SECONDS)


def _release(ambient: Ambient, key: str) -> None:
    """Unless it has been answered."""
    with ambient.db.write() as session:
        if not session.exec(select(Event.payload).where(Event.key == key)).first():
            session.exec(delete(Event).where(col(Event.key) == key))
