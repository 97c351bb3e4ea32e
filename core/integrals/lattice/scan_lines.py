"""A lattice rule for a distribution whose boundary is known only as the zeros of 2η − 1.

The square is crossed by horizontal and by vertical *scan lines*. On each line the zeros are found
by bisection, and the nodes crowd towards every zero. A line serves well only where it crosses the
boundary steeply, so a smooth partition of unity gives each point to the direction in which η
changes most. `Nodes.standard_errors` estimates the rule's error.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats, Ints
from ..._quasi_random import GOLDEN_FRACTION
from ..protocols import PlanarMeasure
from .node_density import NodeDensity
from .nodes import Nodes

_SIGN_SAMPLES = 512
"""The points on a line at which the sign of 2η − 1 is taken. Closer pairs of zeros can be missed.
"""

_BISECTIONS = 24
"""These narrow a zero's bracket to 2·10⁻¹⁰."""

_NODES_PER_SIDE = 20
"""The most nodes on each side of a zero, and the nodes on a line with no zero. Empirical: it trades
nodes across the boundary against lines along it."""

_SHIFT = 0.3
"""An arbitrary shift of the lattice, which keeps the first line's first node off its zero."""

_DIFFERENCE_STEPS = (0.01, 0.03, 0.1, 0.3, 1.0)
"""The direction in which η changes is read from differences over these distances. The long ones
see a jump from afar."""


class _LineNodes(NamedTuple):
    """Nodes on parallel lines. The fields broadcast against each other."""

    line: Ints
    position: Floats
    """The coordinate that varies along the line."""
    length: Floats
    """The weight in a quadrature rule for that coordinate."""
    depth: Floats

    def as_rows(self) -> Floats:
        """An array with a row for each field and a column for each node."""
        return np.reshape(np.broadcast_arrays(*self), (len(self), -1))


def scan_line_nodes(P: PlanarMeasure, count: int, density: NodeDensity) -> Nodes:
    """Nodes on ``count`` / 20 lines in each direction.

    That makes about 2·count in each direction if each line has one zero, and more if it has more.
    """
    line_count = count // _NODES_PER_SIDE
    directions = [_one_direction(P, vertical, line_count, density) for vertical in (False, True)]
    return Nodes(*np.hstack(directions))


def _one_direction(
    P: PlanarMeasure, vertical: bool, line_count: int, density: NodeDensity
) -> Floats:
    """The fields of `Nodes` as rows, for the vertical lines or for the horizontal ones."""
    sublattice = int(vertical)
    along, d_along = density.along_quantiles(sublattice, (np.arange(line_count) + 0.5) / line_count)
    # The cosine crowds the lines at the walls, which cut balls.
    offsets = -np.cos(np.pi * along)
    widths = np.sin(np.pi * along) * np.pi * d_along / line_count

    def sign(line: Ints, position: Floats) -> Floats:
        # 0 is a sign of its own, so that the edges of a region where η = ½ get nodes too.
        offset, position = np.broadcast_arrays(offsets[line], position)
        return np.sign(P.signal(offset, position) if vertical else P.signal(position, offset))

    line_of_zero, zeros = _sign_changes(sign, line_count)
    # Beyond two zeros to a line on average (one at d > 2), the zeros share a fixed number of nodes,
    # down to 2 on each side.
    affordable_zeros = (2 if P.d == 2 else 1) * line_count
    node_budget = _NODES_PER_SIDE * affordable_zeros
    per_side = int(np.clip(node_budget / max(len(zeros), 1), 2, _NODES_PER_SIDE))
    groups = _nodes_about_zeros(line_of_zero, zeros, per_side, density, sublattice)
    groups.append(_even_nodes(np.setdiff1d(np.arange(line_count), line_of_zero)))
    line, position, length, depth = np.hstack([group.as_rows() for group in groups])

    line = line.astype(int)
    position = np.clip(position, -1, 1)
    x1, x2 = (offsets[line], position) if vertical else (position, offsets[line])
    share = _vertical_share(P, x1, x2)
    area = widths[line] * length * (share if vertical else 1 - share)
    signal = P.signal(x1, x2)
    weight = area * signal * P.density(x1, x2)
    fields = np.broadcast_arrays(x1, x2, weight, signal, depth, along[line], sublattice, line)
    return np.array(fields)[:, np.isfinite(weight) & (weight != 0)]


def _sign_changes(sign: Callable[[Ints, Floats], Floats], line_count: int) -> tuple[Ints, Floats]:
    """The line and the position of each change of ``sign(line, position)``, sorted by both."""
    samples = np.linspace(-1, 1, _SIGN_SAMPLES)
    signs = sign(np.arange(line_count)[:, None], samples)
    line, before = np.nonzero(signs[:, 1:] != signs[:, :-1])
    zeros = samples[before]
    step = samples[1] - samples[0]
    for _ in range(_BISECTIONS if len(line) else 0):
        step /= 2
        zeros = zeros + step * (sign(line, zeros + step) == signs[line, before])
    return line, zeros


def _nodes_about_zeros(
    line: Ints, zeros: Floats, per_side: int, density: NodeDensity, sublattice: int
) -> list[_LineNodes]:
    """The nodes before the zeros, and those after. They reach the wall or halfway to the next."""
    same_line = line[1:] == line[:-1]
    halfway = (zeros[1:] + zeros[:-1]) / 2
    starts = np.append(-1, np.where(same_line, halfway, -1))[: len(line)]
    stops = np.append(np.where(same_line, halfway, 1), 1)[: len(line)]
    _, depth, d_depth = density.depth_quantiles(sublattice, _levels(line, per_side))
    return [
        _LineNodes(
            line=line[:, None],
            position=zeros[:, None] + extent * depth,
            length=np.abs(extent) * d_depth / per_side,
            depth=depth,
        )
        for extent in ((starts - zeros)[:, None], (stops - zeros)[:, None])
    ]


def _even_nodes(line: Ints) -> _LineNodes:
    """Equally spaced nodes on lines that have no zero. They count as farthest from the boundary."""
    return _LineNodes(
        line=line[:, None],
        position=2 * _levels(line, _NODES_PER_SIDE) - 1,
        length=np.array(2 / _NODES_PER_SIDE),
        depth=np.array(1.0),
    )


def _levels(line: Ints, count: int) -> Floats:
    """For each line, ``count`` equally spaced levels in (0, 1), shifted as in a golden lattice."""
    return (np.arange(count) + (line[:, None] * GOLDEN_FRACTION + _SHIFT) % 1) / count


def _vertical_share(P: PlanarMeasure, x1: Floats, x2: Floats) -> Floats:
    """The partition of unity: the share of each point that the vertical lines integrate.

    It is 1 where at most a quarter of the squared slope of η lies along x₁, and 0 where at least
    three quarters do. A smoothstep joins the two.
    """

    def squared_change(step1: float, step2: float) -> Floats:
        before = P.signal(np.clip(x1 - step1, -1, 1), np.clip(x2 - step2, -1, 1))
        after = P.signal(np.clip(x1 + step1, -1, 1), np.clip(x2 + step2, -1, 1))
        return (after - before) ** 2

    along_x1 = sum(squared_change(step1=step, step2=0) / step**2 for step in _DIFFERENCE_STEPS)
    along_x2 = sum(squared_change(step1=0, step2=step) / step**2 for step in _DIFFERENCE_STEPS)
    ramp = np.clip(1.5 - 2 * along_x1 / np.maximum(along_x1 + along_x2, 1e-300), 0, 1)
    return ramp * ramp * (3 - 2 * ramp)
