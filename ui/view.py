"""The records that describe what a page shows. They know nothing of Streamlit."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

from core.plot.style import Figure

from . import controls
from .control_types import Control
from .presets import Preset

Values = dict[str, Any]

Step = Callable[..., Values]
"""A few lines of a view's computation, which end in ``return locals()``.

Its parameters name controls, the distribution ``P``, or what earlier steps made. It may use only
``core``, ``np`` and ``pd``, because its body is also the code that "Show the code" prints. Results
are cached and shared between users, so a step must not change what it is given.
"""

Result = SimpleNamespace
"""The settings, and everything that the steps made. ``table`` holds the view's numbers."""


@cache
def parameters(step: Step) -> tuple[str, ...]:
    return tuple(inspect.signature(step).parameters)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Values of one control to play through, on the view's first chart."""

    control: Control
    values: Callable[[Result], Sequence[Any]]
    caption: Callable[[Result], str]


@dataclass(frozen=True, eq=False)
class View:
    """One idea: up to two charts, a computed sentence, and a formula in Markdown.

    ``controls`` show at first. ``more`` wait behind an expander, with those of the distribution's
    that the view does not list in ``ignores``. ``details`` gives Markdown for another expander.
    ``unavailable`` gives a reason to show no chart, such as a theorem that does not apply.

    A long computation is a ``study``: a step that makes a ``study``, which waits for a click and
    runs in the shared pool. Its ``rows`` so far then go to the steps. Each of ``other_runs`` is a
    button that applies a preset and runs.
    """

    key: str
    title: str
    steps: tuple[Step, ...]
    charts: tuple[Callable[[Result], Figure], ...]
    takeaway: Callable[[Result], str]
    formula: str
    controls: tuple[Control, ...]
    more: tuple[Control, ...] = ()
    ignores: tuple[Control, ...] = ()
    presets: tuple[Preset, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    study: Step | None = None
    other_runs: tuple[Preset, ...] = ()
    unavailable: Callable[[Result], str] | None = None
    details: Callable[[Result], str] | None = None
    details_title: str = "Details"

    @cached_property
    def inputs(self) -> frozenset[str]:
        every = (*self.steps, self.study) if self.study else self.steps
        return frozenset(name for step in every for name in parameters(step))

    @cached_property
    def hidden_controls(self) -> tuple[Control, ...]:
        shared = controls.DISTRIBUTION if "P" in self.inputs else ()
        left_out = {*self.controls, *self.ignores}
        return tuple(one for one in dict.fromkeys((*self.more, *shared)) if one not in left_out)


@dataclass(frozen=True, eq=False)
class Topic:
    """A page. ``slug`` is its address and its file's name; the home page's is empty."""

    slug: str
    title: str
    blurb: str
    views: tuple[View, ...] = ()

    @property
    def path(self) -> str:
        return f"pages/{self.slug}.py" if self.slug else "app.py"
