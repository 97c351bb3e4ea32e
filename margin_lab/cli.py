"""The commands `margin-lab`, which serves the dashboard, and `margin-lab-export`."""

import argparse
import os
import runpy
import signal
import sys
from importlib import import_module
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def main() -> None:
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
    options, flags = parser.parse_known_args()
    if options.classroom:
        if any(flag.partition("=")[0] == "--server.address" for flag in flags):
            parser.error("--classroom and --server.address both say where to listen. Give one.")
        flags.insert(0, "--server.address=0.0.0.0")
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons must name a folder, and {options.lessons} is not one.")
        os.environ["MARGIN_LAB_LESSONS"] = str(options.lessons.resolve())
    # Uvicorn raises the signal again once it has shut down, which would count as a failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    sys.argv = ["streamlit", "run", str(_dashboard() / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def export() -> None:
    import_module("margin_lab.frames.export_command").main()


def _dashboard() -> Path:
    """A wheel has the dashboard inside the package. A clone has it beside the package."""
    packaged = _PACKAGE / "_app"
    return packaged if packaged.exists() else _PACKAGE.parent


if __name__ == "__main__":
    main()
