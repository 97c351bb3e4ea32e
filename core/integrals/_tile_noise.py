"""Kernels for the noise regions' factor on a rectangle.

``regions`` has a row for each `NoiseRegion`: x₁, x₂, radius, depth and flatness.
"""

import math
from typing import Any

from .._jit import helper, kernel

Array = Any
Sides = tuple[float, float, float, float]
Five = tuple[float, float, float, float, float]
"""Values at a rectangle's bottom left, bottom right, top left, top right and centre."""


@helper
def _power(x: float, exponent: float) -> float:
    """The sliders give whole quarters, for which squares and roots are quicker than ``**``."""
    quarters = int(4 * min(exponent, 16.0))
    if quarters != 4 * exponent or quarters > 63:
        return x**exponent
    result = 1.0
    if quarters & 3:
        root = math.sqrt(x)
        result = (math.sqrt(root) if quarters & 1 else 1.0) * (root if quarters & 2 else 1.0)
    for bit in range(2, 6):
        result, x = result * x if quarters >> bit & 1 else result, x * x
    return result


@helper
def _factor(regions: Array, k: int, squared_distance: float) -> float:
    u_squared = min(squared_distance * (1 / regions[k, 2] ** 2), 1.0)
    return 1 - regions[k, 3] + regions[k, 3] * _power(u_squared, regions[k, 4] / 2)


@helper
def _squared_gap(regions: Array, k: int, sides: Sides) -> float:
    left, right, bottom, top = sides
    x1, x2 = regions[k, 0], regions[k, 1]
    return max(left - x1, x1 - right, 0.0) ** 2 + max(bottom - x2, x2 - top, 0.0) ** 2


@helper
def smooth_side(regions: Array, sides: Sides) -> float:
    """A side over which the factor is close to a cubic. Infinite where no region reaches."""
    side = math.inf
    for k in range(len(regions)):
        if _squared_gap(regions, k, sides) < regions[k, 2] ** 2:
            side = min(side, regions[k, 2] / min(max(1.5 * regions[k, 4], 8.0), 64.0))
    return side


@helper
def central_factor(regions: Array, sides: Sides) -> float:
    x1, x2, product = (sides[0] + sides[1]) / 2, (sides[2] + sides[3]) / 2, 1.0
    for k in range(len(regions)):
        squared = (x1 - regions[k, 0]) ** 2 + (x2 - regions[k, 1]) ** 2
        if squared < regions[k, 2] ** 2:
            product *= _factor(regions, k, squared)
    return product


@helper
def five_factors(regions: Array, sides: Sides) -> Five:
    left, right, bottom, top = sides
    a = b = c = d = e = 1.0
    for k in range(len(regions)):
        if _squared_gap(regions, k, sides) < regions[k, 2] ** 2:
            x1, x2 = regions[k, 0], regions[k, 1]
            a *= _factor(regions, k, (left - x1) ** 2 + (bottom - x2) ** 2)
            b *= _factor(regions, k, (right - x1) ** 2 + (bottom - x2) ** 2)
            c *= _factor(regions, k, (left - x1) ** 2 + (top - x2) ** 2)
            d *= _factor(regions, k, (right - x1) ** 2 + (top - x2) ** 2)
            e *= _factor(
                regions, k, ((left + right) / 2 - x1) ** 2 + ((bottom + top) / 2 - x2) ** 2
            )
    return a, b, c, d, e


@kernel("void(f8[:, ::1], f8[:, ::1], f8[:, ::1])")
def survey(regions: Array, boxes: Array, found: Array) -> None:
    """For each column of ``boxes``: a floor under the factor, its central value, `smooth_side`."""
    for i in range(boxes.shape[1]):
        sides, least = (boxes[0, i], boxes[1, i], boxes[2, i], boxes[3, i]), 1.0
        for k in range(len(regions)):
            gap = _squared_gap(regions, k, sides)
            if gap < regions[k, 2] ** 2:
                least *= _factor(regions, k, gap)
        found[0, i], found[1, i] = least, central_factor(regions, sides)
        found[2, i] = smooth_side(regions, sides)
