"""The edges of the two classes of a user's η, traced on a grid and then sharpened."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from contourpy import contour_generator
from scipy.spatial import KDTree

from .._arrays import Bools, Floats, Ints, runs
from .rectangles import Rectangles

Signal = Callable[[Floats, Floats], Floats]

_SPACING = 1 / 1024
"""Between the points that stand for an edge. Δ is right to half of it."""

_MOST_POINTS = 100_000


class Edge:
    """Where the set {side·signal > 0} ends inside the square. ``line`` has rows (x₁, x₂) or NaN."""

    def __init__(self, signal: Signal, side: int, x1: Floats, x2: Floats, inside: Bools) -> None:
        tracer = contour_generator(z=inside.T.astype(float), line_type="ChunkCombinedNan")
        (found,) = tracer.lines(0.5)[0]
        places = np.empty((0, 2)) if found is None else np.asarray(found)
        drawn = ~np.isnan(places[:, 0])
        # Each point lies on a segment between a node inside the set and one outside. Halve it.
        ends = [f(places[drawn].T.round(3)).astype(np.int64) for f in (np.floor, np.ceil)]
        a, b = (np.stack([x1[i], x2[j]]) for i, j in ends)
        starts_inside = inside[tuple(ends[0])]
        halvings = int(np.clip(2 * inside.size // max(a.shape[1], 1), 4, 36))
        for _ in range(halvings if a.size else 0):
            middle = (a + b) / 2
            same = (side * signal(*middle) > 0) == starts_inside
            a, b = np.where(same, middle, a), np.where(same, b, middle)
        self.line = places.copy()
        self.line[drawn] = ((a + b) / 2).T

    @cached_property
    def points(self) -> Floats:
        """Points all along the line, close together, in order of x₁."""
        steps = np.nan_to_num(np.diff(self.line, axis=0, append=np.nan))
        lengths = np.abs(steps).max(axis=1)
        spacing = max(_SPACING, lengths.sum() / _MOST_POINTS)
        counts = np.maximum(np.ceil(lengths / spacing), 1).astype(np.int64)
        step, place = runs(counts * ~np.isnan(self.line[:, 0]))
        points = self.line[step] + steps[step] * (place / counts[step])[:, None]
        return points[np.argsort(points[:, 0])]

    @cached_property
    def _tree(self) -> KDTree:
        # Tight boxes about the leaves make queries far from a curve slower, not quicker.
        return KDTree(self.points, leafsize=32, compact_nodes=False, balanced_tree=False)

    def distance(self, x1: Floats, x2: Floats) -> Floats:
        """The sup-norm distance from each point to the line, infinite if there is none."""
        return np.asarray(self._tree.query(np.column_stack([x1, x2]), p=np.inf)[0])

    @cached_property
    def _index(self) -> tuple[Floats, Floats, list[Ints]]:
        """The sorted x₁ and x₂, and a wavelet matrix of the ranks in x₂."""
        x1, x2 = self.points.T
        ranks, zeros = np.argsort(np.argsort(x2)), []
        for bit in reversed(range(len(ranks).bit_length())):
            clear = (ranks >> bit) & 1 == 0
            zeros.append(np.append(0, np.cumsum(clear)))
            ranks = np.concatenate([ranks[clear], ranks[~clear]])
        return x1.copy(), np.sort(x2), zeros

    def meets(self, boxes: Rectangles) -> Bools:
        """Whether each closed rectangle holds one of the `points`."""
        x1, x2, zeros = self._index
        across = np.searchsorted(x1, boxes.left), np.searchsorted(x1, boxes.right, "right")
        ranks = np.stack(
            [np.searchsorted(x2, boxes.bottom), np.searchsorted(x2, boxes.top, "right")]
        )
        # Count the points in that range of x₁ that are below each of the two ranks, bit by bit.
        span = np.stack([np.broadcast_to(end, ranks.shape) for end in across])
        below = np.zeros_like(ranks)
        for bit, before in zip(reversed(range(len(zeros))), zeros, strict=True):
            is_set, clear = (ranks >> bit) & 1 == 1, before[span]
            below += is_set * (clear[1] - clear[0])
            span = np.where(is_set, before[-1] + span - clear, clear)
        return (below[1] > below[0]) & (across[1] > across[0])


def class_edges(signal: Signal, x1: Floats, x2: Floats, values: Floats) -> tuple[Edge, Edge]:
    """The edges of class +1 and of class −1, from the ``values`` of the signal on a grid.

    They are one curve, unless η is ½ on a set with area.
    """
    zero = values == 0
    if _has_plateau(zero, x1, x2):
        return Edge(signal, 1, x1, x2, values > 0), Edge(signal, -1, x1, x2, values < 0)
    # A zero with no area, such as a critical point, takes the class that is next to it.
    i, j = np.nonzero(zero)
    values = values.copy()
    values[i, j] = signal(x1[i] - np.copysign(7e-4, x1[i]), x2[j] - np.copysign(3e-4, x2[j]))
    edge = Edge(signal, 1, x1, x2, values > 0)
    return edge, edge


def _has_plateau(zero: Bools, x1: Floats, x2: Floats) -> bool:
    has_area = np.outer(np.diff(x1) > 1e-9, np.diff(x2) > 1e-9)
    return bool((zero[1:, 1:] & zero[1:, :-1] & zero[:-1, 1:] & zero[:-1, :-1] & has_area).any())
