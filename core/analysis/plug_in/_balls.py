"""Kernels that cumulate the table, and read squares and discs from it.

A table is flat, and has ``size`` cells a side. It holds the mass, and then the signal, to the left
of edge i and below edge j at 2·(i·(size + 1) + j). A row of ``nodes`` holds a ball's centre, the
density and the signal there, and a phase in [0, 1).
"""

import math
from typing import Any

from numba import types
from numpy import uint64 as u

from ..._jit import helper, kernel, routine

Array = Any
Pair = tuple[float, float]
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
def _edge(x: float, size: int, stride: int) -> tuple[int, float]:
    """Where the edge before x is kept, and the share of a cell by which x lies beyond it."""
    place = min(max((x + 1) * (size / 2), 0.0), size * (1 - 1e-15))
    return int(place) * stride, place - int(place)


@helper
def _between(flat: Array, at: int, low: tuple[int, float], high: tuple[int, float]) -> float:
    bottom, top = at + low[0], at + high[0]
    above = flat[u(top)] + high[1] * (flat[u(top + 2)] - flat[u(top)])
    return above - (flat[u(bottom)] + low[1] * (flat[u(bottom + 2)] - flat[u(bottom)]))


@helper
def _box(table: Table, x1: float, x2: float, wide: float, tall: float) -> complex:
    """The mass, plus i times the signal, within ``wide`` of x₁ and ``tall`` of x₂."""
    flat, size = table
    row, mass, signal = 2 * (size + 1), 0.0, 0.0
    low, high = _edge(x2 - tall, size, 2), _edge(x2 + tall, size, 2)
    for side in (-1.0, 1.0):
        first, share = _edge(x1 + side * wide, size, row)
        for at, weight in ((first, side * (1 - share)), (first + row, side * share)):
            mass += weight * _between(flat, at, low, high)
            signal += weight * _between(flat, at + 1, low, high)
    return complex(mass, signal)


@routine
def _sector(table: Table, x1: float, x2: float, start: Pair, stop: Pair) -> complex:
    """What an arc of the first quadrant and its three mirror images add to a polygon's sum.

    Over a chord, the mean of the inner and the outer step is good to the second order.
    """
    outer = _box(table, x1, x2, stop[0], start[1])
    return outer - _box(table, x1, x2, start[0], stop[1]) if start[0] and stop[1] else outer


@helper
def _disc(table: Table, x1: float, x2: float, radius: float, arcs: int, phase: float) -> complex:
    """A disc is the limit of polygons, found from one polygon and one of twice as many sides.

    A quadrant has ``arcs`` sides, which ``phase`` turns so that their errors average out over
    discs. There is a further corner wherever a wall cuts the circle, so that no cap is misjudged.
    """
    total, start, step = 0j, (0.0, radius), math.pi / 2 / arcs
    angle = step * phase
    while start[0] < radius:
        regular = radius * math.sin(angle) if angle < math.pi / 2 else radius
        right = regular
        for wall in (1 - x1, 1 + x1):
            right = wall if start[0] < wall < right else right
        for wall in (1 - x2, 1 + x2):
            cut = math.sqrt(max(radius * radius - wall * wall, 0.0))
            right = cut if start[0] < cut < right else right
        angle += step if right == regular else 0.0
        stop = (right, math.sqrt(radius * radius - right * right))
        across, up = start[0] + stop[0], start[1] + stop[1]
        scale = radius / math.sqrt(across * across + up * up)
        middle = (across * scale, up * scale)
        # This weight of the two shorter chords gives the sector its exact area.
        weight = 4 / 3 + (4 - 1 / (scale * scale)) / 60
        halves = _sector(table, x1, x2, start, middle) + _sector(table, x1, x2, middle, stop)
        total += (weight * halves + (1 - weight) * _sector(table, x1, x2, start, stop)) * 0.5
        start = stop
    return total


@routine
def _ball(table: Table, node: Array, radius: float, arcs: int) -> complex:
    """The pair of a disc, or of a square if ``arcs`` is 0."""
    x1, x2, density, signal, phase = node[0], node[1], node[2], node[3], node[4]
    if not arcs or radius * radius > (1 + abs(x1)) ** 2 + (1 + abs(x2)) ** 2:
        return _box(table, x1, x2, radius, radius)
    if radius <= 1 - max(abs(x1), abs(x2)):
        half = radius * (math.sqrt(math.pi) / 2)
        pair = _box(table, x1, x2, half, half)
        even = abs(pair.real - density * 4 * half * half) < _ALIKE * pair.real
        if even and abs(pair.imag - signal * pair.real) < _ALIKE * abs(pair.imag):
            return pair
    return _disc(table, x1, x2, radius, arcs, phase)


@kernel(types.void(_TABLE, _MATRIX, types.float64, types.int64, types.complex128[::1]))
def measure(table: Table, nodes: Array, radius: float, arcs: int, pairs: Array) -> None:
    """Fill ``pairs`` with the pair of the ball of this radius about each node."""
    for i in range(len(nodes)):
        pairs[i] = _ball(table, nodes[i], radius, arcs)


@helper
def _tried(
    table: Table, node: Array, arcs: int, thinning: Array, limits: Pair, place: float
) -> Pair:
    """The log mass and the lean at this log radius."""
    pair = _ball(table, node, math.exp(place), arcs)
    at = min((place - limits[0]) / (limits[1] - limits[0]), 1 - 1e-12) * (len(thinning) - 1)
    kept = thinning[u(at)] + (at - int(at)) * (thinning[u(at + 1)] - thinning[u(at)])
    # Where rounding has swamped a ball's mass, the label at its centre is the best guess.
    lean = pair.imag / pair.real if pair.real > 1e-14 else node[3]
    return math.log(max(pair.real, 1e-100)) + kept, lean


@kernel(
    types.void(
        *(_TABLE, _MATRIX, types.int64, _VECTOR, types.UniTuple(types.float64, 2)),
        *(types.int64, _VECTOR, types.float64, types.float64[:, :, :]),
    )
)
def hold(
    table: Table,
    nodes: Array,
    arcs: int,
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
        level, lean = _tried(table, nodes[i], arcs, thinning, limits, place)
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
                next_level, next_lean = _tried(table, nodes[i], arcs, thinning, limits, after)
                rise, change = next_level - level, next_lean - lean
                slope = min(max(rise / (after - place), 0.1), 60.0)
                place, level, lean = after, next_level, next_lean
            found[0, j, i] = place - miss / slope
            found[1, j, i] = min(max(lean - bridge, -1.0), 1.0)
        place = min(max(found[0, j, i], limits[0]), limits[1])
