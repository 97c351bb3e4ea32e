"""Quadrature nodes for a distribution whose boundary is known only as the zeros of 2η − 1.

Upright lines serve where the boundary is flat, and level ones where it is steep. On each line the
nodes crowd towards every zero. Two weights that add up to 1 share each point between the two sets.
"""

import numpy as np

from ..._arrays import Floats
from ...distributions.planar import PlanarDistribution
from .focus import Focus
from .nodes import GOLDEN, Nodes

_LOOKS = 512
"""The points on a line at which the sign of 2η − 1 is tried."""

_PER_LINE = 20
"""The nodes on each side of a line's zero. A line with many zeros has fewer on each."""

_REACHES = (0.01, 0.03, 0.1, 0.3, 1.0)
"""The boundary's direction is read from slopes of η over these distances. The long ones find a
jump from afar."""


def scan_nodes(P: PlanarDistribution, count: int, focus: Focus) -> Nodes:
    """Some multiple of ``count`` nodes, which is larger for a winding boundary."""
    parts = []
    for upright in (False, True):
        fixed, moving, area, *place, line = _lines(P, upright, count // _PER_LINE, focus)
        x1, x2 = (fixed, moving) if upright else (moving, fixed)
        area *= _flatness(P, x1, x2) if upright else 1 - _flatness(P, x1, x2)
        signal = P.signal(x1, x2)
        weight = area * signal * P.density(x1, x2)
        columns = np.broadcast_arrays(x1, x2, weight, signal, *place, upright, line)
        parts.append(np.array(columns)[:, np.isfinite(weight) & (weight != 0)])
    return Nodes(*np.hstack(parts))


def _lines(P: PlanarDistribution, upright: bool, lines: int, focus: Focus) -> tuple[Floats, ...]:
    """Each node's line, its place on it, its area, its depth, its place along, and its row."""

    def sign(fixed: Floats, moving: Floats) -> Floats:
        """0 is a sign of its own, so that the edges of a region where η = ½ get nodes too."""
        fixed, moving = np.broadcast_arrays(fixed, moving)
        return np.sign(P.signal(fixed, moving) if upright else P.signal(moving, fixed))

    along, d_along = focus.along(int(upright), (np.arange(lines) + 0.5) / lines)
    # Lines crowd at the walls, which cut balls.
    fixed, width = -np.cos(np.pi * along), np.sin(np.pi * along) * np.pi * d_along / lines
    looks = np.linspace(-1, 1, _LOOKS)
    signs = sign(fixed[:, None], looks)
    line, place = np.nonzero(signs[:, 1:] != signs[:, :-1])
    zero, step = looks[place], looks[1] - looks[0]
    for _ in range(24 if len(line) else 0):
        step /= 2
        zero = zero + step * (sign(fixed[line], zero + step) == signs[line, place])
    # A piece runs from a zero to the wall, or halfway to the next zero.
    same, middle = line[1:] == line[:-1], (zero[1:] + zero[:-1]) / 2
    before = np.append(-1, np.where(same, middle, -1))[: len(line)]
    after = np.append(np.where(same, middle, 1), 1)[: len(line)]
    each = int(
        np.clip(_PER_LINE * (2 if P.d == 2 else 1) * lines / max(len(line), 1), 2, _PER_LINE)
    )
    share = (np.arange(each) + (line[:, None] * GOLDEN + 0.3) % 1) / each
    _, depth, d_depth = focus.across(int(upright), share)
    nodes = [
        (line[:, None], zero[:, None] + reach * depth, np.abs(reach) * d_depth / each, depth)
        for reach in ((before - zero)[:, None], (after - zero)[:, None])
    ]
    clear = np.setdiff1d(np.arange(lines), line)[:, None]
    share = (np.arange(_PER_LINE) + (clear * GOLDEN + 0.3) % 1) / _PER_LINE
    nodes.append((clear, 2 * share - 1, np.array(2 / _PER_LINE), np.array(1.0)))
    owner, moving, length, depth = np.hstack(
        [np.reshape(np.broadcast_arrays(*one), (4, -1)) for one in nodes]
    )
    line = owner.astype(int)
    return fixed[line], np.clip(moving, -1, 1), width[line] * length, depth, along[line], owner


def _flatness(P: PlanarDistribution, x1: Floats, x2: Floats) -> Floats:
    """1 where η changes mainly along x₂ or not at all, and 0 where it changes mainly along x₁."""

    def change(across: float, up: float) -> Floats:
        ends = [
            P.signal(np.clip(x1 + way * across, -1, 1), np.clip(x2 + way * up, -1, 1))
            for way in (-1, 1)
        ]
        return (ends[1] - ends[0]) ** 2

    across = np.sum([change(reach, 0) / reach**2 for reach in _REACHES], axis=0)
    up = np.sum([change(0, reach) / reach**2 for reach in _REACHES], axis=0)
    share = np.clip(1.5 - 2 * across / np.maximum(across + up, 1e-300), 0, 1)
    return share * share * (3 - 2 * share)
