"""The container's health check. It fails unless the server answers.

It finds the server as Streamlit does: by the flags of the running command, then the environment.
"""

import argparse
import os
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path


def server_flags() -> list[str]:
    for file in sorted(Path("/proc").glob("[0-9]*/cmdline")):
        with suppress(OSError):
            words = file.read_text(errors="replace").split("\0")
            if any(word.endswith("/margin-lab") for word in words):
                return words
    return []


def is_healthy(flags: list[str]) -> bool:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    port, base = os.getenv("STREAMLIT_SERVER_PORT"), os.getenv("STREAMLIT_SERVER_BASE_URL_PATH")
    parser.add_argument("--server.port", dest="port", type=int, default=port or 8501)
    parser.add_argument("--server.baseUrlPath", dest="base", default=base or "")
    server, _ = parser.parse_known_args(flags)
    connection = HTTPConnection("127.0.0.1", server.port, timeout=8)
    try:
        connection.request("GET", "/" + f"{server.base.strip('/')}/_stcore/health".lstrip("/"))
        return connection.getresponse().read() == b"ok"
    except OSError:
        return False
    finally:
        connection.close()


if __name__ == "__main__":
    raise SystemExit(0 if is_healthy(server_flags()) else 1)
