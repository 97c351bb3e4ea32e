"""A grid of cells over the square, with P_X, a₊ and a₋ of a user's η and density on each.

The grid is uniform, except that a jump parallel to an axis is located by bisection, and gets a grid
line on either side. Each cell is then integrated by `quadrature`: by Simpson's rule if it is
smooth, and by a lattice rule if it is rough. A feature that is thinner than half a cell may be
missed. The thresholds were found by trial, for a tolerance of 0.5% on risks.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import maximum_filter

from .._arrays import Bools, Floats, Ints
from . import quadrature
from .quadrature import SIMPSON, Field
from .rectangles import Rectangles

_MAX_CANDIDATES, _MAX_JUMPS = 600, 32
"""Along one axis, at most 600 candidate jumps are bisected, and the 32 that are found most often
get grid lines. These limits bound the time. Any other jump is left to the lattice rule."""

_JUMP_RATIO, _LEAST_JUMP = 4, 1e-3
"""A step between two nodes is a candidate if it is 4 times a neighbouring step, plus 0.001."""

_BISECTIONS = 42
"""They narrow a step between nodes, which is at most 1/16, to about 1e-14."""

_NEGLIGIBLE_WIDTH = 1e-12
"""A thinner cell lies between the two grid lines of a jump, and is given no mass."""

_POINTS_PER_CELL = 8
"""The rough cells share this many lattice points for each cell of the uniform grid."""

_COLUMNS_PER_STRIP = 16
"""Columns of cells that are worked on at a time, so that temporary arrays stay small."""

Edges = tuple[Floats, Floats]
"""The increasing grid lines along x₁, and along x₂."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """A field and its integrals on a grid of cells. The integrals are not normalised.

    Attributes
    ----------
    edges : pair of arrays
        Cell (i, j) lies between ``edges[0][i : i + 2]`` and ``edges[1][j : j + 2]``.
    nodes : array (2, 2·columns + 1, 2·rows + 1)
        The density and 2η − 1, on the grid lines and midway between them.
    cells : array (3, columns, rows)
        P_X, a₊ and a₋ of each cell.
    slopes : array (2, 3, columns, rows)
        For each axis, the change of each integrand across the cell, times the cell's area. It is
        0 on rough cells.
    rough : array (columns, rows)
        Whether the cell was integrated by the lattice rule.
    """

    edges: Edges
    nodes: Floats
    cells: Floats
    slopes: Floats
    rough: Bools


def cells_at(edges: Edges, i: Ints, j: Ints) -> Rectangles:
    """Return the cells (i, j) of a grid."""
    x1, x2 = edges
    return Rectangles(left=x1[i], right=x1[i + 1], bottom=x2[j], top=x2[j + 1])


def with_midpoints(lines: Floats) -> Floats:
    """Return the grid lines and the points midway between them, in increasing order."""
    return np.insert(lines, np.arange(1, len(lines)), (lines[:-1] + lines[1:]) / 2)


def build_mesh(field: Field, size: int) -> Mesh:
    """Integrate ``field`` on size² equal cells, cut further along jumps parallel to an axis."""
    edges, nodes = _fit_grid_to_jumps(field, size)
    shape = (len(edges[0]) - 1, len(edges[1]) - 1)
    boxes = Rectangles.grid(*edges)

    means, changes = np.empty((3, len(boxes.left))), np.empty((2, 3, len(boxes.left)))
    for strip, cell_nodes in _strips(nodes):  # Simpson's rule.
        values = quadrature.integrands(cell_nodes)
        along_x1 = SIMPSON @ values  # Means over x₂, at the three values of x₁.
        along_x2 = SIMPSON @ values.swapaxes(1, 2)
        means[:, strip] = SIMPSON @ along_x1
        changes[..., strip] = [along[:, 2] - along[:, 0] for along in (along_x1, along_x2)]

    # The means over all cells of the density, and of density·|2η − 1|. The second is the sum of
    # the rows for a₊ and a₋, and so twice their mean.
    typical = np.array([means[0].mean(), means[1:].mean() * 2])
    rough, tolerance = np.empty(len(boxes.left), dtype=bool), np.empty_like(means)
    for strip, cell_nodes in _strips(nodes):
        rough[strip] = quadrature.is_rough(cell_nodes, typical)
        for_mass, for_costs = quadrature.smoothness_tolerance(cell_nodes, typical)
        tolerance[:, strip] = for_mass, for_costs, for_costs  # For P_X, a₊ and a₋.
    # A pattern in step with the nodes is aliased, and seems smooth. One more point can reveal it.
    # That point may happen to agree, so the neighbours of an aliased cell count as rough too.
    aliased = ~rough & (_error_between_nodes(field, boxes, means, changes) > tolerance).any(axis=0)
    rough |= maximum_filter(aliased.reshape(shape), size=3).ravel()
    within_jump = np.minimum(boxes.width, boxes.height) < _NEGLIGIBLE_WIDTH
    rough &= ~within_jump

    budget = _POINTS_PER_CELL * size**2
    means[:, rough] = quadrature.lattice_means(field, boxes.pick(rough), budget)
    area = boxes.width * boxes.height * ~within_jump
    return Mesh(
        edges=edges,
        nodes=nodes,
        cells=(means * area).reshape(3, *shape),
        slopes=(changes * area * ~rough).reshape(2, 3, *shape),
        rough=rough.reshape(shape),
    )


def _strips(nodes: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield slices of the flat list of cells, with their 3 by 3 nodes in shape (2, 3, 3, cells)."""
    windows = sliding_window_view(nodes, window_shape=(3, 3), axis=(1, 2))[:, ::2, ::2]
    by_cell = np.moveaxis(windows, source=(3, 4), destination=(1, 2))
    columns, rows = by_cell.shape[3:]
    for start in range(0, columns, _COLUMNS_PER_STRIP):
        stop = start + _COLUMNS_PER_STRIP
        yield slice(start * rows, stop * rows), by_cell[:, :, :, start:stop].reshape(2, 3, 3, -1)


def _error_between_nodes(field: Field, boxes: Rectangles, means: Floats, changes: Floats) -> Floats:
    """Return how far the three integrands are from affine, at a pseudo-random point of each cell.

    The affine function has these ``means``, (3, m), and ``changes`` along each axis, (2, 3, m).
    """
    position = quadrature.hashed_shifts(boxes)
    x1 = boxes.left + position[0] * boxes.width
    x2 = boxes.bottom + position[1] * boxes.height
    linear_part = np.sum(changes * (position[:, None] - 0.5), axis=0)
    return np.abs(quadrature.integrands(field(x1, x2)) - means - linear_part)


def _fit_grid_to_jumps(field: Field, size: int) -> tuple[Edges, Floats]:
    """Return the ``edges`` and the ``nodes`` of a `Mesh`."""
    uniform = np.linspace(-1, 1, size + 1)
    x = with_midpoints(uniform)
    nodes = field(x[:, None], x)
    jumps1 = _vertical_jumps(field, x, nodes)
    jumps2 = _vertical_jumps(lambda x2, x1: field(x1, x2), x, nodes.swapaxes(1, 2))
    edges = (np.union1d(uniform, jumps1), np.union1d(uniform, jumps2))
    if len(jumps1) or len(jumps2):
        nodes = field(with_midpoints(edges[0])[:, None], with_midpoints(edges[1]))
    return edges, nodes


def _vertical_jumps(field: Field, x: Floats, nodes: Floats) -> Floats:
    """Return the values of x₁ just before and just after each jump that is parallel to the x₂ axis.

    ``nodes`` is the field on the square grid with the coordinates ``x``.
    """
    mean_density = nodes[0].mean() + 1e-300

    def difference(a: Floats, b: Floats) -> Floats:
        """The change of the density relative to its mean, plus the change of 2η − 1."""
        return np.abs(a[0] - b[0]) / mean_density + np.abs(a[1] - b[1])

    # A candidate is a sudden step from node (i, j) to (i + 1, j) that recurs in row j + 1.
    steps = difference(nodes[:, 1:], nodes[:, :-1])
    padded = np.pad(steps, pad_width=((1, 1), (0, 0)), constant_values=np.inf)
    sudden = steps > _JUMP_RATIO * np.minimum(padded[:-2], padded[2:]) + _LEAST_JUMP
    i, j = np.nonzero(sudden[:, :-1] & sudden[:, 1:])
    if not len(i):
        return np.empty(0)
    stride = math.ceil(len(i) / _MAX_CANDIDATES)
    i, j = i[::stride], j[::stride]

    # Bisect, and keep the half over which the field changes more.
    low, high = x[i], x[i + 1]
    at_low, at_high = nodes[:, i, j], nodes[:, i + 1, j]
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        at_middle = field(middle, x[j])
        in_lower_half = difference(at_low, at_middle) >= difference(at_middle, at_high)
        low = np.where(in_lower_half, low, middle)
        at_low = np.where(in_lower_half, at_low, at_middle)
        high = np.where(in_lower_half, middle, high)
        at_high = np.where(in_lower_half, at_middle, at_high)

    # It is a vertical jump if the change remains, both in its own row and in the next.
    in_next_row = difference(field(low, x[j + 1]), field(high, x[j + 1]))
    is_vertical = np.minimum(difference(at_low, at_high), in_next_row) > _LEAST_JUMP
    brackets, counts = np.unique(np.stack([low, high])[:, is_vertical], axis=1, return_counts=True)
    most_frequent = np.argsort(-counts, kind="stable")[:_MAX_JUMPS]
    return brackets[:, most_frequent].ravel()
