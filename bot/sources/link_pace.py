"""A link from chat is read at most every 15 minutes, however many watches and processes want it.

Its last reply, or failure, is kept in the database for that long. Whoever asks by hand calls `forget` first.
"""

import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import datetime, timedelta

from pydantic import BaseModel
from sqlmodel import Session, col, delete

from bot.clock import iso
from bot.config.secrets import scrub
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.store import values
from bot.store.catalog import digest
from bot.store.database import Database
from bot.store.tables import Value

EVERY = timedelta(minutes=15)
EARLY = timedelta(seconds=20)  # so that a look which began late does not cost the next its turn
POLL_SECONDS = 0.1  # while another reads it

_PREFIX = "link:"


class KeptReply(BaseModel):
    url: str  # after redirects
    headers: dict[str, str]
    packed: str

    @classmethod
    def of(cls, url: str, headers: dict[str, str], body: bytes, secrets: frozenset[str]) -> "KeptReply":
        clean = scrub(body.decode("latin-1"), secrets).encode("latin-1")
        headers = {name: scrub(value, secrets) for name, value in headers.items()}
        return cls(url=scrub(url, secrets), headers=headers, packed=b64encode(zlib.compress(clean)).decode())

    @property
    def body(self) -> bytes:
        return zlib.decompress(b64decode(self.packed))


class _Reading(BaseModel):
    """With neither a reply nor an error, it is under way."""

    at: datetime
    reply: KeptReply | None = None
    error: tuple[str, datetime | None, int | None] | None = None  # the arguments of a SourceError


def paced(context: Context, link: str, url: str, read: Callable[[], KeptReply]) -> KeptReply:
    """`url` is the link, or one of its next pages. Raises SourceError."""
    key = _keys_of(link) + digest([url, context.shared.web.allow])  # what that let in serves nobody without it
    while (reading := _last_or_claim(context, key)) is not None:
        if reading.error:
            raise SourceError(*reading.error)
        if reading.reply:
            context.spend(len(reading.reply.body))
            return reading.reply
        time.sleep(min(POLL_SECONDS, context.seconds_left()))
    reading = _Reading(at=context.now)
    try:
        reading.reply = read()
        return reading.reply
    except SourceError as error:
        reading.error = context.excerpt(error), error.retry_at, error.status
        raise
    finally:
        with context.db.write() as session:
            _keep(session, key, reading)


def forget(db: Database, link: str) -> None:
    with db.write() as session:
        session.exec(delete(Value).where(col(Value.key).startswith(_keys_of(link))))


def prune(session: Session, now: datetime) -> None:
    is_old = col(Value.value)["at"].as_string() < iso(now - EVERY)
    session.exec(delete(Value).where(col(Value.key).startswith(_PREFIX), is_old))


def _last_or_claim(context: Context, key: str) -> _Reading | None:
    """None if it is this look's turn to read. So it is, too, once a reader has outlasted its deadline."""
    with context.db.write() as session:
        values.lock(session, _PREFIX)
        if kept := values.get(session, key):
            last = _Reading.model_validate(kept)
            holds_for = EVERY - EARLY if last.reply or last.error else context.source.timeout
            if abs(context.now - last.at) < holds_for:
                return last
        _keep(session, key, _Reading(at=context.now))
        return None


def _keep(session: Session, key: str, reading: _Reading) -> None:
    values.put(session, key, reading.model_dump(mode="json") | {"at": iso(reading.at)})


def _keys_of(link: str) -> str:
    return f"{_PREFIX}{digest(link.partition('#')[0])}:"
