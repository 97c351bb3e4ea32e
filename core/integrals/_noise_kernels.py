"""Compiled evaluation of the noise factor on rectangles. `noise_factor` gives its formula.

The values are exact. Only `smooth_side` is a heuristic. In each function, ``regions`` has a row
for each noise region, with the columns that are named below.
"""

import math
from typing import Any

from .._jit import helper, kernel

Array = Any

Sides = tuple[float, float, float, float]
"""A rectangle's left, right, bottom and top."""

FivePoints = tuple[float, float, float, float, float]
"""Values at a rectangle's bottom left, bottom right, top left, top right and centre."""

_X1, _X2, _RADIUS, _DEPTH, _FLATNESS = range(5)

_STEPS_PER_FLATNESS, _FEWEST_STEPS, _MOST_STEPS = 1.5, 8.0, 64.0
"""A region's radius is resolved in 1.5·flatness steps, but in 8 to 64. The power u^flatness changes
over a length of about 1/flatness. The three numbers were found by trial, and trade time for
accuracy."""


@helper
def _power(x: float, exponent: float) -> float:
    """Return x^exponent. A multiple of ¼ below 16 takes square roots and repeated squaring.

    The sliders give such exponents, and this is quicker than the general power.
    """
    quarters = int(4 * min(exponent, 16.0))
    if quarters != 4 * exponent or quarters > 63:
        return x**exponent
    # Bits 0 to 5 of `quarters` stand for the factors x^¼, x^½, x, x², x⁴ and x⁸.
    result = 1.0
    if quarters & 0b11:
        root = math.sqrt(x)
        result = (math.sqrt(root) if quarters & 0b01 else 1.0) * (root if quarters & 0b10 else 1.0)
    for bit in range(2, 6):
        if quarters >> bit & 1:
            result *= x
        x *= x
    return result


@helper
def _factor(regions: Array, k: int, squared_distance: float) -> float:
    """Return the factor of region k at this squared distance from its centre."""
    u_squared = min(squared_distance * (1 / regions[k, _RADIUS] ** 2), 1.0)
    depth = regions[k, _DEPTH]
    return 1 - depth + depth * _power(u_squared, regions[k, _FLATNESS] / 2)


@helper
def _squared_distance(regions: Array, k: int, x1: float, x2: float) -> float:
    """Return the squared distance from the centre of region k to a point."""
    return (x1 - regions[k, _X1]) ** 2 + (x2 - regions[k, _X2]) ** 2


@helper
def _squared_gap(regions: Array, k: int, sides: Sides) -> float:
    """Return the squared distance from the centre of region k to a rectangle."""
    left, right, bottom, top = sides
    x1, x2 = regions[k, _X1], regions[k, _X2]
    return max(left - x1, x1 - right, 0.0) ** 2 + max(bottom - x2, x2 - top, 0.0) ** 2


@helper
def smooth_side(regions: Array, sides: Sides) -> float:
    """Return a length over which the factor is close to a cubic polynomial, on this rectangle.

    It is infinite if no region reaches the rectangle.
    """
    side = math.inf
    for k in range(len(regions)):
        if _squared_gap(regions, k, sides) < regions[k, _RADIUS] ** 2:
            steps = _STEPS_PER_FLATNESS * regions[k, _FLATNESS]
            side = min(side, regions[k, _RADIUS] / min(max(steps, _FEWEST_STEPS), _MOST_STEPS))
    return side


@helper
def factor_at_centre(regions: Array, sides: Sides) -> float:
    """Return the factor at the centre of a rectangle."""
    left, right, bottom, top = sides
    x1, x2 = (left + right) / 2, (bottom + top) / 2
    product = 1.0
    for k in range(len(regions)):
        squared_distance = _squared_distance(regions, k, x1, x2)
        if squared_distance < regions[k, _RADIUS] ** 2:
            product *= _factor(regions, k, squared_distance)
    return product


@helper
def factor_at_five_points(regions: Array, sides: Sides) -> FivePoints:
    """Return the factor at the corners and the centre of a rectangle."""
    left, right, bottom, top = sides
    x1, x2 = (left + right) / 2, (bottom + top) / 2
    bottom_left = bottom_right = top_left = top_right = centre = 1.0
    for k in range(len(regions)):
        if _squared_gap(regions, k, sides) < regions[k, _RADIUS] ** 2:
            bottom_left *= _factor(regions, k, _squared_distance(regions, k, left, bottom))
            bottom_right *= _factor(regions, k, _squared_distance(regions, k, right, bottom))
            top_left *= _factor(regions, k, _squared_distance(regions, k, left, top))
            top_right *= _factor(regions, k, _squared_distance(regions, k, right, top))
            centre *= _factor(regions, k, _squared_distance(regions, k, x1, x2))
    return bottom_left, bottom_right, top_left, top_right, centre


@kernel("void(f8[:, ::1], f8[:, ::1], f8[:, ::1])")
def summarise(regions: Array, boxes: Array, summary: Array) -> None:
    """Fill ``summary``, of shape (3, m), for the rectangles in the columns of ``boxes``, (4, m).

    Its rows are a lower bound on the factor, the factor at the centre, and `smooth_side`.
    """
    for i in range(boxes.shape[1]):
        sides = (boxes[0, i], boxes[1, i], boxes[2, i], boxes[3, i])
        lower_bound = 1.0
        for k in range(len(regions)):
            squared_gap = _squared_gap(regions, k, sides)
            if squared_gap < regions[k, _RADIUS] ** 2:
                lower_bound *= _factor(regions, k, squared_gap)
        summary[0, i] = lower_bound
        summary[1, i] = factor_at_centre(regions, sides)
        summary[2, i] = smooth_side(regions, sides)
