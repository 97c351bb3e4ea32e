"""What a lesson's links lead to: their reports, numbers and charts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any, Self

import pandas as pd
from cachetools import LRUCache, cached

import core
from core.plot import style

from ..lessons import prose, quantities, scenes
from ..lessons.scenes import SceneLink
from ..model import captions, links
from . import drawing
from .drawing import Chart
from .frame_key import FrameKey

_FADED_OPACITY = 0.35
_MAX_CHARTS = 3
"""With more than this after the answer, charts that only repeat the state before are left out."""


@lru_cache(maxsize=4)  # While one scene's slider moves, the other scene's two links stay.
def _report(frame_key: FrameKey) -> Any:
    if not (frame_key.is_study or frame_key.chunks):
        return frame_key.reports()[-1]
    return frame_key.reports(_rows(frame_key))[-1]


@cached(LRUCache(maxsize=8), key=lambda frame_key: (frame_key.study_key, frame_key.chunks))
def _rows(frame_key: FrameKey) -> pd.DataFrame:
    study = frame_key.study()
    if frame_key.chunks is None:
        return study.run()
    return pd.concat(islice(study, frame_key.chunks), ignore_index=True)


@dataclass(frozen=True)
class LinkedView:
    """One of a lesson's links, perhaps with other values of some settings, or as a quick draft."""

    followed: SceneLink
    draft: int | None = None

    @classmethod
    def at(cls, address: str, changes: Mapping[str, Any] = {}, draft: int | None = None) -> Self:
        followed = scenes.follow(address)
        link = replace(followed.link, settings={**followed.link.settings, **changes})
        return cls(replace(followed, link=link), draft=None if followed.chunks else draft)

    @property
    def link(self) -> links.Link:
        return self.followed.link

    @property
    def address(self) -> str:
        """Its link in the lab, with every value, and relative to the lab's root."""
        return f"{self.followed.topic.slug}?{links.encode(self.link.query())}"

    @property
    def frame_key(self) -> FrameKey:
        frame_key = FrameKey.of(self.followed.topic, self.link, self.draft)
        return replace(frame_key, chunks=self.followed.chunks)

    @property
    def report(self) -> Any:
        scenes.check_study(self.link)
        return _report(self.frame_key)

    def number(self, name: str, format: int) -> float | None:
        """One of the numbers that it offers, or None. A setting needs no report."""
        if format > 1 and name not in quantities.results(self.link.view, format):
            return prose.Given(self.link.settings[name])
        return quantities.value(name, self.link, self.report, format)

    def figure(self, index: int) -> core.plot.Figure:
        return self.link.view.plots[index](self.report)


def pictures(
    views: list[LinkedView], earlier: list[LinkedView], *, format: int
) -> list[list[Chart]]:
    """The charts of each picture. A view that is also among the ``earlier`` is compared with it."""
    by_view = {one.link.view: one for one in earlier}
    drawn = [
        _compared(by_view[one.link.view], one, index, format)
        if one.link.view in by_view
        else [drawing.chart(one.figure(index))]
        for one in views
        for index in one.followed.plot_indices
    ]
    for picture in drawn:
        if sum(map(len, drawn)) > _MAX_CHARTS:
            del picture[:-1]
    return drawn


def _compared(earlier: LinkedView, later: LinkedView, index: int, format: int) -> list[Chart]:
    view, before, after = later.link.view, earlier.link.settings, later.link.settings
    labels = (
        drawing.label("Before", captions.differences(view, before, after)),
        drawing.label("After", captions.differences(view, after, before)),
    )
    first, second = earlier.figure(index), later.figure(index)
    charts = drawing.side_by_side(first, second, labels)
    if format == 1 or len(charts) > 1 or _points(first, "lines") != _points(second, "lines"):
        return charts
    # The curves have not changed, so "Before" can only name the markers that have moved.
    alone, now = drawing.chart(second), _points(second, "markers")
    moved = [trace for trace in _named(first, "markers") if _position(trace) not in now]
    if not moved:
        return [alone]
    faded = {"name": style.escape(labels[0]), "opacity": _FADED_OPACITY, "mode": "markers"}
    markers = [trace | faded | {"showlegend": trace is moved[0]} for trace in moved]
    return [charts[0] | {"data": [*markers, *alone["data"]]}]


def _named(figure: core.plot.Figure, mode: str) -> list[style.Trace]:
    """A figure's named traces whose mode starts with this: "lines" or "markers"."""
    traces = drawing.chart(figure)["data"]
    return [one for one in traces if one.get("name") and one.get("mode", "lines").startswith(mode)]


def _position(trace: style.Trace) -> bytes:
    return drawing.to_json([trace.get("x"), trace.get("y")])


def _points(figure: core.plot.Figure, mode: str) -> list[bytes]:
    return list(map(_position, _named(figure, mode)))
