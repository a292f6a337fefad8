"""The source that is to be watched, as the watch would see it now."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from bot.agent.tool import ToolError
from bot.config.expressions import Expression
from bot.config.shared import Shared
from bot.config.sources import Source
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.sources.errors import SourceError
from bot.sources.reader import Look
from bot.store.tables import Json


@dataclass(frozen=True)
class Subject:
    name: str
    source: Source
    shared: Shared  # with the source of a pasted link
    audience: Audience  # the watch's, which need not be that of the conversation
    look: Look
    at: datetime
    samples: list[Json]  # its items; or if it is empty, those of the kept week
    count: Callable[[str], int]  # of any source, for the expression

    @classmethod
    def read(cls, job: Job, name: str, shared: Shared, audience: Audience) -> "Subject":
        """Raises ToolError."""
        services, at = job.services, job.now
        zone = services.people.zone(audience.asker)

        def look_at(source: str, fresh_since: datetime | None = at) -> Look:
            try:
                return services.sources.look(source, shared, audience=audience, zone=zone, fresh_since=fresh_since)
            except SourceError as error:
                raise ToolError(f"Not proposed, as {source} could not be read: {error}") from None

        looks = {name: look_at(name, None)}

        def count(source: str) -> int:
            if source not in looks:
                looks[source] = look_at(source)
            return len(looks[source].items)

        past = None if looks[name].items else services.replay.news(name, shared, audience)
        samples = past.items if past else looks[name].items
        return cls(name, services.sources.source(name, shared), shared, audience, looks[name], at, samples, count)

    @property
    def is_link(self) -> bool:
        return self.name in self.shared.linked

    def matching(self, condition: Expression) -> list[Json]:
        """Raises ExpressionError."""
        return [item for item in self.look.items if condition.evaluate(item, self.name, self.at, self.count)]
