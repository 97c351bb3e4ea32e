"""Quadrature nodes for ∫ f·(2η − 1) dP_X, crowded where a plug-in rule makes its mistakes."""

from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft
from scipy.ndimage import gaussian_filter

from ..._arrays import Floats
from ...distributions.geometry import g_span
from ...distributions.margin import MarginDistribution, normaliser, signal_at
from .track import PIECES, Density, Track, track_of

GOLDEN = (5**0.5 - 1) / 2

_LEAST_RISK = 1e-6
"""Mistakes are placed in full detail until the risk is about this small."""

_EVEN = 0.7
"""The nodes that are spread evenly in |g|, for each that is spread evenly in log |g|."""

_BINS = 64
NO_FOCUS = np.ones((2, _BINS + 1, PIECES + 1))
"""For each half of the nodes, a focus has a density on [0, 1]²: across and along the boundary."""


class Nodes(NamedTuple):
    """Σ weight·f(x₁, x₂) is the integral. ``signal`` is 2η − 1, and the weight has its sign.

    ``across``, ``along`` and ``half`` tell where in the lattice a node is, for `focus_on`.
    ``turn`` counts the lattice's rows, for `lattice_error`.
    """

    x1: Floats
    x2: Floats
    weight: Floats
    signal: Floats
    across: Floats
    along: Floats
    half: Floats
    turn: Floats


def lattice_error(nodes: Nodes, cost: Floats) -> float:
    """The standard error of Σ cost.

    The error is the sum of those waves of the integrand that are too short for the lattice to
    tell from a constant. They are taken to be as strong as the weaker waves that it can see.
    """
    turn, second = nodes.turn.astype(np.intp), nodes.half > 0
    rows = next_fast_len(int(turn.max()) + 1, real=True)
    power = np.abs(rfft(np.bincount(turn + rows * second, cost, 2 * rows).reshape(2, rows))) ** 2
    # A noise's power has an exponential law, whose lower quartile is ln(4/3) of its mean.
    return float(np.sqrt(np.quantile(power, 0.25, axis=1).sum() / np.log(4 / 3)))


def focus_on(nodes: Nodes, cost: Floats) -> Floats:
    """A focus that sends most of a new set of nodes to where these have found the ``cost``."""
    row, column = np.rint([nodes.across * _BINS, nodes.along * PIECES]).astype(np.intp)
    at = np.ravel_multi_index((nodes.half > 0, row, column), NO_FOCUS.shape, mode="clip")
    found = np.bincount(at, cost, NO_FOCUS.size).reshape(NO_FOCUS.shape)
    found[:, [0, -1]] *= 2  # The bins at the edges are half as wide.
    found[:, :, [0, -1]] *= 2
    found = gaussian_filter(found, (0, 1.7, 1.1), mode="mirror") ** 0.75 + 1e-200
    return 0.15 + 0.85 * found / found.mean(axis=(1, 2), keepdims=True)


def focused(density: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Quantiles of one margin of a focus, and their derivative."""
    places = np.linspace(0, 1, 32 * _BINS + 1)
    heights = np.interp(places, np.linspace(0, 1, len(density)), density)
    return Density(places, heights).quantiles(share)


def level_nodes(P: MarginDistribution, count: int, focus: Floats) -> Nodes:
    """A golden lattice over the level curves of g, with about ``count`` nodes on each side."""
    track = track_of(P.boundary)
    index = np.arange(count)
    # Folding the lattice makes the integrand periodic along the curve.
    folded = np.abs(2 * ((index * GOLDEN + 0.137) % 1) - 1)
    sides = []
    for half, reach in enumerate(g_span(P.boundary)):
        across, d_across = focused(focus[half].mean(axis=1), (index + 0.5) / count)
        offset, dt = graded(abs(reach), P.beta, across)
        t = np.copysign(offset, reach)
        batches = np.array_split(np.array([t, across, folded]), 1 + count // 512, axis=1)
        along, d_along = np.hstack([_along(track, focus[half], *batch) for batch in batches])
        x1, x2, area = track.points(t, along)
        signal = signal_at(P, t, x1, x2)
        area = area * dt * d_across * d_along / count
        weight = offset ** (P.alpha - 1) / normaliser(P) * signal * area
        columns = np.broadcast_arrays(x1, x2, weight, signal, across, along, half, index)
        sides.append(np.array(columns)[:, weight != 0])
    return Nodes(*np.hstack(sides))


def _along(track: Track, focus: Floats, t: Floats, across: Floats, share: Floats) -> Floats:
    """Quantiles of the focus on the part of each curve g = t that is in the square, and their
    derivative. The focus is linear on each piece of the curve.
    """
    row = np.minimum((across * _BINS).astype(np.intp), _BINS - 1)
    density = focus[row] + (across * _BINS - row)[:, None] * np.diff(focus, axis=0)[row]
    start, stop = track.inside(t)
    slope = np.diff(density)
    masses = np.maximum(stop - start, 0) * (density[:, :-1] + slope * (start + stop) / 2)
    total = np.cumsum(masses, axis=1)
    wanted = share * total[:, -1]
    piece = np.count_nonzero(total < wanted[:, None], axis=1)
    at = np.arange(len(t)), piece
    end, beyond = np.clip(stop[at], 0, 1), total[at] - wanted
    last = density[at] + slope[at] * end
    here = np.sqrt(last * last - 2 * slope[at] * beyond)
    return np.array([piece + end - 2 * beyond / (last + here), total[:, -1] / here]) / PIECES


def graded(reach: float, beta: float, share: Floats) -> tuple[Floats, Floats]:
    """Offsets in (0, reach) and d offset/d share. They suit a weight like offset^(beta − 1).

    Most are spread evenly in the logarithm, down to where the weight below them is negligible.
    """
    power, knee = min(beta, 1), np.clip(_LEAST_RISK ** (1 / max(beta, 1)), 5e-5, 0.02)
    s = np.concatenate([[0], np.geomspace(1e-3 * knee, 1, 4000)])
    even = _EVEN * (1 + s ** (1 / power - 1) / power) / 2
    s, ds = Density(s, even + 1 / ((s + knee) * np.log1p(1 / knee))).quantiles(share)
    offset = np.maximum(reach * s ** (1 / power), 1e-200)
    return offset, offset / (power * s) * ds
