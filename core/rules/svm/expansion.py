"""A decision function that is a sum of Gaussian kernels, one at each cell of a grid.

The kernel exp(−‖x − x′‖²/(2σ²)) is the product of a factor for x₁ and one for x₂. So such a sum
costs two products of small matrices, and the Gram matrix of all the cells is never formed.
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from ... import _checks
from ..._arrays import Floats, Ints
from ..cross_validation import row_blocks
from ..votes import vote

_LEAST_EXPONENT = -200.0
"""Smaller kernel values are raised to e⁻²⁰⁰. Their products would be subnormal, and very slow."""


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelExpansion:
    """The classifier sign f, with f(x) = offset + Σ coefficients[i, j]·k(x, cell (i, j)).

    Attributes
    ----------
    centres : the m coordinates of the cells' centres, which are the same along both axes.
    width : the kernel's σ.
    coefficients : an array of shape (m, m). The first index runs along x₁.
    offset : the constant term.
    converged : whether the solver that found the coefficients met its tolerance.
    """

    centres: Floats
    width: float
    coefficients: Floats
    offset: float
    converged: bool = True

    n_features_in_ = 2

    def __repr__(self) -> str:
        cells = len(self.centres)
        return f"<Gaussian SVM of width {self.width:.3g} on {cells} × {cells} cells>"

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of ``X``, which has shape (n, 2)."""
        points = _checks.points(X, self.n_features_in_)
        values = np.empty(len(points))
        with one_blas_thread():
            for block in row_blocks(len(points), values_per_row=len(self.centres)):
                along_x1, along_x2 = (self._factors(x) for x in points[block].T)
                values[block] = np.einsum("ij,ij->i", along_x1 @ self.coefficients, along_x2)
        return values + self.offset

    def predict(self, X: ArrayLike) -> Ints:
        """The label ±1 of each row of ``X``."""
        return vote(self.decision_function(X))

    def on_grid(self, coordinates: Floats) -> Floats:
        """f at all the points (coordinates[i], coordinates[j]), as a square array."""
        factors = self._factors(coordinates)
        return factors @ self.coefficients @ factors.T + self.offset

    def _factors(self, x: Floats) -> Floats:
        return axis_kernel(x, self.centres, self.width)


def axis_kernel(rows: Floats, columns: Floats, width: float) -> Floats:
    """The kernel's factor for one axis, between the coordinates ``rows`` and ``columns``."""
    exponents = np.subtract.outer(rows, columns) ** 2 * (-0.5 / width**2)
    return np.exp(np.maximum(exponents, _LEAST_EXPONENT))


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread. On matrices this small, more threads only spin."""
    return _thread_pools().limit(limits=1, user_api="blas")


_thread_pools = cache(ThreadpoolController)
