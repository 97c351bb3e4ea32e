"""The lessons page: how its links become frames and downloads."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ..lessons import library
from ..lessons.lesson import Lesson
from ..model import links
from ..views import catalogue
from . import documents
from .lesson_keys import AnyLessonKey, LessonKey, part_of


@dataclass(frozen=True)
class Course:
    """Every lesson as one HTML file. It has what the routes need of a `Download`."""

    lessons: tuple[Lesson, ...]
    kind = "file"
    filename = "margin-lab-course.html"
    media_type = "text/html; charset=utf-8"

    @property
    def frame_key(self) -> LessonKey:
        return LessonKey(self.lessons[0])

    def options(self) -> dict[str, Any]:
        """What the script is started with."""
        return {
            "kind": "lessons",
            "lessons": [[lesson.key, lesson.title] for lesson in self.lessons],
            "frames": [documents.packed(LessonKey(lesson).frame()) for lesson in self.lessons],
        }

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return documents.file_page(catalogue.LESSONS.title, self.options())


def _edition(lesson: Lesson) -> int:
    """It goes into a frame's ETag, so that an edited lesson is fetched anew."""
    return zlib.crc32(repr(lesson).encode())


class LessonPage:
    """The `pages.Page` of the lessons."""

    topic = catalogue.LESSONS

    def options(self) -> dict[str, Any]:
        return {"kind": "lessons"}

    def read(
        self, query: Mapping[str, str], draft: int | None
    ) -> tuple[dict[str, Any], AnyLessonKey]:
        current = library.current()
        lessons = {lesson.key: lesson for lesson in current.lessons}
        if "part" in query and query.get("lesson") in lessons:
            whole = lessons[query["lesson"]]
            return {"link": links.encode(query), "edition": _edition(whole)}, part_of(
                whole, query, draft
            )
        selector = links.selector("lesson", lessons)
        given, notices = links.parse(query, {**catalogue.KNOWN, "lesson": selector})
        notices += [
            links.Notice(f"A lesson was left out: {problem}") for problem in current.problems
        ]
        lesson = lessons[given.get("lesson", selector.default)]
        head = {
            "link": links.encode({"lesson": lesson.key}),
            "notices": [notice.html() for notice in notices],
            "lessons": [[lesson.key, lesson.title] for lesson in current.lessons],
            "edition": _edition(lesson),
        }
        return head, LessonKey(lesson)

    def problems(self, query: Mapping[str, str]) -> list[str]:
        return list(library.current().problems)

    def download(self, kind: str, query: Mapping[str, str]) -> Course:
        if kind != Course.kind:
            raise core.InputError(
                f"The lessons have no {kind[:40]!r} to download. Ask for {Course.kind}."
            )
        return Course(library.current().lessons)
