"""What the routes share."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request

from bot.operations.access import MAX_ID
from bot.operations.ambient import Actor, Ambient
from bot.people.directory import LOCAL
from bot.web.access import Access

SlackHttp = Callable[[Any, Any], tuple[int, Mapping[str, Any], str | bytes]]  # from body and headers
RowId = Annotated[int, Path(ge=1, le=MAX_ID)]
Before = Annotated[int | None, Query(ge=1, le=MAX_ID, description="For the next page: the last id of this one")]


@dataclass(frozen=True)
class Site:
    ambient: Ambient
    access: Access
    healthy: Callable[[], str | None]
    slack_http: SlackHttp | None = None
    demo: bool = False
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def actor(self) -> Actor:
        """Whoever holds the token acts as the owner, and so cannot read other people's DMs."""
        return Actor(LOCAL, self.ambient.people.name())


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site_of)]


def wants_page(request: Request) -> bool:
    """True for a browser that is loading a page; false for programs, and for the dashboard's own script."""
    return "text/html" in request.headers.get("accept", "")
