"""Balls that are read once on a grid of radii, and then interpolated.

Log mass and mean label are piecewise cubics in log radius, each through the four nearest grid
points. That is of fourth order where they are smooth, but only of second order at the radius at
which a ball first meets a wall. Callers that need accuracy there compare two grids.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..._arrays import Floats
from ..protocols import PlanarMeasure
from .base import Integrals, is_mixture, mass_and_mean_label
from .direct import DirectBalls
from .extra_coordinates import chance_within
from .threads import thread_map

LOG_STEP = math.log(1.2)
"""The usual step of a grid, in log radius. Empirical: each grid point costs a look-up per node."""

_SECTIONS = 96
"""The equal steps of the angle by which a Euclidean ball at d > 2 is cut into sections."""


@dataclass(frozen=True, eq=False)
class InterpolatedBalls:
    """`Balls` that need no further look-ups. `tabulate` makes them.

    ``log_mass`` and ``mean_label`` have a row for each ball, and a column for each of the rising
    ``log_radii``. Below the first, the mass is taken as proportional to the d-th power of the
    radius, and the mean label as constant.
    """

    P: PlanarMeasure
    weight: Floats
    signal: Floats
    log_radii: Floats
    log_mass: Floats
    mean_label: Floats

    def subsample(self, count: int) -> "InterpolatedBalls":
        """About ``count`` of the balls, at an odd stride, with weights scaled to match."""
        stride = len(self.weight) // count | 1
        return replace(
            self,
            weight=self.weight[::stride] * stride,
            signal=np.ascontiguousarray(self.signal[::stride]),
            log_mass=np.ascontiguousarray(self.log_mass[::stride]),
            mean_label=np.ascontiguousarray(self.mean_label[::stride]),
        )

    def at_radius(self, radius: float) -> tuple[Floats, Floats]:
        mass, mean_label = self.at_radii(np.array([radius]))
        return mass[0], mean_label[0]

    def at_radii(self, radii: Floats) -> tuple[Floats, Floats]:
        """The mass and the mean label of each ball, with a row for each of the ``radii``."""
        log_radii = np.log(radii)
        interpolation = _cubic_matrix(self.log_radii, log_radii)
        below_grid = np.minimum(log_radii - self.log_radii[0], 0)[:, None]
        log_mass = interpolation @ self.log_mass.T + self.P.d * below_grid
        return np.exp(log_mass), interpolation @ self.mean_label.T

    def with_mass(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        from ._interpolation_kernel import invert_mass

        log_radius, mean_label = np.empty((2, len(masses), len(self.weight)))
        grid = self.log_radii, self.log_mass, self.mean_label
        for row, mass in enumerate(masses):
            invert_mass(*grid, self.P.d, math.log(mass), log_radius[row], mean_label[row])
        return np.exp(log_radius), mean_label


def tabulate(
    direct: DirectBalls, log_radii: Floats, cell_sides: Floats, first: int = 0
) -> InterpolatedBalls:
    """Read the balls of ``direct`` at ``log_radii[first:]``.

    The radii before ``first``, which may count from the end, serve only as sections of Euclidean
    balls at d > 2. ``cell_sides`` gives, for each of the ``log_radii``, the widest cell that a
    coarsened table may have there.
    """
    P, metric = direct.P, direct.metric
    radii = np.exp(log_radii)
    in_plane = _plane_integrals(direct, radii, cell_sides)
    chances = np.maximum(chance_within(P.d, metric, radii[first:]), 1e-200)
    mixing = _section_weights(P.d, log_radii, radii[first:]) if is_mixture(P, metric) else None

    log_mass, mean_label = np.empty((2, len(direct.weight), chances.shape[1]))
    for stratum, balls in enumerate(direct.strata):  # One at a time stays in the processor's cache.
        integrals = in_plane.take(direct.node_of_ball[balls], axis=1)
        if mixing is None:
            integrals = integrals[first:]
        else:  # The weights are real, so a real product does half the work of a complex one.
            integrals = (mixing[stratum] @ integrals.view(float)).view(complex)
        mass, labels = mass_and_mean_label(integrals, direct.signal[balls])
        logs = np.minimum(np.log(mass * chances[stratum, :, None]), 0)
        log_mass[balls] = np.maximum.accumulate(logs).T  # To be inverted, it must not fall.
        mean_label[balls] = labels.T
    return InterpolatedBalls(
        P=P,
        weight=direct.weight,
        signal=direct.signal,
        log_radii=log_radii[first:],
        log_mass=log_mass,
        mean_label=mean_label,
    )


def _plane_integrals(direct: DirectBalls, radii: Floats, cell_sides: Floats) -> Integrals:
    """The integrals over the squares or discs, with shape (radii, nodes)."""

    def at(radius: float, cell_side: float) -> Integrals:
        return direct.with_cell_side(cell_side).plane_integrals(radius)

    # For mixtures this is most of the work. The widest discs take longest, and so go first.
    parallel = is_mixture(direct.P, direct.metric)
    return np.array(thread_map(at, radii[::-1], cell_sides[::-1], parallel=parallel)[::-1])


def _cubic_matrix(grid: Floats, x: Floats) -> Floats:
    """The matrix, of shape (len(x), len(grid)), that takes values on the grid to values at ``x``.

    Each row holds Lagrange's weights for the four grid points around its x. An x beyond the grid
    is moved to its end.
    """
    x = np.minimum(np.maximum(x, grid[0]), grid[-1])
    first = np.minimum(np.maximum(grid.searchsorted(x) - 2, 0), len(grid) - 4)
    stencil = np.add.outer(np.arange(4), first)
    own = x - grid[stencil]
    a, b, c = own[[1, 2, 3, 0]], own[[2, 3, 0, 1]], own[[3, 0, 1, 2]]  # To the other three points.
    matrix = np.zeros((len(x), len(grid)))
    matrix[np.arange(len(x)), stencil] = a * b * c / ((a - own) * (b - own) * (c - own))
    return matrix


def _section_weights(d: int, disc_log_radii: Floats, ball_radii: Floats) -> Floats:
    """The weights, with shape (strata, balls, discs), that mix discs into Euclidean balls.

    Where the other coordinates lie r·cos θ from the centre, a ball's section is a disc of radius
    r·sin θ. Each step of θ has its probability, given that those coordinates lie within r. Its
    disc has the mean of the areas at the step's two ends, and is interpolated from the given ones.
    """
    angle = np.linspace(0, np.pi / 2, _SECTIONS + 1)
    squared = ball_radii[:, None] ** 2 * (np.sin(angle[1:]) ** 2 + np.sin(angle[:-1]) ** 2) / 2
    interpolation = _cubic_matrix(disc_log_radii, np.log(squared).ravel() / 2)
    interpolation = interpolation.reshape(len(ball_radii), _SECTIONS, len(disc_log_radii))
    # What is interpolated is the integral per area.
    interpolation *= squared[..., None] / np.exp(2 * disc_log_radii)

    within = chance_within(d, "euclidean", np.outer(ball_radii, np.cos(angle)))
    probability = -np.diff(within) / np.maximum(within[..., :1], 1e-300)  # (strata, balls, steps)
    return (probability.swapaxes(0, 1) @ interpolation).swapaxes(0, 1)
