"""Network addresses."""

from __future__ import annotations


def host_of(address: str) -> str:
    """The host in a URL, in `user@host:port`, or alone."""
    rest = address.partition("://")[2] or address
    for mark in "/?#":
        rest = rest.partition(mark)[0]
    rest = rest.rpartition("@")[2].lower()
    if rest.startswith("["):
        return rest[1:].partition("]")[0]
    is_bare_ipv6 = rest.count(":") > 1
    return rest if is_bare_ipv6 else rest.partition(":")[0]


def is_loopback(address: str) -> bool:
    host = host_of(address)
    is_local_number = host.startswith("127.") and host.replace(".", "").isdecimal()
    return is_local_number or host in ("localhost", "::1", "0.0.0.0") or host.endswith(".localhost")
