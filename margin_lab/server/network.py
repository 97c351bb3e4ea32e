"""Where other devices can reach this machine. It reads the interfaces, and sends nothing."""

import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import psutil
from starlette.datastructures import Headers
from starlette.requests import Request

EVERYWHERE = (None, "", "0.0.0.0", "::")
"""The values of server.address that mean every interface."""
DEFAULT_PORTS = (80, 443)
"""Those of HTTP and HTTPS, which a Host header leaves out."""
_MAX_OPEN_FILES = 10_240
_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip", "via")
_VIRTUAL_PREFIXES = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vboxnet",
    "vmnet",
    "vmware",
    "virtualbox",
    "podman",
)
"""How the names of the networks begin that lead only to containers and virtual machines."""


def local_hosts(listening_on: str | None) -> list[str]:
    """The IPv4 addresses on a local network of a server that is bound to this address.

    Private addresses come first, and a VPN's tunnel last. A container has none, since its own
    addresses are not those under which it is published.
    """
    if any(mark.exists() for mark in _CONTAINER_MARKS):
        return []
    statistics = psutil.net_if_stats()
    ranked = []
    for name, entries in psutil.net_if_addrs().items():
        is_up = name in statistics and statistics[name].isup
        if not is_up or name.lower().startswith(_VIRTUAL_PREFIXES):
            continue
        for entry in entries:
            if entry.family != socket.AF_INET or listening_on not in (*EVERYWHERE, entry.address):
                continue
            address = ip_address(entry.address)
            if not (address.is_loopback or address.is_link_local):
                is_tunnel = bool(entry.ptp)
                ranked.append((is_tunnel, not address.is_private, entry.address))
    return [host for _, _, host in sorted(ranked)]


def allow_many_connections() -> None:
    """Raise the limit on open files, which is 256 on macOS and 1,024 on Linux. A socket is one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(_MAX_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def is_at_this_machine(request: Request) -> bool:
    """Whether it comes from a browser on this machine, and through no proxy."""
    hosts = (request.client.host if request.client else None, request.url.hostname)
    return all(map(is_loopback, hosts)) and not has_proxy_headers(request.headers)


def has_proxy_headers(headers: Headers) -> bool:
    return any(name in headers for name in _PROXY_HEADERS)


def is_loopback(host: str | None) -> bool:
    """Whether this address or name always means this machine."""
    try:
        address = ip_address((host or "").removeprefix("::ffff:"))
    except ValueError:
        return (host or "").lower().rpartition(".")[2] == "localhost"
    return address.is_loopback
