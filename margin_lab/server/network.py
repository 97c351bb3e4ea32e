"""Where other devices can reach this machine. It reads the interfaces, and sends nothing."""

import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import psutil
from starlette.datastructures import Headers
from starlette.requests import Request

EVERYWHERE = (None, "", "0.0.0.0", "::")
DEFAULT_PORTS = (80, 443)
"""Those of HTTP and HTTPS, which a Host header leaves out."""
_CONNECTIONS = 10_240
_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip", "via")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vboxnet", "vmnet", "vmware", "virtualbox", "podman")
"""How the names of the networks begin that lead only to containers and virtual machines."""


def local_hosts(listening_on: str | None) -> list[str]:
    """The IPv4 addresses on a local network of a server that is bound to this address.

    A container has none, since its own addresses are not those under which it is published.
    """
    if any(mark.exists() for mark in _CONTAINER_MARKS):
        return []
    links = psutil.net_if_stats()
    found = [
        (bool(one.ptp), not address.is_private, one.address)
        for name, addresses in psutil.net_if_addrs().items()
        if name in links and links[name].isup and not name.lower().startswith(_VIRTUAL)
        for one in addresses
        if one.family == socket.AF_INET and listening_on in (*EVERYWHERE, one.address)
        if not ((address := ip_address(one.address)).is_loopback or address.is_link_local)
    ]
    return [host for *_, host in sorted(found)]  # A VPN's tunnel comes last.


def allow_many_connections() -> None:
    """Each is an open file, and unless asked, macOS allows only 256 and Linux 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _CONNECTIONS if hard == resource.RLIM_INFINITY else min(_CONNECTIONS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def is_at_this_machine(request: Request) -> bool:
    """Whether it comes from a browser on this machine, and through no proxy."""
    ends = (request.client.host if request.client else None, request.url.hostname)
    return all(map(is_loopback, ends)) and not has_proxy_headers(request.headers)


def has_proxy_headers(headers: Headers) -> bool:
    return any(name in headers for name in _PROXY_HEADERS)


def is_loopback(host: str | None) -> bool:
    """Whether this address or name always means this machine."""
    try:
        address = ip_address((host or "").removeprefix("::ffff:"))
    except ValueError:
        return (host or "").lower().rpartition(".")[2] == "localhost"
    return address.is_loopback
