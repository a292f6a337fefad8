"""The HTTP client that an action gets as `context.http`."""

import logging
from typing import Any

import httpx2

from bot.actions.result import OutcomeUnknown
from bot.deadline import NO_KEEP_ALIVE

MAX_REPLY_BYTES = 20_000_000

_OF_THE_PACKED_BODY = (b"content-encoding", b"content-length", b"transfer-encoding")


class LimitedClient(httpx2.Client):
    def __init__(self, timeout: float) -> None:
        logging.getLogger("httpx2").setLevel(logging.WARNING)  # below that it logs each URL, and some are secrets
        super().__init__(timeout=timeout, headers={"User-Agent": "Ambient", **NO_KEEP_ALIVE})

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        options["stream"] = True
        reply, body = super().send(request, **options), bytearray()
        try:
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise OutcomeUnknown(f"The reply is larger than the limit of {MAX_REPLY_BYTES // 10**6} MB.")
        finally:
            reply.close()
        headers = [(name, value) for name, value in reply.headers.raw if name.lower() not in _OF_THE_PACKED_BODY]
        return httpx2.Response(reply.status_code, headers=headers, content=bytes(body), request=reply.request)
