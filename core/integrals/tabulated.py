"""The integrals of a user's η and density over any rectangle, from a cumulated mesh.

Within a smooth cell the integrands count as planes. Where a rectangle takes only part of a rough
cell, that part is integrated from the functions themselves, so the mesh does not blur a jump.
"""

import numpy as np

from .._arrays import Floats, Ints, runs
from . import quadrature
from .mesh import Mesh, cells_at
from .quadrature import Field
from .rectangles import Rectangles
from .summed_area import ROUNDING, cumulate

_TINY = 1e-7
"""The area below which the table's rounding could matter, so that it is not used."""

_CHUNK = 2**13

_HEAVY = 64
"""A cell with this many times the mean mass lies on a peak. Its pieces get more points."""


class Tabulated:
    """``total`` is the integral of the field's density. `integrals` are shares of it."""

    def __init__(self, field: Field, mesh: Mesh, size: int) -> None:
        self.field, self.size, self.edges = field, size, mesh.edges
        self.total = float(mesh.cells[0].sum())
        self.typical = np.array([self.total, mesh.cells[1:].sum()]) / 4
        self.cells = mesh.cells / self.total
        self.sums = cumulate(self.cells)
        self.tilts = [cumulate(mesh.tilts[axis] / self.total, (2 - axis,)) for axis in (0, 1)]
        self.rough = np.flatnonzero(mesh.rough), np.flatnonzero(mesh.rough.T)

    def integrals(self, boxes: Rectangles, care: float) -> Floats:
        """Rows P_X, a₊ and a₋ for each rectangle."""
        boxes = Rectangles(*np.clip(boxes, -1, 1))
        count, area = len(boxes.left), boxes.width * boxes.height
        budget = care * self.size**2 * max(1, count / _CHUNK / 2)
        tiny = (area < _TINY) & (np.maximum(boxes.width, boxes.height) <= 2 / self.size)
        result = np.empty((3, count))
        for start in range(0, count, _CHUNK):
            part = slice(start, start + _CHUNK)
            below = self._below(*boxes.pick(part).corners())
            result[:, part] = (below[:, 3] - below[:, 2]) - (below[:, 1] - below[:, 0])

        large = np.flatnonzero(~tiny)
        owner, i, j = self._rough_on_rims(boxes.pick(large), most=2 * self.size**2)
        owner, cells = large[owner], cells_at(self.edges, i, j)
        pieces = boxes.pick(owner).within(cells)
        share = pieces.width * pieces.height / (cells.width * cells.height)
        cut = share < 1
        found = self._direct(pieces.pick(cut), budget) - (self.cells[:, i, j] * share)[:, cut]
        result += [np.bincount(owner[cut], row, count) for row in found]
        result[result < ROUNDING] = 0
        result[:, tiny] = self._direct(boxes.pick(tiny), budget)
        return result

    def _direct(self, boxes: Rectangles, budget: float) -> Floats:
        # 250 points are plenty for most pieces. Below 60, the two classes' shares are too noisy.
        x1, x2 = boxes.centre
        heavy = self.cells[0, self._cell(0, x1), self._cell(1, x2)] > _HEAVY / self.size**2
        result = np.empty((3, len(heavy)))
        for which, factor in ((~heavy, 1), (heavy, 8)):
            if count := int(which.sum()):
                points = factor * min(250 * count, max(budget, min(60 * count, 4 * budget)))
                some = boxes.pick(which)
                result[:, which] = quadrature.direct(self.field, some, self.typical, points)
        return result / self.total

    def _cell(self, axis: int, x: Floats, ends: bool = False) -> Ints:
        """The cell that starts at or before each x. With ``ends``, that ends at or after it."""
        return np.searchsorted(self.edges[axis][1:-1], x, "left" if ends else "right")

    def _below(self, x1: Floats, x2: Floats) -> Floats:
        """The integrals over the part of the square to the left of x₁ and below x₂."""
        i, j = self._cell(0, x1), self._cell(1, x2)
        cells = cells_at(self.edges, i, j)
        u, v = (x1 - cells.left) / cells.width, (x2 - cells.bottom) / cells.height

        def between(table: Floats, di: int, dj: int, t: Floats, i: Ints = i) -> Floats:
            flat, at = table.reshape(3, -1), i * table.shape[2] + j
            first = flat.take(at, axis=1)
            return first + t * (flat.take(at + di * table.shape[2] + dj, axis=1) - first)

        left, right = between(self.sums, 0, 1, v), between(self.sums, 0, 1, v, i + 1)
        tilted = u * (u - 1) * between(self.tilts[0], 0, 1, v)
        tilted += v * (v - 1) * between(self.tilts[1], 1, 0, u)
        return left + u * (right - left) + tilted / 2

    def _rough_on_rims(self, boxes: Rectangles, most: int) -> tuple[Ints, Ints, Ints]:
        """(rectangle, i, j) for the rough cells that each rectangle's four sides pass through.

        Beyond ``most`` in all, the rectangles with the most go without. They are the large ones,
        to which a part of a cell matters least.
        """
        columns, rows = self.cells.shape[1:]
        i0, j0 = self._cell(0, boxes.left), self._cell(1, boxes.bottom)
        i1, j1 = self._cell(0, boxes.right, ends=True), self._cell(1, boxes.top, ends=True)
        # Cells are numbered column by column, and then once more row by row.
        keys = np.concatenate([self.rough[0], self.rough[1] + columns * rows])
        row0, row1 = (columns * (rows + j) for j in (j0, j1))
        first = np.searchsorted(
            keys, [i0 * rows + j0, i1 * rows + j0, row0 + i0 + 1, row1 + i0 + 1]
        )
        last = np.searchsorted(keys, [i0 * rows + j1 + 1, i1 * rows + j1 + 1, row0 + i1, row1 + i1])
        counts = np.maximum(last - first, 0) * [i1 >= i0, i1 > i0, j1 >= j0, j1 > j0]
        if counts.sum() > most:
            order = np.argsort(counts.sum(axis=0), kind="stable")
            counts[:, order[np.cumsum(counts.sum(axis=0)[order]) > most]] = 0
        side, place = runs(counts.ravel())
        key = keys[first.ravel()[side] + place]
        by_row = np.divmod(key - columns * rows, columns)[::-1]
        i, j = np.where(key < columns * rows, np.divmod(key, rows), by_row)
        return side % max(len(i0), 1), i, j
