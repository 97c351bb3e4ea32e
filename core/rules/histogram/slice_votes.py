"""What the histogram rule says at some points, after one sample of any size in any dimension."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ... import _checks
from ..._arrays import Bools, Floats
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution
from ...integrals.rectangles import Rectangles
from ..rectangle_counts import draw_counts
from ..votes import plus_wins


def slice_votes(P: PlanarDistribution, row: Mapping[str, Any], points: Floats, seed: int) -> Bools:
    """The ``predict`` of the histogram's `ExactCurve`.

    The rule sees only the label counts of its cells, so nothing is rounded. Counts are drawn just
    for the cells that hold one of the points.
    """
    n, grid = _checks.sample_size(row["n"]), Grid(row["s"])
    columns, rows = grid.locate(points.reshape(-1, 2)).T
    keys, cell_of_point = np.unique(columns * grid.count + rows, return_inverse=True)
    i, j = np.divmod(keys, grid.count)
    cells = Rectangles(
        left=grid.edge(i), right=grid.edge(i + 1), bottom=grid.edge(j), top=grid.edge(j + 1)
    )
    # Each other coordinate is uniform, and must fall in the cell that holds 0.
    middle = grid.locate(np.zeros(1))
    share = ((grid.edge(middle + 1) - grid.edge(middle)) / 2) ** (P.d - 2)
    counts = draw_counts(share * P.integrals(cells), n, np.random.default_rng(seed))
    return plus_wins(*counts)[cell_of_point].reshape(points.shape[:-1])
