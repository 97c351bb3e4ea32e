"""P_X, a₊ and a₋ of small rectangles, for an η and a density that are known only point by point.

A rectangle is *smooth* if its 3 by 3 nodes lie in one class and have small second differences. It
is then integrated by the product Simpson rule. Any other is *rough*, and is integrated by a
Fibonacci lattice rule, which needs no smoothness. Each lattice is shifted by a hash of its
rectangle, so that the errors along a boundary tend to cancel, and results are reproducible.

There is no error estimate. The thresholds and the callers' budgets of points were found by trial,
so that risks agree with closed forms to 0.5%.
"""

from collections.abc import Callable

import numpy as np

from .._arrays import Bools, Floats
from .rectangles import Rectangles

Field = Callable[[Floats, Floats], Floats]
"""Takes x₁ and x₂, which it broadcasts, to two rows: the density up to a factor, and 2η − 1."""

SIMPSON = np.array([1, 4, 1]) / 6
"""The weights of Simpson's rule for a mean."""

_FIBONACCI = (3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, 4181)
"""A lattice has one of these numbers of points, and the number before it as its generator."""

_POINTS_PER_BATCH = 2**16
"""Points at which a field is evaluated in one call, which bounds the memory."""

_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 0.01, 3e-5
"""A smooth integrand's second differences are below the first share of its value at the centre,
plus the second share of its mean over the square. Smaller shares make more rectangles rough."""


def integrands(values: Floats) -> Floats:
    """Turn a field's two rows into three: the integrands of P_X, a₊ and a₋."""
    density, signal = values
    signed = density * signal
    return np.stack([density, np.maximum(signed, 0), np.maximum(-signed, 0)])


def smoothness_tolerance(nodes: Floats, typical: Floats) -> Floats:
    """Return how far the density, and density·(2η − 1), may be from affine on each rectangle.

    The arguments are those of `is_rough`. The result has shape (2, m).
    """
    density, signal = nodes[:, 1, 1]
    at_centre = np.stack([density, density * np.abs(signal)])
    return _RELATIVE_TOLERANCE * at_centre + _ABSOLUTE_TOLERANCE * typical[:, None]


def is_rough(nodes: Floats, typical: Floats) -> Bools:
    """Return whether each of m rectangles is unfit for Simpson's rule.

    ``nodes`` is the field at their 3 by 3 nodes, with shape (2, 3, 3, m). ``typical`` holds the
    means over the square of the density and of density·|2η − 1|.
    """
    density, signal = nodes
    rough = (signal.max(axis=(0, 1)) > 0) & (signal.min(axis=(0, 1)) < 0)
    tolerances = smoothness_tolerance(nodes, typical)
    for f, tolerance in zip((density, density * signal), tolerances, strict=True):
        for second_difference in (f[0] - 2 * f[1] + f[2], f[:, 0] - 2 * f[:, 1] + f[:, 2]):
            rough |= np.abs(second_difference).max(axis=0) > tolerance
    return rough


def hashed_shifts(boxes: Rectangles) -> Floats:
    """Return two pseudo-random numbers for each rectangle that depend on it alone, in two rows.

    The hash is the fractional part of a large multiple of a sine, and its multipliers are
    arbitrary. The numbers lie in [0.001, 0.999], so that a shifted point is never on an edge.
    """
    left, right, bottom, top = boxes
    key = 12.9898 * left + 78.233 * bottom + 37.719 * right + 53.157 * top
    uniform = np.sin(key + np.array([[1.0], [2.0]])) * 43758.5453 % 1
    return 0.001 + 0.998 * uniform


def lattice_means(field: Field, boxes: Rectangles, budget: float) -> Floats:
    """Return the means of the three integrands on m rectangles, with shape (3, m).

    Each gets the largest lattice that keeps the points of all within ``budget``, but at least 5.
    The lattice is used together with its reflection in the centre. That makes the rule exact for
    an affine integrand, and for a straight jump through the centre.
    """
    count = len(boxes.left)
    affordable = budget / max(2 * count, 1)
    index = max(1, int(np.searchsorted(_FIBONACCI, affordable, side="right")) - 1)
    generator, size = _FIBONACCI[index - 1], _FIBONACCI[index]
    k = np.arange(size)

    means = np.empty((3, count))
    batch_size = _POINTS_PER_BATCH // (2 * size)
    for start in range(0, count, batch_size):
        batch = slice(start, start + batch_size)
        chosen = boxes.pick(batch)
        shift1, shift2 = hashed_shifts(chosen)[:, :, None]
        u = (k + shift1) / size
        v = (k * generator / size + shift2) % 1
        x1 = chosen.left[:, None] + np.hstack([u, 1 - u]) * chosen.width[:, None]
        x2 = chosen.bottom[:, None] + np.hstack([v, 1 - v]) * chosen.height[:, None]
        means[:, batch] = integrands(field(x1, x2)).mean(axis=2)
    return means


def integrate(field: Field, boxes: Rectangles, typical: Floats, budget: float) -> Floats:
    """Return the three integrals over m small rectangles, with shape (3, m).

    ``typical`` is as for `is_rough`. The rough rectangles share about ``budget`` lattice points.
    """
    count = len(boxes.left)
    means = np.empty((3, count))
    rough = np.empty(count, dtype=bool)
    batch_size = _POINTS_PER_BATCH // len(SIMPSON) ** 2
    for start in range(0, count, batch_size):
        batch = slice(start, start + batch_size)
        chosen = boxes.pick(batch)
        centre1, centre2 = chosen.centre
        x1 = np.stack([chosen.left, centre1, chosen.right])
        x2 = np.stack([chosen.bottom, centre2, chosen.top])
        nodes = field(x1[:, None], x2)
        means[:, batch] = SIMPSON @ (SIMPSON @ integrands(nodes))
        rough[batch] = is_rough(nodes, typical)
    means[:, rough] = lattice_means(field, boxes.pick(rough), budget)
    return means * boxes.width * boxes.height
