"""Kernels that cumulate the table, and read squares and discs from it.

A table is flat, and has ``size`` cells a side. It holds the mass, and then the signal, to the left
of edge i and below edge j at 2·(i·(size + 1) + j). A row of ``nodes`` holds a ball's centre, the
density and the signal there. For a disc it goes on with the sines of the angles at which a quadrant
has its corners, the last of which is 1.
"""

import math
from typing import Any

from numba import types
from numpy import uint64 as u

from ..._jit import helper, kernel, routine

Array = Any
Pair = tuple[float, float]
Edge = tuple[int, float]
Table = tuple[Array, int]

_VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]
_TABLE = types.Tuple((_VECTOR, types.int64))

_ALIKE = 0.02
"""A square of a disc's area stands for the disc, if it differs from its centre by this share."""

_MET, _CLOSE, _STRAIGHT = 1e-4, 0.01, 2e-4
"""A ball whose log mass misses by the first will do. A miss up to the second is bridged by a line,
if its product with the line's rise, in the vote's standard deviations, is below the third."""

_SURE = 12
"""A vote that leans this many standard deviations the right way needs no exact ball."""


@kernel(types.void(_TABLE))
def cumulate(table: Table) -> None:
    """Replace the pair of each cell, kept at its upper right corner, by the sum up to there.

    Linear interpolation is too high by a twelfth of the second difference, on average. That is
    taken off along each axis as it is cumulated. Row 0 keeps the running sum, and ends as zeros.
    """
    flat, size = table
    row = 2 * (size + 1)
    for start in range(row, len(flat), row):
        mass = signal = 0.0
        for at in range(start + 2, start + row, 2):
            after = min(at + 2, start + row - 2)
            mass, signal = mass + flat[u(at)], signal + flat[u(at + 1)]
            flat[u(at)] = mass - (flat[u(after)] - flat[u(at)]) * (1 / 12)
            flat[u(at + 1)] = signal - (flat[u(after + 1)] - flat[u(at + 1)]) * (1 / 12)
    for start in range(row, len(flat), row):
        after = min(start + row, len(flat) - row)
        for j in range(row):
            own = flat[u(start + j)]
            flat[u(j)] += own
            flat[u(start + j)] = flat[u(j)] - (flat[u(after + j)] - own) * (1 / 12)
    flat[:row] = 0


@helper
def _edge(x: float, size: int, stride: int) -> Edge:
    """Where the edge before x is kept, and the share of a cell by which x lies beyond it."""
    place = min(max((x + 1) * (size / 2), 0.0), size * (1 - 1e-15))
    return int(place) * stride, place - int(place)


@helper
def _up(flat: Array, at: int, share: float) -> float:
    return flat[u(at)] + share * (flat[u(at + 2)] - flat[u(at)])


@helper
def _below(table: Table, x: Edge, y: Edge) -> complex:
    """The mass, plus i times the signal, to the left of x and below y."""
    flat, size = table
    left, right = x[0] + y[0], x[0] + y[0] + 2 * (size + 1)
    mass, signal = _up(flat, left, y[1]), _up(flat, left + 1, y[1])
    mass += x[1] * (_up(flat, right, y[1]) - mass)
    return complex(mass, signal + x[1] * (_up(flat, right + 1, y[1]) - signal))


@helper
def _point(table: Table, x1: float, x2: float) -> tuple[Edge, Edge]:
    return _edge(x1, table[1], 2 * (table[1] + 1)), _edge(x2, table[1], 2)


@helper
def _times(factor: float, pair: complex) -> complex:
    return complex(factor * pair.real, factor * pair.imag)


@routine
def _square(table: Table, x1: float, x2: float, half: float) -> complex:
    (left, bottom), (right, top) = (
        _point(table, x1 - half, x2 - half),
        _point(table, x1 + half, x2 + half),
    )
    whole = _below(table, right, top) - _below(table, right, bottom)
    return whole - (_below(table, left, top) - _below(table, left, bottom))


@helper
def _chord(table: Table, start: tuple[Edge, Edge], stop: tuple[Edge, Edge]) -> complex:
    """Twice what a chord adds to a polygon's sum. This is its inner and its outer step together."""
    return _below(table, stop[0], start[1]) - _below(table, start[0], stop[1])


@helper
def _cut(radius: float, wall: float) -> float:
    """Half the chord that a wall at this distance cuts from a circle."""
    return math.sqrt(max(radius * radius - wall * wall, 0.0))


@helper
def _disc(table: Table, node: Array, radius: float) -> complex:
    """A disc is the limit of polygons, found from one polygon and one of twice as many sides.

    There is a further corner wherever a wall cuts the circle, so that no cap is misjudged. All
    quadrants have the same corners, so that their errors cancel where η is antisymmetric.
    """
    x1, x2, total = node[0], node[1], 0j
    sides, cuts = (1 + x1, 1 - x1), (_cut(radius, 1 + x2), _cut(radius, 1 - x2))
    for quadrant in range(4):  # The stretches of wall within the disc.
        i, j = quadrant & 1, quadrant >> 1
        a, b = 2.0 * i - 1, 2.0 * j - 1
        if cuts[j]:
            (near, wall), (far, _) = _point(table, x1, b), _point(table, x1 + a * cuts[j], b)
            total += _times(a * b, _below(table, far, wall) - _below(table, near, wall))
        if sides[i] < radius:
            up = b * _cut(radius, sides[i])
            (wall, near), (_, far) = _point(table, a, x2), _point(table, a, x2 + up)
            total += _times(a * b, _below(table, wall, far) - _below(table, wall, near))
    left, end, corner = min(cuts), min(max(sides), radius), 4
    top = _cut(radius, left)
    while left < end:
        while radius * node[u(corner)] <= left:
            corner += 1
        right = radius * node[u(corner)]
        for wall_at in (sides[0], sides[1], cuts[0], cuts[1]):
            right = wall_at if left < wall_at < right else right
        bottom = _cut(radius, right)
        across, up = left + right, top + bottom
        squared = (across * across + up * up) / (radius * radius)
        scale = 1 / math.sqrt(squared)
        # This weight of the two shorter chords gives the sector its exact area.
        weight = 4 / 3 + (4 - squared) / 60
        for quadrant in range(4):
            i, j = quadrant & 1, quadrant >> 1
            if cuts[j] <= left and right <= sides[i]:
                a, b = 2.0 * i - 1, 2.0 * j - 1
                start = _point(table, x1 + a * left, x2 + b * top)
                middle = _point(table, x1 + a * across * scale, x2 + b * up * scale)
                stop = _point(table, x1 + a * right, x2 + b * bottom)
                halves = _chord(table, start, middle) + _chord(table, middle, stop)
                total += _times(a * b * weight, halves)
                total += _times(a * b * (1 - weight), _chord(table, start, stop))
        left, top = right, bottom
    return _times(0.5, total)


@routine
def _ball(table: Table, node: Array, radius: float) -> complex:
    """The pair of a disc, or of a square if the node has no corners."""
    x1, x2, density, signal = node[0], node[1], node[2], node[3]
    if len(node) == 4 or radius * radius > (1 + abs(x1)) ** 2 + (1 + abs(x2)) ** 2:
        return _square(table, x1, x2, radius)
    if radius <= 1 - max(abs(x1), abs(x2)):
        half = radius * (math.sqrt(math.pi) / 2)
        pair = _square(table, x1, x2, half)
        even = abs(pair.real - density * 4 * half * half) < _ALIKE * pair.real
        if even and abs(pair.imag - signal * pair.real) < _ALIKE * abs(pair.imag):
            return pair
    return _disc(table, node, radius)


@kernel(types.void(_TABLE, _MATRIX, types.float64, types.complex128[::1]))
def measure(table: Table, nodes: Array, radius: float, pairs: Array) -> None:
    """Fill ``pairs`` with the pair of the ball of this radius about each node."""
    for i in range(len(nodes)):
        pairs[i] = _ball(table, nodes[i], radius)


@helper
def _tried(table: Table, node: Array, thinning: Array, limits: Pair, place: float) -> Pair:
    """The log mass and the lean at this log radius."""
    pair = _ball(table, node, math.exp(place))
    at = min((place - limits[0]) / (limits[1] - limits[0]), 1 - 1e-12) * (len(thinning) - 1)
    kept = thinning[u(at)] + (at - int(at)) * (thinning[u(at + 1)] - thinning[u(at)])
    # Where rounding has swamped a ball's mass, the label at its centre is the best guess.
    lean = pair.imag / pair.real if pair.real > 1e-14 else node[3]
    return math.log(max(pair.real, 1e-100)) + kept, lean


@kernel(
    types.void(
        *(_TABLE, _MATRIX, _VECTOR, types.UniTuple(types.float64, 2)),
        *(types.int64, _VECTOR, types.float64, types.float64[:, :, :]),
    )
)
def hold(
    table: Table,
    nodes: Array,
    thinning: Array,
    limits: Pair,
    d: int,
    wanted: Array,
    votes: float,
    found: Array,
) -> None:
    """Fill ``found`` with the log radius and the lean for each ``wanted`` log mass and each node.

    The log radius is sought between the ``limits``. Below them the mass goes like the d-th power,
    and the lean stays. ``thinning`` is the log of the share that the other coordinates keep, at
    even steps between them. The secant method starts from the last node's answer, and bisects
    where it would leave its bracket.
    """
    place, slope, spread = (limits[0] + limits[1]) / 2, float(d), 1 / math.sqrt(votes)
    for i in range(len(nodes)):
        level, lean = _tried(table, nodes[i], thinning, limits, place)
        rise, change, way = 0.0, 0.0, math.copysign(1, nodes[i, 3])
        for turn in range(len(wanted)):
            j = turn if i % 2 else len(wanted) - 1 - turn
            low, high, bridge = -math.inf, limits[1], 0.0
            while True:
                miss = level - wanted[j]
                if place <= limits[0] and miss > 0:
                    slope = d
                    break
                if abs(miss) < min(abs(rise), _CLOSE) and abs(miss * change) < _STRAIGHT * spread:
                    bridge = miss * change / rise
                    break
                # A change of the mass moves the lean by at most twice its share.
                if abs(miss) < _MET or way * lean > _SURE * spread + 2 * abs(miss):
                    break
                low, high = (low, place) if miss > 0 else (place, high)
                if not high - low > _MET:
                    miss = 0.0
                    break
                after = max(place - miss / slope, limits[0])
                # A step that has not halved the miss gives way to bisection.
                slow = low > -math.inf and high < limits[1] and abs(rise) < abs(miss)
                if slow or not low < after < high:
                    after = (max(low, limits[0]) + high) / 2
                next_level, next_lean = _tried(table, nodes[i], thinning, limits, after)
                rise, change = next_level - level, next_lean - lean
                slope = min(max(rise / (after - place), 0.1), 60.0)
                place, level, lean = after, next_level, next_lean
            found[0, j, i] = place - miss / slope
            found[1, j, i] = min(max(lean - bridge, -1.0), 1.0)
        place = min(max(found[0, j, i], limits[0]), limits[1])
