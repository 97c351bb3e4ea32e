"""Calls of a user's η and density, with checks of what they return."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Floats
from .._errors import InputError

PlaneFunction = Callable[[Floats], ArrayLike]
"""Takes an array of shape (n, 2) to n numbers, or to one number for all rows."""

MAX_DENSITY = 1e290
"""A greater density could overflow when it is summed."""

_ETA_ROUNDING = 1e-12
"""How far rounding may take η outside [0, 1]."""

_MAX_TEST_ROWS, _MAX_TEST_VALUES = 2**16, 2**21
"""Limits on the array in `refuse_further_columns`. 2¹⁶ is one row for each cell of a mesh."""


def call(name: str, function: PlaneFunction, x1: Floats, x2: Floats) -> Floats:
    """Return ``function`` at each point, in the shape to which ``x1`` and ``x2`` broadcast.

    Raises an InputError, which calls the function ``name``, if the result has the wrong type or
    shape. Its values are not checked.
    """
    points = np.array(np.broadcast_arrays(x1, x2), dtype=float)
    X = points.reshape(2, -1).T
    if not len(X):
        return points[0]
    with np.errstate(all="ignore"):
        values = np.asarray(function(X))
    if values.dtype.kind not in "biuf" or values.shape not in {(), (len(X),), (len(X), 1)}:
        raise InputError(
            f"{name} must take X of shape (n, 2) and give n real numbers; for n = {len(X)} it gave "
            f"shape {values.shape} and type {values.dtype}."
        )
    values = np.broadcast_to(values.astype(float, copy=False).ravel(), len(X))
    return values.reshape(points.shape[1:])


def checked_signal(eta: PlaneFunction, x1: Floats, x2: Floats) -> Floats:
    """Return 2η − 1 at the points (x₁, x₂). Raises an InputError if η leaves [0, 1] there."""
    values = call("eta", eta, x1, x2)
    requirement = "eta must be a number from 0 to 1"
    _refuse_outside(values, x1, x2, requirement, low=-_ETA_ROUNDING, high=1 + _ETA_ROUNDING)
    return np.clip(2 * values - 1, -1, 1)


def checked_density(density: PlaneFunction | None, x1: Floats, x2: Floats) -> Floats:
    """Return the density, not normalised, at the points (x₁, x₂). None stands for the constant 1.

    Raises an InputError if it is negative, infinite or undefined there.
    """
    if density is None:
        return np.ones(np.broadcast(x1, x2).shape)
    values = call("density", density, x1, x2)
    requirement = "density must be finite and never negative"
    _refuse_outside(values, x1, x2, requirement, low=0, high=MAX_DENSITY)
    return values


def _refuse_outside(
    values: Floats, x1: Floats, x2: Floats, requirement: str, *, low: float, high: float
) -> None:
    """Raise an InputError that names the worst point, if a value is NaN or outside [low, high]."""
    if values.size and not low <= values.min() <= values.max() <= high:
        worst = np.argmax(np.maximum(low - values, values - high))
        at1, at2, value = (array.flat[worst] for array in np.broadcast_arrays(x1, x2, values))
        raise InputError(
            f"{requirement} all over the square, but at x1 = {at1:.4g}, x2 = {at2:.4g} it is "
            f"{_describe(value)}."
        )


def _describe(value: float) -> str:
    """Format a refused value. Close to 1 it gets enough digits to show that it is not 1."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return f"{value:.13g}" if abs(value - 1) < 1e-3 else f"{value:.4g}"


def refuse_further_columns(name: str, function: PlaneFunction, d: int) -> None:
    """Raise an InputError if ``function`` reads the columns beyond the first two.

    It does so if, on random points, it fails with two columns and works with ``d``, or gives other
    values with ``d``.
    """
    rows = min(_MAX_TEST_ROWS, _MAX_TEST_VALUES // d + 1)
    X = np.random.default_rng(seed=0).uniform(low=-1, high=1, size=(rows, d))
    with np.errstate(all="ignore"):
        try:
            with_all = np.asarray(function(X.copy()), dtype=float).ravel()
        except Exception:
            return  # It accepts two columns only, as `x1, x2 = X.T` does.
        try:
            with_two = np.asarray(function(X[:, :2].copy()), dtype=float).ravel()
        except (IndexError, ValueError, TypeError):
            with_two = None
    if with_two is None or (
        with_two.shape == with_all.shape
        and not np.allclose(with_two, with_all, atol=0, equal_nan=True)
    ):
        raise InputError(
            f"{name} depends on columns of X beyond the first two, but a CustomDistribution is a "
            "function of (x1, x2) alone. To use all the columns, subclass core.Distribution with "
            "eta, sample and bayes_risk. To leave the others irrelevant, read only X[:, :2]."
        )
