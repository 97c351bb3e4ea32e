"""Integrals of the margin family over rectangles.

Rectangles are cut into tiles until one of two rules is accurate on each. Where |g| varies little
in proportion to its size, a five-point rule of degree 3 takes the whole integrand. Elsewhere, the
boundary included, g is taken as affine and its power is integrated in closed form.
"""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._arrays import Floats, Ints
from .noise import damping, smooth_side
from .power_law import ROUNDING, PowerLaw
from .rectangles import Rectangles

if TYPE_CHECKING:
    from .margin import MarginDistribution

_BEND = 0.008
"""How far g may be from affine on a tile, in proportion to its size there."""

_SLIVER = 10
"""A part of a tile beyond the boundary that is this many times thinner is a sliver."""

_COVARIANCE = 0.006
"""How much the noise factor and the power of |g| may vary together on a closed-form tile."""

_ROUNDS = 14
"""Each round cuts by 3. A corner of the boundary never becomes affine, but becomes negligible.

A tile there has a mass like side^(1 + α), so this is divided by that power, up to 2.
"""

_BATCH = 8192
"""Tiles at a time: small enough for the processor's cache."""


class Integrals(NamedTuple):
    """Rows ∫|g|^(α−1), and ∫|2η − 1|·|g|^(α−1) over class +1 and class −1; and the tiles tried."""

    rows: Floats
    tiles: int


def integrate(
    P: "MarginDistribution", boxes: Rectangles, side: float = 2.0, care: float = 1
) -> Integrals:
    """The three integrals over each rectangle.

    Sums over many rectangles are right to about one part in a thousand. ``side`` caps the tiles,
    for more. ``care`` divides the tolerances: above 1 for when one rectangle alone must be as
    accurate, and below 1 for a draft.
    """
    totals, tried = np.zeros((3, len(boxes.left))), 0
    strips, owner = boxes.cut_at(P.boundary.seams)
    first = np.full(len(owner), min(side, P.boundary.tile))
    # Depth first, so that few tiles exist at a time, however many the rectangles come to.
    pending = [(batch, 0) for batch in _batches(strips, owner, first, first)]
    while pending:
        (parents, owner, wide, tall), rounds = pending.pop()
        tiles, parent = parents.cut(wide, tall)
        owner, tried = owner[parent], tried + len(parent)
        *values, wide, tall = _attempt(
            P, tiles, care, final=rounds * (1 + min(P.alpha, 1)) >= _ROUNDS
        )
        totals[:, owner[0] : owner[-1] + 1] += [np.bincount(owner - owner[0], v) for v in values]
        if (again := np.flatnonzero(wide)).size:
            rest = _batches(tiles.pick(again), owner[again], wide[again], tall[again])
            pending += [(batch, rounds + 1) for batch in rest]
    # An affine stand-in for g can cross 0 where g itself only touches it, as at a corner.
    mixed = np.flatnonzero(totals[1:].all(axis=0))
    low, high = P.boundary.g_range(boxes.pick(mixed))
    totals[1:, mixed] *= [high > ROUNDING, low < -ROUNDING]
    return Integrals(totals, tried)


def _batches(
    parents: Rectangles, owner: Ints, wide: Floats, tall: Floats
) -> list[tuple[Rectangles, Ints, Floats, Floats]]:
    """Runs of the rectangles that come to about `_BATCH` tiles each."""
    ends = np.cumsum(np.multiply(*parents.tiles_within(wide, tall)))
    starts = np.flatnonzero(np.diff(ends // _BATCH, prepend=-1)).tolist()
    parts = (slice(*pair) for pair in pairwise([*starts, len(ends)]))
    return [(parents.pick(part), owner[part], wide[part], tall[part]) for part in parts]


def _mean(values: Floats) -> Floats:
    """The mean over a tile, from its four corners and its centre. Exact for cubics."""
    return (values[:4].sum(axis=0) + 8 * values[4]) / 12


def _attempt(P: "MarginDistribution", tiles: Rectangles, care: float, final: bool) -> Floats:
    """The three integrals of each tile and two zeros; or zeros and the sides to cut it to."""
    left, right, bottom, top = tiles
    mid1, mid2 = tiles.centre
    x1, x2 = np.stack([left, right, left, right, mid1]), np.stack([bottom, bottom, top, top, mid2])
    g = P.boundary.g(x1, x2)
    middle = _mean(g)
    across, up = np.abs(g[1] + g[3] - g[0] - g[2]) / 4, np.abs(g[2] + g[3] - g[0] - g[1]) / 4
    bend = np.maximum(3 * np.abs(g[4] - middle), np.abs(g[0] + g[3] - g[1] - g[2]) / 4)
    size, spread = np.abs(middle), across + up

    power = max(abs(P.alpha + P.gamma - 1), abs(P.alpha - 1))
    kinked = (np.abs(size - P.width) < spread) & (P.gamma * spread > 0.004 * P.width)
    smooth = (spread * max(4, power + 1.5) < size) & ~kinked
    straight = _BEND / care * np.maximum(spread, size / max(1, power))
    # Where a tile's edge runs along the boundary, a slight bend decides how much lies beyond it.
    clearance = np.maximum(np.minimum(across, up), np.abs(size - spread))
    straight *= np.minimum(1, _SLIVER * clearance / (spread + 1e-300))
    longest = np.maximum(tiles.width, tiles.height)
    done = bend <= straight + 1e-15
    finer = longest / 3
    # Where g is affine in x₂, narrow strips straighten a bend with far fewer tiles than squares.
    strips = ~done & P.boundary.affine_in_x2
    noise = np.ones_like(g)
    if P.noise:
        limit = smooth_side(P.noise, tiles) / care
        coarse = longest > limit * (1 + 1e-6)
        finer = np.where(coarse & (longest <= 6 * limit), limit, finer)
        noisy = np.flatnonzero(np.isfinite(limit) & (final | ~coarse))
        noise[:, noisy] = near = damping(P.noise, x1[:, noisy], x2[:, noisy])
        varies = np.minimum(1, max(1, power) * spread[noisy] / (size[noisy] + 1e-300))
        allowed = _COVARIANCE / min(care, 1) * np.maximum(near[4], 0.2)
        together = varies * np.ptp(near, axis=0) / 6 > allowed
        done &= ~coarse
        strips &= ~coarse
        done[noisy] &= smooth[noisy] | ~together
    done |= final

    result = np.zeros((5, len(size)))
    pick = np.flatnonzero(done & smooth)
    t = np.abs(g[:, pick])
    density = t ** (P.alpha - 1)
    signal = _mean(density * np.minimum(t / P.width, 1) ** P.gamma * noise[:, pick])
    result[0, pick] = _mean(density)
    result[1 + (middle[pick] < 0), pick] = signal

    pick = np.flatnonzero(done & ~smooth)
    both_sides = (
        np.concatenate([middle[pick], -middle[pick]]),
        np.tile(np.maximum(across[pick], up[pick]), 2),
        np.tile(np.minimum(across[pick], up[pick]), 2),
    )
    result[0, pick] = PowerLaw(P.alpha, 0, 1).tile_mean(*both_sides).reshape(2, -1).sum(axis=0)
    signals = PowerLaw(P.alpha, P.gamma, P.width).tile_mean(*both_sides).reshape(2, -1)
    result[1:3, pick] = signals * _mean(noise[:, pick])

    result[:3] *= tiles.width * tiles.height
    result[1:3] *= P.contrast
    result[3:] = np.where(strips, (tiles.width / 3, longest), finer) * ~done
    return result
