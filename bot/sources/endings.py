"""Asking a source what became of items that have left its list."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Protocol, runtime_checkable

from bot.config.shared import Shared
from bot.config.sources import Source
from bot.registry import is_plug_in
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.kept import Kept
from bot.sources.reader import SourceReader
from bot.store.tables import Json

MAX_ASKED = 20  # items of one source in one run, at a request each
TIMEOUT = timedelta(seconds=10)  # for all of them
ENOUGH_SECONDS = 2  # to begin another request


@runtime_checkable
class KnowsEndings(Protocol):
    def ending_of(self, context: Context, item_id: str) -> str | None:
        """Such as "merged", from at most one request. Raises SourceError."""


class _Endings(Source):
    """Read as a source is, so that it has a deadline, and a simulation asks nothing of the service."""

    of: Source
    ids: list[str]

    def read(self, context: Context) -> Iterator[Json]:
        """What was learnt before a failure stands. A service that refuses or is down is not asked again."""
        assert isinstance(self.of, KnowsEndings)
        for item_id in self.ids:
            try:
                yield {"id": item_id, "ending": self.of.ending_of(context, item_id)}
                if context.seconds_left() < ENOUGH_SECONDS:
                    return
            except SourceError as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    return


def endings(reader: SourceReader, name: str, shared: Shared, ids: Sequence[str]) -> dict[str, str]:
    """By id, for those of which the source can tell. It never fails."""
    source, now = reader.source(name, shared), reader.clock.now()
    if not ids or is_plug_in(type(source)) or not isinstance(source, KnowsEndings):
        return {}
    asking = _Endings(type=source.type, of=source, ids=list(ids[:MAX_ASKED]))
    asking = asking.model_copy(update={"timeout": min(source.timeout, TIMEOUT)})
    context = Context(
        f"{name}: endings", asking, shared, reader.settings, reader.db, now, now, None, None, None, Kept(0)
    )
    try:
        return {each["id"]: each["ending"] for each in reader.fetch(context) if each["ending"]}
    except SourceError:
        return {}
