"""The geometry of a boundary: its level curves g = t, its outline and length, and the distance Δ.

Points on level curves come from the boundary's own parametrisation. Δ is found by bisection, to
1e-12. The outline and the length come from polylines with equal steps in the curve's parameter.
"""

from functools import partial

import numpy as np

from .._arrays import Bools, Floats
from .derived_tables import derived_table
from .protocols import LevelSetFunction
from .rectangles import Rectangles

_DRAWING_STEPS, _LENGTH_STEPS = 800, 20_000
"""Segments of the polyline that is drawn, and of the finer one whose length is measured."""

_JUMP_RATIO = 20
"""A step this many times as long as the median step is a jump to another branch of the curve. It
is a heuristic: steps along one branch are of similar length, and a jump is of order 1."""


def g_span(boundary: LevelSetFunction) -> tuple[float, float]:
    """Return the least and the greatest value of g on the square."""
    least, greatest = boundary.g_range(Rectangles.square())
    return float(least[0]), float(greatest[0])


def meets(boundary: LevelSetFunction, boxes: Rectangles) -> Bools:
    """Return whether each closed rectangle contains a point of the boundary."""
    least, greatest = boundary.g_range(boxes)
    return (least <= 0) & (greatest >= 0)


def sup_distance(boundary: LevelSetFunction, x1: Floats, x2: Floats) -> Floats:
    """Return Δ of [BS] (4): the sup-norm distance from each point to the boundary in the square."""
    return Rectangles.at(x1, x2).growth_until(partial(meets, boundary))


def in_square(x1: Floats, x2: Floats, area: Floats) -> Bools:
    """Return whether each result of `Boundary.level` is a point that exists, in the square."""
    return (area > 0) & (np.abs(x1) <= 1) & (np.abs(x2) <= 1)


def level_points(boundary: LevelSetFunction, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
    """Return x₁, x₂ and the area element at the parameter u in [0, 1] on the curves g = t.

    t and u are broadcast against each other. The area element is dx/(dt du), up to a constant
    factor, and is 0 for a point outside the square.
    """
    x1, x2, area = boundary.level(*np.broadcast_arrays(t, u))
    return x1, x2, area * in_square(x1, x2, area)


def branch_jumps(step_lengths: Floats, is_graph: bool) -> Bools:
    """Return which steps between successive points of a level curve jump to another branch.

    The graph of a function of x₁ has one branch, so its long steps are only steep parts.
    """
    return (step_lengths > _JUMP_RATIO * np.median(step_lengths)) & (not is_graph)


def outline(boundary: LevelSetFunction) -> tuple[Floats, Floats]:
    """Return the boundary in the square as a polyline (x₁, x₂), with NaN between its branches."""
    return _polyline(boundary, _DRAWING_STEPS)


def length(boundary: LevelSetFunction) -> float:
    """Return the length of the boundary inside the square."""
    x1, x2 = _polyline(boundary, _LENGTH_STEPS)
    return float(np.nansum(np.hypot(np.diff(x1), np.diff(x2))))


@derived_table(keep=64)
def _polyline(boundary: LevelSetFunction, steps: int) -> tuple[Floats, Floats]:
    """Trace g = 0 in ``steps`` equal steps of u, with NaN off the square and before each jump."""
    x1, x2, area = level_points(boundary, t=np.zeros(1), u=np.linspace(0, 1, steps + 1))
    jumps = branch_jumps(np.hypot(np.diff(x1), np.diff(x2)), is_graph=boundary.affine_in_x2)
    is_gap = (area == 0) | np.append(jumps, False)
    return np.where(is_gap, np.nan, x1), np.where(is_gap, np.nan, x2)
