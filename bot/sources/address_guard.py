"""Where a request for a link from chat may go: to public addresses, and to the hosts of `web.allow`.

A name is resolved once for each connection. Every answer is checked, and the connection goes to a checked one, so
neither a redirect nor a change in DNS gets round it. No proxy is used, since it would resolve the name itself.
"""

from __future__ import annotations

import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING, Any

from bot.config.links import WebSpec, place_of
from bot.sources.errors import SourceError

if TYPE_CHECKING:
    import ssl

    import httpx2

_GLOBAL_UNICAST = ip_network("2000::/3")
_WRAPPING_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))  # mapped, and NAT64
# What `is_global` passes, in some or all releases of Python.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            "168.63.129.16/32",  # Azure's host service
            "192.0.0.0/24",  # protocol assignments
            "192.88.99.0/24",  # 6to4 relays
            "2001::/23",  # protocol assignments, with Teredo
            "2002::/16",  # 6to4
            "3fff::/20",  # documentation
        ),
    )
)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _WRAPPING_IPV4):
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _NOT_PUBLIC)


def checked_addresses(web: WebSpec, host: str, port: int) -> list[str]:
    """What `host` resolves to now. Raises SourceError if it may not be reached, and OSError if it does not resolve."""
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    if not web.allows(host, port) and not all(is_public(ip_address(each)) for each in addresses):
        place = place_of(host, port)
        raise SourceError(
            f"{place} is not a public address, so a link from chat may not lead there. "
            f'To allow it, the owner adds this to triggers.yaml: web: {{allow: ["{place}"]}}'
        )
    return addresses


def transport(web: WebSpec) -> httpx2.BaseTransport:
    """It keeps no connection, so each request is checked."""
    import httpcore2
    import httpx2

    class Checking(httpcore2.SyncBackend):
        def connect_tcp(self, host: str, port: int, *rest: Any, **options: Any) -> httpcore2.NetworkStream:
            try:
                *first, last = checked_addresses(web, host, port)
            except (OSError, UnicodeError) as error:
                raise httpcore2.ConnectError(error) from None
            for address in first:
                try:
                    return super().connect_tcp(address, port, *rest, **options)
                except httpcore2.ConnectError:
                    continue
            return super().connect_tcp(last, port, *rest, **options)

    class Guarded(httpx2.HTTPTransport):
        def __init__(self) -> None:
            """It takes no backend. Its own pool is never made, so a release that renames it fails closed."""
            self._pool = httpcore2.ConnectionPool(_tls(), max_keepalive_connections=0, network_backend=Checking())

    return Guarded()


@lru_cache(maxsize=1)
def _tls() -> ssl.SSLContext:
    import httpx2

    return httpx2.create_ssl_context()
