"""A search for the sharpest local maxima of a user's density.

The square is cut into blocks, so that a jump in one cannot hide a peak in another. Each block gives
a starting point: the grid node that stands highest above its neighbours. For a formula, interval
arithmetic gives another, which can find a peak that no node touches. A pattern search then climbs
from each start. The search is a heuristic, and its thresholds were found by trial.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.ndimage import uniform_filter

from .._arrays import Floats
from ..integrals.rectangles import Rectangles
from .formula import Formula
from .formula_range import upper_bound

Density = Callable[[Floats, Floats], Floats]
"""Takes x₁ and x₂ of one shape to the density, up to a factor."""

BLOCKS = 16
"""Blocks along an axis. More blocks tell more peaks apart, and take longer."""

FLAT = 1e-3
"""A density that varies by less than this share of its value has no peak there."""

_LOOSE_BOUND = 1.5
"""A square may hide a tall peak while its upper bound is this many times its central value."""

_SMALLEST_SQUARE = 1e-8
"""The half-side at which the search by upper bounds ends."""

_WINDOW_FACTOR, _SMALLEST_WINDOW = 0.6, 1e-14
"""The pattern search shrinks its window by a factor above ½, so that it can follow an oblique
ridge. It ends at about a hundred times the spacing of floats near 1."""

_CONVERGED = FLAT / 100
"""A search also ends when the density varies by less than this share over its window."""


def values_around(density: Density, centres: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    """Evaluate the density at k ``offsets``, (2, k), from each of m ``centres``, (2, m).

    A point outside the square is reflected into it. Returns the points, (2, m, k), and the values,
    (m, k).
    """
    points = centres[:, :, None] + offsets[:, None]
    points = 2 * np.clip(points, -1, 1) - points
    return points, density(*points)


def sharpest_nodes(x: Floats, nodes: Floats) -> Floats:
    """Return, from each block, the node that most exceeds the mean of its 3 by 3 neighbourhood.

    ``nodes`` is the density on the square grid with the coordinates ``x``. The result has the rows
    x₁ and x₂, and leaves out the blocks that are flat.
    """
    excess = nodes - uniform_filter(nodes, size=3, mode="nearest")
    excess = np.where(excess > FLAT * (nodes + nodes.mean()), excess, 0)

    side = math.ceil(len(x) / BLOCKS)  # Nodes along a block.
    excess = np.pad(excess, pad_width=(0, side * BLOCKS - len(x)))
    by_block = excess.reshape(BLOCKS, side, BLOCKS, side).swapaxes(1, 2).reshape(BLOCKS**2, -1)
    with_peak = np.flatnonzero(by_block.max(axis=1) > 0)
    block = np.array(np.divmod(with_peak, BLOCKS))
    node_in_block = np.divmod(by_block[with_peak].argmax(axis=1), side)
    return x[side * block + node_in_block]


def highest_bounds(formula: Formula, density: Density) -> Floats:
    """Return points, as the rows x₁ and x₂, near which ``formula`` may have a narrow peak.

    Each block is quartered repeatedly, and the quarter with the highest upper bound is kept. A
    block drops out once that bound is so near the density that it cannot hide a tall peak. The
    result holds the last centre of each block that never drops out, or does so only at a half-side
    below 1/`BLOCKS`².
    """
    edges = np.linspace(-1, 1, BLOCKS + 1)
    centres = np.array(Rectangles.grid(edges, edges).centre)
    half_side = 1 / BLOCKS
    quarters = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
    negligible = FLAT * np.median(density(*centres))

    dropped_late = []
    while half_side > _SMALLEST_SQUARE and centres.size:
        half_side /= 2
        points, values = values_around(density, centres, half_side * quarters)
        bounds = upper_bound(formula, Rectangles.at(*points).grown(half_side))
        best = (np.arange(len(bounds)), np.nan_to_num(bounds).argmax(axis=1))
        centres = points[:, *best]
        may_hide_peak = bounds[best] > _LOOSE_BOUND * values[best] + negligible
        # A bound that becomes tight only on so small a square marks a sharp feature.
        if half_side < 1 / BLOCKS**2:
            dropped_late.append(centres[:, ~may_hide_peak])
        centres = centres[:, may_hide_peak]
    return np.hstack([centres, *dropped_late])


def climb(density: Density, starts: Floats, window: float) -> tuple[Floats, Floats]:
    """Find a local maximum from each of m ``starts``, (2, m), by pattern search on 5 by 5 points.

    ``window`` is the pattern's first half-width. Returns the maxima, (2, m), and their heights.
    """
    steps = np.array([0, -0.5, 0.5, -1, 1])  # The centre is first, so that it wins a tie.
    pattern = np.reshape(np.meshgrid(steps, steps), (2, -1))
    peaks = starts.copy()
    heights = np.zeros(starts.shape[1])
    active = np.arange(len(heights))
    while window > _SMALLEST_WINDOW and len(active):
        points, values = values_around(density, peaks[:, active], window * pattern)
        best = (np.arange(len(values)), values.argmax(axis=1))
        peaks[:, active] = points[:, *best]
        heights[active] = values[best]
        active = active[values.min(axis=1) < (1 - _CONVERGED) * values[best]]
        window *= _WINDOW_FACTOR
    return peaks, heights
