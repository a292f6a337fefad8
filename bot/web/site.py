"""What the routes share."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Path, Request

from bot.delivery.people import LOCAL
from bot.operations.ambient import Actor, Ambient
from bot.web.access import Access

SlackHttp = Callable[[Any, Any], tuple[int, Mapping[str, Any], str | bytes]]  # from body and headers
MAX_ID = 2**63 - 1
RowId = Annotated[int, Path(ge=1, le=MAX_ID)]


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
        """Whoever holds the token acts as the owner."""
        return Actor(LOCAL, f"{self.ambient.people.name()} (dashboard)")

    @property
    def reader(self) -> str:
        """Whose private rows may be shown. Other people's DMs are not."""
        return self.ambient.people.owner


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site_of)]


def wants_page(request: Request) -> bool:
    """True for a browser that is loading a page; false for programs, and for the dashboard's own script."""
    return "text/html" in request.headers.get("accept", "")
