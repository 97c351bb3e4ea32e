"""The lessons page: how its links become frames and downloads."""

import zlib
from collections.abc import Mapping
from typing import Any

import core

from ..lessons import library
from ..lessons.lesson import Lesson
from ..model import links
from ..views import catalogue
from .course_file import Course, menu
from .lesson_keys import AnyLessonKey, BrokenLessonKey, LessonKey, part_of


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
        key = query.get("lesson", "").strip().lower()
        if "part" in query:
            if key not in lessons:
                raise core.InputError("This lesson has changed. Reload the page.")
            head: dict[str, Any] = {"link": links.encode(query), "edition": _edition(lessons[key])}
            return head, part_of(lessons[key], query, draft)
        if key not in lessons and any(file.key == key for file in current.files):
            head = {"link": links.encode({"lesson": key}), "notices": []}
            return head | menu(current.lessons), BrokenLessonKey()
        selector = links.selector("lesson", lessons)
        given, notices = links.parse(query, {**catalogue.KNOWN, "lesson": selector})
        lesson = lessons[given.get("lesson", selector.default)]
        head = {
            "link": links.encode({"lesson": lesson.key}),
            "notices": [notice.html() for notice in notices],
            "edition": _edition(lesson),
        }
        return head | menu(current.lessons), LessonKey(lesson)

    def problems(self, query: Mapping[str, str]) -> list[str]:
        return list(library.current().problems)

    def download(self, kind: str, query: Mapping[str, str]) -> Course:
        if kind != Course.kind:
            raise core.InputError(
                f"The lessons have no {kind[:40]!r} to download. Ask for {Course.kind}."
            )
        return Course(library.current().lessons)
