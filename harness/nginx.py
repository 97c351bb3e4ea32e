"""Runs a real nginx on loopback, with the example configuration."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from .server import HOST, ROOT, Server, free_port, running

BASE_PATH = "lab"
MISSING = "nginx is not on PATH."
NO_NAMESPACE = "unshare cannot make a mount namespace, which nginx needs for its own hosts file."

_UNSHARE = ("unshare", "--map-root-user", "--mount")
_TEMPORARY_PATHS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def find_nginx() -> str | None:
    return shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


def can_mount_hosts() -> bool:
    command = _with_hosts(Path("/etc/hosts"), ["true"])
    return bool(shutil.which("unshare")) and not subprocess.run(command).returncode


@contextmanager
def proxy(*servers: Server, as_compose: bool = False) -> Iterator[Server]:
    """nginx in front of servers that run under `BASE_PATH`. Only addresses and paths change.

    With ``as_compose``, the servers share a port, and one name stands for all of their addresses.
    """
    nginx = find_nginx()
    if nginx is None:
        raise FileNotFoundError(MISSING)
    address = f"{HOST}:{free_port()}"
    site = (ROOT / "deploy" / "nginx.conf").read_text(encoding="utf-8")
    site = _replace_once(site, "listen 80;", f"listen {address};")
    replicas = [urlsplit(server.url) for server in servers]
    if as_compose:
        (port,) = {replica.port for replica in replicas}
        example, name = _compose_substitution()
        site = _replace_once(site, example, f"{name}:{port}")
    else:
        lines = "".join(f"server {replica.netloc};" for replica in replicas)
        site = _replace_once(site, "server 127.0.0.1:8501;", lines)
    site = _replace_once(site, "/var/cache/margin-lab", "cache")
    hosts = "".join(f"{replica.hostname} {name}\n" for replica in replicas) if as_compose else ""
    with _serving(nginx, site, f"http://{address}/{BASE_PATH}", hosts=hosts) as front:
        yield front


@contextmanager
def stripping_proxy(server: Server, *, prefix: str) -> Iterator[Server]:
    """nginx that offers a server with no base path under ``prefix``, which it does not pass on."""
    nginx = find_nginx()
    if nginx is None:
        raise FileNotFoundError(MISSING)
    address = f"{HOST}:{free_port()}"
    site = f"""server {{
        listen {address};
        location /{prefix}/ {{
            proxy_pass {server.url}/;
            proxy_http_version 1.1;
            proxy_buffering off;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
        }}
    }}"""
    with _serving(nginx, site, f"http://{address}/{prefix}") as front:
        yield front


@contextmanager
def _serving(nginx: str, site: str, url: str, *, hosts: str = "") -> Iterator[Server]:
    """Run nginx with ``site`` as its http block, and with ``hosts``, if any, as its hosts file."""
    paths = "".join(f"{kind}_temp_path {kind};\n" for kind in _TEMPORARY_PATHS)
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "nginx.conf")
        config.write_text(
            # In the namespace, root is the only user who can own the cache.
            f"{'user root;' if hosts else ''}\n"
            "daemon off;\nmaster_process off;\npid nginx.pid;\nevents {}\n"
            f"http {{\naccess_log off;\n{paths}{site}}}\n",
            encoding="utf-8",
        )
        command = [nginx, "-p", folder, "-c", str(config), "-e", "stderr"]
        if hosts:
            hosts_file = Path(folder, "hosts")
            hosts_file.write_text(hosts)
            command = _with_hosts(hosts_file, command)
        with running(command, url) as front:
            yield front


def _compose_substitution() -> tuple[str, str]:
    """The address that Compose replaces in the configuration, and the name that it puts there."""
    compose = (ROOT / "deploy" / "compose.yaml").read_text(encoding="utf-8")
    (substitution,) = re.findall(r"sed s/([^/]+)/(\w+):8501/ ", compose)
    return substitution


def _with_hosts(hosts: Path, command: list[str]) -> list[str]:
    """The command with a private /etc/hosts. RESOLV_MULTI makes glibc read all of its lines."""
    script = 'mount --bind "$0" /etc/hosts && exec env RESOLV_MULTI=on "$@"'
    return [*_UNSHARE, "sh", "-c", script, str(hosts), *command]


def _replace_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise ValueError(f"The example configuration must hold {old!r} exactly once.")
    return text.replace(old, new)
