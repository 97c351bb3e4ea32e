"""The SVM on label counts, by the alternating direction method of multipliers (ADMM).

ADMM alternates between the hinge loss, which separates over the cells, and a kernel ridge
regression with equal weights on all cells. On a grid that regression is diagonal in the products of
the one-dimensional kernel's eigenvectors. So a step costs four small matrix products, whatever n
is, and nothing is factorised. See docs/methods.md.
"""

from functools import lru_cache

import numpy as np

from ..._arrays import Floats
from ..grid_sample import GridSample
from .expansion import KernelExpansion, axis_kernel

_NEGLIGIBLE_EFFECT = 1e-3
"""An eigenvector is left out if it could not change f by this much, in root mean square, even if
the labels all pulled its way. Noise and smooth signals pull on it far less."""

_SHORTEST_STAGE, _STAGE_SHARE = 25, 0.25
"""Between two checks lie at least 25 steps, and at least a quarter of the steps so far. So slow
progress is not mistaken for convergence."""

_PENALTY_FACTOR = 0.5
"""The penalty tends to this times the ratio of the dual's movement to the primal's. Empirical: a
larger one slows f where there are few points, and a smaller one slows it elsewhere."""

_ROUNDING = 1e-6
"""Changes of f below this are rounding error, in single precision."""


class ADMM:
    """The state of ADMM on one problem. `run` advances it, and `expansion` reads it."""

    def __init__(self, sample: GridSample, width: float, cost: float) -> None:
        self._centres, self._width = sample.centres, width
        cells = len(sample.centres)
        mean_count = sample.n / cells**2
        self._cell_cost = cost * mean_count

        eigenvalues, _ = _spectrum(tuple(sample.centres), width)
        largest_effects = self._cell_cost * eigenvalues[0] * eigenvalues
        rank = int(np.count_nonzero(largest_effects > _NEGLIGIBLE_EFFECT))
        eigenvalues, self._basis = _basis(tuple(sample.centres), width, max(rank, 1))
        self._eigenvalues = np.outer(eigenvalues, eigenvalues).ravel()
        sums = self._basis.sum(axis=0)
        self._constant = np.outer(sums, sums).ravel()  # The coordinates of the function 1.

        # The rows are those of `hinge_step`. Single precision doubles the speed.
        self._state = np.zeros((5, cells, cells), np.float32)
        self._state[0] = sample.positives / mean_count
        self._state[1] = sample.negatives / mean_count
        self._penalty = 1.0
        self._steps = 0
        self._converged = False
        self._primal = self._dual = np.zeros((cells, cells), np.float32)

    def run(self, max_steps: int, tolerance: float) -> bool:
        """Go on until f has converged or ``max_steps`` are passed in all. Return if it converged.

        It has, once f differs from its copy in the hinge loss, and from its value at the last
        check, by less than ``tolerance`` times its root mean square. The change is measured
        where |f| < 1, since that is where the decision boundary lies.
        """
        fitted, iterate, reflected = self._state[2:]
        while not self._converged and self._steps < max_steps:
            before = fitted.copy()
            self._advance(max(_SHORTEST_STAGE, int(_STAGE_SHARE * self._steps)))
            primal = (iterate + reflected) / 2
            dual = (iterate - primal) * self._penalty

            change, inside_margin = fitted - before, np.abs(primal) < 1
            errors = (fitted - primal, change, change[inside_margin])
            self._converged = max(map(_rms, errors)) < tolerance * _rms(fitted) + _ROUNDING

            primal_move, dual_move = _rms(primal - self._primal), _rms(dual - self._dual)
            self._primal, self._dual = primal, dual
            if not self._converged and self._steps > _SHORTEST_STAGE and primal_move * dual_move:
                balanced = _PENALTY_FACTOR * dual_move / primal_move
                self._penalty = (self._penalty * balanced) ** 0.5
                iterate[:] = primal + dual / self._penalty
                reflected[:] = primal - dual / self._penalty
        return self._converged

    def expansion(self) -> KernelExpansion:
        """The present f, from one more ridge regression in double precision."""
        basis = self._basis
        shrinkage, weight_in_offset, _ = self._smoother()
        target = (basis.T @ self._state[4] @ basis).ravel()
        offset = float(weight_in_offset @ target)
        # A coefficient is the shrunk coordinate over its eigenvalue, which may be 0.
        gain = self._penalty * self._cell_cost
        coordinates = (target - offset * self._constant) * gain / (1 + gain * self._eigenvalues)
        coordinates = np.where(shrinkage > 0, coordinates, 0).reshape(basis.shape[1], -1)
        return KernelExpansion(
            centres=self._centres,
            width=self._width,
            coefficients=basis @ coordinates @ basis.T,
            offset=offset,
            converged=bool(self._converged),
        )

    def _smoother(self) -> Floats:
        """The ridge regression at the present penalty, as `ridge_step` takes it."""
        signal_to_noise = self._penalty * self._cell_cost * self._eigenvalues
        per_offset = self._constant / (1 + signal_to_noise)
        weight_in_offset = per_offset / (per_offset @ self._constant)
        return np.array([signal_to_noise / (1 + signal_to_noise), weight_in_offset, per_offset])

    def _advance(self, steps: int) -> None:
        from ._grid_kernels import hinge_step, ridge_step

        basis = self._basis.astype(np.float32, order="C")
        transposed = basis.T.copy()
        smoother = self._smoother().astype(np.float32)
        state = self._state.reshape(len(self._state), -1)
        fitted, _, reflected = self._state[2:]
        half_transformed = np.empty_like(transposed)
        coordinates = np.empty((len(transposed), len(transposed)), np.float32)
        flat_coordinates, step = coordinates.ravel(), 1 / self._penalty
        for _ in range(steps):
            hinge_step(state, step)
            transposed.dot(reflected, half_transformed)
            half_transformed.dot(basis, coordinates)
            ridge_step(flat_coordinates, smoother)
            coordinates.dot(transposed, half_transformed)
            basis.dot(half_transformed, fitted)
        self._steps += steps


@lru_cache(maxsize=16)
def _spectrum(centres: tuple[float, ...], width: float) -> tuple[Floats, Floats]:
    """The falling eigenvalues of the kernel's Gram matrix on one axis, and its eigenvectors."""
    points = np.array(centres)
    eigenvalues, eigenvectors = np.linalg.eigh(axis_kernel(points, points, width))
    return eigenvalues[::-1], eigenvectors[:, ::-1]


@lru_cache(maxsize=16)
def _basis(centres: tuple[float, ...], width: float, rank: int) -> tuple[Floats, Floats]:
    """The first ``rank`` eigenvalues and eigenvectors, and one more vector with the eigenvalue 0.

    With that vector the basis spans the constants exactly, as the offset needs.
    """
    eigenvalues, eigenvectors = _spectrum(centres, width)
    basis, _ = np.linalg.qr(np.column_stack([eigenvectors[:, :rank], np.ones(len(centres))]))
    return np.append(eigenvalues[:rank], 0)[: len(centres)], basis


def _rms(values: Floats) -> float:
    """The root mean square, or 0 if there are no values."""
    return float(np.vdot(values, values) / max(values.size, 1)) ** 0.5
