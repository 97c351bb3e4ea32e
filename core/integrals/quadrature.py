"""Integrals over small rectangles of an η and a density that are known only point by point.

Simpson's rule takes a rectangle on which nine points look smooth and lie in one class. Any other
is rough, and takes a Fibonacci lattice, which needs no smoothness. Each lattice is shifted by a
hash of its rectangle, so that errors along a boundary cancel and do not add up.
"""

from collections.abc import Callable

import numpy as np

from .._arrays import Bools, Floats
from .rectangles import Rectangles

Field = Callable[[Floats, Floats], Floats]
"""Takes x₁ and x₂, which it broadcasts, to two rows: the density up to a factor, and 2η − 1."""

SIMPSON = np.array([1, 4, 1]) / 6

_FIBONACCI = (3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, 4181)
_CHUNK = 2**16

_BEND = 0.01
"""A smooth integrand's second differences stay below this share of its size."""

_SLIGHT = 3e-5
"""So do those that are below this share of its mean over the square."""


def integrands(values: Floats) -> Floats:
    """From a field's two rows, the integrands of P_X, a₊ and a₋."""
    density, signal = values
    signed = density * signal
    return np.stack([density, np.maximum(signed, 0), np.maximum(-signed, 0)])


def tolerance(nodes: Floats, typical: Floats) -> Floats:
    """How far two rows of integrands may stray from a plane. See `is_rough` for the arguments."""
    sizes = np.stack([nodes[0, 1, 1], nodes[0, 1, 1] * np.abs(nodes[1, 1, 1])])
    return _BEND * sizes + _SLIGHT * typical[:, None]


def is_rough(nodes: Floats, typical: Floats) -> Bools:
    """``nodes`` is a field on 3 by 3 points of m rectangles, with shape (2, 3, 3, m).

    ``typical`` holds the means over the square of the density and of density·|2η − 1|.
    """
    density, signal = nodes
    rough = (signal.max(axis=(0, 1)) > 0) & (signal.min(axis=(0, 1)) < 0)
    for f, allowed in zip((density, density * signal), tolerance(nodes, typical), strict=True):
        for bend in (f[0] - 2 * f[1] + f[2], f[:, 0] - 2 * f[:, 1] + f[:, 2]):
            rough |= np.abs(bend).max(axis=0) > allowed
    return rough


def shifts(boxes: Rectangles) -> Floats:
    """Two numbers in (0, 1) for each rectangle that look random, and depend on it alone."""
    left, right, bottom, top = boxes
    key = 12.9898 * left + 78.233 * bottom + 37.719 * right + 53.157 * top
    return 0.001 + 0.998 * (np.sin(key + np.array([[1.0], [2.0]])) * 43758.5453 % 1)


def lattice_means(field: Field, boxes: Rectangles, budget: float) -> Floats:
    """The means of the three integrands on each rectangle, from about ``budget`` points in all."""
    count = len(boxes.left)
    order = max(1, int(np.searchsorted(_FIBONACCI, budget / max(2 * count, 1), "right")) - 1)
    stride, points = _FIBONACCI[order - 1 : order + 1]
    k, means = np.arange(points), np.empty((3, count))
    for start in range(0, count, _CHUNK // (2 * points)):
        part = slice(start, start + _CHUNK // (2 * points))
        some = boxes.pick(part)
        across, up = shifts(some)[:, :, None]
        u, v = (k + across) / points, (k * stride / points + up) % 1
        # With their mirror images they are exact for planes, and for a jump through the centre.
        u, v = np.hstack([u, 1 - u]), np.hstack([v, 1 - v])
        x1 = some.left[:, None] + u * some.width[:, None]
        x2 = some.bottom[:, None] + v * some.height[:, None]
        means[:, part] = integrands(field(x1, x2)).mean(axis=2)
    return means


def direct(field: Field, boxes: Rectangles, typical: Floats, budget: float) -> Floats:
    """The three integrals over each small rectangle. The rough ones share ``budget`` points."""
    count = len(boxes.left)
    means, rough = np.empty((3, count)), np.empty(count, dtype=bool)
    for start in range(0, count, _CHUNK // 9):
        part = slice(start, start + _CHUNK // 9)
        some = boxes.pick(part)
        mid1, mid2 = some.centre
        x1, x2 = np.stack([some.left, mid1, some.right]), np.stack([some.bottom, mid2, some.top])
        nodes = field(x1[:, None], x2)
        means[:, part] = SIMPSON @ (SIMPSON @ integrands(nodes))
        rough[part] = is_rough(nodes, typical)
    means[:, rough] = lattice_means(field, boxes.pick(rough), budget)
    return means * boxes.width * boxes.height
