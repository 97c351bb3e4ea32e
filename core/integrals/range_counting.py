"""Exact counts of the points that lie in each of many rectangles, by a wavelet matrix.

The points are sorted by x₁, so a rectangle's range of x₁ is a range of indices. Each point is
represented by the rank of its x₂. The wavelet matrix counts the ranks below a bound in any range of
indices, in one step for each bit of the ranks, which NumPy takes for all rectangles at once.
"""

import numpy as np

from .._arrays import Floats, Ints
from .rectangles import Rectangles


class PointCounter:
    """An index of the points (``x1``, ``x2``), which must be in increasing order of x₁.

    >>> counter = PointCounter(x1=np.array([-2.0, 0.0, 0.5]), x2=np.array([0.0, 3.0, 1.0]))
    >>> counter.count(Rectangles.square())
    array([1])
    """

    def __init__(self, x1: Floats, x2: Floats) -> None:
        self._x1 = x1.copy()
        self._x2 = np.sort(x2)
        # From the highest bit down, the ranks are stably partitioned by that bit, zeros first.
        # Each level records how many zeros come before each position.
        self._levels: list[tuple[int, Ints]] = []
        ranks = np.argsort(np.argsort(x2))
        for bit in reversed(range(len(ranks).bit_length())):
            is_zero = (ranks >> bit) & 1 == 0
            self._levels.append((bit, np.append(0, np.cumsum(is_zero))))
            ranks = np.concatenate([ranks[is_zero], ranks[~is_zero]])

    def count(self, boxes: Rectangles) -> Ints:
        """Return the number of points in each closed rectangle. An inverted one holds none."""
        start = np.searchsorted(self._x1, boxes.left)
        stop = np.maximum(np.searchsorted(self._x1, boxes.right, side="right"), start)
        lowest_rank = np.searchsorted(self._x2, boxes.bottom)
        past_highest_rank = np.searchsorted(self._x2, boxes.top, side="right")
        below = self._count_below(start, stop, np.stack([lowest_rank, past_highest_rank]))
        return np.maximum(below[1] - below[0], 0)

    def _count_below(self, start: Ints, stop: Ints, bounds: Ints) -> Ints:
        """Count the points with an index in [start, stop) whose ranks are below ``bounds``."""
        # `span` is the range, in the present level, of the ranks that match the bound so far.
        span = np.stack([np.broadcast_to(end, bounds.shape) for end in (start, stop)])
        below = np.zeros_like(bounds)
        for bit, zeros_before in self._levels:
            bound_has_one = (bounds >> bit) & 1 == 1
            span_of_zeros = zeros_before[span]
            span_of_ones = zeros_before[-1] + span - span_of_zeros
            below += bound_has_one * (span_of_zeros[1] - span_of_zeros[0])
            span = np.where(bound_has_one, span_of_ones, span_of_zeros)
        return below
