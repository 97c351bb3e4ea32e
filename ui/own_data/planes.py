"""A fitted rule as a picture over two features. A rule that uses more is shown as a slice."""

from dataclasses import replace

import numpy as np

from core._arrays import Floats, Ints
from core._grid import Grid
from core.analysis.scaled_histogram import _into_cube
from core.plot import raster, trees
from core.plot.own_data import EDGE, EMPTY, NEGATIVE, POSITIVE, TIED, Plane

from .pipeline import Fit

_MARGIN = 0.03
_MOST_RULED_CELLS = 60


def cell_plane(fit: Fit) -> Plane:
    """The histogram over its first two features, with any others in their fullest cell."""
    histogram = fit.result.histogram
    assert histogram
    grid, low, high = Grid(histogram.s), histogram.low, histogram.high
    values, signs = _training(fit, histogram.features)
    cells = grid.locate(_into_cube(values, low, high))
    inside = np.ones(len(cells), bool)
    if cells.shape[1] > 2:
        slices, sizes = np.unique(cells[:, 2:], axis=0, return_counts=True)
        inside = (cells[:, 2:] == slices[sizes.argmax()]).all(axis=1)

    points, extent, centres = _canvas(values)
    places = [np.zeros(raster.SIZE, np.int64)] * 2
    for axis in range(min(cells.shape[1], 2)):
        places[axis] = grid.locate(_into_cube(centres[axis], low[axis], high[axis]))
    across, up = places
    rows = cells[inside, 1] if cells.shape[1] > 1 else 0
    shape = (grid.count if cells.shape[1] > 1 else 1, grid.count)
    flat = rows * grid.count + cells[inside, 0]
    counts = np.bincount(flat, minlength=shape[0] * shape[1])
    votes = np.bincount(flat, signs[inside], minlength=len(counts))
    kinds = np.select([counts == 0, votes == 0, votes > 0], [EMPTY, TIED, POSITIVE], NEGATIVE)
    pixels = kinds.reshape(shape).astype(np.uint8)[np.ix_(up, across)]
    if grid.count <= _MOST_RULED_CELLS:
        for shift in range(2):
            pixels[np.flatnonzero(np.diff(up)) + shift, :] = EDGE
            pixels[:, np.flatnonzero(np.diff(across)) + shift] = EDGE
    return Plane(histogram.features[:2], extent, pixels, points[inside], signs[inside])


def leaf_plane(fit: Fit) -> Plane:
    """The tree over the features of its largest splits, with any others at their medians."""
    tree, features = fit.result.tree, fit.result.features
    nodes = tree.nodes_
    largest_first = nodes.column[np.argsort(-(nodes.positives + nodes.negatives), kind="stable")]
    order = list(dict.fromkeys([*largest_first[largest_first >= 0], *range(len(features))]))
    values, signs = _training(fit, features)
    held = np.median(values, axis=0)
    held[order[:2]] = 0

    # `leaf_pixels` draws columns 0 and 1, and holds the others at 0.
    column = np.where(nodes.is_leaf, -1, np.argsort(order)[nodes.column])
    moved = replace(nodes, column=column, threshold=nodes.threshold - held[nodes.column])
    points, extent, centres = _canvas(values[:, order[:2]])
    on_slice = np.tile(held, (len(values), 1))
    on_slice[:, order[:2]] = values[:, order[:2]]
    inside = tree.apply(on_slice) == tree.apply(values)
    names = tuple(features[place] for place in order[:2])
    return Plane(names, extent, trees.leaf_pixels(moved, *centres), points[inside], signs[inside])


def _training(fit: Fit, features: tuple[str, ...]) -> tuple[Floats, Ints]:
    train = ~fit.result.is_test
    signs = np.where(fit.y.to_numpy() == fit.result.classes[1], 1, -1)
    return fit.X[list(features)].to_numpy()[train], signs[train]


def _canvas(values: Floats) -> tuple[Floats, tuple[float, float, float, float], list[Floats]]:
    """Points in the plane, an extent around them, and its pixels' centres along each axis."""
    if values.shape[1] == 1:
        values = np.column_stack([values, np.random.default_rng(0).random(len(values))])
    points = values[:, :2]
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    room = np.where(high > low, _MARGIN * (high - low), np.maximum(size / 10, 0.5))
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    share = (raster.centres() + 1) / 2
    centres = [left + share * (right - left), bottom + share * (top - bottom)]
    return points, (left, right, bottom, top), centres
