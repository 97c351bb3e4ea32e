"""What the neighbours and the window say at some points, after one sample. Balls are Euclidean."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._errors import InputError
from ...distributions.planar import PlanarDistribution
from ...integrals.summed_area import grid_integrals
from ..rectangle_counts import draw_counts
from ..votes import plus_wins

_CELLS = 256
"""The cells along each side of one map, with the margin that its discs reach into."""

_MAX_POINTS, _MAX_POINTS_IN_A_BALL = 10**5, 1000
"""For d > 2 every point is drawn and searched for. At these limits a map takes a few seconds."""

_PROBE_STRIDE = 101
"""One window in so many tells how full they are. It is prime, so they spread over a map."""

_SQUARE_DIAGONAL = 2 * math.sqrt(2)


def slice_votes(P: PlanarDistribution, row: Mapping[str, Any], points: Floats, seed: int) -> Bools:
    """The ``predict`` of both rules' `ExactCurve`. The row's k, or else its h, sets the balls."""
    n = _checks.sample_size(row["n"])
    k = _checks.integer("k", row["k"], low=1, high=n) if "k" in row else 0
    name = "radius" if k else "h"  # The neighbours' radius only says where cells must be fine.
    radius = _checks.number(name, row.get(name), low=0, ends="()")
    votes = _from_counts if P.d == 2 else _from_points
    says_plus = votes(P, points, n=n, k=k, radius=radius, seed=seed)
    return says_plus.reshape(points.shape[:-1])


def _from_counts(
    P: PlanarDistribution, points: Floats, *, n: int, k: int, radius: float, seed: int
) -> Bools:
    """The votes of a sample that is rounded to a grid, which is finer about a smaller map."""
    from ._disc_kernel import disc_votes

    lowest = np.maximum(points.min(axis=1) - radius, -1)
    highest = np.minimum(points.max(axis=1) + radius, 1)
    lines = np.linspace(lowest, highest, _CELLS + 1)
    edges = [np.union1d(lines[..., axis], [-1, 1]) for axis in (0, 1)]
    counts = draw_counts(grid_integrals(P, edges[0], edges[1]), n, np.random.default_rng(seed))
    cumulated = np.pad(np.moveaxis(counts, 0, -1).cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    x1, x2 = ((one[1:] + one[:-1]) / 2 for one in edges)
    centres = np.ascontiguousarray(points.reshape(-1, 2))
    sums = np.empty(len(centres))
    reach = _SQUARE_DIAGONAL if k else radius
    disc_votes(x1, x2, np.ascontiguousarray(cumulated), centres, reach, k, sums)
    return plus_wins(sums)


def _from_points(
    P: PlanarDistribution, points: Floats, *, n: int, k: int, radius: float, seed: int
) -> Bools:
    """The votes of ``P.sample(n, seed)``."""
    needs_points = "For d > 2 this rule is fitted on single points, and not on label counts"
    if n > _MAX_POINTS:
        raise InputError(f"{needs_points}, so n can be at most {_MAX_POINTS:,}.")
    X, y = P.sample(n, seed)
    # A point's distance from the slice is all that matters of its other coordinates.
    reduced = np.column_stack([X[:, :2], np.linalg.norm(X[:, 2:], axis=1)])
    centres = np.pad(points.reshape(-1, 2), ((0, 0), (0, 1)))
    positives, negatives = KDTree(reduced[y > 0]), KDTree(reduced[y < 0])

    def counts_in_windows(at: Floats) -> list[Ints]:
        trees = (positives, negatives)
        return [tree.query_ball_point(at, radius, return_length=True) for tree in trees]

    in_a_ball = k or np.add(*counts_in_windows(centres[::_PROBE_STRIDE])).mean()
    if in_a_ball > _MAX_POINTS_IN_A_BALL:
        raise InputError(
            f"{needs_points}, so a vote can take in at most {_MAX_POINTS_IN_A_BALL:,}. "
            f"Here it takes about {in_a_ball:,.0f}."
        )
    if not k:
        return plus_wins(*counts_in_windows(centres))
    # The label that wins is the one that is first to have enough of the k votes.
    to_positive, _ = positives.query(centres, k=[(k + 1) // 2])
    to_negative, _ = negatives.query(centres, k=[k // 2 + 1])
    return np.less_equal(to_positive, to_negative).ravel()
