"""Runs a real nginx on loopback, with the example configuration."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from .server import HOST, ROOT, Server, free_port, running

BASE_PATH = "lab"
MISSING = "nginx is not on PATH."

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def find_nginx() -> str | None:
    return shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


@contextmanager
def proxy(*servers: Server) -> Iterator[Server]:
    """nginx in front of servers that run under `BASE_PATH`. Only addresses and paths change."""
    nginx = find_nginx()
    if nginx is None:
        raise FileNotFoundError(MISSING)
    address = f"{HOST}:{free_port()}"
    site = (ROOT / "deploy" / "nginx.conf").read_text(encoding="utf-8")
    site = _swap(site, "listen 80;", f"listen {address};")
    replicas = "".join(f"server {urlsplit(server.url).netloc};" for server in servers)
    site = _swap(site, "server 127.0.0.1:8501;", replicas)
    site = _swap(site, "/var/cache/margin-lab", "cache")
    paths = "".join(f"{kind}_temp_path {kind};\n" for kind in _TEMPORARY)
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "nginx.conf")
        config.write_text(
            "daemon off;\nmaster_process off;\npid nginx.pid;\nevents {}\n"
            f"http {{\naccess_log off;\n{paths}{site}}}\n",
            encoding="utf-8",
        )
        command = [nginx, "-p", folder, "-c", str(config), "-e", "stderr"]
        with running(command, f"http://{address}/{BASE_PATH}") as front:
            yield front


def _swap(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise ValueError(f"The example configuration must hold {old!r} exactly once.")
    return text.replace(old, new)
