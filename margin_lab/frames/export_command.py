"""The command ``margin-lab-export``."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from core import InputError

from ..lessons import lecture, library
from ..views import catalogue
from . import lecture_steps, pages
from .lecture_file import LectureFile


def main(arguments: Sequence[str] | None = None) -> int:
    """Write a link as one HTML file, and return 0. A failure exits with another status."""
    parser = argparse.ArgumentParser(
        prog="margin-lab-export",
        description="Save a view or a lecture of Margin Lab as one HTML file that needs no server.",
    )
    parser.add_argument(
        "link",
        help='a link, in quotes, such as "/histogram?gamma=2&show=s,n"; show= names up to two '
        "sliders. /lessons gives the whole course, and a lecture's link the lecture",
    )
    parser.add_argument(
        "--lessons", type=Path, metavar="FOLDER", help="add these lessons to the course"
    )
    parser.add_argument(
        "--output", type=Path, required=True, metavar="FILE.html", help="the file to write"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    options = parser.parse_args(arguments)
    if options.output.exists() and not options.overwrite:
        parser.error(f"{options.output} exists. Choose another --output, or pass --overwrite.")
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons must be a folder of .toml files; got {options.lessons}.")
        os.environ[library.FOLDER_VARIABLE] = str(options.lessons)
    try:
        content = _html_file(options.link)
        options.output.write_bytes(content)
    except (OSError, InputError) as error:
        parser.exit(status=1, message=f"{parser.prog}: error: {error}\n")
    print(f"Wrote {options.output}, {len(content) / 1e6:.1f} MB.")
    return 0


def _html_file(address: str) -> bytes:
    """The file of a link. A study is run to its end first.

    An optional study is run only with show=none, since its rows rule out a slider.
    """
    page_name, query = catalogue.split(address)
    if page_name == lecture_steps.PAGE:
        return _lecture_file(address)
    page = pages.find(page_name)
    if problems := page.problems(query):
        raise InputError(" ".join(problems))
    download = page.download("file", query)
    study_key = pages.as_study(download.frame_key)
    if study_key and (study_key.is_study or query.get("show") == "none"):
        return download.build(study_key.study().run())
    return download.build()


def _lecture_file(address: str) -> bytes:
    parts = urlsplit(address.strip())
    file = LectureFile.of(lecture.read(parts.fragment), parts.netloc, finishes_studies=True)
    problems = list(file.lecture.notices)
    for number, followed in enumerate(file.steps, start=1):
        problems += [f"Step {number}: {notice}" for notice in followed.step.notices]
    if problems:
        raise InputError(" ".join(problems))
    return file.build()
