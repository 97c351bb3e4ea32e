"""The command ``margin-lab-export``."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from core import InputError

from ..lessons import lecture, library
from ..model import words
from ..views import catalogue
from . import lecture_steps, pages
from .homework import moodle, sheets
from .homework.assignment import MAX_STUDENTS, Assignment, repeats
from .lecture_file import LectureFile

_HOMEWORK_OPTIONS = ("exercises", "seed", "lab_address")


def main(arguments: Sequence[str] | None = None) -> int:
    """Write a link as one HTML file or as homework, and return 0. A failure exits otherwise."""
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        paths = _paths(options)
    except InputError as error:
        parser.error(str(error))
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons must be a folder of .toml files; got {options.lessons}.")
        os.environ[library.FOLDER_VARIABLE] = str(options.lessons)
    notes: list[str] = []
    try:
        if options.students is None:
            contents = [_html_file(options.link)]
        else:
            contents, notes = _homework(options)
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
            print(f"Wrote {path}, {len(content) / 1e6:.2f} MB.")
    except (OSError, InputError) as error:
        parser.exit(status=1, message=f"{parser.prog}: error: {error}\n")
    for note in notes:
        print(note)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="margin-lab-export",
        description="Save a view, the course or a lecture of Margin Lab as one HTML file that "
        "needs no server, or make homework from the lessons' exercises.",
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
        "--output", type=Path, required=True, metavar="FILE", help="the file to write"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    homework = parser.add_argument_group(
        "homework",
        "With the link /lessons, an --output of FILE.xml is a question bank for Moodle. FILE.html "
        "holds sheets to print, and FILE-key.html is written beside it.",
    )
    homework.add_argument(
        "--homework",
        dest="students",
        metavar="STUDENTS",
        help=f"draw each exercise for this many students, up to {MAX_STUDENTS}",
    )
    homework.add_argument(
        "--exercises",
        metavar="NAMES",
        help="such as alpha,gamma.1: a lesson's key, perhaps with the number of one of its "
        "exercises. By default they are those of the link's lesson=, or else all",
    )
    homework.add_argument(
        "--seed", help="that of an earlier set, to repeat it. By default a secret one is drawn"
    )
    homework.add_argument(
        "--lab-address", metavar="URL", help="where students reach the lab, for links to it"
    )
    return parser


def _paths(options: argparse.Namespace) -> list[Path]:
    """The files to write. An InputError says why the options cannot give them."""
    paths: list[Path] = [options.output]
    ending = options.output.suffix.lower()
    if options.students is None:
        if ending == ".xml" or any(getattr(options, one) is not None for one in _HOMEWORK_OPTIONS):
            raise InputError("For homework, add --homework and the number of students.")
    elif ending == ".html":
        paths.append(options.output.with_stem(f"{options.output.stem}-key"))
    elif ending != ".xml":
        raise InputError("--output must end in .xml for Moodle, or in .html for sheets to print.")
    for path in paths:
        if path.exists() and not options.overwrite:
            raise InputError(f"{path} exists. Choose another --output, or pass --overwrite.")
    return paths


def _homework(options: argparse.Namespace) -> tuple[list[bytes], list[str]]:
    """The content of each file, and what to tell the teacher."""
    page_name, query = catalogue.split(options.link)
    if page_name.lower() != catalogue.LESSONS.slug:
        raise InputError("Homework is made from the lessons, so its link must be /lessons.")
    current = library.current()
    if current.problems:
        raise InputError(" ".join(current.problems))
    fields = {"exercises": query["lesson"]} if "lesson" in query else {}
    for name in ("students", *_HOMEWORK_OPTIONS):
        if getattr(options, name) is not None:
            fields[name] = getattr(options, name)
    assignment = Assignment.read(current.lessons, fields)
    drawn = assignment.draw()
    notes = [f"{one.name}: {note}" for one in drawn if (note := repeats(drawn[one]))]
    notes.append(
        f"Homework {assignment.label} has {words.count(len(drawn), 'exercise')} for "
        f"{words.count(assignment.students, 'student')}. To repeat it, add --seed {assignment.seed}"
    )
    is_for_moodle = options.output.suffix.lower() == ".xml"
    writers = [moodle.quiz] if is_for_moodle else [sheets.sheets, sheets.key]
    return [write(assignment, drawn) for write in writers], notes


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
