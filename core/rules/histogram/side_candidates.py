"""The cell sides that are worth trying, by a quick estimate of their approximation error.

Risk is jagged in s. It dips wherever cell edges or corners line up with the boundary: along a
stretch that follows an axis, at a tangent, or on a line whose slope is a simple fraction. The dips
are too many and too narrow to find by computing risks. But they can be read off the boundary alone,
at a few microseconds a side, by taking it as straight within each cell.
"""

import math
from functools import cached_property

import numpy as np

from ..._arrays import Floats
from ...distributions.planar import PlanarDistribution
from .fitting_sides import fitting_sides

BAND_RATIO = 1.06
"""Sides are screened in bands: band k has 2/s from 2·1.06^k up to the start of the next."""

_STEP, _MOST_SCREENED = 1 / 16, 64
"""As 2/s grows by 1, an edge passes any point once at most. A band is screened in steps of this
size, or at so many quasi-random sides if that is fewer."""

_WIDE = 600
"""From this 2/s, a band is so wide that a curve meets the grid in it much as in the next."""

_FEW_POINTS, _MANY_POINTS, _SHORTLIST = 192, 1536, 6
"""All sides are screened on a few points of the boundary, and the shortlist again on many."""

_KEPT, _DISTINCT = 4, 1 / 8
"""A band offers this many sides, whose values of 2/s differ by at least this much."""

_MOST_STRETCHES, _SHORTEST_STRETCH = 6, 0.02
"""Sides are fitted to so many of the stretches along the axes, each at least this long."""

_PROBE = 0.01
"""The cost of a mistake is read at this distance on both sides of the boundary."""

_GOLDEN = (math.sqrt(5) - 1) / 2


def band_of(count: float) -> int:
    """The band of the side 2/``count``."""
    return math.floor(math.log(count / 2) / math.log(BAND_RATIO))


class SideCandidates:
    """The most promising sides for P, whose approximation error falls about like s^``beta``."""

    def __init__(self, P: PlanarDistribution, beta: float) -> None:
        self.beta = beta
        self.powers = np.linspace(0, 1, 2049) ** (beta + 1) / (beta + 1)
        start, step, weight = _segments(P)
        self.places, self.stretch_weights, on_stretch = _stretches(start, step, weight)
        curved = start[~on_stretch], step[~on_stretch], weight[~on_stretch]
        self.curved_weight = float(curved[2].sum())
        self.points = {size: _points(*curved, size) for size in (_FEW_POINTS, _MANY_POINTS)}
        self.bands: dict[int, Floats] = {}

    @cached_property
    def mostly_stretches(self) -> bool:
        """Whether most of the boundary runs along the axes, so that some grids nearly fit it."""
        return bool(self.stretch_weights.sum() > self.curved_weight)

    def is_screened(self, band: int) -> bool:
        """Whether a search should look at this band. Of the widest, every other one will do."""
        return self.mostly_stretches or band < band_of(_WIDE) or band % 2 == 0

    def in_band(self, band: int) -> Floats:
        """Two rows, best first: sides, and their approximation errors up to a common factor."""
        if band not in self.bands:
            self.bands[band] = self._screened(2 * BAND_RATIO**band, 2 * BAND_RATIO ** (band + 1))
        return self.bands[band]

    def estimate(self, s: float) -> float:
        """The approximation error of any side, up to the same factor."""
        return float(self._alignment(np.array([s]), _MANY_POINTS)[0] * s**self.beta)

    def _screened(self, low: float, high: float) -> Floats:
        number = min(math.ceil((high - low) / _STEP), _MOST_SCREENED)
        counts = low + (high - low) * (np.arange(number) * _GOLDEN % 1)
        sides = 2 / counts
        if len(self.places):
            sides = np.append(fitting_sides(self.places, 2 / high, 2 / low), sides)
        sides = sides[np.argsort(self._alignment(sides, _FEW_POINTS), kind="stable")]
        sides = sides[: _SHORTLIST if self.curved_weight else None]
        costs = self._alignment(sides, _MANY_POINTS)
        kept, left = list[int](), np.argsort(costs, kind="stable")
        while len(left) and len(kept) < _KEPT:
            kept.append(left[0])
            left = left[np.abs(2 / sides[left] - 2 / sides[left[0]]) >= _DISTINCT]
        return np.array([sides[kept], costs[kept] * sides[kept] ** self.beta])

    def _alignment(self, sides: Floats, size: int) -> Floats:
        """The estimated approximation error over s^β, from ``size`` points of the boundary."""
        from ._cut_cells import cut_cell_costs

        curved = np.empty(len(sides))
        cut_cell_costs(sides, self.points[size], self.powers, curved)
        curved *= self.curved_weight / size
        if not len(self.places):
            return curved
        cells = (self.places[:, None] + 1) / sides
        misses = np.abs(cells - cells.round())
        misses[misses < 1e-14 * cells] = 0  # Rounding, which a small β would magnify.
        return curved + self.stretch_weights @ misses**self.beta


def _segments(P: PlanarDistribution) -> tuple[Floats, Floats, Floats]:
    """The outline's segments: start, step, and length times the cost of a mistake beside it."""
    corners = np.column_stack(P.outline())
    start, step = corners[:-1], np.diff(corners, axis=0)
    length = np.hypot(*step.T)
    start, step, length = start[length > 0], step[length > 0], length[length > 0]
    if not len(start):
        return start, step, length
    across = _PROBE * step[:, ::-1] * [1, -1] / length[:, None]
    x1, x2 = np.clip(start + step / 2 + np.stack([across, -across]), -1, 1).reshape(-1, 2).T
    with np.errstate(invalid="ignore"):  # A probe may fall on another branch of the boundary.
        cost = np.nan_to_num(np.abs(P.signal(x1, x2)) * P.density(x1, x2), posinf=0)
    # The cap keeps out such probes where the density has a pole on the boundary.
    cost = np.minimum(cost, np.quantile(cost, 0.98)).reshape(2, -1).mean(axis=0)
    return start, step, length * cost / max(cost.max(), 1e-300)


def _stretches(start: Floats, step: Floats, weight: Floats) -> tuple[Floats, Floats, np.ndarray]:
    """The place and the weight of each stretch along an axis, and which segments lie on one."""
    upright, level = np.abs(step.T) < 1e-9
    place = np.where(upright, start[:, 0], start[:, 1])
    # A traced outline is right to about 1e-12, and what was typed is most likely a short decimal.
    place = np.where(np.abs(place.round(6) - place) < 1e-11, place.round(6), place)
    length = np.hypot(*step.T) * (upright | level) * (np.abs(place) < 1)
    _, first, group = np.unique(place.round(8), return_index=True, return_inverse=True)
    weights = np.bincount(group, weight * (length > 0))
    long = np.flatnonzero(np.bincount(group, length) >= _SHORTEST_STRETCH)
    kept = long[np.argsort(-weights[long])[:_MOST_STRETCHES]]
    return place[first[kept]], weights[kept].astype(float), np.isin(group, kept) & (length > 0)


def _points(start: Floats, step: Floats, weight: Floats, size: int) -> Floats:
    """Points of equal weight along the segments, as `cut_cell_costs` takes them."""
    if not weight.sum() > 0:
        return np.empty((0, 4))
    # Evenly spaced points would themselves line up with some grids, so each is moved at random.
    shares = (np.arange(size) + np.random.default_rng(0).random(size)) / size
    ends = np.append(0, np.cumsum(weight)) / weight.sum()
    position = np.interp(shares, ends, np.arange(len(ends)))
    segment = np.minimum(position.astype(int), len(weight) - 1)
    places = start[segment] + (position - segment)[:, None] * step[segment] + 1
    normals = step[segment, ::-1] * [1, -1]
    return np.ascontiguousarray(np.hstack([places, normals / np.abs(normals).sum(1)[:, None]]))
