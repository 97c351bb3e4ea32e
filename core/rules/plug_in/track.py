"""The way along a boundary's level curves: where nodes should crowd, and what is in the square."""

from functools import lru_cache

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from ..._arrays import Bools, Floats, Ints
from ...distributions.boundaries import Boundary, Corner

PIECES = 64
"""A level curve is taken in this many pieces, which would hold equally many nodes."""

_ENDS, _TURNS = 1.5, 1.5
"""For each node spread evenly along the boundary, so many crowd at its ends and corners, where
balls are cut, and at most so many where it turns."""

_PLACES = 2**14
"""The boundary is traced in this many steps, several to a spline's steepest rise."""

_PARTS = 128
"""A curve's end is found to within one of this many parts of a piece. A power of 2."""

_SAMPLED = 32

_NEAR = 2e-3
"""The level that is traced. At 0 the arms of a checker would not part."""


class Density:
    """The density that is proportional to ``heights`` at ``places``, and linear between them."""

    def __init__(self, places: Floats, heights: Floats) -> None:
        total = np.append(0, np.cumsum(np.diff(places) * (heights[1:] + heights[:-1]) / 2))
        self._places, self._heights, self._shares = places, heights / total[-1], total / total[-1]

    def quantiles(self, share: Floats) -> tuple[Floats, Floats]:
        """The quantiles, and their derivative."""
        found = np.interp(share, self._shares, self._places)
        return found, 1 / np.interp(found, self._places, self._heights)

    def shares(self, place: Floats) -> Floats:
        """The share of the density below each place."""
        return np.interp(place, self._places, self._shares)


class Track:
    """A boundary's level curves, on which the place ``along`` runs from 0 to 1.

    It runs evenly in arc length, but lingers at ends, corners and turns.
    """

    def __init__(self, boundary: Boundary) -> None:
        self._boundary, self._unit = boundary, _area_unit(boundary)
        u = np.linspace(0, 1 - 1e-12, _PLACES + 1)
        self._crowding = Density(u, _crowding(*self._level(_NEAR, u), boundary.affine_in_x2))
        self._u = self._crowding.quantiles(np.linspace(0, 1, _PARTS * PIECES + 1))[0]
        rows, points = np.arange(len(self._u)), np.array(self._level(_NEAR, self._u)[:2])
        off = np.abs([x - np.interp(rows, rows[::_PARTS], x[::_PARTS]) for x in points]).max(axis=0)
        self._stray = 1.1 * off[1:].reshape(PIECES, -1).max(axis=1)  # From each piece's chord.
        if not boundary.affine_in_x2:  # Its other level curves differ in shape.
            self._stray[:] = -1
        rises = np.diff(points[1]).reshape(PIECES, -1)
        low, high = (np.array(self._level(t, self._u)) for t in (0.0, 1.0))
        self._graph = low if np.allclose(high - low, [[0], [1], [0]]) else None
        self._winding = (rises.min(axis=1) < 0) & (rises.max(axis=1) > 0) & boundary.affine_in_x2

    def points(self, t: Floats, along: Floats) -> tuple[Floats, Floats, Floats]:
        """Points of the curves g = t, and the area dx/(dt d along), which is 0 off the square."""
        u, du = self._crowding.quantiles(along)
        x1, x2, area = self._level(t, u)
        return x1, x2, area * _alive(x1, x2, area) * self._unit * du

    def quantiles(self, t: Floats, focus: Floats, across: Floats, share: Floats) -> Floats:
        """Quantiles of a focus on the part of each curve g = t that is in the square, and their
        derivative. ``across`` tells where between the focus's rows each curve lies.
        """
        from ._pieces import place

        # A curve between two that lie wholly in the square is taken to lie in it too.
        start, stop = self._inside(np.append(t[::_SAMPLED], t[-1]))
        whole = ((start <= 0) & (stop >= 1)).all(axis=1)
        unsure = ~np.repeat(whole[:-1] & whole[1:], _SAMPLED)[: len(t)]
        parts, found = np.zeros((2, len(t), PIECES)), np.empty((2, len(t)))
        parts[1] = 1
        parts[:, unsure] = self._inside(t[unsure])
        place(parts, focus, across, share, np.empty(PIECES + 1), found)
        return found

    def _inside(self, t: Floats) -> Floats:
        """The share of each piece at which each curve g = t enters the square, and leaves it.

        The part between them errs on the large side.
        """
        from ._pieces import cut

        curves = self._traced(t[:, None], np.arange(0, len(self._u), _PARTS))
        start, stop = parts = np.empty((2, len(t), PIECES))
        cut(curves, np.diff(self._u[::_PARTS]), self._stray, parts)
        # Nodes that fall off an end would make the integrand jump just where it is largest.
        alive = _alive(*curves)
        ends = np.flatnonzero((alive[:, 1:] != alive[:, :-1]) & ~self._winding)
        row, piece = np.divmod(ends, PIECES)
        leaves, before = alive[row, piece], np.zeros(len(row), np.intp)
        for bit in _PARTS >> np.arange(1, _PARTS.bit_length() if len(row) else 0):
            there = self._traced(t[row], piece * _PARTS + before + bit)
            before += bit * (_alive(*there) == leaves)
        start[row, piece] = np.where(leaves, 0, before / _PARTS)
        stop[row, piece] = np.where(leaves, (before + 1) / _PARTS, 1)
        return parts

    def _traced(self, t: Floats, steps: Ints) -> Floats:
        """`_level` at these steps. Curves that are one graph, shifted, are traced only once."""
        if self._graph is None:
            return np.array(self._level(t, self._u[steps]), float, order="C")
        x1, x2, area = self._graph[:, steps]
        return np.array(np.broadcast_arrays(x1, x2 + t, area), order="C")

    def _level(self, t: Floats | float, u: Floats) -> tuple[Floats, Floats, Floats]:
        if isinstance(self._boundary, Corner):  # In along one arm and out along the other.
            u = np.where(u < 0.5, (0.5 - u) * (1 - 1e-12), u)
        return self._boundary.level(*np.broadcast_arrays(t, u))


track_of = lru_cache(maxsize=4)(Track)


def _alive(x1: Floats, x2: Floats, area: Floats) -> Bools:
    return (area > 0) & (np.abs(x1) <= 1) & (np.abs(x2) <= 1)


def _crowding(x1: Floats, x2: Floats, area: Floats, graph: bool) -> Floats:
    """The density of nodes at each point of a traced curve."""
    alive, steps = _alive(x1, x2, area), np.diff(x1) + 1j * np.diff(x2)
    strides, drawn = np.abs(steps), alive[1:] & alive[:-1]
    # A long stride passes to another arm, unless the curve is one graph, which may be steep.
    leaps = (strides > 20 * np.median(strides)) & (not graph)
    ends = np.append((alive[1:] != alive[:-1]) | (drawn & leaps), False).astype(float)
    if np.hypot(x1[0] - x1[-1], x2[0] - x2[-1]) > 1e-6:
        ends[[0, -1]] = alive[[0, -1]] / 2  # Half of what is spread about these is mirrored.
    drawn &= ~leaps
    turns = np.pad(np.abs(np.angle(steps[1:] * steps[:-1].conj())) * (drawn[1:] & drawn[:-1]), 1)
    length = median_filter(np.append(strides, strides[-1]), 3).clip(np.median(strides))
    return (
        _spread(length, (3e-4, 1e-3, 4e-3, 0.016)) / length.mean()
        + _ENDS * _spread(ends, (4e-3, 0.01, 0.025, 0.06, 0.15)) / max(ends.mean(), 1e-300)
        + _TURNS * _spread(turns, (1e-3, 4e-3, 0.016, 0.06)) / max(turns.mean(), 3 / _PLACES)
    )


def _spread(marks: Floats, reaches: tuple[float, ...]) -> Floats:
    """Equal parts of each mark spread over each reach, since balls of many sizes feel it."""
    total = np.zeros(len(marks))
    for reach in reaches:
        part = marks
        for _ in range(3):
            part = uniform_filter1d(part, int(reach * _PLACES) | 1)
        total += part
    return total / len(reaches)


def _area_unit(boundary: Boundary) -> float:
    """The constant by which `Boundary.level` scales the area element dx/(dt du)."""
    step, u = 1e-6, (np.arange(64) + 0.37) / 64
    t = np.full(len(u), 1e-4)
    x1, x2, area = boundary.level(t, u)
    (a, c), (b, d) = (
        np.array(boundary.level(*moved)[:2]) - (x1, x2) for moved in ((t + step, u), (t, u + step))
    )
    return float(np.median(np.abs(a * d - b * c)[area > 0] / area[area > 0]) / step**2)
