"""A frame is a pure function of its order."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

import core

from ..model import captions, markup
from ..model.control_types import Settings
from ..model.links import Link
from ..model.view import Topic, View, call, parameters
from ..views import catalogue
from . import drawing
from .drawing import Frame

Values = tuple[tuple[str, Any], ...]
"""The settings that a view reads, in a form that can be hashed."""

_NEEDS_EXPONENTS = (
    "This view rests on the exponents α and γ, and a typed η declares none: they can only be "
    "measured, and no theorem comes with a measurement. Choose one of the boundaries to use it."
)


class _Unavailable(core.InputError):
    """The view has nothing true to show at these settings."""


@dataclass(frozen=True)
class Order:
    """All that a frame depends on and nothing else, so that equal frames have equal orders.

    ``chunks`` says how many of a study's chunks its rows hold. None means all of them.
    """

    page: str
    key: str
    values: Values
    pinned: Values | None = None
    draft: int | None = None
    chunks: int | None = None

    @classmethod
    def of(cls, topic: Topic, link: Link, draft: int | None = None) -> Self:
        def read(settings: Settings) -> Values:
            return tuple((one.name, settings[one.name]) for one in link.view.read(settings))

        pinned = None if link.pinned is None else read(link.pinned)
        draft = draft if draft in range(len(link.view.drafts)) else None
        return cls(topic.slug, link.view.key, read(link.settings), pinned, draft)

    @property
    def view(self) -> View[Any]:
        return next(one for one in catalogue.find(self.page).views if one.key == self.key)

    @property
    def settings(self) -> list[Settings]:
        """Setting A if there is one, and then the setting that moves."""
        return [
            catalogue.DEFAULTS | dict(one) for one in (self.pinned, self.values) if one is not None
        ]

    @property
    def slow(self) -> bool:
        """Decided without building a distribution that has to be integrated first."""
        slow = self.view.slow
        if isinstance(slow, bool):
            return slow or self._typed
        try:
            return self._typed or any(call(slow, one, **self._drafted) for one in self.settings)
        except core.InputError:
            return False  # It will be refused at once.

    @property
    def refines(self) -> bool:
        """Whether a draft of it is on screen already."""
        return bool(self.view.drafts) and self.draft != 0

    @property
    def _typed(self) -> bool:
        return ("boundary", "formula") in (*self.values, *(self.pinned or ()))

    @property
    def _drafted(self) -> dict[str, Any]:
        """The draft's arguments, over the defaults of the parameters that drafts set."""
        view = self.view
        own = parameters(view.compute)
        full = {name: own[name].default for draft in view.drafts for name in draft}
        return full if self.draft is None else full | dict(view.drafts[self.draft])

    @property
    def is_study(self) -> bool:
        return self.view.study is not None

    @property
    def study_key(self) -> tuple[str, str, Values]:
        return self.page, self.key, self.values

    def study(self) -> core.Study:
        view, (settings,) = self.view, self.settings
        assert view.study
        _check(view, settings)
        return call(view.study, settings)

    @property
    def share_done(self) -> float:
        """The share of the study that its rows hold. It is 1 for any other view."""
        return 1.0 if self.chunks is None else self.chunks / len(self.study())

    def reports(self, rows: pd.DataFrame | None = None) -> list[Any]:
        """One report for each setting. An InputError says why there is none."""
        view, found = self.view, []
        for name, settings in zip("AB"[-len(self.settings) :], self.settings, strict=True):
            try:
                _check(view, settings)
                if view.study and rows is None:
                    raise core.InputError("There are no results yet. Press Run first.")
                found.append(call(view.compute, settings, rows=rows, **self._drafted))
            except core.InputError as refusal:
                if self.pinned is None:
                    raise
                raise type(refusal)(f"In setting {name}: {refusal}") from None
        return found

    def frame(self, rows: pd.DataFrame | None = None) -> Frame:
        """``unavailable`` replaces the picture. A ``refusal`` leaves the last good one in place."""
        view, settings = self.view, self.settings
        bare = {"charts": [], "formula": markup.formula(view.formula)}
        try:
            if view.study and rows is None:
                _check(view, settings[0])
                return bare
            reports = self.reports(rows)
        except _Unavailable as reason:
            return bare | {"unavailable": markup.html_with_math(str(reason))}
        except core.InputError as refusal:
            return {"refusal": str(refusal)}
        if self.pinned is None:
            frame = drawing.drawn(view, reports[0]) | {"settings": self._caption(reports[0])}
        else:
            frame = drawing.compared(view, reports, settings)
        if self.chunks is not None:
            frame["chunks"] = self.chunks
        return frame | {"has_sample": hasattr(reports[-1], "y")}

    def _caption(self, report: Any) -> list[str]:
        (settings,) = self.settings
        if (share := self.share_done) < 1:
            return captions.unfinished_in_words(self.view, settings, report, share)
        return captions.settings_in_words(self.view, settings)

    def build(self, rows: pd.DataFrame | None = None) -> bytes:
        return drawing.to_json(self.frame(rows))


def _check(view: View[Any], settings: Settings) -> None:
    if view.needs_exponents and settings["boundary"] == "formula":
        raise _Unavailable(_NEEDS_EXPONENTS)
    if view.unavailable and (reason := call(view.unavailable, settings)):
        raise _Unavailable(reason)
