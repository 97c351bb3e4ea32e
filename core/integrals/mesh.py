"""A grid of cells over the square, with the integrals of a user's η and density on each."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import maximum_filter

from .._arrays import Bools, Floats, Ints
from . import quadrature
from .quadrature import SIMPSON, Field
from .rectangles import Rectangles

_TRIED_JUMPS, _KEPT_JUMPS = 600, 32
"""Along one axis: how many places are searched for a jump, and how many jumps get grid lines."""

_HAIR = 1e-12
"""The two grid lines at a jump are closer than this. What lies between them has no mass."""

_POINTS_PER_CELL = 8
"""Rough cells share this many points for each cell of the grid."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Cell (i, j) lies between ``edges[0][i : i + 2]`` and ``edges[1][j : j + 2]``.

    ``nodes`` is the field at the edges and midway between them. ``cells`` has the rows P_X, a₊ and
    a₋, up to a factor. ``tilts`` has, for each axis, how much each of these would grow if the
    integrand at the cell's start were replaced by that at its end; it is 0 for ``rough`` cells.
    """

    edges: tuple[Floats, Floats]
    nodes: Floats
    cells: Floats
    tilts: Floats
    rough: Bools


def cells_at(edges: tuple[Floats, Floats], i: Ints, j: Ints) -> Rectangles:
    """The cells (i, j) of a grid."""
    return Rectangles(edges[0][i], edges[0][i + 1], edges[1][j], edges[1][j + 1])


def with_middles(edges: Floats) -> Floats:
    """The edges, and the points midway between them."""
    return np.insert(edges, np.arange(1, len(edges)), (edges[:-1] + edges[1:]) / 2)


def build_mesh(field: Field, size: int) -> Mesh:
    """size² equal cells, cut further along any jump that is parallel to an axis."""
    even = np.linspace(-1, 1, size + 1)
    x = with_middles(even)
    nodes = field(x[:, None], x)
    across = _jumps(field, x, nodes)
    up = _jumps(lambda x2, x1: field(x1, x2), x, nodes.swapaxes(1, 2))
    edges = np.union1d(even, across), np.union1d(even, up)
    if len(across) or len(up):
        nodes = field(with_middles(edges[0])[:, None], with_middles(edges[1]))
    shape = len(edges[0]) - 1, len(edges[1]) - 1
    boxes = Rectangles.grid(*edges)
    windows = sliding_window_view(nodes, (3, 3), axis=(1, 2))[:, ::2, ::2]
    nine = np.moveaxis(windows, (3, 4), (1, 2)).reshape(2, 3, 3, -1)

    values = quadrature.integrands(nine)
    along1, along2 = SIMPSON @ values, SIMPSON @ values.swapaxes(1, 2)
    means = SIMPSON @ along1
    tilts = np.stack([along[:, 2] - along[:, 0] for along in (along1, along2)])
    typical = np.array([means[0].mean(), means[1:].mean() * 2])
    rough = quadrature.is_rough(nine, typical)
    # A pattern in step with the nodes looks smooth on them, so try a point between them too.
    u, v = place = quadrature.shifts(boxes)
    found = quadrature.integrands(
        field(boxes.left + u * boxes.width, boxes.bottom + v * boxes.height)
    )
    surprise = np.abs(found - means - np.sum(tilts * (place[:, None] - 0.5), axis=0))
    hidden = ~rough & (surprise > quadrature.tolerance(nine, typical)[[0, 1, 1]]).any(axis=0)
    rough |= maximum_filter(hidden.reshape(shape), 3).ravel()  # A neighbour's point may miss it.
    hair = np.minimum(boxes.width, boxes.height) < _HAIR
    rough &= ~hair

    means[:, rough] = quadrature.lattice_means(field, boxes.pick(rough), _POINTS_PER_CELL * size**2)
    area = boxes.width * boxes.height * ~hair
    cells, tilts = (means * area).reshape(3, *shape), (tilts * area * ~rough).reshape(2, 3, *shape)
    return Mesh(edges, nodes, cells, tilts, rough.reshape(shape))


def _jumps(field: Field, x: Floats, nodes: Floats) -> Floats:
    """Values of x₁ just before and just after each jump that runs along x₂."""
    scale = nodes[0].mean() + 1e-300

    def gap(a: Floats, b: Floats) -> Floats:
        return np.abs(a[0] - b[0]) / scale + np.abs(a[1] - b[1])

    steps = np.pad(gap(nodes[:, 1:], nodes[:, :-1]), ((1, 1), (0, 0)), constant_values=np.inf)
    sudden = steps[1:-1] > 4 * np.minimum(steps[:-2], steps[2:]) + 1e-3
    i, j = np.nonzero(sudden[:, :-1] & sudden[:, 1:])
    if not len(i):
        return np.empty(0)
    every = -(-len(i) // _TRIED_JUMPS)
    i, j = i[::every], j[::every]
    low, high, before, after = x[i], x[i + 1], nodes[:, i, j], nodes[:, i + 1, j]
    for _ in range(42):
        middle = (low + high) / 2
        there = field(middle, x[j])
        first = gap(before, there) >= gap(there, after)
        low, before = np.where(first, low, middle), np.where(first, before, there)
        high, after = np.where(first, middle, high), np.where(first, there, after)
    upright = (
        np.minimum(gap(before, after), gap(field(low, x[j + 1]), field(high, x[j + 1]))) > 1e-3
    )
    pairs, counts = np.unique(np.stack([low, high])[:, upright], axis=1, return_counts=True)
    return pairs[:, np.argsort(-counts, kind="stable")[:_KEPT_JUMPS]].ravel()
