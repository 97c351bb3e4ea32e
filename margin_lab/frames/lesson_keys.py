"""The keys of a lesson's frames: the whole lesson, a scene whose controls moved, and an exercise.

Like a view's frame, each is a pure function of its key. A key holds the lesson itself, so an edited
file has other keys. web/types.d.ts describes the frames.
"""

import logging
from collections.abc import Hashable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from core import InputError

from ..lessons import prose, scenes
from ..lessons.lesson import Lesson
from ..model import links
from ..model.control_types import Number
from ..views import catalogue
from . import drawing, lesson_pictures, specs, variants
from .drawing import Chart, Frame
from .frame_key import Values
from .lesson_pictures import LinkedView

VARIANT_SEEDS = 200
"""A page asks for one of this many seeds, so that a class soon finds its variants in the cache."""

_SEED = Number(name="seed", label="", help="", default=0, low=0, high=VARIANT_SEEDS - 1, step=1)


@dataclass(frozen=True)
class _Key:
    """It has what the routes need of a `FrameKey`."""

    lesson: Lesson

    @property
    def slow(self) -> bool:
        return True

    @property
    def kind(self) -> Hashable:
        return "lessons", self.lesson.key

    @property
    def affinity(self) -> Hashable:
        """A lesson's frames mostly show the same distributions."""
        return self.lesson.key

    def content(self) -> Frame:
        """The frame. An InputError says why there is none."""
        raise NotImplementedError

    def frame(self) -> Frame:
        try:
            return self.content()
        except InputError as error:
            return {"refusal": self._refusal(error)}

    def log(self, mistake: str) -> None:
        """Tell the teacher of a mistake that shows only once the lesson is computed."""
        logger = logging.getLogger("margin_lab")
        logger.warning("The lesson %r has a mistake: %s", self.lesson.key, mistake)

    def _refusal(self, error: InputError) -> str:
        self.log(str(error))
        return f"The lesson “{self.lesson.title}” cannot be shown. {error}"

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return drawing.to_json(self.frame())


@dataclass(frozen=True)
class SceneKey(_Key):
    """The scene "before" or "after", with the values of those of its controls that have ``moved``.

    The other scene stays as it is written. ``draft`` is as in a `FrameKey`.
    """

    scene: str
    moved: Values = ()
    draft: int | None = None

    def views(self, scene: str) -> list[LinkedView]:
        """A control moves each of its scene's links that starts at the value which it shows."""
        addresses = self.lesson.scenes[scene]
        if self.lesson.format == 1 or scene != self.scene:
            return [LinkedView.at(address) for address in addresses]
        start = scenes.starting_values(addresses)
        views = []
        for address in addresses:
            own = scenes.follow(address).link.settings
            changes = {name: value for name, value in self.moved if own[name] == start[name]}
            views.append(LinkedView.at(address, changes, self.draft))
        return views

    @property
    def _own_views(self) -> list[LinkedView]:
        return self.views(self.scene)

    @property
    def slow(self) -> bool:
        """The other scene counts too, if it is compared or quoted."""
        quoted = {match["scene"].lower() for match in prose.NUMBER.finditer(self.lesson.text)}
        needed = {"before", self.scene, *quoted}
        keys = [view.frame_key for scene in needed for view in self.views(scene)]
        return any(key.slow or key.is_study or key.chunks for key in keys)

    @property
    def kind(self) -> Hashable:
        return "lessons", self.lesson.key, self.draft

    def number(self, scene: str, name: str) -> float | str | None:
        """A number that has no value is a mistake only at the lesson's own settings."""
        value = self.views(scene)[-1].number(name, self.lesson.format)
        if value is None and self.draft is not None:
            return "…"
        return "not defined" if value is None and self.moved else value

    def html(self, text: str) -> str:
        return prose.html(text, self.number, self.lesson.format)

    def charts(self) -> list[Chart]:
        format = self.lesson.format
        earlier = self.views("before") if self.scene == "after" else []
        pictures = lesson_pictures.pictures(self._own_views, earlier, format=format)
        return [
            chart | {"picture": number} if format > 1 else chart
            for number, picture in enumerate(pictures, start=1)
            for chart in picture
        ]

    def content(self) -> Frame:
        lesson = self.lesson
        frame: Frame = {
            "html": self.html(lesson.text if self.scene == "before" else lesson.explanation),
            "charts": self.charts(),
            "lab": self._own_views[-1].address,
        }
        if self.scene == [*lesson.scenes][-1]:
            frame["statements"] = [
                {"title": one.title, "html": self.html(one.text) + _source(one.source)}
                for one in lesson.statements
            ]
        for view in self._own_views:
            if stops := view.link.view.stops:
                frame["stops"] = asdict(stops(view.report))
        return frame

    def _refusal(self, error: InputError) -> str:
        """The student chose these settings, so they are no mistake of the teacher's."""
        return str(error)


@dataclass(frozen=True)
class LessonKey(_Key):
    """The whole lesson, at the settings that its file gives."""

    def content(self) -> Frame:
        lesson = self.lesson
        keys = {scene: SceneKey(lesson, scene) for scene in lesson.scenes}
        parts = {scene: key.content() for scene, key in keys.items()}
        last = [*parts.values()][-1]
        texts = [lesson.text, lesson.question, lesson.explanation]
        texts += [statement.text for statement in lesson.statements]
        texts += [text for one in lesson.exercises for text in (one.question, one.solution)]
        frame = {
            "text": parts["before"]["html"],
            "before": parts["before"]["charts"],
            "terms": prose.meanings(texts, lesson.format),
            "lab": last["lab"],
        }
        if lesson.after:
            frame |= {
                "question": keys["before"].html(lesson.question),
                "choices": lesson.choices,
                "answer": lesson.answer,
                "explanation": last["html"],
                "after": last["charts"],
            }
        if lesson.format == 1:
            return frame | {"source": lesson.source}
        return frame | {
            "format": lesson.format,
            "source_html": _source(lesson.source),
            "statements": last["statements"],
            "exercises": [exercise.title for exercise in lesson.exercises],
            "live": {
                scene: _live_spec(addresses) | {"stops": parts[scene].get("stops")}
                for scene, addresses in lesson.scenes.items()
                if scenes.live_controls(addresses)
            },
        }


@dataclass(frozen=True)
class VariantKey(_Key):
    """The first variant that this ``seed`` gives of the lesson's exercise at this ``index``."""

    index: int
    seed: int

    def content(self) -> Frame:
        exercise = self.lesson.exercises[self.index]
        try:
            (variant,) = variants.draw(self.lesson, exercise, count=1, seed=self.seed)
        except InputError:  # Good variants may be rare. The teacher's check has tried seed 0.
            if self.seed == 0:
                raise
            (variant,) = variants.draw(self.lesson, exercise, count=1, seed=0)
        return self.described(variant)

    def described(self, variant: variants.Variant) -> Frame:
        exercise = self.lesson.exercises[self.index]
        described = asdict(variant)
        described["lab"] = described.pop("link")  # The server adds the frame's own link.
        return described | {"within": str(exercise.tolerance), "uses_lab": exercise.uses_lab}

    def _refusal(self, error: InputError) -> str:
        self.log(str(error))
        return "This exercise is not ready yet."


@dataclass(frozen=True)
class BrokenLessonKey:
    """The frame at the address of any file that was left out. It tells a student no details."""

    slow = False
    kind = ("lessons",)
    affinity = None

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return drawing.to_json({"refusal": "This lesson is not ready yet. Choose another above."})


AnyLessonKey = LessonKey | SceneKey | VariantKey | BrokenLessonKey


def part_of(lesson: Lesson, query: Mapping[str, str], draft: int | None) -> SceneKey | VariantKey:
    """The key of ``part=after&gamma=2``, or of ``part=0&seed=7`` for the first exercise."""
    part = query["part"]
    given = {name: text for name, text in query.items() if name not in ("lesson", "part")}
    is_scene = lesson.format > 1 and part in lesson.scenes
    if not is_scene and part not in map(str, range(len(lesson.exercises))):
        raise InputError("This lesson has changed. Reload the page.")
    known = scenes.movable_controls(lesson.scenes[part]) if is_scene else {"seed": _SEED}
    values, notices = links.parse(given, known)
    if notices or not values.keys() <= known.keys():
        raise InputError("This lesson has no such setting. Reload the page.")
    if not is_scene:
        return VariantKey(lesson, index=int(part), seed=values.get("seed", 0))
    start = scenes.starting_values(lesson.scenes[part])
    moved = tuple((name, values[name]) for name in sorted(values) if values[name] != start[name])
    has_draft = draft in range(_draft_count(lesson.scenes[part]))
    return SceneKey(lesson, part, moved, draft if has_draft else None)


def _draft_count(addresses: tuple[str, ...]) -> int:
    return max(len(scenes.follow(address).link.view.drafts) for address in addresses)


def _source(source: str) -> str:
    return source and f'<p class="ml-note">Source: {prose.with_papers(source)}</p>'


def _live_spec(addresses: tuple[str, ...]) -> dict[str, Any]:
    """A scene's controls, described as a page with one view that has those of both its links."""
    views = [scenes.follow(address).link.view for address in addresses]
    controls = {control.name: control for view in views for control in view.link_controls}
    view = {
        "key": "",
        "link_controls": list(controls),
        "when": {name: control.when for name, control in controls.items()},
        "initial_settings": links.spelled(controls.values(), scenes.starting_values(addresses)),
        "drafts": _draft_count(addresses),
    }
    return {
        "spec": specs.page_spec(catalogue.LESSONS)
        | {"views": [view], "controls": {name: one.describe() for name, one in controls.items()}},
        "shown": list(scenes.live_controls(addresses)),
        "movable": list(scenes.movable_controls(addresses)),
    }
