"""The boundaries of the two classes of a user's η, and distances to them.

A boundary is traced on a grid by marching squares, and each vertex is then refined by bisection
along its grid segment. Distances are measured to closely spaced points on that polyline. They are
right to 0.0005 along a smooth boundary, and to the grid's spacing near a sharp corner.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from contourpy import contour_generator
from scipy.spatial import KDTree

from .._arrays import Bools, Floats, Ints, ragged_indices
from .range_counting import PointCounter
from .rectangles import Rectangles

Signal = Callable[[Floats, Floats], Floats]
"""Takes x₁ and x₂ to 2η − 1."""

_SPACING, _MAX_POINTS = 1 / 1024, 100_000
"""The points that stand for a boundary are this far apart, unless that would make too many."""

_FEWEST_BISECTIONS, _MOST_BISECTIONS = 4, 36
"""Within these limits, the vertices share two evaluations of η for each node of the grid."""

_TIE_BREAKING_STEP = (7e-4, 3e-4)
"""A node at which η is exactly ½ takes the class found this far towards the origin. The step is
much shorter than the grid's spacing, and is parallel to no axis or diagonal."""

_NEGLIGIBLE_WIDTH = 1e-9
"""Grid lines that are closer than this enclose a jump, and no area."""


class ClassBoundary:
    """The boundary, inside the square, of the set where label·(2η − 1) > 0.

    ``in_class`` says which nodes of the grid with the coordinates ``x1`` and ``x2`` are in that
    set. ``polyline`` has a row (x₁, x₂) for each vertex, and a row of NaN between branches.
    """

    def __init__(
        self, signal: Signal, x1: Floats, x2: Floats, *, label: int, in_class: Bools
    ) -> None:
        tracer = contour_generator(z=in_class.T.astype(float), line_type="ChunkCombinedNan")
        (traced,) = tracer.lines(0.5)[0]
        # The traced vertices are in units of node indices. Each lies midway between a node that is
        # in the class and one that is not.
        vertices = np.empty((0, 2)) if traced is None else np.asarray(traced)
        is_vertex = ~np.isnan(vertices[:, 0])
        indices = vertices[is_vertex].T.round(decimals=3)
        first_node: Ints = np.floor(indices).astype(np.int64)
        second_node: Ints = np.ceil(indices).astype(np.int64)
        start = np.stack([x1[first_node[0]], x2[first_node[1]]])
        end = np.stack([x1[second_node[0]], x2[second_node[1]]])
        starts_in_class = in_class[tuple(first_node)]

        if count := start.shape[1]:
            affordable = 2 * in_class.size // count
            for _ in range(np.clip(affordable, _FEWEST_BISECTIONS, _MOST_BISECTIONS)):
                middle = (start + end) / 2
                like_start = (label * signal(*middle) > 0) == starts_in_class
                start = np.where(like_start, middle, start)
                end = np.where(like_start, end, middle)
        self.polyline = vertices.copy()
        self.polyline[is_vertex] = ((start + end) / 2).T

    def distance(self, x1: Floats, x2: Floats) -> Floats:
        """Return the sup-norm distance from each point to the boundary, or ∞ if there is none."""
        distances, _ = self._tree.query(np.column_stack([x1, x2]), p=np.inf)
        return np.asarray(distances)

    def meets(self, boxes: Rectangles) -> Bools:
        """Return whether each closed rectangle contains a point of the boundary."""
        return self._counter.count(boxes) > 0

    @cached_property
    def _points(self) -> Floats:
        """Closely spaced points on the polyline, as rows (x₁, x₂) in increasing order of x₁."""
        # A segment runs from each vertex to the next. A branch's last vertex gets one of length 0.
        segments = np.nan_to_num(np.diff(self.polyline, axis=0, append=np.nan))
        lengths = np.abs(segments).max(axis=1)
        spacing = max(_SPACING, lengths.sum() / _MAX_POINTS)
        counts = np.maximum(np.ceil(lengths / spacing), 1).astype(np.int64)
        is_vertex = ~np.isnan(self.polyline[:, 0])
        segment, position = ragged_indices(counts * is_vertex)
        fraction = position / counts[segment]
        points = self.polyline[segment] + segments[segment] * fraction[:, None]
        return points[np.argsort(points[:, 0])]

    @cached_property
    def _tree(self) -> KDTree:
        # Compact nodes would make the queries that lie far from a curve slower.
        return KDTree(self._points, leafsize=32, compact_nodes=False, balanced_tree=False)

    @cached_property
    def _counter(self) -> PointCounter:
        return PointCounter(*self._points.T)


def class_boundaries(
    signal: Signal, x1: Floats, x2: Floats, values: Floats
) -> tuple[ClassBoundary, ClassBoundary]:
    """Return the boundaries of class +1 and of class −1.

    ``values`` is the signal on the grid with the coordinates ``x1`` and ``x2``. The two results
    are one object, unless η is ½ on a set of positive area.
    """
    is_zero = values == 0
    if _covers_a_cell(is_zero, x1, x2):
        positive = ClassBoundary(signal, x1, x2, label=1, in_class=values > 0)
        negative = ClassBoundary(signal, x1, x2, label=-1, in_class=values < 0)
        return positive, negative

    # A zero with no area, such as a critical point, takes the class that is next to it.
    i, j = np.nonzero(is_zero)
    step1, step2 = _TIE_BREAKING_STEP
    values = values.copy()
    values[i, j] = signal(x1[i] - np.copysign(step1, x1[i]), x2[j] - np.copysign(step2, x2[j]))
    shared = ClassBoundary(signal, x1, x2, label=1, in_class=values > 0)
    return shared, shared


def _covers_a_cell(marked: Bools, x1: Floats, x2: Floats) -> bool:
    """Return whether all four corners of some grid cell of positive area are ``marked``."""
    has_area = np.outer(np.diff(x1) > _NEGLIGIBLE_WIDTH, np.diff(x2) > _NEGLIGIBLE_WIDTH)
    all_corners = marked[1:, 1:] & marked[1:, :-1] & marked[:-1, 1:] & marked[:-1, :-1]
    return bool((all_corners & has_area).any())
