"""When a probed site's certificates end. The dates are kept, so that an outage does not hide them."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from bot.sources.context import Context
from bot.store import values
from bot.store.catalog import digest


@dataclass
class Certificates:
    """Those that one visit met: the end of each as a timestamp, by a digest of its host."""

    trusted: dict[str, float] = field(default_factory=dict)
    refused: dict[str, float] = field(default_factory=dict)

    def note(self, host: str, der: bytes, *, trusted: bool) -> None:
        from cryptography import x509

        with suppress(ValueError):  # OpenSSL takes some that this library cannot read
            end = x509.load_der_x509_certificate(der).not_valid_after_utc
            (self.trusted if trusted else self.refused)[digest(host)] = end.timestamp()

    def copy(self) -> "Certificates":
        return Certificates(dict(self.trusted), dict(self.refused))


def days_left(context: Context, url: str, met: Certificates, *, is_up: bool) -> int | None:
    """Whole days until the first of them ends, negative once it has. None if no look has met one.

    While the site is down, the last dates stand for the hosts that were not reached. A refused certificate can only
    bring its host's date forward: a proxy's placeholder, good for years, is no renewal.
    """
    key = f"certificates:{digest(url)}"
    with context.db.read() as session:
        known: dict[str, float] = values.get(session, key, {})
    refused = {host: min(end, known.get(host, end)) for host, end in met.refused.items()}
    ends = met.trusted if is_up else known | refused | met.trusted
    if ends != known:
        with context.db.write() as session:
            values.put(session, key, ends)
    if not ends:
        return None
    return math.floor(timedelta(seconds=min(ends.values()) - context.now.timestamp()) / timedelta(days=1))
