"""The SVM on label counts, solved exactly where it has few support vectors.

A *point* here is a cell and a label with a count above 0. One beyond the margin has no loss, and
no effect on the solution. So the dual problem is solved on a working set of the points with the
least margins, and those that then violate their margin join the set, until there are none.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ..._arrays import Floats
from ..grid_sample import GridSample
from .expansion import KernelExpansion, axis_kernel

_SPARE_POINTS = 60
"""So many points join the working set at a time. More would cost more than the rounds they save."""

_TOLERANCE = 1e-5
"""Of the margins, and of the duality gap as a share of the sum of the dual variables."""

_MAX_NEWTON_STEPS = 60
"""The interior-point method takes 10 to 30, unless rounding error keeps it from its tolerance."""

_STEP_FRACTION = 0.99
"""A step goes this share of the way to the nearest bound, as is usual."""

_JITTER = 1e-13
"""Added to the diagonal of Newton's matrix. Rounding leaves a Gram matrix slightly indefinite."""


def solve_by_active_set(
    sample: GridSample, width: float, cost: float, guess: Floats, max_points: int
) -> KernelExpansion | None:
    """The SVM, or None if it needs more than ``max_points`` in the working set.

    ``guess`` is an approximation of f on the cells, and chooses the first working set. The sample
    must have both labels.
    """
    counts = np.array([sample.positives, sample.negatives])
    is_negative, i, j = np.nonzero(counts)
    labels, bounds = np.where(is_negative, -1.0, 1.0), cost * counts[is_negative, i, j]
    gram = axis_kernel(sample.centres, sample.centres, width)

    margins = labels * guess[i, j]
    is_working = margins < 1
    for label in (-1, 1):
        is_working[np.where(labels == label, margins, np.inf).argmin()] = True
    while np.count_nonzero(is_working) <= max_points:
        is_working[np.argsort(np.where(is_working, np.inf, margins))[:_SPARE_POINTS]] = True
        rows, columns, signs = i[is_working], j[is_working], labels[is_working]
        hessian = gram[rows][:, rows] * gram[columns][:, columns] * np.outer(signs, signs)
        if (solution := _solve_dual(hessian, signs, bounds[is_working])) is None:
            break
        alpha, offset = solution
        coefficients = np.zeros(gram.shape)
        np.add.at(coefficients, (rows, columns), signs * alpha)
        margins = labels * ((gram @ coefficients @ gram)[i, j] + offset)
        if (is_working | (margins > 1 - _TOLERANCE)).all():
            return KernelExpansion(
                centres=sample.centres, width=width, coefficients=coefficients, offset=offset
            )
    return None


def _solve_dual(hessian: Floats, labels: Floats, bounds: Floats) -> tuple[Floats, float] | None:
    """Minimise ½·αᵀ·hessian·α − Σα subject to 0 ≤ α ≤ bounds and Σ labels·α = 0.

    It is Mehrotra's predictor-corrector method. Returns α and the offset, which is the multiplier
    of the equality, or None if the method fails.
    """
    # Row 0 is for α's lower bounds, and row 1 for its upper bounds.
    slacks = np.array([bounds, bounds]) / 2
    multipliers = np.ones_like(slacks)
    offset = 0.0
    for _ in range(_MAX_NEWTON_STEPS):
        alpha = slacks[0]
        residual = hessian @ alpha + offset * labels - 1 - multipliers[0] + multipliers[1]
        products = slacks * multipliers
        gap = products.sum()
        rounding = np.finfo(float).eps * alpha.sum()
        if max(gap / alpha.sum(), np.abs(residual).max() - rounding) < _TOLERANCE:
            return alpha, offset
        newton = _newton_solver(hessian, labels, slacks, multipliers, residual)
        if newton is None:
            break
        d_slacks, d_multipliers, _, length = newton(-products)
        predicted = np.vdot(slacks + length * d_slacks, multipliers + length * d_multipliers)
        target = (predicted / gap) ** 3 * gap / products.size
        d_slacks, d_multipliers, d_offset, length = newton(
            target - products - d_slacks * d_multipliers
        )
        slacks += length * d_slacks
        multipliers += length * d_multipliers
        offset += length * d_offset
    return None


_Step = tuple[Floats, Floats, float, float]
"""The changes of the slacks, the multipliers and the offset, and the share of them to take."""


def _newton_solver(
    hessian: Floats, labels: Floats, slacks: Floats, multipliers: Floats, residual: Floats
) -> Callable[[Floats], _Step] | None:
    """The map from a wanted change of slacks·multipliers to Newton's step, or None if singular."""
    matrix = hessian.copy()
    matrix.flat[:: len(matrix) + 1] += (multipliers / slacks).sum(axis=0) + _JITTER
    factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return None
    per_offset, _ = dpotrs(factor, labels, lower=True)

    def step(change: Floats) -> _Step:
        scaled = change / slacks
        d_alpha, _ = dpotrs(factor, scaled[0] - scaled[1] - residual, lower=True)
        d_offset = float(labels @ (slacks[0] + d_alpha) / (labels @ per_offset))
        d_alpha -= d_offset * per_offset
        d_slacks = np.array([d_alpha, -d_alpha])
        relative = d_slacks / slacks
        d_multipliers = scaled - multipliers * relative
        steepest_fall = -min(relative.min(), (d_multipliers / multipliers).min())
        return (
            d_slacks,
            d_multipliers,
            d_offset,
            _STEP_FRACTION / max(steepest_fall, _STEP_FRACTION),
        )

    return step
