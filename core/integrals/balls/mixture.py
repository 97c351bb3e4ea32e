"""Euclidean balls at d > 2, as mixtures of their two-dimensional sections.

A ball's sections are discs of all radii up to its own, which `interpolated.tabulate` mixes. This
module chooses the radii at which those discs are read. They are counted in *steps* of `LOG_STEP`
from `LEAST_RADIUS`, so that different balls share discs, and they are closest together near the
ball's own radius. The error is estimated by leaving out every second one.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..._arrays import Floats, Ints
from ..protocols import PlanarMeasure
from .base import Balls, covering_radius, is_mixture
from .direct import DirectBalls
from .interpolated import LOG_STEP, InterpolatedBalls, tabulate
from .table import LEAST_RADIUS

LEAST_SECTION_RATIO = 8
"""Discs are read down to the ball's radius divided by this. Smaller ones have under 1/64 of the
largest one's area, and are given the mean density and mean label of the last."""

_FINE_SECTION_RATIO = 3
"""Below the ball's radius divided by this, the steps are not subdivided. Empirical."""

_LEAST_GAP = 0.4
"""In steps. Grid points that are much closer than their neighbours make a cubic ill-conditioned."""

_GRADED_STEPS, _GRADED_POINTS = 2, 3
"""For one ball, the last two steps hold this many points per subdivision, spaced quadratically."""

_LEAST_BALL_STEPS = 5
"""A single ball is computed at no fewer steps than this, so that its cubics have enough discs. A
smaller one takes that ball's mean label, and its mass scaled by the d-th power of the radius."""

_MARGIN_POINTS = 3
"""A grid for a range of radii extends this many points beyond each end of the range."""

_LEAST_POINTS = 9
"""It has at least this many points, so that every second one still gives the four of a cubic."""

_CELL_FACTOR = 4
"""The table's errors average out over a ball's discs, so its cells may be this many times as wide
as for a single disc. Empirical."""

_LEAST_CELLS_PER_RADIUS = 8
"""But no disc is read from a coarsened table in which its radius spans fewer cells than this."""


@dataclass(frozen=True, eq=False)
class MixtureBalls:
    """`Balls` that are mixed from the discs of ``direct``."""

    direct: DirectBalls
    low: float
    high: float
    """`with_mass` expects radii from ``low`` to ``high``."""
    subdivisions: int
    """The parts into which each step near the ball's radius is cut."""
    relative_cell: float
    """The widest cell of the table that would do for a single disc, as a share of ``low``."""
    omitted_parity: int | None = None
    """With 0 or 1, the even or the odd points of the subdivided steps are left out."""

    @property
    def P(self) -> PlanarMeasure:
        return self.direct.P

    @property
    def weight(self) -> Floats:
        return self.direct.weight

    @property
    def signal(self) -> Floats:
        return self.direct.signal

    def half_grids(self) -> list["MixtureBalls"]:
        """The same balls from the odd points alone, and from the even points alone."""
        return [replace(self, omitted_parity=parity) for parity in (0, 1)]

    def at_radius(self, radius: float) -> tuple[Floats, Floats]:
        ball_steps = max(self._steps_to(radius), _LEAST_BALL_STEPS)
        # The sections' radii r·sin θ crowd quadratically towards r, and so do the grid points.
        # They are numbered down to 0, which is the ball's own radius and is never left out.
        count = _GRADED_POINTS * self.subdivisions
        points = np.append(self._retained(np.arange(count, 0, -1)), 0)
        steps = ball_steps - (points / count) ** 2 * _GRADED_STEPS
        ball = self._tabulated(steps, least_radius=radius, ball_count=1)
        mass_factor = min(radius / math.exp(ball.log_radii[0]), 1) ** self.P.d
        return np.exp(ball.log_mass[:, 0]) * mass_factor, ball.mean_label[:, 0]

    def with_mass(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        return self._over_range.with_mass(masses, votes)

    @cached_property
    def _over_range(self) -> InterpolatedBalls:
        """The balls on an even grid that covers the radii from ``low`` to ``high``."""
        first = max(int(self._steps_to(self.low) * self.subdivisions) - _MARGIN_POINTS, 0)
        last = math.ceil(self._steps_to(self.high) * self.subdivisions) + _MARGIN_POINTS
        points = self._retained(np.arange(first, max(last, first + _LEAST_POINTS)))
        steps = points / self.subdivisions
        # Two balls below these complete the stencil of the lowest cubic.
        return self._tabulated(steps, least_radius=self.low, ball_count=len(steps) + 2)

    def _retained(self, points: Ints) -> Ints:
        """Those of the numbered grid ``points`` that a half grid keeps. A full grid keeps all."""
        if self.omitted_parity is None:
            return points
        return points[points % 2 != self.omitted_parity]

    def _steps_to(self, radius: float) -> float:
        """The steps up to ``radius``, held between `LEAST_RADIUS` and the cube's diameter."""
        radius = min(radius, covering_radius(self.P, self.direct.metric))
        return max(math.log(radius / LEAST_RADIUS) / LOG_STEP, 0)

    def _tabulated(self, outer: Floats, least_radius: float, ball_count: int) -> InterpolatedBalls:
        """The last ``ball_count`` balls of a grid that ends with the steps ``outer``.

        The grid has three runs of discs, where r is the ``least_radius``:

        - inner: whole steps, from r/`LEAST_SECTION_RATIO`;
        - middle: half steps if there are subdivisions, from r/`_FINE_SECTION_RATIO`;
        - ``outer``, as given.
        """
        inner_start = int(self._steps_to(least_radius / LEAST_SECTION_RATIO))
        middle_start = int(self._steps_to(least_radius / _FINE_SECTION_RATIO))
        inner = np.arange(inner_start, min(middle_start, outer[0] - _LEAST_GAP))
        per_step = min(self.subdivisions, 2)
        points = np.arange(middle_start * per_step, math.ceil(outer[0] * per_step - _LEAST_GAP))
        if per_step == self.subdivisions:  # Only then does a half grid thin the middle run too.
            points = self._retained(points)
        middle = points / per_step
        steps = np.concatenate([inner, middle, outer])

        log_radii = math.log(LEAST_RADIUS) + LOG_STEP * steps
        widest_cell = _CELL_FACTOR * self.relative_cell * self.low
        cell_sides = np.minimum(widest_cell, np.exp(log_radii) / _LEAST_CELLS_PER_RADIUS)
        return tabulate(self.direct, log_radii, cell_sides, first=-ball_count)


def accurate_balls(
    direct: DirectBalls, low: float, high: float, subdivisions: int = 1, relative_cell: float = 0
) -> Balls:
    """The balls about the nodes of ``direct``, in any metric, for radii from ``low`` to ``high``.

    A square or a single disc is read from the coarsest table whose cells are at most
    ``relative_cell`` times ``low``, or else from the finest. A mixture's discs may take cells
    `_CELL_FACTOR` times as wide. ``subdivisions`` matters only to `MixtureBalls`.
    """
    if is_mixture(direct.P, direct.metric):
        return MixtureBalls(
            direct, low=low, high=high, subdivisions=subdivisions, relative_cell=relative_cell
        )
    return direct.with_cell_side(low * relative_cell)
