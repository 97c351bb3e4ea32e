"""The lessons on offer: our course, and then those in a teacher's folder."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core import InputError

from ..model.words import as_code
from . import lesson
from .lesson import Lesson

FOLDER_VARIABLE = "MARGIN_LAB_LESSONS"
MOST_LESSONS = 100

_COURSE = Path(__file__).with_name("course")


@dataclass(frozen=True)
class Library:
    """``problems`` has a line of Markdown for each file that could not be used."""

    lessons: tuple[Lesson, ...]
    problems: tuple[str, ...]


def current() -> Library:
    """The files are read again when one changes, so a teacher need not restart the server."""
    folders = [_COURSE, *map(Path, filter(None, [os.environ.get(FOLDER_VARIABLE)]))]
    files = [one for folder in folders for one in sorted(folder.glob("[!.~]*"), key=_order)]
    tomls = [one for one in files if one.suffix.lower() == ".toml" and one.is_file()]
    return _loaded(tuple((one, one.stat().st_mtime_ns) for one in tomls))


def _order(path: Path) -> list[str]:
    """Lesson 2 comes before lesson 10."""
    return [
        part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", path.name.lower())
    ]


def _key(path: Path) -> str:
    """The name in links: the file's, less a leading number."""
    name = re.sub(r"^\d+[\W_]+(?=\w)", "", path.stem.lower())
    return re.sub(r"[^\w-]+", "-", name)


@lru_cache(maxsize=1)
def _loaded(files: tuple[tuple[Path, int], ...]) -> Library:
    lessons: dict[str, Lesson] = {}
    problems = []
    for path, _ in files:
        try:
            if (key := _key(path)) in lessons:
                raise InputError(f"another lesson is already called {as_code(key)}. Rename it.")
            if len(lessons) == MOST_LESSONS:
                raise InputError(f"a server takes {MOST_LESSONS} lessons. Remove some.")
            with path.open("rb") as file:
                lessons[key] = lesson.read(key, file.read(lesson.MOST_BYTES + 1))
        except OSError as error:
            problems.append(f"{as_code(path.name)} cannot be read: {error.strerror}.")
        except InputError as cause:
            problems.append(f"{as_code(path.name)}, {cause}")
    return Library(tuple(lessons.values()), tuple(problems))
