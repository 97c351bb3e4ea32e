"""Quadrature nodes for ∫ f·(2η − 1) dP_X, crowded where a plug-in rule makes its mistakes."""

from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution, normaliser, signal_at
from ...integrals.level_curves import g_span
from .focus import Focus
from .track import track_of

GOLDEN = (5**0.5 - 1) / 2

_BATCH = 1024


class Nodes(NamedTuple):
    """Σ weight·f(x₁, x₂) is the integral. ``signal`` is 2η − 1, and the weight has its sign.

    ``depth``, ``along`` and ``half`` tell where in the lattice a node is, for a `Focus`.
    ``turn`` counts the lattice's rows, for `lattice_error`.
    """

    x1: Floats
    x2: Floats
    weight: Floats
    signal: Floats
    depth: Floats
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
    quarter = power.shape[1] // 4
    return float(np.sqrt(np.partition(power, quarter)[:, quarter].sum() / np.log(4 / 3)))


def level_nodes(P: MarginDistribution, count: int, focus: Focus) -> Nodes:
    """A golden lattice over the level curves of g, with about ``count`` nodes on each side."""
    track = track_of(P.boundary)
    index = np.arange(count)
    # Folding the lattice makes the integrand periodic along the curve.
    folded = np.abs(2 * ((index * GOLDEN + 0.137) % 1) - 1)
    sides = []
    for half, reach in enumerate(g_span(P.boundary)):
        across, depth, d_depth = focus.across(half, (index + 0.5) / count)
        t, density = reach * depth, focus.density[half]
        batches = (slice(start, start + _BATCH) for start in range(0, count, _BATCH))
        along, d_along = np.hstack(
            [track.quantiles(t[rows], density, across[rows], folded[rows]) for rows in batches]
        )
        x1, x2, area = track.points(t, along)
        signal = signal_at(P, t, x1, x2)
        area = area * abs(reach) * d_depth * d_along / count
        weight = np.abs(t) ** (P.alpha - 1) / normaliser(P) * signal * area
        columns = np.broadcast_arrays(x1, x2, weight, signal, depth, along, half, index)
        sides.append(np.array(columns)[:, np.abs(weight) > 0])
    return Nodes(*np.hstack(sides))
