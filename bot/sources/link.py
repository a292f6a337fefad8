"""One reading of a link from chat, whose reply tells whether it is a page, a feed or JSON."""

import re
from contextlib import suppress

from bot.config.sources import Source, Url
from bot.sources import rss, shapes
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.page import NEEDS_SCRIPTS, PageSource
from bot.sources.web import Web
from bot.store.tables import Json

_FEED = re.compile(r"\s*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+<(?:\w+:)?(?:rss|feed|RDF)[\s>]", re.S)


class Link(Source):
    """Its one item has a `kind`, the type of source that would watch it. No file can name it."""

    url: Url
    select: str | None = None
    find: str = ""  # see page_text.read

    def read(self, context: Context) -> list[Json]:
        reply = Web(context, self.url).get(self.url)
        if not self.select:
            if _FEED.match(reply.text[:10_000]):
                return [{"id": "link", "kind": "rss", "entries": [item for _, item in rss.entries_in(reply, context)]}]
            says_json = "json" in reply.headers.get("content-type", "").lower()
            if says_json or reply.text.lstrip().startswith(("{", "[")):
                with suppress(SourceError):
                    return [{"id": "link", "kind": "http", "data": shapes.parse_json(reply.text)}]
        page = PageSource(url=self.url, **({"select": self.select} if self.select else {}))
        found = page.found_in(context, reply, self.find)
        item = page.item(found, context.shared.secrets)
        if not item["text"] and not (self.select and found["lines"] is not None):  # a part may be empty for now
            raise SourceError("the page shows no text" + (NEEDS_SCRIPTS if found.get("scripts") else ""))
        return [item | {"kind": "page", "hints": found.get("hints", {})}]
