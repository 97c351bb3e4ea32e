"""A parameter along a boundary's level curves that suits a lattice rule.

A boundary gives its curves g = t in a parameter u of its own. Here u is replaced by *along*, which
also runs from 0 to 1. Equal steps of it are roughly equal in arc length, but shorter at the curve's
ends, corners and bends, where a ball about a point of the curve is asymmetric.

Beside x₁ and x₂, `Boundary.level` gives an *area element*. That is the Jacobian dx/(dt du), up to a
constant factor, or 0 where the curve does not exist. A boundary is a *graph* if it declares, by
`affine_in_x2`, that g is x₂ less a function of x₁.

Each curve is also clipped to the square, so that few nodes fall outside. The clipped part errs on
the large side, and a node outside has the weight 0. So the constants here, which are all
empirical, affect the lattice's error and not its limit.
"""

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from ..._arrays import Floats, Ints
from ..derived_tables import derived_table
from ..level_curves import branch_jumps, in_square
from ..protocols import LevelSetFunction
from .node_density import BINS
from .piecewise_linear import PiecewiseLinearDensity

_SEGMENTS = BINS
"""A curve is clipped in this many equal segments of `along`, one for each bin of the density."""

_STEPS_PER_SEGMENT = 128
"""A curve's end is located to within one of these steps, by bisection. A power of 2."""

_TRACE_STEPS = 2**14
"""The boundary is traced in this many steps of u: several to a spline's steepest rise."""

_TRACED_LEVEL = 2e-3
"""The curve g = t that stands for the boundary. At t = 0 the arms of a checker would not part."""

_END_WEIGHT, _BEND_WEIGHT = 1.5, 1.5
"""Beside a weight of 1 for arc length, the weight of ends and corners, and the most for bends."""

_FULL_TURNING = 3
"""A curve that turns through fewer radians than this gets proportionally less weight for bends."""

_LENGTH_WIDTHS = (3e-4, 1e-3, 4e-3, 0.016)
_END_WIDTHS = (4e-3, 0.01, 0.025, 0.06, 0.15)
_BEND_WIDTHS = (1e-3, 4e-3, 0.016, 0.06)
"""Each part of the density is smoothed over several widths in u, as balls have many sizes."""

_DEVIATION_MARGIN = 1.1
"""The factor by which a segment's measured deviation from its chord is widened."""

_PROBE_STRIDE = 32
"""One curve in this many is clipped first. Between two that lie wholly inside, none is clipped."""


class CurveParameter:
    """The level curves of ``boundary``, in the parameter `along`."""

    def __init__(self, boundary: LevelSetFunction) -> None:
        self._boundary = boundary
        self._jacobian_scale = _jacobian_scale(boundary)
        is_graph = boundary.affine_in_x2

        u = np.linspace(0, 1 - 1e-12, _TRACE_STEPS + 1)
        heights = _density_along(*self._level(_TRACED_LEVEL, u), is_graph=is_graph)
        self._density = PiecewiseLinearDensity(u, heights)
        # A *step* is one of these equally spaced values of `along`.
        along = np.linspace(0, 1, _STEPS_PER_SEGMENT * _SEGMENTS + 1)
        self._u_of_step, _ = self._density.quantiles(along)

        x1, x2, _ = self._level(_TRACED_LEVEL, self._u_of_step)
        # Only a graph's level curves all have the traced one's shape. Negative means unknown.
        self._deviations = _chord_deviations(x1, x2) if is_graph else np.full(_SEGMENTS, -1.0)
        # A segment that both rises and falls can cross a wall twice, which defeats bisection.
        rises = np.diff(x2).reshape(_SEGMENTS, -1)
        self._has_extremum = (rises.min(axis=1) < 0) & (rises.max(axis=1) > 0) & is_graph

        # If the curves are all one curve, shifted along x₂, then that is traced only once.
        at_zero = np.array(self._level(0.0, self._u_of_step))
        at_one = np.array(self._level(1.0, self._u_of_step))
        unit_shift = [[0], [1], [0]]  # Rows: x₁, x₂ and the area element.
        self._unshifted = at_zero if np.allclose(at_one - at_zero, unit_shift) else None

    def points(self, t: Floats, along: Floats) -> tuple[Floats, Floats, Floats]:
        """x₁ and x₂ on the curves g = t, and the Jacobian dx/(dt d along), or 0 off the square."""
        u, du = self._density.quantiles(along)
        x1, x2, area = self._level(t, u)
        return x1, x2, area * in_square(x1, x2, area) * self._jacobian_scale * du

    def quantiles(self, t: Floats, density: Floats, across: Floats, levels: Floats) -> Floats:
        """One quantile of `along` for each curve g = t, given that the point is in the square.

        ``t`` is monotone. ``density`` is `NodeDensity.values` for one side of the boundary, with a
        row for each distance from it and a column for each position along it. ``across[i]``, from
        0 to 1, is where curve i lies among those rows. The result has two rows: the quantiles at
        the ``levels``, and their derivatives.
        """
        from ._curve_kernels import clipped_quantiles

        start, stop = self._clip(np.append(t[::_PROBE_STRIDE], t[-1]))
        inside = ((start <= 0) & (stop >= 1)).all(axis=1)
        may_leave = ~np.repeat(inside[:-1] & inside[1:], _PROBE_STRIDE)[: len(t)]
        clipped = np.zeros((2, len(t), _SEGMENTS))
        clipped[1] = 1  # A whole segment enters at 0 and leaves at 1.
        if may_leave.any():
            clipped[:, may_leave] = self._clip(t[may_leave])

        work_space, result = np.empty(_SEGMENTS + 1), np.empty((2, len(t)))
        clipped_quantiles(clipped, density, across, levels, work_space, result)
        return result

    def _clip(self, t: Floats) -> Floats:
        """The fractions at which each segment of each curve g = t enters the square, and leaves.

        The result has shape (2, curves, segments).
        """
        from ._curve_kernels import clip_segments

        segment_ends = np.arange(0, len(self._u_of_step), _STEPS_PER_SEGMENT)
        curves = self._at_steps(t[:, None], segment_ends)
        clipped = np.empty((2, len(t), _SEGMENTS))
        clip_segments(curves, np.diff(self._u_of_step[segment_ends]), self._deviations, clipped)

        # Nodes beyond a curve's end would make the integrand jump just where it is largest. So
        # where a segment has one end inside and one outside, bisection finds the crossing.
        inside = in_square(*curves)
        crosses = (inside[:, 1:] != inside[:, :-1]) & ~self._has_extremum
        curve, segment = np.divmod(np.flatnonzero(crosses), _SEGMENTS)
        starts_inside = inside[curve, segment]
        before = np.zeros(len(curve), np.intp)  # The last step before the crossing.
        stride = _STEPS_PER_SEGMENT // 2
        while stride and len(curve):
            trial = self._at_steps(t[curve], segment_ends[segment] + before + stride)
            before += stride * (in_square(*trial) == starts_inside)
            stride //= 2
        clipped[0, curve, segment] = np.where(starts_inside, 0, before / _STEPS_PER_SEGMENT)
        clipped[1, curve, segment] = np.where(starts_inside, (before + 1) / _STEPS_PER_SEGMENT, 1)
        return clipped

    def _at_steps(self, t: Floats, steps: Ints) -> Floats:
        """x₁, x₂ and the area element along a first axis, at these steps of the curves g = t."""
        if self._unshifted is None:
            return np.array(self._level(t, self._u_of_step[steps]), float, order="C")
        x1, x2, area = self._unshifted[:, steps]
        return np.array(np.broadcast_arrays(x1, x2 + t, area), order="C")

    def _level(self, t: Floats | float, u: Floats) -> tuple[Floats, Floats, Floats]:
        """`Boundary.level`, with u ordered so that it runs along the curve without a jump."""
        return self._boundary.level(*np.broadcast_arrays(t, self._boundary.path_parameter(u)))


@derived_table(keep=4)
def curve_parameter(boundary: LevelSetFunction) -> CurveParameter:
    """The `CurveParameter` that all lattices on this boundary share."""
    return CurveParameter(boundary)


def _density_along(x1: Floats, x2: Floats, area: Floats, is_graph: bool) -> Floats:
    """d along/du, but for a constant factor, at each point of a curve traced at equal steps."""
    inside = in_square(x1, x2, area)
    chords = np.diff(x1) + 1j * np.diff(x2)
    lengths = np.abs(chords)
    both_inside = inside[1:] & inside[:-1]
    jumps = branch_jumps(lengths, is_graph=is_graph)

    is_end = (inside[1:] != inside[:-1]) | (both_inside & jumps)
    ends = np.append(is_end, False).astype(float)
    is_closed = np.hypot(x1[0] - x1[-1], x2[0] - x2[-1]) <= 1e-6
    if not is_closed:
        ends[[0, -1]] = inside[[0, -1]] / 2  # The smoothing reflects there, which doubles these.

    drawn = both_inside & ~jumps
    angles = np.abs(np.angle(chords[1:] * chords[:-1].conj()))
    bends = np.pad(angles * (drawn[1:] & drawn[:-1]), 1)

    # The arc length per step of u. The median filter removes the jumps between branches, and the
    # floor keeps the density positive where the curve stands still.
    speed = median_filter(np.append(lengths, lengths[-1]), size=3)
    speed = speed.clip(min=np.median(lengths))
    least_mean_bend = _FULL_TURNING / _TRACE_STEPS
    return (
        _smoothed(speed, _LENGTH_WIDTHS) / speed.mean()
        + _END_WEIGHT * _smoothed(ends, _END_WIDTHS) / max(ends.mean(), 1e-300)
        + _BEND_WEIGHT * _smoothed(bends, _BEND_WIDTHS) / max(bends.mean(), least_mean_bend)
    )


def _smoothed(values: Floats, widths: tuple[float, ...]) -> Floats:
    """The mean of one nearly Gaussian filter for each width: three passes of a box filter."""
    total = np.zeros(len(values))
    for width in widths:
        filtered = values
        for _ in range(3):
            filtered = uniform_filter1d(filtered, size=int(width * _TRACE_STEPS) | 1)
        total += filtered
    return total / len(widths)


def _chord_deviations(x1: Floats, x2: Floats) -> Floats:
    """A bound on each segment's sup-norm distance from its chord, from its points at all steps."""
    steps, ends = np.arange(len(x1)), slice(None, None, _STEPS_PER_SEGMENT)
    from_chords = [x - np.interp(steps, steps[ends], x[ends]) for x in (x1, x2)]
    distance = np.abs(from_chords).max(axis=0)
    return _DEVIATION_MARGIN * distance[1:].reshape(_SEGMENTS, -1).max(axis=1)


def _jacobian_scale(boundary: LevelSetFunction) -> float:
    """The true Jacobian dx/(dt du), divided by the scaled one that `Boundary.level` gives.

    It is the median, over points near the boundary, of forward differences. The median ignores
    the few differences that straddle a corner.
    """
    step, count = 1e-6, 64
    u = (np.arange(count) + 0.37) / count  # An arbitrary offset, which avoids the joints of arms.
    t = np.full(count, 1e-4)
    x1, x2, area = boundary.level(t, u)
    by_t = np.array(boundary.level(t + step, u)[:2]) - (x1, x2)
    by_u = np.array(boundary.level(t, u + step)[:2]) - (x1, x2)
    determinant = np.abs(by_t[0] * by_u[1] - by_u[0] * by_t[1])
    return float(np.median(determinant[area > 0] / area[area > 0]) / step**2)
