"""Reading a source for a person. No cursor moves."""

from bot.config.sources import BUILT_IN_SOURCES
from bot.operations.access import NotFound, offer
from bot.operations.ambient import Ambient, Refused
from bot.people.audience import Audience
from bot.sources.errors import SourceError
from bot.sources.reader import Look


def look(ambient: Ambient, source: str) -> Look:
    """For the operator, who sees the owner's private rows of the built-in sources."""
    with ambient.db.read() as session:
        shared = ambient.services.catalog.shared(session)
    sources = ambient.services.sources
    if problem := shared.problems.get(("sources", source)):
        raise Refused(f"The source {source} cannot be used: {problem}")
    if source not in (names := sources.names(shared)) and source not in BUILT_IN_SOURCES:
        raise NotFound(f"There is no source named '{source}'{offer(source, names)}")
    audience = Audience(ambient.people, reader=ambient.people.owner)
    try:
        return sources.look(source, shared, audience=audience, zone=ambient.people.zone())
    except SourceError as error:
        raise Refused(f"Could not read {source}: {error}") from error
