"""Any web address that answers with JSON, lines, CSV or text."""

from functools import partial
from http import HTTPStatus
from typing import Any, Literal, Self
from urllib.parse import quote

from pydantic import Field, model_validator

from bot.config.fields import ConfigError
from bot.config.sources import (
    MAX_ITEMS,
    Format,
    Headers,
    JsonPath,
    TextSource,
    Url,
)
from bot.config.templates import render, render_value
from bot.sources import shapes
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.items import TOO_MANY
from bot.sources.web import Reply, Web
from bot.store.tables import Json

MAX_PAGES = 100


class HttpSource(TextSource):
    """Any web address that answers with JSON, lines, CSV or text."""

    templated = ("url", "headers", "json_")

    type: Literal["http"] = "http"
    url: Url = Field(description="The address. It may use `now`, `last_run` and `person`.")
    method: Literal["GET", "POST"] = Field(default="GET", description="POST is for query APIs, such as GraphQL.")
    headers: Headers = Field(default_factory=dict)
    json_: Any = Field(default=None, description="The body of a POST.")
    format: Format = Field(default="json", description="How to read the reply.")
    next: JsonPath | None = Field(
        default=None, description="Where the reply holds the next page's address. By default, the Link header."
    )
    next_param: str | None = Field(
        default=None, description="`next` is a cursor or page number, to be sent as this query parameter."
    )
    max_pages: int | None = Field(default=None, ge=1, le=100, description="Read only this many pages.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.json_ is not None and self.method != "POST":
            raise ConfigError("'json' needs method: POST", ("json",))
        if self.next_param and not self.next:
            raise ConfigError("'nextParam' needs 'next', which says where the reply holds the cursor", ("nextParam",))
        return self

    def read(self, context: Context) -> list[Json]:
        first = render(self.url, context.values, partial(quote, safe=""))
        web = Web(context, first, {name: render(value, context.values) for name, value in self.headers.items()})
        body = render_value(self.json_, context.values)
        items: list[Json] = []
        url, asked = first, set()
        for _ in range(self.max_pages or MAX_PAGES):
            asked.add(url)
            reply = web.post(url, body) if self.method == "POST" else web.get(url)
            if reply.status == HTTPStatus.NO_CONTENT:
                return items
            data = _data(self, reply)
            following = _following(self, web, reply, data)
            alone = url == first and following is None
            items += shapes.pick(data, self.items, self.id, context.name if alone else None)
            if len(items) > MAX_ITEMS:
                raise SourceError(TOO_MANY)
            if following is None:
                return items
            if following in asked:
                raise SourceError("its pages lead round in a circle")
            url = following
        if self.max_pages is None:
            raise SourceError(f"it has more than the limit of {MAX_PAGES} pages; set 'maxPages' to read only the first")
        context.leave_out()
        return items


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
