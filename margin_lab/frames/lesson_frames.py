"""A lesson as a frame: its words, with its pictures before and after."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import core

from ..lessons import glossary, library, prose, quantities
from ..lessons.lesson import PROSE, Lesson
from ..model import captions, links
from ..views import catalogue
from . import documents, drawing
from .drawing import Chart, Frame
from .frame_key import FrameKey

MAX_CHUNKS = 24
"""A lesson's study runs while the visitor waits, so it must be small. A chunk takes about ¼ s."""

_MAX_CHARTS = 3
"""With more than this after the answer, charts that only repeat the state before are left out."""


class _Scene:
    """One of a lesson's links, with the report and charts that it leads to."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.topic, self.link = catalogue.follow(address)
        self.view = self.link.view

    @cached_property
    def report(self) -> Any:
        frame_key = FrameKey.of(self.topic, self.link)
        if not frame_key.is_study:
            return frame_key.reports()[-1]
        study = frame_key.study()
        if len(study) > MAX_CHUNKS:
            raise core.InputError(
                f"The study {self.view.title!r} is too long for a lesson. Give its link smaller "
                "sizes or fewer samples."
            )
        return frame_key.reports(study.run())[-1]

    @property
    def plot_indices(self) -> list[int]:
        """The plots that the link's ``picture`` picks. That counts from 1, and 0 means all."""
        count = len(self.view.plots)
        picture = self.link.settings["picture"]
        return [min(picture, count) - 1] if picture else list(range(count))

    def figure(self, index: int) -> core.plot.Figure:
        return self.view.plots[index](self.report)

    def charts(self) -> list[Chart]:
        return [drawing.chart(self.figure(index)) for index in self.plot_indices]

    def charts_compared_with(self, earlier: "_Scene") -> list[Chart]:
        """Its charts together with those of an earlier scene of the same view."""
        before, after = earlier.link.settings, self.link.settings
        labels = (
            drawing.label("Before", captions.differences(self.view, before, after)),
            drawing.label("After", captions.differences(self.view, after, before)),
        )
        charts = []
        for index in self.plot_indices:
            charts += drawing.side_by_side(earlier.figure(index), self.figure(index), labels)
        return charts


def _charts_after_answer(before: list[_Scene], after: list[_Scene]) -> list[Chart]:
    """The charts of the scenes after. A view that was also shown before is compared with that."""
    earlier = {scene.view: scene for scene in before}
    charts = []
    for scene in after:
        if scene.view in earlier:
            charts += scene.charts_compared_with(earlier[scene.view])
        else:
            charts += scene.charts()
    for repeated in [chart for chart in charts if chart.get("kept")]:
        if len(charts) > _MAX_CHARTS:
            charts = [chart for chart in charts if chart is not repeated]
    return charts


@dataclass(frozen=True)
class LessonKey:
    """The key of a lesson's frame. It has what the routes need of a `FrameKey`."""

    lesson: Lesson
    slow = True
    is_refinement = False

    def frame(self) -> Frame:
        try:
            return self._frame()
        except core.InputError as error:
            return {"refusal": f"The lesson “{self.lesson.title}” cannot be shown. {error}"}

    def _frame(self) -> Frame:
        lesson = self.lesson
        before = [_Scene(address) for address in lesson.before]
        after = [_Scene(address) for address in lesson.after]

        def number(when: str, quantity: str) -> float | None:
            scene = before[-1] if when == "before" else after[-1]
            return quantities.value(quantity, scene.link, scene.report)

        texts = {name: getattr(lesson, name) for name in PROSE}
        terms = {prose.term_of(one) for text in texts.values() for one in prose.TERM.finditer(text)}
        return {name: prose.html(text, number) for name, text in texts.items()} | {
            "choices": lesson.choices,
            "answer": lesson.answer,
            "source": lesson.source,
            "terms": {term: glossary.card(glossary.TERMS[term]) for term in sorted(terms)},
            "before": [chart for scene in before for chart in scene.charts()],
            "after": _charts_after_answer(before, after),
            "lab": f"{after[-1].topic.slug}?{links.encode(after[-1].link.query())}",
        }

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return drawing.to_json(self.frame())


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


class LessonPage:
    """The `pages.Page` of the lessons."""

    topic = catalogue.LESSONS

    def options(self) -> dict[str, Any]:
        return {"kind": "lessons"}

    def read(self, query: Mapping[str, str], draft: int | None) -> tuple[dict[str, Any], LessonKey]:
        current = library.current()
        lessons = {lesson.key: lesson for lesson in current.lessons}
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
            "edition": zlib.crc32(repr(lesson).encode()),  # An edited lesson is then fetched anew.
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
