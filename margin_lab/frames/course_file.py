"""The course as one HTML file. Each lesson gets an equal share of the room and time left."""

import time
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core import InputError

from ..lessons import glossary, scenes
from ..lessons.lesson import Lesson
from ..model.control_types import Seed
from ..views import catalogue
from . import documents, drawing, standalone, variants
from .drawing import Frame
from .lesson_keys import LessonKey, SceneKey, VariantKey

MAX_BYTES = 25_000_000

BUDGET_SECONDS = 50
"""For sliders and exercises, in processor time. The lessons' own frames come on top."""

VARIANTS = 10
"""Of each exercise. There are fewer, but at least two, if they take too long."""


def menu(lessons: tuple[Lesson, ...]) -> dict[str, Any]:
    """See ``LessonMenu`` in web/types.d.ts."""
    return {
        "lessons": [[lesson.key, lesson.title] for lesson in lessons],
        "chapters": [lesson.chapter for lesson in lessons],
    }


@dataclass(frozen=True)
class Course:
    """It has what the routes need of a `Download`."""

    lessons: tuple[Lesson, ...]
    kind = "file"
    filename = "margin-lab-course.html"
    media_type = "text/html; charset=utf-8"

    @property
    def frame_key(self) -> LessonKey:
        return LessonKey(self.lessons[0])

    def options(self, *, room: float, seconds: float) -> dict[str, Any]:
        """What the script is started with, in about ``room`` bytes and ``seconds`` of work."""
        frames = [LessonKey(lesson).frame() for lesson in self.lessons]
        options = {"kind": "lessons", "frames": list(map(documents.packed, frames))}
        options |= menu(self.lessons)
        room -= len(drawing.to_json(options))
        parts: list[dict[str, Any]] = [{} for _ in frames]
        shown = [index for index, frame in enumerate(frames) if frame.get("format")]
        for done, index in enumerate(shown):
            share, start = 1 / (len(shown) - done), time.process_time()
            parts[index] = _parts(self.lessons[index], frames[index], room * share, seconds * share)
            room -= len(drawing.to_json(parts[index]))
            seconds -= time.process_time() - start
        return options | {"parts": parts}

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        title, extra = catalogue.LESSONS.title, {"glossary": glossary.page()}
        room = MAX_BYTES - len(documents.file_page(title, extra)) - standalone.OPTIONS_BYTES
        page = documents.file_page(title, self.options(room=room, seconds=BUDGET_SECONDS) | extra)
        if len(page) > MAX_BYTES:
            raise InputError(f"These lessons need over {MAX_BYTES / 1e6:g} MB. Export fewer.")
        return page


def _parts(lesson: Lesson, frame: Frame, room: float, seconds: float) -> dict[str, Any]:
    """See ``ExportedLessonParts`` in web/types.d.ts."""
    seconds /= max(len(frame["live"]) + len(lesson.exercises), 1)
    parts: dict[str, Any] = {
        "variants": [_variants(lesson, index, seconds) for index in range(len(lesson.exercises))]
    }
    room = (room - len(drawing.to_json(parts))) / max(len(frame["live"]), 1)
    for scene in frame["live"]:
        frames = _scene_frames(lesson, scene, room, seconds)
        if len(drawing.to_json(frames)) <= room:
            parts[scene] = frames
    return parts


def _variants(lesson: Lesson, index: int, seconds: float) -> str:
    """A packed list of different variants."""
    exercise, key = lesson.exercises[index], VariantKey(lesson, index, seed=0)
    deadline = time.process_time() + seconds
    drawn: list[Frame] = []
    try:
        for variant in variants.distinct(lesson, exercise, seed=0):
            drawn.append(key.described(variant))
            if len(drawn) == VARIANTS or (len(drawn) >= 2 and time.process_time() > deadline):
                break
    except InputError:
        drawn = [key.frame()]
    return documents.packed({"variants": drawn})


def _scene_frames(lesson: Lesson, scene: str, room: float, seconds: float) -> dict[str, Any]:
    """The frames of a scene's first sliders. "New sample" goes through a few seeds."""
    addresses = lesson.scenes[scene]
    start = scenes.starting_values(addresses)
    kinds = (*standalone.SLIDER_TYPES, Seed)
    sliders = [one for one in scenes.live_controls(addresses).values() if isinstance(one, kinds)]
    sliders = sliders[: standalone.MAX_SLIDERS]

    def frame_at(position: standalone.Position) -> Frame:
        values = zip((slider.name for slider in sliders), position, strict=True)
        moved = tuple((name, value) for name, value in values if value != start[name])
        return SceneKey(lesson, scene, moved).frame()

    for_frames = 0.95 * room  # The rest describes the sliders.
    initial_frame = SceneKey(lesson, scene).frame()
    return standalone.frames_along(
        sliders, start, initial_frame, frame_at, room=for_frames, seconds=seconds
    )
