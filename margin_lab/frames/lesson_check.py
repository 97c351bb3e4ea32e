"""The mistakes that show only once a lesson is computed, and the command ``margin-lab-check``."""

import argparse
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core import InputError
from core.kernels import warm_up

from ..lessons import library
from ..lessons.lesson import Lesson
from ..model import markup
from ..model.words import as_code
from . import variants
from .drawing import Frame
from .lesson_keys import LessonKey

MAX_SECONDS = 20
"""The processor time after which the server gives up a frame."""


def computed_mistakes(lesson: Lesson) -> Iterator[str]:
    """In Markdown: why the lesson cannot be shown, and which exercises have no good variant."""
    try:
        LessonKey(lesson).content()
    except InputError as error:
        yield f"it cannot be shown: {as_code(error, longest=400)}"
    for exercise in lesson.exercises:
        try:
            variants.draw(lesson, exercise, count=1, seed=0)
        except InputError as error:
            yield as_code(error, longest=400)


@dataclass(frozen=True)
class CheckKey(LessonKey):
    """The key under which a worker computes those, and the server keeps them."""

    def content(self) -> Frame:
        mistakes = list(computed_mistakes(self.lesson))
        for mistake in mistakes:
            self.log(markup.plain_text(mistake))
        return {"mistakes": mistakes}


def main(arguments: Sequence[str] | None = None) -> int:
    """Print each file's mistakes. The status is 1 if there are any."""
    parser = argparse.ArgumentParser(
        prog="margin-lab-check",
        description="Read and compute every lesson in a folder, and list the mistakes.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a folder of .toml files")
    folder = parser.parse_args(arguments).folder
    if not folder.is_dir():
        parser.error(f"FOLDER must be a folder of .toml files, and {folder} is not one.")
    logging.getLogger("margin_lab").addFilter(_is_fault)
    try:
        files = [file for file in library.with_folder(folder).files if not file.is_ours]
    finally:
        logging.getLogger("margin_lab").removeFilter(_is_fault)
    if not files:
        parser.error(f"{folder} has no .toml file.")
    warm_up()  # Compiling is no part of a lesson's time.
    failed = 0
    for file in files:
        mistakes = list(file.mistakes)
        if file.lesson:
            mistakes += [f"{as_code(file.name)}, {cause}" for cause in _timed(file.lesson)]
        failed += bool(mistakes)
        for line in mistakes or [f"{as_code(file.name)} is fine."]:
            print(markup.plain_text(line), flush=True)
    print(f"{failed} of {len(files)} files {'has' if failed == 1 else 'have'} a mistake.")
    return int(failed > 0)


def _is_fault(record: logging.LogRecord) -> bool:
    """The command prints the mistakes itself."""
    return record.levelno > logging.WARNING


def _timed(lesson: Lesson) -> Iterator[str]:
    """The `computed_mistakes`, and whether the lesson takes too long for a server."""
    start = time.process_time()
    with suppress(InputError):
        LessonKey(lesson).content()
    if (seconds := time.process_time() - start) > MAX_SECONDS:
        yield f"it takes {seconds:.0f} s, and a server allows {MAX_SECONDS}. Choose smaller sizes."
    yield from computed_mistakes(lesson)
