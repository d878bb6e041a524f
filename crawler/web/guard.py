"""Keeps crawled links from reaching into the operator's own network."""

import asyncio
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from crawler.errors import PrivateAddressError, TransientError
from crawler.urls import web_url

_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        embedded = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if embedded:
            return is_public(str(embedded))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


class AddressGuard:
    """An `IHostnameResolver` that withholds private addresses, except for the hosts of `allowed_urls`.

    Twisted connects only to what its resolver gives, for a numeric host too. So the address checked is the
    address used, and neither a redirect nor a name that changes its answer gets round it.
    """

    def __init__(self, resolver: Any, allowed_urls: Iterable[str]) -> None:
        self._resolver = resolver
        self._allowed = set(map(_host_name, allowed_urls))
        self._refused: set[str] = set()

    def allow(self, url: str) -> None:
        self._allowed.add(_host_name(url))

    def allows(self, url: str) -> bool:
        return _host_name(url) in self._allowed

    def has_refused(self, url: str) -> bool:
        return urlsplit(url).hostname in self._refused

    async def check_target(self, url: str) -> None:
        """Refuses a URL before a proxy gets it. Every address must be public, as the proxy may take any."""
        if self.allows(url):
            return
        try:
            found = await asyncio.get_running_loop().getaddrinfo(_host_name(url), None)
        except (OSError, UnicodeError):
            raise TransientError("host not found") from None
        if not all(is_public(str(address[0])) for *_, address in found):
            raise PrivateAddressError("private address")

    def resolveHostName(  # noqa: N802
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[Any] | None = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        if hostName not in self._allowed:
            resolutionReceiver = _PublicOnlyReceiver(resolutionReceiver, hostName, self._refused)
        return self._resolver.resolveHostName(
            resolutionReceiver, hostName, portNumber, addressTypes, transportSemantics
        )


def _host_name(url: str) -> str | None:
    return urlsplit(web_url(url)).hostname


class _PublicOnlyReceiver:
    def __init__(self, receiver: Any, host: str, refused: set[str]) -> None:
        self._receiver, self._host, self._refused = receiver, host, refused
        self.resolutionBegan = receiver.resolutionBegan
        self.resolutionComplete = receiver.resolutionComplete

    def addressResolved(self, address: Any) -> None:  # noqa: N802
        if is_public(address.host):
            self._receiver.addressResolved(address)
        else:
            self._refused.add(self._host)
