"""Kernels that integrate over squares and discs with a summed-area table.

The table F(x₁, x₂) holds the integrals over the part of the square to the left of x₁ and below
x₂. It is interpolated bilinearly, so its error is of second order in the side of a cell. A square
takes four look-ups. A disc is extrapolated from two inscribed polygons.

Data layout:

- A *table* is `SummedAreaTable.flat`: an array, and the number ``size`` of cells along a side.
  The mass at grid point (i, j) is at index 2·(i·(size + 1) + j), and the signed mass follows it.
- A result is one complex number, mass + i·(signed mass), so that both are summed at once.
- A *centre* is a row of x₁, x₂, the density there and 2η − 1 there. For a square that is all. For
  a disc, the sines of the angles of the polygon's vertices in one quadrant follow, rising to 1.
  The angles are measured from the x₂ axis, so a sine times the radius is an offset in x₁.

Indices are cast to unsigned integers, which spares numba its test for a negative index.
"""

import math
from typing import Any

from numba import types
from numpy import uint64 as unsigned

from ..._jit import helper, kernel, routine

Array = Any
Table = tuple[Array, int]
Coordinate = tuple[int, float]
"""The offset in the table of the grid line before a coordinate, and the part of a cell beyond."""
Point = tuple[Coordinate, Coordinate]

VECTOR, MATRIX = types.float64[::1], types.float64[:, ::1]
TABLE = types.Tuple((VECTOR, types.int64))

SIGNAL_COLUMN, _FIRST_SINE_COLUMN = 3, 4

_NEARLY_LINEAR = 0.02
"""A square of equal area replaces a disc if its mean density and mean label are within this share
of the values at the centre. Empirical: a larger value saves more look-ups, at more error."""


@helper
def _coordinate(x: float, size: int, stride: int) -> Coordinate:
    """Locate x, clipped to [−1, 1], on an axis whose grid lines are ``stride`` entries apart."""
    position = min(max((x + 1) * (size / 2), 0.0), size * (1 - 1e-15))
    return int(position) * stride, position - int(position)


@helper
def _locate(table: Table, x1: float, x2: float) -> Point:
    size = table[1]
    return _coordinate(x1, size, stride=2 * (size + 1)), _coordinate(x2, size, stride=2)


@helper
def _along_x2(flat: Array, at: int, fraction: float) -> float:
    """Interpolate linearly between an entry and the one above it."""
    return flat[unsigned(at)] + fraction * (flat[unsigned(at + 2)] - flat[unsigned(at)])


@helper
def _cumulative(table: Table, x1: Coordinate, x2: Coordinate) -> complex:
    """F(x₁, x₂), by bilinear interpolation."""
    flat, size = table
    left = x1[0] + x2[0]
    right = left + 2 * (size + 1)
    mass = _along_x2(flat, left, x2[1])
    signed_mass = _along_x2(flat, left + 1, x2[1])
    mass += x1[1] * (_along_x2(flat, right, x2[1]) - mass)
    signed_mass += x1[1] * (_along_x2(flat, right + 1, x2[1]) - signed_mass)
    return complex(mass, signed_mass)


@helper
def _scaled(factor: float, value: complex) -> complex:
    """``factor * value`` in two multiplications, where a complex product would take four."""
    return complex(factor * value.real, factor * value.imag)


@routine
def _square(table: Table, x1: float, x2: float, half_side: float) -> complex:
    """The integrals over the square about (x₁, x₂)."""
    left, bottom = _locate(table, x1 - half_side, x2 - half_side)
    right, top = _locate(table, x1 + half_side, x2 + half_side)
    to_right = _cumulative(table, right, top) - _cumulative(table, right, bottom)
    to_left = _cumulative(table, left, top) - _cumulative(table, left, bottom)
    return to_right - to_left


@helper
def _edge_term(table: Table, start: Point, stop: Point) -> complex:
    """Twice the term of one edge in a polygon's integral.

    The edge counts as the mean of the two axis-parallel steps that join its ends. All else
    cancels around a closed polygon. With F = x₁·x₂ this is the shoelace formula for the area.
    """
    return _cumulative(table, stop[0], start[1]) - _cumulative(table, start[0], stop[1])


@helper
def _half_chord(radius: float, distance: float) -> float:
    """Half the chord of a circle at this distance from its centre, or 0 if there is none."""
    return math.sqrt(max(radius * radius - distance * distance, 0.0))


@helper
def _disc(table: Table, centre: Array, radius: float) -> complex:
    """The integrals over the part of a disc that lies in the square [−1, 1]².

    The outline consists of arcs and of stretches of wall. Each arc is replaced by its chord, and
    by the two chords of its halves, and Richardson extrapolation combines the two results. There
    is a further vertex wherever a wall cuts the circle. The four quadrants mirror each other's
    vertices, so that their errors cancel where 2η − 1 is antisymmetric.

    In a quadrant, i is 0 on the left and 1 on the right, and j is 0 below and 1 above.
    """
    x1, x2 = centre[0], centre[1]
    # The distances to the left and right walls, and the half chords on the bottom and top walls.
    to_side = 1 + x1, 1 - x1
    on_wall = _half_chord(radius, 1 + x2), _half_chord(radius, 1 - x2)
    total = 0j

    for quadrant in range(4):  # The stretches of wall.
        i, j = quadrant & 1, quadrant >> 1
        sign1, sign2 = 2.0 * i - 1, 2.0 * j - 1
        if on_wall[j]:
            near, wall = _locate(table, x1, sign2)
            far, _ = _locate(table, x1 + sign1 * on_wall[j], sign2)
            stretch = _cumulative(table, far, wall) - _cumulative(table, near, wall)
            total += _scaled(sign1 * sign2, stretch)
        if to_side[i] < radius:
            wall, near = _locate(table, sign1, x2)
            _, far = _locate(table, sign1, x2 + sign2 * _half_chord(radius, to_side[i]))
            stretch = _cumulative(table, wall, far) - _cumulative(table, wall, near)
            total += _scaled(sign1 * sign2, stretch)

    # The arcs, clockwise in the upper right quadrant, and mirrored into the others. Relative to the
    # centre, each runs from (left, top) to (right, bottom).
    left = min(on_wall)
    top = _half_chord(radius, left)
    end = min(max(to_side), radius)
    vertex = _FIRST_SINE_COLUMN
    while left < end:
        while radius * centre[unsigned(vertex)] <= left:
            vertex += 1
        right = radius * centre[unsigned(vertex)]
        for crossing in (to_side[0], to_side[1], on_wall[0], on_wall[1]):
            right = crossing if left < crossing < right else right
        bottom = _half_chord(radius, right)
        # The sum of the arc's ends, scaled back onto the circle, is its midpoint.
        sum1, sum2 = left + right, top + bottom
        squared_norm = (sum1 * sum1 + sum2 * sum2) / (radius * radius)
        scale = 1 / math.sqrt(squared_norm)
        # For an arc of angle θ, the weight 4/3 + θ²/60 + O(θ⁴) gives the sector its exact area.
        weight = 4 / 3 + (4 - squared_norm) / 60
        for quadrant in range(4):
            i, j = quadrant & 1, quadrant >> 1
            # The arc is in the square if it starts after the circle has come in through the top or
            # bottom wall, and ends before it goes out through the side wall.
            if on_wall[j] <= left and right <= to_side[i]:
                sign1, sign2 = 2.0 * i - 1, 2.0 * j - 1
                start = _locate(table, x1 + sign1 * left, x2 + sign2 * top)
                middle = _locate(table, x1 + sign1 * sum1 * scale, x2 + sign2 * sum2 * scale)
                stop = _locate(table, x1 + sign1 * right, x2 + sign2 * bottom)
                two_chords = _edge_term(table, start, middle) + _edge_term(table, middle, stop)
                total += _scaled(sign1 * sign2 * weight, two_chords)
                total += _scaled(sign1 * sign2 * (1 - weight), _edge_term(table, start, stop))
        left, top = right, bottom
    return _scaled(0.5, total)


@routine
def ball(table: Table, centre: Array, radius: float) -> complex:
    """The integrals over a disc, or over a square of half-side ``radius`` if it has no sines."""
    x1, x2, density, signal = centre[0], centre[1], centre[2], centre[SIGNAL_COLUMN]
    is_square = len(centre) == _FIRST_SINE_COLUMN
    if is_square or radius * radius > (1 + abs(x1)) ** 2 + (1 + abs(x2)) ** 2:
        return _square(table, x1, x2, radius)  # A disc that wide covers all of [−1, 1]².
    if radius <= 1 - max(abs(x1), abs(x2)):  # No wall cuts the disc.
        half_side = radius * (math.sqrt(math.pi) / 2)
        square = _square(table, x1, x2, half_side)
        mass, signed_mass = square.real, square.imag
        flat_density = abs(mass - density * 4 * half_side * half_side) < _NEARLY_LINEAR * mass
        if flat_density and abs(signed_mass - signal * mass) < _NEARLY_LINEAR * abs(signed_mass):
            return square
    return _disc(table, centre, radius)


@kernel(types.void(TABLE, MATRIX, types.float64, types.complex128[::1]))
def integrate_balls(table: Table, centres: Array, radius: float, out: Array) -> None:
    """Fill ``out`` with the integrals over the ball of this radius about each of the centres."""
    for i in range(len(centres)):
        out[i] = ball(table, centres[i], radius)
