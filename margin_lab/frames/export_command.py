"""The command ``margin-lab-export``."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from core import InputError

from ..lessons import library
from ..views import catalogue
from . import pages as frames


def main(arguments: Sequence[str] | None = None) -> int:
    """Write a link as one HTML file, and return 0. A failure exits with another status."""
    parser = argparse.ArgumentParser(
        prog="margin-lab-export",
        description="Save a view of Margin Lab as one HTML file that needs no server.",
    )
    add = parser.add_argument
    add("link", help='a link, in quotes, such as "/histogram?gamma=2&show=s,n"; show= names up '
        "to two sliders. /lessons gives the whole course")  # fmt: skip
    add("--lessons", type=Path, metavar="FOLDER", help="add these lessons to the course")
    add("--output", type=Path, required=True, metavar="FILE.html", help="the file to write")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    options = parser.parse_args(arguments)
    if options.output.exists() and not options.overwrite:
        parser.error(f"{options.output} exists. Choose another --output, or pass --overwrite.")
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons must be a folder of .toml files; got {options.lessons}.")
        os.environ[library.FOLDER_VARIABLE] = str(options.lessons)
    try:
        content = _file(options.link)
        options.output.write_bytes(content)
    except (OSError, InputError) as error:
        parser.exit(1, f"{parser.prog}: error: {error}\n")
    print(f"Wrote {options.output}, {len(content) / 1e6:.1f} MB.")
    return 0


def _file(address: str) -> bytes:
    name, query = catalogue.split(address)
    page = frames.find(name)
    if faults := page.faults(query):
        raise InputError(" ".join(faults))
    file = page.takeaway("file", query)
    study = frames.study_of(file.order)
    return file.build(study.study().run() if study else None)
