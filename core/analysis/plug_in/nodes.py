"""Quadrature nodes for ∫ f·(2η − 1) dP_X, crowded where a plug-in rule makes its mistakes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from ..._arrays import Floats
from ...distributions.boundaries import Boundary
from ...distributions.geometry import g_span, level_points
from ...distributions.margin import MarginDistribution, normaliser, signal_at

GOLDEN = (5**0.5 - 1) / 2

_LEAST_RISK = 1e-6
"""Mistakes are placed in full detail until the risk is about this small."""

_EVEN = 0.7
"""The nodes that are spread evenly in |g|, for each that is spread evenly in log |g|."""

_END, _PULL = 0.02, 1.5
"""For each node spread evenly along the boundary, _PULL crowd within some _END of its ends and
corners, where balls are cut."""

_PIECES = 64
"""A level curve is taken in this many pieces, to find its part in the square."""


_BINS = 96
NO_FOCUS = np.ones((2, 2, _BINS))
"""For each half of the nodes, a focus has densities on [0, 1]: across and along the boundary."""


class Nodes(NamedTuple):
    """Σ weight·f(x₁, x₂) is the integral. ``signal`` is 2η − 1, and the weight has its sign.

    ``across``, ``along`` and ``half`` tell where in the lattice a node is, for `focus_on`.
    """

    x1: Floats
    x2: Floats
    weight: Floats
    signal: Floats
    across: Floats
    along: Floats
    half: Floats


def focus_on(nodes: Nodes, cost: Floats) -> Floats:
    """A focus that sends most of a new set of nodes to where these have found the ``cost``."""
    bins = np.clip((np.array([nodes.across, nodes.along]) * _BINS).astype(int), 0, _BINS - 1)
    found = [np.bincount(axis + _BINS * (nodes.half > 0), cost, 2 * _BINS) for axis in bins]
    found = gaussian_filter1d(np.reshape(found, (2, 2, _BINS)).swapaxes(0, 1), 1.2) ** 0.75 + 1e-200
    return 0.25 + 0.75 * found / found.mean(axis=2, keepdims=True)


def focused(density: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Quantiles of one density of a focus, and their derivative."""
    places = np.linspace(0, 1, 16 * _BINS + 1)
    return _invert(places, np.interp(places, (np.arange(_BINS) + 0.5) / _BINS, density), share)


def level_nodes(P: MarginDistribution, count: int, focus: Floats) -> Nodes:
    """A golden lattice over the level curves of g, with about ``count`` nodes on each side."""
    places, crowding, unit = _along(P.boundary)
    index = np.arange(count)
    # Folding the lattice makes the integrand periodic along the curve.
    folded = np.abs(2 * ((index * GOLDEN + 0.137) % 1) - 1)
    sides = []
    for half, reach in enumerate(g_span(P.boundary)):
        across, d_across = focused(focus[half, 0], (index + 0.5) / count)
        offset, dt = graded(abs(reach), P.beta, across)
        t = np.copysign(offset, reach)
        ends = focused(focus[half, 1], np.linspace(0, 1, _PIECES + 1))[0]
        pieces = _invert(places, crowding, ends)[0]
        batches = np.array_split(np.array([t, folded]), 1 + count // 512, axis=1)
        share, kept = np.hstack([_inside(P.boundary, pieces, *batch) for batch in batches])
        along, d_along = focused(focus[half, 1], share)
        u, du = _invert(places, crowding, along)
        x1, x2, area = level_points(P.boundary, t, u)
        signal = signal_at(P, t, x1, x2)
        area = area * unit * (dt * d_across) * (du * d_along * kept) / count
        weight = offset ** (P.alpha - 1) / normaliser(P) * signal * area
        columns = np.broadcast_arrays(x1, x2, weight, signal, across, along, half)
        sides.append(np.array(columns)[:, weight != 0])
    return Nodes(*np.hstack(sides))


def _inside(boundary: Boundary, ends: Floats, t: Floats, share: Floats) -> Floats:
    """The place a ``share`` of the way along the part of each curve g = t that is in the square,
    and the size of that part. Both count in pieces, from 0 to 1. The part errs on the large side.
    """
    *points, area = boundary.level(*np.broadcast_arrays(t[:, None], ends))
    start, stop = 0.0, np.maximum(area[:, 1:], area[:, :-1]) > 0
    for x in points:
        if np.abs(x).max() <= 1:
            continue
        bend = np.pad(np.abs(np.diff(x, 2)), ((0, 0), (1, 1)), "edge")
        reach = 1 + np.maximum(bend[:, 1:], bend[:, :-1]) / 4
        step = np.diff(x)
        step = np.where(np.abs(step) < 1e-12, 1e-12, step)
        first, second = (-reach - x[:, :-1]) / step, (reach - x[:, :-1]) / step
        start = np.maximum(start, np.minimum(first, second))
        stop = np.minimum(stop, np.maximum(first, second))
    total = np.cumsum(np.maximum(stop - start, 0), axis=1)
    wanted, rows = share * total[:, -1], np.arange(len(t))
    piece = np.count_nonzero(total < wanted[:, None], axis=1)
    place = piece + stop[rows, piece] - (total[rows, piece] - wanted)
    return np.array([place, total[:, -1]]) / _PIECES


def graded(reach: float, beta: float, share: Floats) -> tuple[Floats, Floats]:
    """Offsets in (0, reach) and d offset/d share. They suit a weight like offset^(beta − 1).

    Most are spread evenly in the logarithm, down to where the weight below them is negligible.
    """
    power, knee = min(beta, 1), np.clip(_LEAST_RISK ** (1 / max(beta, 1)), 5e-5, 0.02)
    s = np.concatenate([[0], np.geomspace(1e-3 * knee, 1, 4000)])
    s, ds = _invert(s, _EVEN + 1 / ((s + knee) * np.log1p(1 / knee)), share)
    offset = np.maximum(reach * s ** (1 / power), 1e-200)
    return offset, offset / (power * s) * ds


def _invert(places: Floats, crowding: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Quantiles of the density that is proportional to ``crowding``, and their derivative."""
    total = np.append(0, np.cumsum(np.diff(places) * (crowding[1:] + crowding[:-1]) / 2))
    found = np.interp(share * total[-1], total, places)
    return found, total[-1] / np.interp(found, places, crowding)


@lru_cache(maxsize=4)
def _along(boundary: Boundary) -> tuple[Floats, Floats, float]:
    """Places u, the density of nodes at each, and the boundary's `_area_unit`."""
    u = np.linspace(0, 1 - 1e-12, 4097)
    x1, x2, area = level_points(boundary, np.array([2e-3]), u)
    alive = area > 0
    strides = np.hypot(np.diff(x1), np.diff(x2))
    breaks = (alive[1:] != alive[:-1]) | (
        alive[1:] & alive[:-1] & (strides > 20 * np.median(strides))
    )
    ends = list(u[1:][breaks])
    if np.hypot(x1[0] - x1[-1], x2[0] - x2[-1]) > 1e-6:
        ends += list(u[[0, -1]][alive[[0, -1]]])
    pull = sum(((np.abs(u - end) + _END) ** -2 for end in ends), np.zeros(len(u)))
    length = np.append(strides, strides[-1]).clip(np.median(strides), 20 * np.median(strides))
    even = median_filter(length, 5)  # A jump between two arms is no length.
    return u, even / even.mean() + _PULL * pull / max(pull.mean(), 1e-300), _area_unit(boundary)


def _area_unit(boundary: Boundary) -> float:
    """The constant by which `Boundary.level` scales the area element dx/(dt du)."""
    step, u = 1e-6, (np.arange(64) + 0.37) / 64
    t = np.full(len(u), 1e-4)
    x1, x2, area = boundary.level(t, u)
    (a, c), (b, d) = (
        np.array(boundary.level(*moved)[:2]) - (x1, x2) for moved in ((t + step, u), (t, u + step))
    )
    return float(np.median(np.abs(a * d - b * c)[area > 0] / area[area > 0]) / step**2)
