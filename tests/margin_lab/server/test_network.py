"""The addresses that a QR code may offer, read from made-up interfaces."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from starlette.requests import Request

from margin_lab.server import network

INTERFACES = {
    "lo": ("127.0.0.1", None, True),
    "docker0": ("172.17.0.1", None, True),
    "tun0": ("10.8.0.2", "10.8.0.1", True),
    "eth0": ("192.168.0.7", None, False),
    "eth1": ("169.254.3.4", None, True),
    "wlan0": ("192.168.1.20", None, True),
}


@pytest.fixture(autouse=True)
def laptop(monkeypatch, tmp_path):
    addresses, links = {}, {}
    for name, (address, peer, is_up) in INTERFACES.items():
        addresses[name] = [
            SimpleNamespace(family=socket.AF_INET, address=address, ptp=peer),
            SimpleNamespace(family=socket.AF_INET6, address="fe80::1", ptp=None),
        ]
        links[name] = SimpleNamespace(isup=is_up)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: links)
    monkeypatch.setattr(network, "_CONTAINER_MARKS", [tmp_path / "mark"])


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [
        (None, ["192.168.1.20", "10.8.0.2"]),
        ("0.0.0.0", ["192.168.1.20", "10.8.0.2"]),
        ("10.8.0.2", ["10.8.0.2"]),
        ("127.0.0.1", []),
        ("localhost", []),
    ],
)
def test_only_addresses_that_listen_are_offered_and_the_local_network_is_first(bound, hosts):
    assert network.local_hosts(bound) == hosts


def test_a_container_offers_none(tmp_path):
    (tmp_path / "mark").touch()
    assert network.local_hosts(None) == []


@pytest.mark.parametrize(
    ("client", "host", "headers", "answered"),
    [
        ("127.0.0.1", "localhost:8501", {}, True),
        ("::ffff:127.0.0.1", "127.0.0.1:8501", {}, True),
        ("::1", "[::1]:8501", {}, True),
        ("192.168.1.9", "localhost:8501", {}, False),
        ("127.0.0.1", "lab.example.edu", {}, False),
        ("127.0.0.1", "localhost", {"x-forwarded-proto": "http"}, False),
    ],
)
def test_only_the_person_at_the_machine_is_told(client, host, headers, answered):
    sent = [(name.encode(), text.encode()) for name, text in {"host": host, **headers}.items()]
    request = Request({"type": "http", "path": "/", "client": (client, 1), "headers": sent})
    assert network.is_at_this_machine(request) is answered
