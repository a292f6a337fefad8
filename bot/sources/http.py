"""Any web address that answers with JSON, lines, CSV or text."""

from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from bot.config.sources import MAX_ITEMS, HttpSource
from bot.config.templates import render, render_value
from bot.sources import shapes
from bot.sources.errors import SourceError
from bot.sources.items import TOO_MANY
from bot.sources.visit import Found, Visit
from bot.sources.web import Reply, Web
from bot.store.tables import Json

MAX_PAGES = 100


def read(spec: HttpSource, visit: Visit) -> Found:
    first = render(spec.url, visit.times, partial(quote, safe=""))
    web = Web(visit, first, {name: render(value, visit.times) for name, value in spec.headers.items()})
    body = render_value(spec.json_, visit.times)
    items: list[Json] = []
    url, asked = first, set()
    for _ in range(spec.max_pages or MAX_PAGES):
        asked.add(url)
        reply = web.post(url, body) if spec.method == "POST" else web.get(url)
        if reply.status == HTTPStatus.NO_CONTENT:
            return Found(items)
        data = _data(spec, reply)
        following = _following(spec, web, reply, data)
        alone = url == first and following is None
        items += shapes.pick(data, spec.items, spec.id, visit.name if alone else None)
        if len(items) > MAX_ITEMS:
            raise SourceError(TOO_MANY)
        if following is None:
            return Found(items)
        if following in asked:
            raise SourceError("its pages lead round in a circle")
        url = following
    if spec.max_pages is None:
        raise SourceError(f"it has more than the limit of {MAX_PAGES} pages; set 'maxPages' to read only the first")
    return Found(items, complete=False)


def _data(spec: HttpSource, reply: Reply) -> Any:
    text = reply.text
    if spec.format != "text" and shapes.is_web_page(text):
        raise shapes.not_a("lines" if spec.format == "lines" else spec.format.upper(), text)
    return shapes.parse(text, spec.format, spec)


def _following(spec: HttpSource, web: Web, reply: Reply, data: Any) -> str | None:
    """The address of the next page, if there is one."""
    link = shapes.search(spec.next, data) if spec.next else reply.next_link.get("url")
    if not link:
        return None
    if spec.next_param:
        return str(reply.url.copy_set_param(spec.next_param, str(link)))
    if not isinstance(link, str):
        raise SourceError(f"'{spec.next}' is not a link; if it is a cursor or page number, set 'nextParam'")
    return str(web.next_page(reply, link))
