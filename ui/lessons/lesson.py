"""The record of a lesson."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.plot.style import Figure

from .. import compute
from ..controls import Settings
from ..topics import DEFAULTS, TOPICS
from ..view import Result, Topic, View


@dataclass(frozen=True, eq=False)
class Scene:
    """A view of the lab at fixed settings. ``charts`` picks among the view's charts."""

    view: View
    values: Settings = field(default_factory=dict)
    charts: tuple[int, ...] = (0,)

    @property
    def topic(self) -> Topic:
        return next(topic for topic in TOPICS if self.view in topic.views)

    @property
    def settings(self) -> dict[str, Any]:
        return {**DEFAULTS, **self.values}

    @cached_property
    def result(self) -> Result:
        """Computed once for all students. A study is run on the spot, so keep it small."""
        view, settings = self.view, self.settings
        if view.study is None:
            return compute.compute(view, settings)
        return compute.summarise(view, settings, compute.study(view, settings).run())

    def figures(self) -> list[Figure]:
        return [self.view.charts[place](self.result) for place in self.charts]


@dataclass(frozen=True, eq=False)
class Lesson:
    """Show ``before``, ask ``question``, reveal ``after``.

    ``setup`` is given the first scene's result, and ``answer`` and ``explain`` both results, so
    that every number and the right choice are computed. ``answer`` gives a place in ``choices``.
    """

    key: str
    title: str
    before: Scene
    after: Scene
    setup: Callable[[Result], str]
    question: str
    choices: tuple[str, ...]
    answer: Callable[[Result, Result], int]
    explain: Callable[[Result, Result], str]
    source: str


FALLS_STAYS_RISES = ("It falls", "It stays the same", "It rises")


def direction(before: float, after: float) -> int:
    """The place in ``FALLS_STAYS_RISES``. A change of under 1% counts as none."""
    return 0 if after < 0.99 * before else 2 if after > 1.01 * before else 1
