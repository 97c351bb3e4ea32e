"""A distribution's decision boundary as weighted line segments, for `side_candidates`.

Each segment of the outline is weighted by its length times the local cost of a mistake, which is
|2η − 1| times the density beside it. The segments are then divided into stretches that run along an
axis, which a grid can fit exactly, and the rest, which is represented by a stratified sample of
points. These only rank cell sides, so no reported risk depends on their accuracy.
"""

from typing import NamedTuple

import numpy as np

from ..._arrays import Bools, Floats
from ...distributions.planar import PlanarDistribution

_PROBE_DISTANCE = 0.01
"""The cost of a mistake is read this far to both sides, since on the boundary it may be 0 or ∞."""

_COST_CAP_QUANTILE = 0.98
"""Costs are capped at this quantile. A probe may land on another branch of the boundary, where the
density can have a pole."""

_AXIS_TOLERANCE = 1e-9
"""A segment runs along an axis if the other coordinate changes by less than this."""

_TYPED_DECIMALS, _TRACING_ERROR = 6, 1e-11
"""A traced outline is right to about 1e-12, and what was typed is most likely a short decimal. So a
position this close to one of six decimals is taken to be that number."""

_SAME_POSITION_DECIMALS = 8
"""Segments whose positions agree to this many decimals belong to one stretch."""

_MAX_STRETCHES, _MIN_STRETCH_LENGTH = 6, 0.02
"""Only the heaviest few stretches are kept, since `fitting_sides` takes every pair of them. A
shorter one is treated as part of a curve. Both limits are empirical."""

_TINY = 1e-300
"""Stands in for a divisor of 0."""


class Segments(NamedTuple):
    """m segments from ``start`` to ``start + step``, both (m, 2), and their weights, (m,)."""

    start: Floats
    step: Floats
    weight: Floats

    def pick(self, which: Bools) -> "Segments":
        return Segments(self.start[which], self.step[which], self.weight[which])


class Stretches(NamedTuple):
    """Parts of the boundary along an axis: the x₁ of a vertical one, or x₂ of a horizontal one."""

    position: Floats
    weight: Floats


def weighted_segments(P: PlanarDistribution) -> Segments:
    """The segments of P's outline, weighted by length times cost. The greatest cost counts as 1."""
    vertices = np.column_stack(P.outline())
    start, step = vertices[:-1], np.diff(vertices, axis=0)
    length = np.hypot(*step.T)
    drawn = length > 0  # False too for the NaN between two branches.
    start, step, length = start[drawn], step[drawn], length[drawn]
    if not len(start):
        return Segments(start, step, weight=length)
    to_probe = _PROBE_DISTANCE * _perpendicular(step) / length[:, None]
    probes = np.clip(start + step / 2 + np.stack([to_probe, -to_probe]), -1, 1)
    x1, x2 = np.concatenate(probes).T
    with np.errstate(invalid="ignore"):  # On another branch of the boundary this is 0·∞.
        cost = np.nan_to_num(np.abs(P.signal(x1, x2)) * P.density(x1, x2), posinf=0)
    cost = np.minimum(cost, np.quantile(cost, _COST_CAP_QUANTILE))
    cost = cost.reshape(len(probes), -1).mean(axis=0)
    return Segments(start, step, weight=length * cost / max(cost.max(), _TINY))


def split_off_stretches(segments: Segments) -> tuple[Stretches, Segments]:
    """The heaviest stretches along the axes, and the segments that lie on none of them.

    Both axes have the same cell edges, so a vertical and a horizontal stretch at one position count
    as one. A stretch on a wall of the square cuts no cell, and is not counted.
    """
    start, step, weight = segments
    vertical, horizontal = np.abs(step.T) < _AXIS_TOLERANCE
    position = np.where(vertical, start[:, 0], start[:, 1])
    short_decimal = position.round(_TYPED_DECIMALS)
    position = np.where(np.abs(short_decimal - position) < _TRACING_ERROR, short_decimal, position)
    along_axis = (vertical | horizontal) & (np.abs(position) < 1)

    keys = position.round(_SAME_POSITION_DECIMALS)
    _, first, stretch = np.unique(keys, return_index=True, return_inverse=True)
    total_weight = np.bincount(stretch, weights=weight * along_axis)
    total_length = np.bincount(stretch, weights=np.hypot(*step.T) * along_axis)
    long_enough = np.flatnonzero(total_length >= _MIN_STRETCH_LENGTH)
    kept = long_enough[np.argsort(-total_weight[long_enough])[:_MAX_STRETCHES]]
    stretches = Stretches(position=position[first[kept]], weight=total_weight[kept].astype(float))
    return stretches, segments.pick(~(np.isin(stretch, kept) & along_axis))


def sample_points(segments: Segments, size: int) -> Floats:
    """``size`` points of equal weight along the segments, or none if they have no weight.

    Each row holds x₁ + 1, x₂ + 1, and the normal, scaled so that its absolute values add up to 1.
    """
    start, step, weight = segments
    if not weight.sum() > 0:
        return np.empty((0, 4))
    # Evenly spaced points would themselves line up with some grids, so each is jittered.
    quantiles = (np.arange(size) + np.random.default_rng(seed=0).random(size)) / size
    cumulative = np.append(0, np.cumsum(weight)) / weight.sum()
    position = np.interp(quantiles, cumulative, np.arange(len(cumulative)))
    segment = np.minimum(position.astype(int), len(weight) - 1)
    from_walls = start[segment] + (position - segment)[:, None] * step[segment] + 1
    normals = _perpendicular(step[segment])
    normals = normals / np.abs(normals).sum(axis=1, keepdims=True)
    return np.ascontiguousarray(np.hstack([from_walls, normals]))


def _perpendicular(vectors: Floats) -> Floats:
    """Each row turned clockwise by a right angle."""
    return vectors[:, ::-1] * [1, -1]
