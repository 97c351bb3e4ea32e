"""Fit the Gaussian SVM with the hinge loss to label counts, at a cost that does not depend on n.

It minimises ½‖f‖² + C·Σ [N₊·(1 − f)₊ + N₋·(1 + f)₊] over the cells, with a free offset. That is
the problem that scikit-learn's SVC solves on the rounded points.

Two solvers share the work. ADMM is quick where many points violate the margin, as with noisy
labels. It is slow where few do, and there the active-set method is quick.
"""

import numpy as np

from ... import _checks
from ..._arrays import Floats
from ..grid_sample import GridSample
from .active_set import solve_by_active_set
from .admm import ADMM
from .expansion import KernelExpansion, one_blas_thread

_FEW_POINTS, _MANY_POINTS = 150, 500
"""Working sets on which the active-set method takes about 5 ms and 50 ms."""

_STAGES = ((250, _FEW_POINTS), (600, _MANY_POINTS), (2000, 2 * _MANY_POINTS))
"""The solvers take turns, with rising limits: on ADMM's steps so far, and on the working set."""

_SPARSE_COUNT, _COARSE_CELLS = 0.25, 64
"""ADMM is slow on a grid with more than 64 cells along a side and under ¼ of a point in each."""


def fit_counts(
    sample: GridSample, width: float, C: float, tolerance: float | None = None
) -> KernelExpansion:
    """The SVM with the kernel exp(−‖x − x′‖²/(2·width²)) and the cost ``C`` of each point's loss.

    ``tolerance`` is that of `ADMM.run`. The default moves a mean risk by a few per cent at most.
    """
    width = _checks.number("width", width, low=0, ends="(]")
    cost = _checks.number("C", C, low=0, ends="(]")
    if tolerance is None:
        tolerance = _default_tolerance(width, sample.n)
    zeros = np.zeros(sample.positives.shape)
    if not (sample.positives.any() and sample.negatives.any()):
        label = -1.0 if sample.negatives.any() else 1.0
        return KernelExpansion(
            centres=sample.centres, width=width, coefficients=zeros, offset=label
        )

    def exactly(guess: Floats, max_points: int) -> KernelExpansion | None:
        return solve_by_active_set(sample, width, cost, guess, max_points)

    with one_blas_thread():
        exact = None
        if np.count_nonzero(sample.positives) + np.count_nonzero(sample.negatives) <= _FEW_POINTS:
            exact = exactly(zeros, _FEW_POINTS)
        elif len(zeros) > _COARSE_CELLS and sample.n < _SPARSE_COUNT * zeros.size:
            coarse = fit_counts(sample.coarsened(shifted=False), width, cost, tolerance)
            exact = exactly(coarse.on_grid(sample.centres), _MANY_POINTS)
        if exact:
            return exact

        admm = ADMM(sample, width, cost)
        for max_steps, max_points in _STAGES:
            if admm.run(max_steps, tolerance):
                break
            if exact := exactly(admm.expansion().on_grid(sample.centres), max_points):
                return exact
        return admm.expansion()


def _default_tolerance(width: float, n: int) -> float:
    """A small share of f's variation from sample to sample. The numbers are empirical.

    That variation is large for a narrow kernel. For a wide one it falls like 1/√n.
    """
    if width > 1:
        return float(np.clip(0.3 / n**0.5, 1e-4, 1e-3))
    return 3e-3 if width < 0.15 else 1e-3
