"""A lecture as one HTML file. Each step gets an equal share of the room and time that are left."""

import time
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from core import InputError

from ..lessons.lecture import Lecture
from ..model import markup
from ..views import catalogue
from . import documents, drawing, lecture_steps, standalone
from .course_file import Course
from .frame_key import FrameKey
from .lecture_steps import FollowedStep, Target
from .lesson_keys import LessonKey

MAX_BYTES = 25_000_000

BUDGET_SECONDS = 50
"""Sliders are thinned and studies cut short, so that the file takes about this processor time."""

_STEP_BYTES = 20_000
"""Room for the description of a step's view and sliders."""


@dataclass(frozen=True, kw_only=True)
class LectureFile:
    """It has what the routes need of a `Download`. ``finishes_studies`` lifts their time limit."""

    lecture: Lecture
    steps: tuple[FollowedStep, ...]
    finishes_studies: bool
    kind = "file"
    filename = "margin-lab-lecture.html"
    media_type = "text/html; charset=utf-8"

    @classmethod
    def of(cls, lecture: Lecture, host: str, *, finishes_studies: bool = False) -> Self:
        if not lecture.steps:
            raise InputError("This lecture has no steps. Its link needs a #step=… for each.")
        steps = tuple(lecture_steps.follow(step, host) for step in lecture.steps)
        return cls(lecture=lecture, steps=steps, finishes_studies=finishes_studies)

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        described = [step.describe() for step in self.steps]
        room = MAX_BYTES - len(self._page(described))
        seconds: float = BUDGET_SECONDS
        for index, (step, description) in enumerate(zip(self.steps, described, strict=True)):
            if step.target is None:
                continue
            steps_left = len(self.steps) - index
            start = time.process_time()
            try:
                options = self._options(step.target, room / steps_left, seconds / steps_left)
            except InputError as error:
                notice = f"This step cannot be shown. {markup.escape(str(error))}"
                description["target"] = None
                description["notices"] += markup.html(notice)
            else:
                description["options"] = options
                room -= _size(options)
            seconds -= time.process_time() - start
        page = self._page(described)
        if len(page) > MAX_BYTES:
            raise InputError(f"This lecture needs over {MAX_BYTES / 1e6:g} MB. Split it in two.")
        return page

    def _page(self, steps: list[dict[str, Any]]) -> bytes:
        options = {"kind": "lecture", "lecture": lecture_steps.describe(self.lecture, steps)}
        return documents.file_page(self.lecture.title or lecture_steps.TITLE, options)

    def _options(self, target: Target, room: float, seconds: float) -> dict[str, Any]:
        """What the script starts the step's page with. With too little room, it has no slider."""
        frame_key = target.frame_key
        if isinstance(frame_key, LessonKey):
            return Course((frame_key.lesson,)).options(room=room, seconds=seconds)
        topic, link = catalogue.follow(f"/{target.page}?{target.query}")
        if frame_key.is_study:
            rows, chunks = _run(frame_key, None if self.finishes_studies else seconds)
            return standalone.view_options(topic, link, [], rows=rows, chunks=chunks)
        sliders = standalone.offered_sliders(link)[: standalone.MAX_SLIDERS]
        if seconds > 0:
            for_frames = room - _STEP_BYTES
            options = standalone.view_options(
                topic, link, sliders, room=for_frames, seconds=seconds
            )
            if _size(options) <= room:
                return options
        return standalone.view_options(topic, link, [])


def _size(options: dict[str, Any]) -> int:
    return len(drawing.to_json({"options": options}))


def _run(frame_key: FrameKey, seconds: float | None) -> tuple[pd.DataFrame, int]:
    """The rows that a study gives in about this time, and the number of their chunks."""
    start = time.process_time()
    chunks = []
    for chunk in frame_key.study():
        chunks.append(chunk)
        if seconds is not None and time.process_time() - start > seconds:
            break
    return pd.concat(chunks, ignore_index=True), len(chunks)
