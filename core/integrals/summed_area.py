"""The summed-area table: integrals over the cells of a grid, cumulated along both axes.

With S(x₁, x₂) the integral over all that lies to the left of x₁ and below x₂, the integral over a
rectangle is S(right, top) − S(left, top) − S(right, bottom) + S(left, bottom). S is stored at the
grid's nodes, where it is as accurate as the cells' integrals, and is interpolated between them.

Bilinear interpolation is exact for an integrand that is constant on each cell. Two refinements
serve smooth integrands. Given each cell's slopes, the table is exact for an integrand that is
affine on each cell. Or the nodes are adjusted, so that the bilinear error is 0 on average.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._arrays import Floats, Ints
from .accuracy import SUM_ACCURACY
from .protocols import PlanarMeasure
from .rectangles import Rectangles

ROUNDING = 1e-14
"""The rounding error of a difference of cumulated probabilities. A smaller result stands for 0."""

_CELLS_PER_BATCH = 2**15
"""Cells that are integrated in one call. It bounds the memory, and does not affect the method."""

_RECTANGLES_PER_BATCH = 2**13
"""Rectangles that are read at a time, so that the temporary arrays stay small."""


@dataclass(frozen=True, eq=False)
class SummedAreaTable:
    """Cumulated integrals of k integrands over a grid of cells.

    ``edges`` holds the increasing grid lines along x₁ and along x₂. ``sums`` has the shape
    (columns + 1, rows + 1, k), and ``sums[i, j]`` is S at the node (i, j). ``slope_sums`` is None,
    or holds each cell's slope along x₁ cumulated along x₂, and its slope along x₂ cumulated
    along x₁.

    >>> edges = np.array([-1.0, 0.0, 1.0])
    >>> table = SummedAreaTable.from_cells((edges, edges), np.full((1, 2, 2), 0.25))
    >>> table.over(Rectangles(*np.array([[-0.5], [1.0], [0.0], [1.0]])))
    array([[0.375]])
    """

    edges: tuple[Floats, Floats]
    sums: Floats
    slope_sums: tuple[Floats, Floats] | None = None

    @classmethod
    def from_cells(
        cls, edges: tuple[Floats, Floats], cells: Floats, slopes: Floats | None = None
    ) -> "SummedAreaTable":
        """Cumulate ``cells``, the integrals over the grid's cells, of shape (k, columns, rows).

        ``slopes`` has the shape (2, k, columns, rows). For each axis it holds the change of the
        integrand across the cell, times the cell's area.
        """
        sums = _cumulate(cells, axes=(0, 1))
        if slopes is None:
            return cls(edges, sums)
        return cls(edges, sums, (_cumulate(slopes[0], axes=(1,)), _cumulate(slopes[1], axes=(0,))))

    @classmethod
    def bias_corrected(cls, padded: Floats) -> "SummedAreaTable":
        """Cumulate a mass and one more integrand over size² equal cells of the square, in place.

        ``padded`` has the shape (size + 1, size + 1, 2). It holds the cells' integrals in
        ``[1:, 1:]``, and 0 elsewhere. The table is scaled to a total mass of 1.

        On average over a cell, linear interpolation exceeds a smooth function by 1/12 of its
        second difference. That is subtracted from the nodes, along each axis.
        """
        from ._summed_area_kernel import cumulate_with_correction

        size = len(padded) - 1
        cumulate_with_correction(padded.ravel(), size)
        padded *= 1 / padded[-1, -1, 0]
        edges = np.linspace(-1, 1, size + 1)
        return cls((edges, edges), padded)

    def coarsened(self) -> "SummedAreaTable":
        """Return a `bias_corrected` table's counterpart with cells of twice the side.

        The fine second difference is a quarter of the coarse one, so a quarter of the coarse
        correction has been made already. That leaves 3/4 of 1/12, which is 1/16.
        """
        sums = self.sums[::2, ::2].copy()
        for view in (sums, sums.swapaxes(0, 1)):
            view[1:-1] -= np.diff(view, n=2, axis=0) / 16
        return SummedAreaTable((self.edges[0][::2], self.edges[1][::2]), sums)

    @property
    def flat(self) -> tuple[Floats, int]:
        """The table as compiled code reads it: the flattened sums, and the number of columns."""
        return self.sums.ravel(), len(self.sums) - 1

    def over(self, boxes: Rectangles) -> Floats:
        """Return the integrals over m rectangles that lie within the grid, with shape (k, m)."""
        count = len(boxes.left)
        integrals = np.empty((self.sums.shape[2], count))
        for start in range(0, count, _RECTANGLES_PER_BATCH):
            batch = slice(start, start + _RECTANGLES_PER_BATCH)
            left, right, bottom, top = boxes.pick(batch)
            left_at, right_at = self._locate(left, axis=0), self._locate(right, axis=0)
            bottom_at, top_at = self._locate(bottom, axis=1), self._locate(top, axis=1)
            below_top = self._at(right_at, top_at) - self._at(left_at, top_at)
            below_bottom = self._at(right_at, bottom_at) - self._at(left_at, bottom_at)
            integrals[:, batch] = (below_top - below_bottom).T
        return integrals

    def cell_index(self, x: Floats, *, axis: int, prefer_lower: bool = False) -> Ints:
        """Return the index along ``axis`` of the cell that holds each coordinate ``x``.

        A coordinate on a grid line goes to the upper cell, unless ``prefer_lower`` is true.
        """
        return np.searchsorted(self.edges[axis][1:-1], x, side="left" if prefer_lower else "right")

    def _locate(self, x: Floats, *, axis: int) -> tuple[Ints, Floats]:
        """Return each coordinate's cell, and a column of the fractions of the way across it."""
        edges = self.edges[axis]
        cell = self.cell_index(x, axis=axis)
        fraction = (x - edges[cell]) / (edges[cell + 1] - edges[cell])
        return cell, fraction[:, None]

    def _at(self, along_x1: tuple[Ints, Floats], along_x2: tuple[Ints, Floats]) -> Floats:
        """Interpolate S at m points, whose coordinates come from `_locate`. Gives shape (m, k)."""
        i, u = along_x1
        j, v = along_x2
        on_left_edge = _interpolate(self.sums, i, j, v, axis=1)
        on_right_edge = _interpolate(self.sums, i + 1, j, v, axis=1)
        bilinear = on_left_edge + u * (on_right_edge - on_left_edge)
        if self.slope_sums is None:
            return bilinear
        # The integral of slope·(s − ½) for s from 0 to u is slope·u·(u − 1)/2.
        quadratic = u * (u - 1) * _interpolate(self.slope_sums[0], i, j, v, axis=1)
        quadratic += v * (v - 1) * _interpolate(self.slope_sums[1], i, j, u, axis=0)
        return bilinear + quadratic / 2


def _cumulate(cells: Floats, *, axes: Sequence[int]) -> Floats:
    """Move the integrands to the last axis, and cumulate from 0 along ``axes`` of the grid."""
    integrands, columns, rows = cells.shape
    first_column, first_row = int(0 in axes), int(1 in axes)
    sums = np.zeros((first_column + columns, first_row + rows, integrands))
    sums[first_column:, first_row:] = np.moveaxis(cells, 0, -1)
    for axis in axes:
        np.cumsum(sums, axis=axis, out=sums)
    return sums


def _interpolate(table: Floats, i: Ints, j: Ints, fraction: Floats, *, axis: int) -> Floats:
    """Interpolate linearly from ``table[i, j]`` towards the next entry along ``axis``."""
    # Taking rows of a flat view is quicker than indexing with two arrays.
    entries = table.reshape(-1, table.shape[2])
    index = i * table.shape[1] + j
    step = table.shape[1] if axis == 0 else 1
    start = entries.take(index, axis=0)
    return start + fraction * (entries.take(index + step, axis=0) - start)


def grid_integrals(
    P: PlanarMeasure, x1: Floats, x2: Floats, accuracy: float = SUM_ACCURACY
) -> Floats:
    """Return P_X, a₊ and a₋ of the cells between the grid lines ``x1`` and ``x2``.

    The result has the shape (3, columns, rows).
    """
    columns, rows = len(x1) - 1, len(x2) - 1
    cells = np.empty((3, columns, rows))
    columns_per_batch = max(1, _CELLS_PER_BATCH // len(x2))
    for start in range(0, columns, columns_per_batch):
        stop = start + columns_per_batch
        strip = Rectangles.grid(x1[start : stop + 1], x2)
        cells[:, start:stop] = P.integrals(strip, accuracy).reshape(3, -1, rows)
    return cells


def cell_integrals(P: PlanarMeasure, size: int, accuracy: float = SUM_ACCURACY) -> Floats:
    """Return P_X, a₊ and a₋ of the size² equal cells of the square, with shape (3, size, size)."""
    edges = np.linspace(-1, 1, size + 1)
    return grid_integrals(P, edges, edges, accuracy)
