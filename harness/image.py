"""Runs the built image with buildah, read-only, and drives it in Chromium.

`make image-check` starts this as root, in new network, mount and process namespaces. The network
there has only loopback, and the mounts made here end with the check.
"""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from .browser import chromium, open_chart, visitor
from .server import HOST, Server, running

IMAGE = "localhost/margin-lab"
BASE_PATH = "course/lab"

_MOUNT_POINTS = {"dev", "proc", "run", "sys", "tmp"}


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def check(claim: str, holds: bool) -> None:
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        raise SystemExit(1)


@contextmanager
def read_only_container() -> Iterator[list[str]]:
    """The start of a command that runs in the image, with only /tmp to write to."""
    name = output("buildah", "from", "--pull-never", IMAGE)
    run = ["buildah", "run", "--isolation=chroot", "--network=host", "--no-hosts"]
    run += ["--mount=type=tmpfs,destination=/tmp,tmpfs-mode=1777", "--env=NUMBA_DEBUG_CACHE=1"]
    try:
        # buildah has no --read-only, so each of the image's folders is mounted over itself.
        for folder in Path(output("buildah", "mount", name)).iterdir():
            if not folder.is_symlink() and folder.is_dir() and folder.name not in _MOUNT_POINTS:
                run.append(f"--volume={folder}:/{folder.name}:ro")
        yield [*run, name, "--"]
    finally:
        output("buildah", "rm", name)


def drive(server: Server) -> None:
    with chromium() as browser, visitor(browser) as page:
        open_chart(page, f"{server.url}/trees")
        sentence = page.locator(".ml-sentence")
        before = sentence.inner_text()
        page.get_by_role("slider", name="γ").press("End")
        sentence.filter(has_not_text=before).wait_for()
        check("the trees page draws, and follows γ", not page.get_by_test_id("stException").count())
        page.goto(f"{server.url}/variables?view=figure3")
        page.get_by_role("button", name="Run", exact=True).click()
        sentence.wait_for()
        check("a study's workers send their rows", True)


def listens(process: psutil.Process) -> bool:
    return any(one.status == psutil.CONN_LISTEN for one in process.net_connections())


def listens_everywhere(server: Server) -> bool:
    sockets = next(filter(listens, server.processes())).net_connections()
    return any(one.laddr[0] == "0.0.0.0" for one in sockets)


def stop(server: Server) -> None:
    """Signal the image's own process, as Docker does, and not buildah around it."""
    main = next(filter(listens, server.processes()))
    workers = main.children(recursive=True)
    start = time.monotonic()
    main.terminate()
    status = server.process.wait(60)
    check(f"SIGTERM ends it with status 0, in {time.monotonic() - start:.1f} s", status == 0)
    _, left = psutil.wait_procs(workers, timeout=5)
    check(f"its {len(workers)} other processes end too", bool(workers) and not left)


def main() -> None:
    if psutil.Process().pid != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("This needs namespaces of its own. Run: make image-check")
    output("ip", "link", "set", "lo", "up")
    config = json.loads(output("buildah", "inspect", "--type=image", IMAGE))["Docker"]["config"]
    with read_only_container() as inside:
        health = [*inside, *config["Healthcheck"]["Test"][1:]]
        check("the user is not root", output(*inside, "id", "-u") != "0")
        check("even /var/tmp is read-only", not succeeds(*inside, "touch", "/var/tmp/probe"))
        check("the health check fails without a server", not succeeds(*health))
        command = [*inside, *config["Entrypoint"], f"--server.baseUrlPath={BASE_PATH}"]
        with running(command, f"http://{HOST}:8501/{BASE_PATH}") as server:
            check("the health check passes under a base path", succeeds(*health))
            check("a published port would reach it", listens_everywhere(server))
            drive(server)
            stop(server)
            log = server.log()
    check("kernels are loaded, and none compiled", "data loaded" in log and "data saved" not in log)
    check("the log has no traceback", "Traceback" not in log)


if __name__ == "__main__":
    main()
