"""The lessons on offer: our course, and then those in a teacher's folder."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core import InputError

from ..model.words import as_code
from . import lesson, toml_file
from .lesson import Lesson

FOLDER_VARIABLE = "MARGIN_LAB_LESSONS"
MAX_LESSONS = 100

_COURSE = Path(__file__).with_name("course")


@dataclass(frozen=True)
class Library:
    """``problems`` has a line of Markdown for each file that could not be used."""

    lessons: tuple[Lesson, ...]
    problems: tuple[str, ...]


def current() -> Library:
    """The lessons as they are now. A file that changes is read again, with no restart."""
    folders = [_COURSE]
    if teachers_folder := os.environ.get(FOLDER_VARIABLE):
        folders.append(Path(teachers_folder))
    paths = [
        path
        for folder in folders
        for path in sorted(folder.glob("[!.~]*"), key=_natural_sort_key)  # No editors' lock files.
        if path.suffix.lower() == ".toml" and path.is_file()
    ]
    return _load(tuple((path, path.stat().st_mtime_ns) for path in paths))


def _natural_sort_key(path: Path) -> list[str]:
    """Lesson 2 comes before lesson 10."""
    parts = re.split(r"(\d+)", path.name.lower())
    return [part.zfill(9) if part.isdigit() else part for part in parts]


def _lesson_key(path: Path) -> str:
    """The lesson's name in links: the file's name, less a leading number."""
    name = re.sub(r"^\d+[\W_]+(?=\w)", "", path.stem.lower())
    return re.sub(r"[^\w-]+", "-", name)


@lru_cache(maxsize=1)
def _load(files: tuple[tuple[Path, int], ...]) -> Library:
    """Read these files. Each comes with its modification time, which is only the cache's key."""
    lessons: dict[str, Lesson] = {}
    problems = []
    for path, _ in files:
        try:
            key = _lesson_key(path)
            if key in lessons:
                raise InputError(f"another lesson is already called {as_code(key)}. Rename it.")
            if len(lessons) == MAX_LESSONS:
                raise InputError(f"a server takes {MAX_LESSONS} lessons. Remove some.")
            with path.open("rb") as file:
                lessons[key] = lesson.read(key, file.read(toml_file.MAX_BYTES + 1))
        except OSError as error:
            problems.append(f"{as_code(path.name)} cannot be read: {error.strerror}.")
        except InputError as cause:
            problems.append(f"{as_code(path.name)}, {cause}")
    return Library(lessons=tuple(lessons.values()), problems=tuple(problems))
