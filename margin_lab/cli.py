"""The command `margin-lab`: `streamlit run` on the package's own script, with two more flags."""

import argparse
import os
import runpy
import signal
import sys
from pathlib import Path

from .server.early_start import start_fork_server

_SCRIPT = Path(__file__).resolve().with_name("app.py")


def main() -> None:
    """Serve the dashboard until the process is told to stop."""
    parser = argparse.ArgumentParser(
        prog="margin-lab",
        description="Serve Margin Lab.",
        epilog="Other flags, such as --server.port 8600, are those of `streamlit run --help`.",
        allow_abbrev=False,
    )
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="add a folder of lessons")
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="let everyone on your network open the lab; without it, only this machine can",
    )
    options, streamlit_flags = parser.parse_known_args()
    if options.classroom:
        if any(flag.partition("=")[0] == "--server.address" for flag in streamlit_flags):
            parser.error("--classroom and --server.address both say where to listen. Give one.")
        streamlit_flags.insert(0, "--server.address=0.0.0.0")
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons must name a folder, and {options.lessons} is not one.")
        os.environ["MARGIN_LAB_LESSONS"] = str(options.lessons.resolve())
    # The kernels may now be compiled, and an exception in one of LLVM's callbacks would be lost.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
    start_fork_server()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Uvicorn raises the signal again once it has shut down, which would count as a failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    sys.argv = ["streamlit", "run", str(_SCRIPT), *streamlit_flags]
    runpy.run_module("streamlit", run_name="__main__")
