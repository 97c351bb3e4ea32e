"""The records that describe what a page shows: a `Topic` is a page, and holds `View` records."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import core

from . import controls
from .control_types import Control, Settings
from .presets import Preset

Report = TypeVar("Report")
"""What a view computes: a frozen dataclass.

Its DataFrames hold what the charts draw, and its numbers hold all that the sentence quotes. Export
and Code give both. If it has the fields X and y, the sample can be downloaded.
"""


@dataclass(frozen=True, eq=False)
class Sweep:
    """Values of one control for Play to run through. A tree's penalty runs through its `Stops`."""

    control: Control
    values: Sequence[float] = ()


@dataclass(frozen=True)
class Stops:
    """The positions of the penalty's slider: one for each tree of the pruning sequence.

    ``values`` are the penalties, in rising order, and ``labels`` name them. ``place`` is the index
    of the one that is drawn.
    """

    values: Sequence[float]
    labels: Sequence[str]
    place: int


@dataclass(frozen=True, eq=False)
class Headline(Generic[Report]):
    """The number by which two settings are compared, such as "excess risk". None if unknown."""

    name: str
    value: Callable[[Report], float | None]


@dataclass(frozen=True, eq=False)
class Repeats(Generic[Report]):
    """The control that sets how many samples a study draws for each point of its charts.

    ``done`` gives the most that any point has so far, for the caption of an unfinished study.
    """

    control: Control
    done: Callable[[Report], int]


@dataclass(frozen=True, eq=False)
class View(Generic[Report]):
    """One idea: up to two charts, a computed sentence, and a formula.

    Parameters
    ----------
    key, title
        The view's name in links, and the words on its tab.
    question, more_questions
        What the view answers as it opens, and what it answers at other settings. The index lists
        them, and every view of the catalogue has a ``question``.
    compute
        Gives the report. Its parameters are filled by name: ``P`` gets the distribution, ``rows``
        a study's results, and any other the control of that name. Annotating ``P`` as a
        MarginDistribution declares that a typed η will not do. An InputError is shown as it is
        worded, over the last good picture.
    plots
        A function from the report to a figure, for each chart. These and ``compute`` are named
        functions that use only public `core`, NumPy, pandas, the standard library and their own
        module's helpers, because Code shows their source.
    sentence, formula, details, details_title
        The finding, the formula under it, and the text that is folded away with its heading. They
        are Markdown, with mathematics between $ signs. An instruction, such as "Lower n.", must be
        a sentence of its own: see `instructions`.
    controls, more_controls, ignores
        The controls shown at first, and those under "More settings". The distribution's other
        controls join the latter, except for those in ``ignores``.
    tapped, tap_hint, tap_sets_both
        A control without a widget, which is set by tapping a chart, and the words that say so. In a
        comparison a tap changes setting B, or A and B if they are drawn in one chart.
    initial_settings
        Values that replace the defaults, unless a link gives settings or the user has moved those
        controls.
    presets, sweeps
        Buttons that set several controls at once, and the controls that Play can move.
    given_plots
        The plots that only set the scene, and so stay while the answer is hidden. The others are
        then emptied. By default, the maps of the square are given.
    needs_all_plots
        Whether the sentence cites every chart, so that the stage must never show one alone.
    stops
        Gives the positions of the penalty's slider, which depend on the sample.
    headline
        The number whose ratio a comparison of two settings states.
    drafts
        Quicker versions of the frame, as arguments for parameters of ``compute`` that have
        defaults. The first is used while a control is held. The others and the full frame follow.
    slow
        Whether the frame may take over about 50 ms. A function is called like ``compute``.
    study, repeats, other_runs
        A long computation that waits for Run, whose rows so far go to ``compute``; the control of
        its number of samples; and buttons that each apply a preset and run it. If ``rows`` has a
        default, the study is optional: the view is drawn without it, and its full frame gains the
        rows once there are any. Drafts and comparisons never have them.
    run_hint
        What Run would do, in place of the general invitation to press it.
    unavailable
        Called like ``compute``. It gives a reason to show no chart, such as a theorem that does
        not apply, or an empty string.
    own_page
        For a step that is also a view of another page, under the same key: that page. The step
        links to it.
    """

    key: str
    title: str
    compute: Callable[..., Report]
    plots: tuple[Callable[[Report], core.plot.Figure], ...]
    sentence: Callable[[Report], str]
    formula: str
    controls: tuple[Control, ...]
    question: str = ""
    more_questions: tuple[Preset, ...] = ()
    more_controls: tuple[Control, ...] = ()
    ignores: tuple[Control, ...] = ()
    tapped: Control | None = None
    tap_hint: str = ""
    tap_sets_both: bool = False
    initial_settings: Settings = field(default_factory=dict)
    presets: tuple[Preset, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    given_plots: tuple[Callable[[Report], core.plot.Figure], ...] | None = None
    needs_all_plots: bool = False
    stops: Callable[[Report], Stops] | None = None
    headline: Headline[Report] | None = None
    drafts: tuple[Mapping[str, Any], ...] = ()
    slow: Callable[..., bool] | bool = False
    study: Callable[..., core.Study] | None = None
    repeats: Repeats[Report] | None = None
    other_runs: tuple[Preset, ...] = ()
    run_hint: str = ""
    unavailable: Callable[..., str] | None = None
    details: Callable[[Report], str] | None = None
    details_title: str = "Details"
    own_page: "Topic | None" = None

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The names of the parameters that its frames depend on."""
        functions = filter(None, (self.compute, self.study, self.unavailable))
        return frozenset(name for function in functions for name in parameters(function))

    @cached_property
    def is_study(self) -> bool:
        """Whether it has nothing to draw until its study has rows."""
        rows = parameters(self.compute).get("rows")
        return self.study is not None and rows is not None and rows.default is rows.empty

    @cached_property
    def study_controls(self) -> tuple[str, ...]:
        """The names of the controls on which its study's rows may depend."""
        wanted = parameters(self.study) if self.study else {}
        return tuple(
            control.name
            for control in self.link_controls
            if control.name in wanted or ("P" in wanted and control in controls.DISTRIBUTION)
        )

    @cached_property
    def needs_exponents(self) -> bool:
        """Whether it needs a distribution that declares α and γ, which a typed η does not."""
        functions = filter(None, (self.compute, self.study))
        declared = (parameters(function).get("P") for function in functions)
        return any(P and P.annotation is core.MarginDistribution for P in declared)

    @cached_property
    def hidden_controls(self) -> tuple[Control, ...]:
        """All that "More settings" holds."""
        candidates = dict.fromkeys((*self.more_controls, *self._distribution_controls))
        excluded = {*self.controls, *self.ignores}
        return tuple(control for control in candidates if control not in excluded)

    @cached_property
    def link_controls(self) -> tuple[Control, ...]:
        """The controls that its links can hold: the shared ones, and its own."""
        listed = [*controls.SHARED, *self.controls, *self.more_controls]
        if self.tapped:
            listed.append(self.tapped)
        by_name = {control.name: control for control in listed}  # Its own replaces a shared one.
        return tuple(by_name.values())

    def written_controls(self, settings: Settings) -> list[Control]:
        """The controls that a link to these settings holds: not those of other boundaries."""
        return [
            control
            for control in self.link_controls
            if control not in controls.DISTRIBUTION or control.applies(settings)
        ]

    def used_controls(self, settings: Settings) -> list[Control]:
        """The controls on which its frame depends at these settings."""
        return [
            control
            for control in self.link_controls
            if control in self._distribution_controls or control.name in self.inputs
            if control.applies(settings)
        ]

    @cached_property
    def _distribution_controls(self) -> tuple[Control, ...]:
        return controls.DISTRIBUTION if "P" in self.inputs else ()


@dataclass(frozen=True, eq=False)
class Topic:
    """A page. ``slug`` is its address, which is empty for the home page.

    ``blurb`` describes it in the menu. If it is ``numbered``, its views are steps in order, with a
    button that leads on to the next.
    """

    slug: str
    title: str
    blurb: str
    views: tuple[View[Any], ...] = ()
    numbered: bool = False


@cache
def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def arguments(function: Callable[..., Any], settings: Settings, **given: Any) -> dict[str, Any]:
    """A value for each parameter of ``function`` that is ``given``, is a setting, or is ``P``."""
    wanted = parameters(function)
    values = {**settings, **given}
    if "P" in wanted and "P" not in values:
        values["P"] = controls.distribution(settings)
    return {name: values[name] for name in wanted if name in values}


def call(function: Callable[..., Report], settings: Settings, **given: Any) -> Report:
    """Call one of a view's functions with its `arguments`."""
    return function(**arguments(function, settings, **given))
