"""The lessons on offer: our course, and then those in a teacher's folder."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core import InputError

from ..model import markup
from ..model.words import as_code
from . import lesson, toml_file
from .lesson import Lesson

FOLDER_VARIABLE = "MARGIN_LAB_LESSONS"
MAX_LESSONS = 100
"""In a teacher's folder."""

_COURSE = Path(__file__).with_name("course")
_RESERVED_KEYS = frozenset({
    "bayes", "cell_size", "alpha", "gamma", "critical", "near_far", "guarantee", "pruning",
    "irrelevant", "fast_rates", "plug_in", "floor",
})  # fmt: skip
"""A teacher's file may be older than any other lesson of ours, so it takes that lesson's place."""
_LESSON_FILE = re.compile(r"(?P<stem>[^.~].*)\.toml(?P<added>\.(?:txt|rtf|docx?|odt))?", re.I)
"""Not an editor's lock file or backup. An editor may have ``added`` an ending of its own."""

_log = logging.getLogger("margin_lab")

Version = tuple[Path, int, int]
"""A file with its modification time and its size."""


@dataclass(frozen=True)
class LessonFile:
    """Without a ``lesson``, the file was left out. Its ``mistakes`` are lines of Markdown."""

    name: str
    key: str
    lesson: Lesson | None
    mistakes: tuple[str, ...]
    is_ours: bool


@dataclass(frozen=True, eq=False)
class Library:
    """The files, and the lessons that they give. It is the same object until a file changes."""

    files: tuple[LessonFile, ...]
    lessons: tuple[Lesson, ...]

    @property
    def problems(self) -> tuple[str, ...]:
        """A line of Markdown for each file that was left out."""
        return tuple(line for file in self.files if not file.lesson for line in file.mistakes)


def current() -> Library:
    """The lessons as they are now. A file that changes is read again, with no restart."""
    teachers_folder = os.environ.get(FOLDER_VARIABLE)
    return with_folder(Path(teachers_folder) if teachers_folder else None)


def with_folder(folder: Path | None) -> Library:
    """Our course, with the lessons of this folder."""
    return _load(tuple(_versions(_COURSE)), tuple(_versions(folder) if folder else ()))


def _versions(folder: Path) -> Iterator[Version]:
    for path in sorted(folder.glob("*"), key=_natural_sort_key):
        if _LESSON_FILE.fullmatch(path.name):
            try:
                status = path.stat()
                if path.is_file():
                    yield path, status.st_mtime_ns, status.st_size
            except OSError:  # Such as a link to nothing. Reading it reports the cause.
                yield path, 0, 0


def _natural_sort_key(path: Path) -> list[str]:
    """Lesson 2 comes before lesson 10."""
    parts = re.split(r"(\d+)", path.name.lower())
    return [part.zfill(9) if part.isdigit() else part for part in parts]


def _lesson_key(stem: str) -> str:
    """The lesson's name in links: the file's name, less a leading number."""
    name = re.sub(r"^\d+[\W_]+(?=\w)", "", stem.lower())
    return re.sub(r"[^\w-]+", "-", name)


@lru_cache(maxsize=1)
def _load(ours: tuple[Version, ...], teachers: tuple[Version, ...]) -> Library:
    files = [_read(version, is_ours=True) for version in ours]
    lessons = {file.key: file.lesson for file in files if file.lesson}
    taken = set(_RESERVED_KEYS)
    for version in teachers:
        is_full = len(taken) - len(_RESERVED_KEYS) == MAX_LESSONS
        file = _read(version, is_ours=False)
        if file.lesson and (file.key in taken or is_full):
            cause = f"a server takes {MAX_LESSONS} lessons of yours. Remove some."
            if file.key in taken:
                cause = f"another lesson is already called {as_code(file.key)}. Rename it."
            file = _read(version, is_ours=False, refusal=cause)
        if file.lesson:
            taken.add(file.key)
            lessons.pop(file.key, None)
            lessons[file.key] = file.lesson
        files.append(file)
    return Library(files=tuple(files), lessons=tuple(lessons.values()))


@lru_cache(maxsize=4 * MAX_LESSONS)
def _read(version: Version, *, is_ours: bool, refusal: str = "") -> LessonFile:
    """Each version of a file is read once, and so its mistakes are logged once."""
    path = version[0]
    name = _LESSON_FILE.fullmatch(path.name)
    assert name
    key = _lesson_key(name["stem"])
    read = None
    try:
        if refusal:
            raise InputError(refusal)
        if name["added"]:
            raise InputError(
                f"its name must end in `.toml`. Save it as plain text, without `{name['added']}`."
            )
        with path.open("rb") as file:
            read = lesson.read(key, file.read(toml_file.MAX_BYTES + 1))
        causes = read.warnings
    except OSError as error:
        causes = (f"it cannot be read: {error.strerror}.",)
    except InputError as cause:
        causes = (str(cause),)
    except Exception:  # Whatever a file holds, the other lessons must open.
        _log.exception("Reading the lesson %r failed.", path.name)
        causes = ("it cannot be read, through a fault of Margin Lab's. The log has more.",)
    mistakes = tuple(f"{as_code(path.name)}, {cause}" for cause in causes)
    for mistake in mistakes:
        heading = "A lesson has a mistake" if read else "A lesson was left out"
        _log.warning("%s: %s", heading, markup.plain_text(mistake))
    return LessonFile(name=path.name, key=key, lesson=read, mistakes=mistakes, is_ours=is_ours)
