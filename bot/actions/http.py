"""The `http` action: one request, never repeated or redirected."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote

from bot.actions.params import Context, excerpt, fill, one_line
from bot.actions.result import MAX_READ_BYTES, ActionError, Result
from bot.config.actions import HttpAction
from bot.config.templates import render, render_value

if TYPE_CHECKING:
    import httpx2

_GATEWAY_GAVE_UP = (502, 504)  # the server behind it may have done the work
_URLENCODE = re.compile(r"\|\s*urlencode\s*(?=-?\}\})")
# For the card, a variable may stand for any part of a URL. The request is also built, and checked, with its value.
_PAST_THE_HOST = re.compile(r"\w+://[^/?#]+[/?#]|.*\$\{")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: str | None
    timeout: float

    @classmethod
    def of(cls, spec: HttpAction, context: Context) -> "Request":
        url = fill(_URLENCODE.sub("", spec.url), context, _quote_for_url).strip()
        headers = {name: one_line(render(value, context)) for name, value in spec.headers.items()}
        body = None
        if spec.json_ is not None:
            body = json.dumps(render_value(spec.json_, context), ensure_ascii=False, indent=2, default=str)
        return cls(spec.method, url, headers, body, spec.timeout.total_seconds())

    def show(self) -> str:
        head = "\n".join([f"{self.method} {self.url}", *(f"{name}: {value}" for name, value in self.headers.items())])
        return head if self.body is None else f"{head}\n\n{self.body}"

    def perform(self) -> Result:
        import httpx2

        not_sent = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol
        malformed = httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError
        deadline = time.monotonic() + self.timeout
        try:
            headers = httpx2.Headers(self.headers, encoding="utf-8")
            if self.body is not None:
                headers.setdefault("Content-Type", "application/json")
            with httpx2.stream(
                self.method, self.url, headers=headers, content=self.body, timeout=self.timeout
            ) as reply:
                return _judge(reply, _read(reply, deadline))
        except (*not_sent, *malformed) as error:
            return Result(False, f"The request was not sent: {error or type(error).__name__}")
        except httpx2.TimeoutException:
            return Result(False, f"No answer came within {self.timeout:g} s.", unknown=True)
        except httpx2.HTTPError as error:
            return Result(False, f"The connection broke before an answer came: {error}", unknown=True)


def _quote_for_url(before: str, value: str) -> str:
    if not _PAST_THE_HOST.match(before):
        raise ActionError("a param cannot be part of the URL's host; put a / before it")
    if not re.search(r"[?#]", before) and value in ("", ".", "..") and re.search(r"/\.?$", before):
        raise ActionError(f"{excerpt(value)} in the URL's path would lead to another resource")
    return quote(value, safe="")


def _read(reply: "httpx2.Response", deadline: float) -> str:
    """As much of the body as comes in time. The status has already said what happened."""
    import httpx2

    body = bytearray()
    with suppress(httpx2.HTTPError):
        for chunk in reply.iter_bytes():
            body += chunk[: MAX_READ_BYTES - len(body)]
            if len(body) >= MAX_READ_BYTES or time.monotonic() > deadline:
                break
    return body.decode(errors="replace")


def _judge(reply: "httpx2.Response", body: str) -> Result:
    status = f"HTTP {reply.status_code} {reply.reason_phrase}".strip()
    if reply.is_redirect:
        # Some servers redirect once the work is done, and others in place of doing it.
        where = reply.headers.get("location", "another address")
        return Result(False, f"{status}\nThe redirect to {where} was not followed.", unknown=True)
    return Result(reply.is_success, f"{status}\n{body}", unknown=reply.status_code in _GATEWAY_GAVE_UP)
