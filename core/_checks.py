"""Argument checks. Every refusal gives the parameter, its range and the value received."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats
from ._errors import InputError

MAX_ARRAY_VALUES = 500_000_000
"""The most numbers (4 GB of float64) that one call will allocate in one array."""

CUBE_TOLERANCE = 1e-9
"""A scaler's rounding may put a point this far outside [−1, 1]."""


def number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, ends: str = "[]"
) -> float:
    """Return ``value`` as a finite float between ``low`` and ``high``.

    ``ends`` is "[]", "(]", "[)" or "()", as an interval is written.
    """
    left = "(" if math.isinf(low) else ends[0]
    right = ")" if math.isinf(high) else ends[1]
    if isinstance(value, Real) and not isinstance(value, bool):
        x = float(value)
        if (x > low if left == "(" else x >= low) and (x < high if right == ")" else x <= high):
            return x
    interval = f"{left}{low:g}, {high:g}{right}"
    raise InputError(f"{name} must be a number in {interval}; got {value!r}.")


def integer(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return ``value`` as an int from ``low`` to ``high``. A whole float such as 1e6 counts."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if whole and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    allowed = f"of at least {low}" if math.isinf(high) else f"from {low} to {int(high)}"
    raise InputError(f"{name} must be an integer {allowed}; got {value!r}.")


def one_of(name: str, value: Any, options: Collection[Any]) -> None:
    """Refuse a value that is not among ``options``."""
    if value not in list(options):
        raise InputError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def planar_point(name: str, value: Any, ends: str = "[]") -> tuple[float, float]:
    """Return ``value`` as a point of the square [−1, 1]²."""
    try:
        first, second = value
    except (TypeError, ValueError):
        raise InputError(f"{name} must be two numbers in [-1, 1]; got {value!r}.") from None
    return number(f"{name}[0]", first, -1, 1, ends), number(f"{name}[1]", second, -1, 1, ends)


def numbers(name: str, values: ArrayLike, wanted: str = "numbers") -> Floats:
    """Return ``values`` as an array of floats. ``wanted`` words the refusal of anything else."""
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {wanted}; got {reprlib.repr(values)}.") from None


def labels(y: ArrayLike, n: int) -> NDArray[Any]:
    """Return ``y`` as an array with one label for each of ``n`` rows."""
    demand = f"y must have shape ({n},), one label for each row"
    try:
        array = np.asarray(y)
    except ValueError:
        raise InputError(f"{demand}; got rows of different lengths.") from None
    if array.shape != (n,):
        raise InputError(f"{demand}; got {array.shape}.")
    if missing := pd.isna(array).sum():
        raise InputError(f"y must have no missing labels; got {missing}.")
    return array


def points(X: ArrayLike, d: int) -> Floats:
    """Return ``X`` as a finite array with at least one row, and ``d`` columns."""
    array = numbers("X", X, f"an array of numbers with shape (n, {d})")
    if array.ndim != 2 or array.shape[0] == 0 or array.shape[1] != d:
        raise InputError(f"X must have shape (n, {d}) with n ≥ 1; got shape {array.shape}.")
    if not np.isfinite(array).all():
        raise InputError(f"X must be finite; got {array[~np.isfinite(array)][0]}.")
    return array


def in_cube(X: Floats, remedy: str = "") -> None:
    """Refuse points outside [−1, 1]^d."""
    for extreme in (X.min(), X.max()):
        if abs(extreme) > 1 + CUBE_TOLERANCE:
            raise InputError(f"X must lie in the cube [-1, 1]^d; got {float(extreme)!r}.{remedy}")


def fits_in_memory(what: str, values: float, remedy: str, limit: int = MAX_ARRAY_VALUES) -> None:
    """Refuse, before allocating it, an array of more than ``limit`` values."""
    if values > limit:
        raise InputError(f"{what} needs {values:.3g} values, and the limit is {limit:,}. {remedy}")


def jobs(n_jobs: int) -> None:
    if not isinstance(n_jobs, Integral) or isinstance(n_jobs, bool) or n_jobs == 0 or n_jobs < -1:
        raise InputError(
            f"n_jobs must be an integer of at least 1, or -1 for every core; got {n_jobs!r}."
        )
