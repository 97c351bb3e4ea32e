"""Checks that the pins install from wheels alone on every supported system. Run: make wheels"""

import os
import subprocess
import sys
from itertools import product

from .server import ROOT

PYTHONS = ("3.11", "3.12", "3.13")
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
OLDEST_MACOS = "14.0"


def resolution_error(python: str, platform: str) -> str:
    """Why uv cannot resolve the pins to wheels there, or nothing if it can."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", "--quiet"]
    command += [
        "--only-binary=:all:",
        f"--python-version={python}",
        f"--python-platform={platform}",
    ]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    return f"status {done.returncode}\n{done.stderr}" if done.returncode else ""


def main() -> None:
    failed = False
    for python, platform in product(PYTHONS, PLATFORMS):
        error = resolution_error(python, platform)
        print(f"Python {python} on {platform}: {error or 'ok'}", flush=True)
        failed |= bool(error)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
