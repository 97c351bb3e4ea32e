"""Integrals of a `LevelSetModel` over rectangles, by adaptive subdivision into tiles.

Each rectangle is cut into tiles, and g is evaluated at each tile's corners and centre. A tile is
integrated if one of the two rules of `_tiles` is accurate on it, and is subdivided otherwise. This
module runs that loop: g is Python code, so it is evaluated here, for a batch of tiles at a time,
between the two compiled steps.

At `SUM_ACCURACY`, sums over many rectangles are right to about 0.1%. At `PER_RECTANGLE_ACCURACY`,
each rectangle is right to 0.5%.
"""

from typing import NamedTuple

import numpy as np

from .._arrays import Floats
from . import noise_factor
from .accuracy import SUM_ACCURACY
from .protocols import LevelSetFunction, LevelSetParameters
from .rectangles import Rectangles

_DEPTH_LIMIT = 14
"""Subdivision ends once depth·(1 + min(α, 1)) reaches this.

At a corner of the boundary g never becomes affine, but the tile there becomes negligible. Its mass
is of order side^(1 + α), and a subdivision usually divides the side by 3, which leaves about 3^−14,
or 2e-7, of the first tile's mass.
"""

_BATCH_SIZE = 4000
"""Tiles in a batch. They fit in the processor's cache. It is no power of 2, since the rows of an
array would then compete for the same cache sets."""


class TileIntegrals(NamedTuple):
    """The result of `integrate` for m rectangles.

    ``rows`` has shape (3, m). It holds P_X, a₊ and a₋ for the density |g|^(α−1), which is not
    normalised. ``tile_count`` measures the work: it counts the tiles on which g was evaluated.
    """

    rows: Floats
    tile_count: int


def integrate(
    model: LevelSetParameters,
    boxes: Rectangles,
    *,
    max_side: float = 2.0,
    accuracy: float = SUM_ACCURACY,
) -> TileIntegrals:
    """Integrate ``model`` over the part of each of the rectangles ``boxes`` that is in the square.

    No tile is longer than ``max_side``. The tolerances are divided by ``accuracy``.
    """
    from . import _tiles

    boundary = model.boundary
    boxes = boxes.clipped()
    count = len(boxes.left)
    totals = np.zeros((3, count))

    first_jobs = np.zeros((count, len(_tiles.JOB_COLUMNS)))
    first_jobs.T[_tiles.LEFT : _tiles.TOP + 1] = boxes
    first_side = min(max_side, boundary.tile)
    first_jobs[:, _tiles.MAX_WIDTH] = first_jobs[:, _tiles.MAX_HEIGHT] = first_side
    first_jobs[:, _tiles.OWNER] = np.arange(count)

    seams = np.array([*boundary.seams, np.inf])
    parameters = (model.alpha, model.gamma, model.width)
    regions = noise_factor.as_array(model.noise)
    # The kernels cannot allocate, so they are given these arrays to fill.
    x1, x2, g = np.empty((3, 5, _BATCH_SIZE))
    owner = np.empty(_BATCH_SIZE, np.int64)
    new_jobs = np.empty((_BATCH_SIZE, len(_tiles.JOB_COLUMNS)))

    # The stack makes the subdivision depth first, so that few tiles exist at a time.
    stack = [(first_jobs, 0)] if count else []
    tile_count = 0
    while stack:
        jobs, depth = stack.pop()
        in_batch, finished_jobs = _tiles.fill_batch(jobs, seams, x1, x2, owner)
        if finished_jobs < len(jobs):
            stack.append((jobs[finished_jobs:], depth))
        tile_count += in_batch

        g[:, :in_batch] = boundary.g(x1[:, :in_batch], x2[:, :in_batch])
        at_depth_limit = depth * (1 + min(model.alpha, 1)) >= _DEPTH_LIMIT
        rejected = _tiles.integrate_batch(
            parameters,
            regions,
            boundary.affine_in_x2,
            accuracy,
            at_depth_limit,
            g,
            x1,
            x2,
            owner[:in_batch],
            totals,
            new_jobs,
        )
        if rejected:
            stack.append((new_jobs[:rejected].copy(), depth + 1))

    totals[1:] *= model.contrast
    _zero_absent_classes(boundary, boxes, totals)
    return TileIntegrals(rows=totals, tile_count=tile_count)


def _zero_absent_classes(boundary: LevelSetFunction, boxes: Rectangles, totals: Floats) -> None:
    """Set a₊ or a₋ to 0, in place, on each rectangle that the class does not enter.

    An affine approximation of g can cross 0 where g itself only touches it, as at a corner.
    """
    from ._power_law import ROUNDING

    with_both_classes = np.flatnonzero(totals[1:].all(axis=0))
    least, greatest = boundary.g_range(boxes.pick(with_both_classes))
    totals[1:, with_both_classes] *= [greatest > ROUNDING, least < -ROUNDING]
