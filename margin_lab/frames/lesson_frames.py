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
from ..model.control_types import Choice
from ..views import catalogue
from . import documents, drawing
from .drawing import Frame
from .frame_key import Order

MOST_CHUNKS = 24
"""A lesson runs a study on the spot, so it must be small. A chunk takes about a quarter second."""

_MOST_CHARTS = 3


class _Scene:
    """One of a lesson's links, computed."""

    def __init__(self, address: str) -> None:
        self.topic, self.link = catalogue.follow(address)
        self.address, self.view = address, self.link.view

    @cached_property
    def report(self) -> Any:
        order = Order.of(self.topic, self.link)
        if not order.is_study:
            return order.reports()[-1]
        if len(study := order.study()) > MOST_CHUNKS:
            raise core.InputError(
                f"The study {self.view.title!r} is too long for a lesson. Give its link smaller "
                "sizes or fewer samples."
            )
        return order.reports(study.run())[-1]

    @property
    def places(self) -> list[int]:
        """The plots that the link's ``picture`` picks."""
        every, picked = range(len(self.view.plots)), self.link.settings["picture"]
        return [min(picked, len(every)) - 1] if picked else list(every)

    def figure(self, place: int) -> core.plot.Figure:
        return self.view.plots[place](self.report)

    def charts(self) -> list[Frame]:
        return [drawing.chart(self.figure(place)) for place in self.places]

    def against(self, earlier: "_Scene") -> list[Frame]:
        """Its charts with those of the same view before, on shared axes."""
        pair = earlier.link.settings, self.link.settings
        names = (
            drawing.label(name, captions.differences(self.view, *settings))
            for name, settings in (("Before", pair), ("After", pair[::-1]))
        )
        labels = next(names), next(names)
        return [
            chart
            for place in self.places
            for chart in drawing.side_by_side(earlier.figure(place), self.figure(place), labels)
        ]


def _revealed(before: list[_Scene], after: list[_Scene]) -> list[Frame]:
    earlier = {scene.view: scene for scene in before}
    charts = [
        chart
        for scene in after
        for chart in (
            scene.against(earlier[scene.view]) if scene.view in earlier else scene.charts()
        )
    ]
    while len(charts) > _MOST_CHARTS and (kept := [one for one in charts if one.get("kept")]):
        charts = [one for one in charts if one is not kept[0]]
    return charts


@dataclass(frozen=True)
class LessonOrder:
    """What the routes need of an `Order`, for a lesson."""

    lesson: Lesson
    slow = True
    refines = False

    def frame(self) -> Frame:
        try:
            return self._frame()
        except core.InputError as refusal:
            return {"refusal": f"The lesson “{self.lesson.title}” cannot be shown. {refusal}"}

    def _frame(self) -> Frame:
        lesson = self.lesson
        before, after = ([*map(_Scene, scene)] for scene in (lesson.before, lesson.after))

        def number(name: str, quantity: str) -> float | None:
            scene = (before if name == "before" else after)[-1]
            return quantities.value(quantity, scene.link, scene.report)

        texts = {name: getattr(lesson, name) for name in PROSE}
        terms = {prose.term_of(one) for text in texts.values() for one in prose.TERM.finditer(text)}
        return {name: prose.html(text, number) for name, text in texts.items()} | {
            "choices": lesson.choices,
            "answer": lesson.answer,
            "source": lesson.source,
            "terms": {term: glossary.card(glossary.TERMS[term]) for term in sorted(terms)},
            "before": [chart for scene in before for chart in scene.charts()],
            "after": _revealed(before, after),
            "lab": f"{after[-1].topic.slug}?{links.encode(after[-1].link.query())}",
        }

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return drawing.to_json(self.frame())


@dataclass(frozen=True)
class Course:
    """Every lesson as one HTML file. It has what the routes need of a `Takeaway`."""

    lessons: tuple[Lesson, ...]
    what = "file"
    filename = "margin-lab-course.html"
    media_type = "text/html; charset=utf-8"

    @property
    def order(self) -> LessonOrder:
        return LessonOrder(self.lessons[0])

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        options = {
            "kind": "lessons",
            "lessons": [[one.key, one.title] for one in self.lessons],
            "frames": [documents.packed(LessonOrder(one).frame()) for one in self.lessons],
        }
        return documents.file_page(catalogue.LESSONS.title, options)


class LessonPage:
    """The `Page` of the lessons."""

    topic = catalogue.LESSONS

    def options(self) -> dict[str, Any]:
        return {"kind": "lessons"}

    def read(
        self, query: Mapping[str, str], draft: int | None
    ) -> tuple[dict[str, Any], LessonOrder]:
        found = library.current()
        lessons = {one.key: one for one in found.lessons}
        choice = Choice("lesson", "", "", found.lessons[0].key, dict.fromkeys(lessons, ""))
        given, notices = links.parse(query, {**catalogue.KNOWN, "lesson": choice})
        notices += [links.Notice(f"A lesson was left out: {one}") for one in found.problems]
        lesson = lessons[given.get("lesson", choice.default)]
        head = {
            "link": links.encode({"lesson": lesson.key}),
            "notices": [notice.html() for notice in notices],
            "lessons": [[one.key, one.title] for one in found.lessons],
            "edition": zlib.crc32(repr(lesson).encode()),  # An edited lesson is then fetched anew.
        }
        return head, LessonOrder(lesson)

    def faults(self, query: Mapping[str, str]) -> list[str]:
        return list(library.current().problems)

    def takeaway(self, what: str, query: Mapping[str, str]) -> Course:
        if what != Course.what:
            raise core.InputError(
                f"The lessons have no {what[:40]!r} to take. Ask for {Course.what}."
            )
        return Course(library.current().lessons)
