"""P_X and ∫(2η − 1) dP_X of many squares or discs in the plane, from one cumulated table."""

from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Ints
from ...distributions.cumulated import cell_integrals
from ...distributions.margin import MarginDistribution, normaliser, signal_at
from ...distributions.planar import PlanarDistribution
from ...distributions.rectangles import Rectangles

Pairs = NDArray[np.complex128]
"""A mass as the real part and a signal as the imaginary part, so that one look-up fetches both."""

CELLS = 1024
CELL = 2 / CELLS

_BAND = 5
"""Cells within this many cells of the boundary are integrated, and the others sampled."""

_BATCH = 2**14
"""Corners at a time: few enough for the processor's cache."""

SQUARE = np.ones((2, 1, 1))


def staircases(steps: int, phase: Floats) -> Floats:
    """Stand-ins for the unit disc: the outer corners of a quarter's steps, as [axis, step, disc].

    Each upright slab has its part of the disc's area. A chord through the steps is a few percent
    too long or short, so ``phase``, in [0, 1), shifts them, and the error averages out over discs.
    """
    angle = np.clip((np.arange(steps + 1)[:, None] - 0.005 - 0.99 * phase) / (steps - 1), 0, 1)
    right = np.sin(angle * np.pi / 2)
    area = (angle * np.pi / 2 + right * np.cos(angle * np.pi / 2)) / 2
    top = np.diff(area, axis=0) / np.diff(right, axis=0)
    # Upright slabs are a little wide and flat. Each axis is scaled to the disc's second moment.
    wide = np.sum(top * np.diff(right**3, axis=0), axis=0)
    tall = np.sum(top**3 * np.diff(right, axis=0), axis=0)
    return np.array([right[1:] / np.sqrt(wide), top / np.sqrt(tall)]) * np.sqrt(3 * np.pi / 16)


def areas(steps: Floats) -> Floats:
    """The area of each staircase."""
    return 4 * np.sum(np.diff(steps[0], axis=0, prepend=0) * steps[1], axis=0)


@cache
def _corners(steps: int) -> tuple[Ints, Ints, Floats]:
    """The place along each axis of every corner of a whole staircase, and the corner's sign."""
    i = np.concatenate([np.arange(steps), np.arange(steps - 1)])
    j = np.concatenate([np.arange(steps), np.arange(1, steps)])
    sign = np.where(i == j, 1.0, -1.0)
    return (
        np.concatenate([i, i + steps, i, i + steps]),
        np.concatenate([j, j, j + steps, j + steps]),
        np.concatenate([sign, -sign, -sign, sign]),
    )


@lru_cache(maxsize=1)
def ball_sums(P: PlanarDistribution) -> "BallSums":
    cells = _cells(P)
    table = np.zeros((CELLS + 1, CELLS + 1), complex)
    # Linear interpolation is too high by a twelfth of the second difference, on average. That is
    # taken off along each axis as it is cumulated.
    for start in range(0, CELLS, 32):
        strip, out = cells[start : start + 32], table[start + 1 : start + 33]
        np.cumsum(strip, axis=1, out=out[:, 1:])
        out[:, 1:-1] -= np.diff(strip, axis=1) * (1 / 12)
    total = np.zeros(CELLS + 1, complex)
    for row in range(1, CELLS + 1):
        total += table[row]
        table[row] = total - (table[min(row + 1, CELLS)] - table[row]) * (1 / 12)
    table *= 1 / total[-1].real
    return BallSums(table)


class BallSums:
    """The cumulated pairs of a square grid, interpolated within its cells."""

    def __init__(self, table: Pairs) -> None:
        self.table = table

    @cached_property
    def halved(self) -> "BallSums":
        """The same on cells of twice the side. What that changes shows the table's error."""
        table = self.table[::2, ::2].copy()
        for view in (table, table.T):
            view[1:-1] -= np.diff(view, 2, axis=0) / 16
        return BallSums(table)

    def within(self, centres: Floats, steps: Floats) -> Pairs:
        """The pair of each staircase's part of the square. ``centres`` are [axis, staircase]."""
        i, j, sign = _corners(steps.shape[1])
        flat, size = self.table.ravel(), len(self.table) - 1
        steps = np.broadcast_to(steps, (*steps.shape[:2], centres.shape[1]))
        found, batch = np.empty(centres.shape[1], complex), _BATCH // len(sign)
        for start in range(0, len(found), batch):
            part = slice(start, start + batch)
            edges = centres[:, None, part] + np.hstack([steps[..., part], -steps[..., part]])
            places = np.clip((edges + 1) * (size / 2), 0, size * (1 - 1e-15))
            column, row = cells = places.astype(np.intp)
            right, above = (places - cells).astype(complex)
            at, right = (column * (size + 1))[i] + row[j], right[i]
            left_low, left_high, right_low, right_high = (
                flat[step:].take(at, mode="clip") for step in (0, 1, size + 1, size + 2)
            )
            low, high = _between(left_low, right_low, right), _between(left_high, right_high, right)
            found[part] = (sign @ _between(low, high, above[j]).view(float)).view(complex)
        return found


def _between(first: Pairs, second: Pairs, share: Pairs) -> Pairs:
    second -= first
    second *= share
    second += first
    return second


def _cells(P: PlanarDistribution) -> Pairs:
    """The pair of each of the grid's cells, indexed [x₁, x₂]."""
    if not isinstance(P, MarginDistribution):
        mass, positive, negative = cell_integrals(P, CELLS)
        return mass + 1j * (positive - negative)
    # Away from a known boundary the value at a cell's centre will do, and is five times as quick.
    centres = (np.arange(CELLS) + 0.5) * CELL - 1
    wider = np.concatenate([[-1], centres, [1]])
    cells, near = np.empty((CELLS, CELLS), complex), np.empty((CELLS, CELLS), bool)
    for start in range(0, CELLS, 32):
        rows = slice(start, start + 32)
        x1, x2 = np.broadcast_arrays(wider[start : start + 34, None], centres)
        g = P.boundary.g(x1, x2)
        change = np.abs(g[2:] - g[:-2]) / 2 + np.abs(np.gradient(g[1]))
        x1, x2, g = x1[1:-1], x2[1:-1], g[1:-1]
        size = np.abs(g)
        near[rows] = size <= _BAND * np.maximum(change, CELL)
        mass = np.maximum(size, CELL) ** (P.alpha - 1) * (CELL**2 / normaliser(P))
        cells[rows].real, cells[rows].imag = mass, mass * signal_at(P, g, x1, x2)
    left, bottom = np.array(np.divmod(np.flatnonzero(near), CELLS)) * CELL - 1
    mass, positive, negative = P.integrals(Rectangles(left, left + CELL, bottom, bottom + CELL), 1)
    cells[near] = mass + 1j * (positive - negative)
    return cells
