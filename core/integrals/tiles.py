"""Integrals of the margin family over rectangles.

Rectangles are cut into tiles until a rule of `_tiles` is accurate on each. The boundary gives g
for a batch of tiles at a time, and the kernels do the rest.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._arrays import Floats
from ..distributions.noise import region_rows
from .rectangles import Rectangles

if TYPE_CHECKING:
    from ..distributions.margin import MarginDistribution

_ROUNDS = 14
"""Each round cuts by 3. A corner of the boundary never becomes affine, but becomes negligible.

A tile there has a mass like side^(1 + α), so this is divided by that power, up to 2.
"""

_BATCH = 4000
"""Tiles at a time: few enough for the processor's cache, in which rows of 4096 would collide."""


class Integrals(NamedTuple):
    """Rows ∫|g|^(α−1), and ∫|2η − 1|·|g|^(α−1) over class +1 and class −1; and the tiles tried."""

    rows: Floats
    tiles: int


def integrate(
    P: "MarginDistribution", boxes: Rectangles, side: float = 2.0, care: float = 1
) -> Integrals:
    """The three integrals over the part of each rectangle that is in the square.

    Sums over many rectangles are right to about one part in a thousand. ``side`` caps the tiles,
    for more. ``care`` divides the tolerances: above 1 for when one rectangle alone must be as
    accurate, and below 1 for a draft.
    """
    from . import _power_law, _tiles

    boxes = Rectangles(*np.clip(boxes, -1, 1))
    totals, tried = np.zeros((3, len(boxes.left))), 0
    first = np.zeros((len(boxes.left), len(_tiles.FIELDS)))
    first.T[: _tiles.WIDE], first[:, _tiles.OWNER] = boxes, np.arange(len(first))
    first[:, _tiles.WIDE] = first[:, _tiles.TALL] = min(side, P.boundary.tile)
    seams = np.array([*P.boundary.seams, np.inf])
    (x1, x2, g), owner = np.empty((3, 5, _BATCH)), np.empty(_BATCH, np.int64)
    rest = np.empty((_BATCH, len(_tiles.FIELDS)))
    family = (P.alpha, P.gamma, P.width), region_rows(P.noise), P.boundary.affine_in_x2, care
    # Depth first, so that few tiles exist at a time, however many the rectangles come to.
    pending = [(first, 0)] if len(first) else []
    while pending:
        jobs, rounds = pending.pop()
        count, finished = _tiles.lay(jobs, seams, x1, x2, owner)
        if finished < len(jobs):
            pending.append((jobs[finished:], rounds))
        g[:, :count] = P.boundary.g(x1[:, :count], x2[:, :count])
        final, tried = rounds * (1 + min(P.alpha, 1)) >= _ROUNDS, tried + count
        if again := _tiles.settle(*family, final, g, x1, x2, owner[:count], totals, rest):
            pending.append((rest[:again].copy(), rounds + 1))
    totals[1:] *= P.contrast
    # An affine stand-in for g can cross 0 where g itself only touches it, as at a corner.
    mixed = np.flatnonzero(totals[1:].all(axis=0))
    low, high = P.boundary.g_range(boxes.pick(mixed))
    totals[1:, mixed] *= [high > _power_law.ROUNDING, low < -_power_law.ROUNDING]
    return Integrals(totals, tried)
