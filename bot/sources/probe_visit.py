"""One request of a probe. Whatever becomes of it is a result, and it is over when the source's `timeout` is."""

from __future__ import annotations

import ssl
import time
from collections.abc import Collection, Mapping
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.background import in_background
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.probe_certificates import Certificates
from bot.sources.web import Reply, Web, host_of

if TYPE_CHECKING:
    import httpx2

MAX_BODY_BYTES = 2_000_000


@dataclass(frozen=True)
class Visit:
    reply: Reply | None  # None if no whole one came, and `error` says why
    error: str
    status: int  # 0 if not even that came
    ms: int
    certificates: Certificates


class Visitor(Web):
    _most_bytes = MAX_BODY_BYTES

    def __init__(self, context: Context, url: str, headers: Mapping[str, str], followed: Collection[int]) -> None:
        """`followed` are the statuses of the redirects to follow."""
        super().__init__(context, url, headers)
        self._followed = frozenset(followed)
        self._certificates, self._status = Certificates(), 0

    def visit(self) -> Visit:
        """On a thread of its own, since looking up a name cannot be cut short."""
        seconds = self._context.source.timeout.total_seconds()
        self._client()  # the first takes a while to make, which is not the site's time
        self._context.began = time.monotonic()
        future = in_background(f"probe {self._context.name}", self._reply)
        in_time = wait([future], seconds).done
        elapsed = time.monotonic() - self._context.began
        reply, error = None, f"{host_of(self._home)} did not answer within {seconds:g}s"
        if in_time:
            try:
                reply, error = future.result(), ""
            except SourceError as trouble:
                error = str(trouble) if elapsed < seconds else error
        return Visit(reply, error, self._status, round(elapsed * 1000), self._certificates.copy())

    def _reply(self) -> Reply:
        with self._context.deadline():
            try:
                return self._follow("GET", self._home, {}, None)
            except UnicodeError:
                raise SourceError(f"{host_of(self._home)} leads to a host whose name is not valid") from None

    def _send(self, method: str, url: httpx2.URL, headers: httpx2.Headers, body: bytes | None) -> Reply:
        self._status = 0
        return super()._send(method, url, headers, body)

    def _read(self, response: httpx2.Response) -> bytes:
        self._status = response.status_code
        if response.url.scheme == "https":
            connection = response.extensions["network_stream"].get_extra_info("ssl_object")
            self._certificates.note(host_of(response.url), connection.getpeercert(True), trusted=True)
        return super()._read(response)

    def _unreachable(self, url: httpx2.URL, error: Exception) -> SourceError:
        cause: BaseException = error
        while not isinstance(cause, OSError) and (earlier := cause.__cause__ or cause.__context__):
            cause = earlier
        if isinstance(cause, ssl.SSLCertVerificationError):
            self._read_refused_certificate(url)
            return SourceError(f"the certificate of {host_of(url)} is not valid: {cause.verify_message}")
        if isinstance(cause, ssl.SSLError):
            return SourceError(f"{host_of(url)} cannot be reached over TLS: {cause.reason or type(cause).__name__}")
        return SourceError(f"{host_of(url)} cannot be reached: {getattr(cause, 'strerror', None) or cause}")

    def _read_refused_certificate(self, url: httpx2.URL) -> None:
        """By a handshake that checks nothing, and after which nothing is sent."""
        address = url.raw_host.decode(), url.port or 443
        with suppress(OSError, ValueError, SourceError):
            pem = ssl.get_server_certificate(address, timeout=self._context.seconds_left())
            self._certificates.note(host_of(url), ssl.PEM_cert_to_DER_cert(pem), trusted=False)
