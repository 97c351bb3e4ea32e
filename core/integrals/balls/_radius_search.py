"""The kernel that finds the radius at which a ball has a given mass, and its mean label there.

It solves log mass(log radius) = target by the secant method, safeguarded by bisection. The
residual ends below 10⁻⁴, unless the rest of it cannot matter to a majority vote in the ball.
`_table_kernels` describes the table and the centres.
"""

import math
from typing import Any

from numba import types
from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._table_kernels import MATRIX, SIGNAL_COLUMN, TABLE, VECTOR, Table, ball

Array = Any
Interval = tuple[float, float]

_TOLERANCE = 1e-4
"""The search ends when the residual in log mass, or the bracket in log radius, is this small."""

_INTERPOLATED_RESIDUAL = 0.01
"""Linear interpolation may remove a residual up to this, which saves a look-up. Empirical."""

_INTERPOLATION_ERROR = 2e-4
"""It does so only if the residual times the last change of the mean label, which stands for the
error of interpolating, is below this many standard deviations of the vote. Empirical."""

_CERTAIN_VOTE = 12
"""A vote that is right by this many standard deviations fails with a chance below 10⁻³², so its
ball need not be exact."""

_LEAST_SLOPE, _GREATEST_SLOPE = 0.1, 60.0
"""Limits on the secant's slope, d log mass / d log radius, which is d for a uniform density."""

_LEAST_MASS = 1e-14
"""A smaller mass is lost in the rounding of the table, whose entries are of order 1."""


@helper
def _evaluate(
    table: Table, centre: Array, log_chances: Array, limits: Interval, log_radius: float
) -> tuple[float, float]:
    """The log mass and the mean label of one ball. `find_radii` describes the arguments."""
    integrals = ball(table, centre, math.exp(log_radius))
    mass, signed_mass = integrals.real, integrals.imag
    fraction = min((log_radius - limits[0]) / (limits[1] - limits[0]), 1 - 1e-12)
    at = fraction * (len(log_chances) - 1)
    before, after = log_chances[unsigned(at)], log_chances[unsigned(at + 1)]
    log_chance = before + (at - int(at)) * (after - before)
    mean_label = signed_mass / mass if mass > _LEAST_MASS else centre[SIGNAL_COLUMN]
    return math.log(max(mass, 1e-100)) + log_chance, mean_label


@kernel(
    types.void(
        TABLE,
        MATRIX,
        VECTOR,
        types.UniTuple(types.float64, 2),
        types.int64,
        VECTOR,
        types.float64,
        types.float64[:, :, :],
    )
)
def find_radii(
    table: Table,
    centres: Array,
    log_chances: Array,
    limits: Interval,
    d: int,
    targets: Array,
    votes: float,
    out: Array,
) -> None:
    """Find the ball about each of the ``centres`` with each log mass in ``targets``.

    ``limits`` bound the log radius. Below them the mass is taken as proportional to the d-th
    power of the radius, and the mean label as constant. ``log_chances`` is the log of the chance
    that coordinates 3 to d lie in the ball, at equal steps between the limits. ``votes`` is the
    number of labels in a ball, which sets how precise the mean label must be.

    ``out`` has shape (2, targets, centres), and receives the log radii and the mean labels.
    """
    deviation = 1 / math.sqrt(votes)  # At least the standard deviation of the labels' mean.
    log_radius = (limits[0] + limits[1]) / 2
    slope = float(d)
    for i in range(len(centres)):
        log_mass, mean_label = _evaluate(table, centres[i], log_chances, limits, log_radius)
        mass_change = label_change = 0.0  # Over the last step.
        true_label = math.copysign(1, centres[i, SIGNAL_COLUMN])
        for count in range(len(targets)):
            # Each search starts where the last ended, so the targets run up and down in turn.
            j = count if i % 2 else len(targets) - 1 - count
            low, high = -math.inf, limits[1]  # The bracket in log radius.
            label_correction = 0.0
            while True:
                residual = log_mass - targets[j]
                if log_radius <= limits[0] and residual > 0:
                    slope = d  # Even the least ball is too heavy, so the power law takes over.
                    break
                # A residual well within the last step is removed along that step's secant.
                close = abs(residual) < min(abs(mass_change), _INTERPOLATED_RESIDUAL)
                if close and abs(residual * label_change) < _INTERPOLATION_ERROR * deviation:
                    label_correction = residual * label_change / mass_change
                    break
                if abs(residual) < _TOLERANCE:
                    break
                # The vote may be surely right at the target too, since a change of the mass by some
                # share moves the mean label by at most twice that.
                if true_label * mean_label > _CERTAIN_VOTE * deviation + 2 * abs(residual):
                    break
                if residual > 0:
                    high = log_radius
                else:
                    low = log_radius
                if not high - low > _TOLERANCE:
                    residual = 0.0  # The bracket has closed, so this radius stands.
                    break

                trial = max(log_radius - residual / slope, limits[0])
                bracketed = low > -math.inf and high < limits[1]
                # Bisect if the last step changed the log mass by less than the residual it left.
                slow = bracketed and abs(mass_change) < abs(residual)
                if slow or not low < trial < high:
                    trial = (max(low, limits[0]) + high) / 2
                new_mass, new_label = _evaluate(table, centres[i], log_chances, limits, trial)
                mass_change = new_mass - log_mass
                label_change = new_label - mean_label
                slope = min(max(mass_change / (trial - log_radius), _LEAST_SLOPE), _GREATEST_SLOPE)
                log_radius, log_mass, mean_label = trial, new_mass, new_label
            out[0, j, i] = log_radius - residual / slope  # A last secant step, with no look-up.
            out[1, j, i] = min(max(mean_label - label_correction, -1.0), 1.0)
        # Successive centres are close together, so the next starts from this one's last radius.
        log_radius = min(max(out[0, j, i], limits[0]), limits[1])
