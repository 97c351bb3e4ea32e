"""The key of a view's frame, and how the frame is computed from it.

A frame is the JSON that the browser draws: charts, a sentence and details. It is a pure function
of its key, and for a study of its rows too, so any worker can build it and any cache can keep it.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

import core

from ..model import captions, controls, markup
from ..model.control_types import Settings
from ..model.links import Link
from ..model.view import Topic, View, call, parameters
from ..views import catalogue
from . import drawing
from .drawing import Frame

Values = tuple[tuple[str, Any], ...]
"""The settings that a view uses, as pairs of name and value, which can be hashed."""

_DISTRIBUTION_NAMES = frozenset(control.name for control in controls.DISTRIBUTION)

_NEEDS_EXPONENTS = (
    "This view rests on the exponents α and γ, and a typed η declares none: they can only be "
    "measured, and no theorem comes with a measurement. Choose one of the boundaries to use it."
)


class _Unavailable(core.InputError):
    """The view has nothing true to show at these settings."""


@dataclass(frozen=True)
class FrameKey:
    """All that a frame depends on and nothing else, so that links to one frame have equal keys.

    Parameters
    ----------
    page, view_key
        The slug of the page, and the key of its view.
    values, pinned
        The settings that the view uses. In a comparison, these are settings B and A.
    draft
        An index into the view's drafts, or None for the full frame.
    chunks
        How many of a study's chunks its rows hold, or None for all of them.
    """

    page: str
    view_key: str
    values: Values
    pinned: Values | None = None
    draft: int | None = None
    chunks: int | None = None

    @classmethod
    def of(cls, topic: Topic, link: Link, draft: int | None = None) -> Self:
        """The key of a link. A draft that the view does not have means the full frame."""
        view = link.view

        def used(settings: Settings) -> Values:
            names = (control.name for control in view.used_controls(settings))
            return tuple((name, settings[name]) for name in names)

        return cls(
            page=topic.slug,
            view_key=view.key,
            values=used(link.settings),
            pinned=None if link.pinned is None else used(link.pinned),
            draft=draft if draft in range(len(view.drafts)) else None,
        )

    @property
    def view(self) -> View[Any]:
        return next(view for view in catalogue.find(self.page).views if view.key == self.view_key)

    @property
    def settings(self) -> list[Settings]:
        """Setting A if there is one, and then setting B, each with a value for every control."""
        both = (self.pinned, self.values)
        return [catalogue.DEFAULTS | dict(values) for values in both if values is not None]

    @property
    def slow(self) -> bool:
        """Whether the frame belongs in the slow pool.

        The server's own process asks this, so it must integrate nothing. A typed η is integrated
        when it is built, so it counts as slow without being built.
        """
        if self._has_typed_eta:
            return True
        slow = self.view.slow
        if isinstance(slow, bool):
            return slow
        try:
            return any(call(slow, settings, **self._draft_arguments) for settings in self.settings)
        except core.InputError:
            return False  # It will be refused at once.

    @property
    def kind(self) -> Hashable:
        """Frames of one kind take about equally long."""
        return self.page, self.view_key, self.draft, self._has_typed_eta

    @property
    def affinity(self) -> Hashable:
        """Frames of one distribution reuse its tables, and the work of one another's drafts."""
        return hash(tuple(pair for pair in self.values if pair[0] in _DISTRIBUTION_NAMES))

    @property
    def _has_typed_eta(self) -> bool:
        return ("boundary", "formula") in (*self.values, *(self.pinned or ()))

    @property
    def _draft_arguments(self) -> dict[str, Any]:
        """A value for each parameter that any draft sets: this draft's, or else the default."""
        view = self.view
        declared = parameters(view.compute)
        defaults = {name: declared[name].default for draft in view.drafts for name in draft}
        return defaults if self.draft is None else defaults | dict(view.drafts[self.draft])

    @property
    def is_study(self) -> bool:
        return self.view.is_study

    @property
    def takes_rows(self) -> bool:
        """Whether the frame shows the rows of a study, required or optional, once there are any."""
        return self.view.study is not None and self.pinned is None and self.draft is None

    @property
    def study_key(self) -> tuple[str, str, Values]:
        """What identifies the study, however much of it is done and however it is shown."""
        names = self.view.study_controls
        return self.page, self.view_key, tuple(pair for pair in self.values if pair[0] in names)

    def study(self) -> core.Study:
        """The view's study at these settings, not yet run."""
        view = self.view
        (settings,) = self.settings
        assert view.study
        _check_available(view, settings)
        return call(view.study, settings)

    @property
    def share_done(self) -> float:
        """The share of the study that its rows hold. It is 1 for any other view."""
        return 1.0 if self.chunks is None else self.chunks / len(self.study())

    def reports(self, rows: pd.DataFrame | None = None) -> list[Any]:
        """A report for each of the `settings`. An InputError says why there is none."""
        if self.pinned is None:
            return [self._report(self.settings[0], rows)]
        reports = []
        for name, settings in zip("AB", self.settings, strict=True):
            try:
                reports.append(self._report(settings, rows))
            except core.InputError as error:
                raise type(error)(f"In setting {name}: {error}") from None
        return reports

    def _report(self, settings: Settings, rows: pd.DataFrame | None) -> Any:
        view = self.view
        _check_available(view, settings)
        if view.is_study and rows is None:
            raise core.InputError("There are no results yet. Press Run first.")
        return call(view.compute, settings, rows=rows, **self._draft_arguments)

    def frame(self, rows: pd.DataFrame | None = None) -> Frame:
        """The frame, from a study's ``rows`` if there are any. A required study needs them.

        If there is nothing to draw, it says why. The browser shows an ``unavailable`` in place of
        the picture, and a ``refusal`` over the last good picture.
        """
        view = self.view
        settings = self.settings
        without_charts = {"charts": [], "formula": markup.formula(view.formula)}
        try:
            if view.is_study and rows is None:
                _check_available(view, settings[0])
                return without_charts
            reports = self.reports(rows)
        except _Unavailable as reason:
            return without_charts | {"unavailable": markup.html_with_math(str(reason))}
        except core.InputError as error:
            return {"refusal": str(error)}
        if self.pinned is None:
            frame = drawing.drawn(view, reports[0]) | {"settings": self._caption(reports[0])}
        else:
            frame = drawing.compared(view, reports, settings)
        if self.chunks is not None:
            frame["chunks"] = self.chunks
        return frame | {"has_sample": hasattr(reports[-1], "y")}

    def _caption(self, report: Any) -> list[str]:
        (settings,) = self.settings
        share_done = self.share_done
        if share_done < 1:
            return captions.unfinished_in_words(self.view, settings, report, share_done)
        return captions.settings_in_words(self.view, settings)

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        """The `frame` as JSON."""
        return drawing.to_json(self.frame(rows))


def _check_available(view: View[Any], settings: Settings) -> None:
    if view.needs_exponents and settings["boundary"] == "formula":
        raise _Unavailable(_NEEDS_EXPONENTS)
    if view.unavailable and (reason := call(view.unavailable, settings)):
        raise _Unavailable(reason)
