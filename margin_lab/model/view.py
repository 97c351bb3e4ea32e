"""The records that describe what a page shows."""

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


@cache
def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


@dataclass(frozen=True, eq=False)
class Sweep:
    """Values of one control for Play to run through. A tree's penalty runs through its stops."""

    control: Control
    values: Sequence[float] = ()


@dataclass(frozen=True)
class Stops:
    """The stops of the penalty's slider, by rising value, and the place of the one drawn."""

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

    ``compute`` takes the distribution ``P`` and controls by name. It and the ``plots`` are named
    functions that use only public `core`, NumPy, pandas, the standard library and their own
    module's helpers, because Code shows them. A ``P`` annotated as a MarginDistribution declares
    that a typed η will not do. An InputError is shown as it is worded, over the last good picture.
    ``says``, ``formula`` and ``details`` are Markdown, with mathematics between $ signs.

    ``controls`` show at first. ``more`` wait behind "More settings", with those of the
    distribution's that the view does not list in ``ignores``. ``tapped`` has no widget: a spot on
    a chart sets it, and ``tap_hint`` says so where there is one to tap. ``unavailable`` takes
    parameters as ``compute`` does, and gives a reason to show no chart, such as a theorem that does
    not apply. ``together`` says that the sentence cites every chart, so that the stage never shows
    one alone. ``opens`` replaces defaults, unless a link gives settings or the user has moved those
    controls. An instruction, such as "Lower n.", is a sentence of its own: see `instructions`.

    ``drafts`` are arguments for parameters of ``compute`` that have defaults. The first is used
    while a control is held; then the others and the full frame follow, one by one. ``slow`` takes
    the same parameters, and says whether the frame may take over about 50 ms.

    A long computation is a ``study``, which waits for a click. Its ``rows`` so far then go to
    ``compute``. Each of ``other_runs`` is a button that applies a preset and runs.
    """

    key: str
    title: str
    compute: Callable[..., Report]
    plots: tuple[Callable[[Report], core.plot.Figure], ...]
    says: Callable[[Report], str]
    formula: str
    controls: tuple[Control, ...]
    more: tuple[Control, ...] = ()
    ignores: tuple[Control, ...] = ()
    tapped: Control | None = None
    tap_hint: str = ""
    opens: Settings = field(default_factory=dict)
    presets: tuple[Preset, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    together: bool = False
    stops: Callable[[Report], Stops] | None = None
    headline: Headline[Report] | None = None
    drafts: tuple[Mapping[str, Any], ...] = ()
    slow: Callable[..., bool] | bool = False
    study: Callable[..., core.Study] | None = None
    repeats: Repeats[Report] | None = None
    other_runs: tuple[Preset, ...] = ()
    unavailable: Callable[..., str] | None = None
    details: Callable[[Report], str] | None = None
    details_title: str = "Details"

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The names of the parameters that its frames depend on."""
        functions = (self.compute, self.study, self.unavailable)
        return frozenset(name for one in functions if one for name in parameters(one))

    @cached_property
    def needs_exponents(self) -> bool:
        taken = (parameters(one).get("P") for one in (self.compute, self.study) if one)
        return any(P and P.annotation is core.MarginDistribution for P in taken)

    @cached_property
    def hidden_controls(self) -> tuple[Control, ...]:
        shared = controls.DISTRIBUTION if "P" in self.inputs else ()
        left_out = {*self.controls, *self.ignores}
        return tuple(one for one in dict.fromkeys((*self.more, *shared)) if one not in left_out)

    @cached_property
    def carried(self) -> tuple[Control, ...]:
        """The controls that its links spell out."""
        own = (*self.controls, *self.more, *([self.tapped] if self.tapped else []))
        return tuple({one.name: one for one in (*controls.SHARED, *own)}.values())

    def spelled(self, settings: Settings) -> list[Control]:
        """Those of them that a link to these settings spells: not the other boundaries' shapes."""
        shaping = controls.DISTRIBUTION
        return [one for one in self.carried if one not in shaping or one.applies(settings)]

    def read(self, settings: Settings) -> list[Control]:
        """The controls on which its frame depends at these settings."""
        shaping = controls.DISTRIBUTION if "P" in self.inputs else ()
        used = (one for one in self.carried if one in shaping or one.name in self.inputs)
        return [one for one in used if one.applies(settings)]


def arguments(function: Callable[..., Any], settings: Settings, **given: Any) -> dict[str, Any]:
    """What ``function`` asks for, of the settings, their distribution ``P`` and what is given."""
    wanted = parameters(function)
    values = {**settings, **given}
    if "P" in wanted and "P" not in values:
        values["P"] = controls.distribution(settings)
    return {name: values[name] for name in wanted if name in values}


def call(function: Callable[..., Report], settings: Settings, **given: Any) -> Report:
    return function(**arguments(function, settings, **given))


@dataclass(frozen=True, eq=False)
class Topic:
    """A page. ``slug`` is its address and its file's name; the home page's is empty.

    In a ``walk`` the views are numbered steps, with a button that leads on to the next.
    """

    slug: str
    title: str
    blurb: str
    views: tuple[View[Any], ...] = ()
    walk: bool = False
