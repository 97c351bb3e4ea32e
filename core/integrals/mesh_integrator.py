"""Integrals of a user's η and density over any rectangles, from a summed-area table of a `Mesh`.

The table takes the integrands as affine on each smooth cell, and as constant on each rough cell.
The second is too crude where a rectangle covers only part of a rough cell, since it would blur a
jump. That part is therefore integrated from the functions themselves, by `quadrature`, and replaces
the table's value. The tolerance is 0.5%, also for rectangles far smaller than a cell.
"""

import numpy as np

from .._arrays import Floats, Ints, ragged_indices
from . import quadrature
from .mesh import Mesh, cells_at
from .quadrature import Field
from .rectangles import Rectangles
from .summed_area import ROUNDING, SummedAreaTable

_TINY_AREA = 1e-7
"""A rectangle of less area, and no longer than a cell, is integrated without the table, whose
rounding error could matter to it."""

_RECTANGLES_PER_BUDGET = 2**14
"""The budget of lattice points is fixed up to this many rectangles, and then grows with them."""

_ROUGH_PARTS_PER_CELL = 2
"""One call corrects at most this many parts of rough cells for each cell of the mesh."""

_AMPLE_POINTS, _LEAST_POINTS, _MAX_OVERSPEND = 250, 60, 4
"""Lattice points for a part of a cell, found by trial. More than 250 gain little. With fewer than
60 the two classes' shares are too noisy, so up to 4 times the budget is spent to reach that."""

_PEAK_MASS, _PEAK_POINTS = 64, 8
"""A cell with 64 times the mean mass lies on a peak of the density, and its parts get 8 times the
points. Both were found by trial, and trade time for accuracy on peaks."""


class MeshIntegrator:
    """Integrates ``field`` over rectangles, given its ``mesh`` of nominally size² cells.

    ``total_mass`` is the integral of the field's density, which need not be 1.
    """

    def __init__(self, field: Field, mesh: Mesh, size: int) -> None:
        self.edges = mesh.edges
        self.total_mass = float(mesh.cells[0].sum())
        self._field = field
        self._size = size
        self._typical = np.array([self.total_mass, mesh.cells[1:].sum()]) / 4  # The area is 4.
        self._cells = mesh.cells / self.total_mass
        self._table = SummedAreaTable.from_cells(
            mesh.edges, self._cells, slopes=mesh.slopes / self.total_mass
        )
        # A rough cell (i, j) has two keys in this sorted list: the column key i·rows + j, and the
        # row key columns·rows + j·columns + i. So the rough cells on any stretch of a column, or
        # of a row, are consecutive in it.
        by_column = np.flatnonzero(mesh.rough)
        by_row = mesh.rough.size + np.flatnonzero(mesh.rough.T)
        self._rough_keys = np.concatenate([by_column, by_row])

    def integrals(self, boxes: Rectangles, accuracy: float) -> Floats:
        """Return the rows P_X, a₊ and a₋, with a column for each of the rectangles ``boxes``.

        The number of points at which the field may be evaluated is proportional to ``accuracy``.
        """
        boxes = boxes.clipped()
        budget = accuracy * self._size**2 * max(1, len(boxes.left) / _RECTANGLES_PER_BUDGET)
        within_a_cell_side = np.maximum(boxes.width, boxes.height) <= 2 / self._size
        tiny = (boxes.width * boxes.height < _TINY_AREA) & within_a_cell_side

        integrals = self._table.over(boxes)
        integrals += self._corrections(boxes, np.flatnonzero(~tiny), budget)
        integrals[integrals < ROUNDING] = 0
        integrals[:, tiny] = self._integrate_directly(boxes.pick(tiny), budget)
        return integrals

    def _corrections(self, boxes: Rectangles, chosen: Ints, budget: float) -> Floats:
        """Return what the table misses on the rough cells that a rectangle covers only in part.

        The result has a column for each of ``boxes``. It is 0 but for the indices ``chosen``.
        """
        owner, i, j = self._rough_cells_on_sides(boxes.pick(chosen))
        owner = chosen[owner]
        cells = cells_at(self.edges, i, j)
        parts = boxes.pick(owner).intersection(cells)
        share = parts.width * parts.height / (cells.width * cells.height)
        partial = share < 1

        from_table = (self._cells[:, i, j] * share)[:, partial]
        missed = self._integrate_directly(parts.pick(partial), budget) - from_table
        count = len(boxes.left)
        return np.array([np.bincount(owner[partial], row, minlength=count) for row in missed])

    def _integrate_directly(self, boxes: Rectangles, budget: float) -> Floats:
        """Return P_X, a₊ and a₋ of rectangles of at most a cell's size, by `quadrature`.

        The rough ones share about ``budget`` lattice points, within the limits set above.
        """
        x1, x2 = boxes.centre
        i, j = self._table.cell_index(x1, axis=0), self._table.cell_index(x2, axis=1)
        on_peak = self._cells[0, i, j] > _PEAK_MASS / self._size**2

        integrals = np.empty((3, len(on_peak)))
        for group, factor in ((~on_peak, 1), (on_peak, _PEAK_POINTS)):
            if count := int(group.sum()):
                at_least = min(_LEAST_POINTS * count, _MAX_OVERSPEND * budget)
                points = factor * min(_AMPLE_POINTS * count, max(budget, at_least))
                integrals[:, group] = quadrature.integrate(
                    self._field, boxes.pick(group), self._typical, points
                )
        return integrals / self.total_mass

    def _rough_cells_on_sides(self, boxes: Rectangles) -> tuple[Ints, Ints, Ints]:
        """List the rough cells through which the sides of each rectangle pass.

        Returns the rectangle's index and the cell's (i, j) for each such pair. If there are too
        many pairs, the rectangles with the most are left out. They are the large ones, to which a
        part of a cell matters least.
        """
        columns, rows = self._cells.shape[1:]
        first_column = self._table.cell_index(boxes.left, axis=0)
        last_column = self._table.cell_index(boxes.right, axis=0, prefer_lower=True)
        first_row = self._table.cell_index(boxes.bottom, axis=1)
        last_row = self._table.cell_index(boxes.top, axis=1, prefer_lower=True)

        # The key of the first cell in the column, or the row, in which each side lies.
        first_row_key = columns * rows
        left, right = first_column * rows, last_column * rows
        bottom, top = first_row_key + first_row * columns, first_row_key + last_row * columns
        # The keys of the four sides form half-open ranges. The corners go with the columns.
        starts = [
            left + first_row,
            right + first_row,
            bottom + first_column + 1,
            top + first_column + 1,
        ]
        stops = [left + last_row + 1, right + last_row + 1, bottom + last_column, top + last_column]
        is_distinct_side = [
            last_column >= first_column,
            last_column > first_column,
            last_row >= first_row,
            last_row > first_row,
        ]
        first = np.searchsorted(self._rough_keys, starts)
        counts = np.maximum(np.searchsorted(self._rough_keys, stops) - first, 0) * is_distinct_side

        limit = _ROUGH_PARTS_PER_CELL * self._size**2
        if counts.sum() > limit:
            per_rectangle = counts.sum(axis=0)
            fewest_first = np.argsort(per_rectangle, kind="stable")
            counts[:, fewest_first[np.cumsum(per_rectangle[fewest_first]) > limit]] = 0

        # `counts` has the shape (4, m), so side s of rectangle r has the flat index s·m + r.
        side, position = ragged_indices(counts.ravel())
        rectangle = side % max(len(boxes.left), 1)
        key = self._rough_keys[first.ravel()[side] + position]
        from_column_key = np.divmod(key, rows)
        from_row_key = np.divmod(key - first_row_key, columns)[::-1]
        i, j = np.where(key < first_row_key, from_column_key, from_row_key)
        return rectangle, i, j
