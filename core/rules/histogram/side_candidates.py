"""The cell sides that are worth evaluating, by a quick proxy for their approximation error.

The risk is jagged in s. It dips wherever cell edges or corners line up with the boundary: along a
stretch that follows an axis, at a tangent, or on a line whose slope is a simple fraction. The dips
are too many and too narrow to find by computing risks. But they can be read off the boundary alone,
at a few microseconds a side, by taking it as straight within each cell.

The proxy is s^β times an alignment factor, and is proportional to the approximation error: on fine
grids, to about 1.5%. A side's *resolution* is 2/s, the number of cells along an axis, not rounded.
Resolutions are divided into geometric *bands*, each of which offers its few best sides. The sizes
of the screening are empirical, and trade its time against the chance of missing a dip.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats
from ..._quasi_random import GOLDEN_FRACTION
from ...distributions.planar import PlanarDistribution
from .boundary_segments import sample_points, split_off_stretches, weighted_segments
from .fitting_sides import ROUNDING, fitting_sides

_BAND_RATIO = 1.06
"""Band k holds the resolutions from 2·1.06^k up to the start of the next."""

_SCREENING_STEP, _MAX_SCREENED = 1 / 16, 64
"""As the resolution grows by 1, an edge passes any point once at most. A band is screened at
quasi-random resolutions with this mean spacing, but at no more than 64."""

_ALTERNATE_BANDS_FROM = 600
"""From this resolution, a band is so wide that a curve meets its grids much as it does those of the
next band. So every other band is skipped."""

_FEW_POINTS, _MANY_POINTS, _SHORTLIST = 192, 1536, 6
"""All sides are screened on a few points of the boundary, and a shortlist again on many."""

_SIDES_PER_BAND, _MIN_SEPARATION = 4, 1 / 8
"""A band offers this many sides, whose resolutions differ by at least this much."""

_TABLE_SIZE = 2049
"""The nodes at which t^(β+1)/(β+1) is tabulated, so that the kernel computes no powers."""


def band_of(resolution: float) -> int:
    """The number of the band that holds this value of 2/s."""
    return math.floor(math.log(resolution / 2) / math.log(_BAND_RATIO))


class Band(NamedTuple):
    """A band's most promising sides, the best aligned first, and their proxies."""

    sides: Floats
    proxies: Floats


class SideCandidates:
    """The most promising sides under P, whose approximation error falls about like s^``beta``.

    Nothing here depends on n, so results are kept for the searches at every sample size.
    """

    def __init__(self, P: PlanarDistribution, beta: float) -> None:
        self.beta = beta
        self.stretches, curved = split_off_stretches(weighted_segments(P))
        self._curved_weight = float(curved.weight.sum())
        self.mostly_along_axes = bool(self.stretches.weight.sum() > self._curved_weight)
        """Whether most of the boundary runs along the axes, so that some grids nearly fit it."""
        self._points = {size: sample_points(curved, size) for size in (_FEW_POINTS, _MANY_POINTS)}
        self._antiderivative = np.linspace(0, 1, num=_TABLE_SIZE) ** (beta + 1) / (beta + 1)
        self._bands: dict[int, Band] = {}
        self._proxies: dict[float, float] = {}

    def is_searched(self, band: int) -> bool:
        """Whether a search should take candidates from the band with this number."""
        return self.mostly_along_axes or band < band_of(_ALTERNATE_BANDS_FROM) or band % 2 == 0

    def in_band(self, band: int) -> Band:
        """The candidates of the band with this number."""
        if band not in self._bands:
            low, high = 2 * _BAND_RATIO**band, 2 * _BAND_RATIO ** (band + 1)
            self._bands[band] = self._screen(low, high)
        return self._bands[band]

    def proxy(self, s: float) -> float:
        """The approximation error of any side, up to a factor that is common to all."""
        if s not in self._proxies:
            (alignment,) = self._alignment(np.array([s]), points=_MANY_POINTS)
            self._proxies[s] = float(alignment * s**self.beta)
        return self._proxies[s]

    def _screen(self, low: float, high: float) -> Band:
        """The best aligned sides with resolutions from ``low`` to ``high``."""
        screened = min(math.ceil((high - low) / _SCREENING_STEP), _MAX_SCREENED)
        sides = 2 / (low + (high - low) * (np.arange(screened) * GOLDEN_FRACTION % 1))
        if len(self.stretches.position):
            fitting = fitting_sides(self.stretches.position, smallest=2 / high, largest=2 / low)
            sides = np.append(fitting, sides)
        sides = sides[np.argsort(self._alignment(sides, points=_FEW_POINTS), kind="stable")]
        if self._curved_weight:  # Otherwise there are no points, and the second pass is free.
            sides = sides[:_SHORTLIST]
        alignment = self._alignment(sides, points=_MANY_POINTS)

        kept: list[int] = []
        remaining = np.argsort(alignment, kind="stable")
        while len(remaining) and len(kept) < _SIDES_PER_BAND:
            kept.append(remaining[0])
            separation = np.abs(2 / sides[remaining] - 2 / sides[remaining[0]])
            remaining = remaining[separation >= _MIN_SEPARATION]
        return Band(sides=sides[kept], proxies=alignment[kept] * sides[kept] ** self.beta)

    def _alignment(self, sides: Floats, *, points: int) -> Floats:
        """Each side's proxy over s^β, from so many ``points`` of the boundary. Less is better.

        A stretch adds its weight times (its distance from the nearest edge, in cells)^β.
        """
        from ._cut_cell_kernel import cut_cell_costs

        from_curves = np.empty(len(sides))
        cut_cell_costs(sides, self._points[points], self._antiderivative, from_curves)
        from_curves *= self._curved_weight / points
        if not len(self.stretches.position):
            return from_curves
        cells_before = (self.stretches.position[:, None] + 1) / sides
        misses = np.abs(cells_before - cells_before.round())
        misses[misses < ROUNDING * cells_before] = 0  # A small β would magnify rounding error.
        return from_curves + self.stretches.weight @ misses**self.beta
