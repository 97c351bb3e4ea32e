"""Checks of the arguments of public calls.

Each raises `InputError` with the parameter's name, its range and the value received. Most return
the value converted to the type that the caller needs, and the caller goes on with that.
"""

import math
import reprlib
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats
from ._errors import InputError

T = TypeVar("T")

MAX_N = 10**15
"""The largest sample size of an expected risk. Floats hold every integer up to 2⁵³ ≈ 9·10¹⁵."""

MAX_D = 100
"""The largest dimension of an expected risk."""

MAX_ARRAY_VALUES = 500_000_000
"""The most numbers (4 GB of float64) that one call will allocate in one array."""

CUBE_TOLERANCE = 1e-9
"""A scaler's rounding may put a point this far outside [−1, 1]."""

_WHOLE_NUMBER_TOLERANCE = 1e-13
"""The relative distance from an integer within which a float counts as that integer.

`numpy.logspace` and `numpy.geomspace` miss whole numbers up to `MAX_N` by a few parts in 10¹⁵.
"""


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
        above_low = x > low if left == "(" else x >= low
        below_high = x < high if right == ")" else x <= high
        if above_low and below_high:
            return x
    interval = f"{left}{low:g}, {high:g}{right}"
    raise InputError(f"{name} must be a number in {interval}; got {value!r}.")


def whole_number(value: Any) -> int | None:
    """The integer that ``value`` is, up to rounding error, or None if it is not one.

    >>> [whole_number(value) for value in (3, 1e6, 999.9999999999999, 2.5, True, "3")]
    [3, 1000000, 1000, None, None, None]
    """
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and math.isfinite(value):
        nearest = round(float(value))
        if math.isclose(value, nearest, rel_tol=_WHOLE_NUMBER_TOLERANCE):
            return nearest
    return None


def integer(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return ``value`` as an int from ``low`` to ``high``. A whole float such as 1e6 counts."""
    whole = whole_number(value)
    if whole is not None and low <= whole <= high:
        return whole
    allowed = f"of at least {low}" if math.isinf(high) else f"from {low} to {int(high)}"
    raise InputError(f"{name} must be an integer {allowed}; got {value!r}.")


def nonempty_list(name: str, values: Iterable[T], what: str) -> list[T]:
    """Return ``values`` as a list. Refuse a single value, a string and an empty collection.

    ``what`` names one item in the message, as in "ns must be a list of at least one sample size".
    """
    items = list(values) if np.iterable(values) and not isinstance(values, str) else []
    if not items:
        raise InputError(f"{name} must be a list of at least one {what}; got {values!r}.")
    return items


def sample_size(n: Any) -> int:
    """Return ``n`` as an int from 1 to `MAX_N`."""
    return integer("n", n, low=1, high=MAX_N)


def sample_sizes(ns: Iterable[Any]) -> list[int]:
    """Return ``ns`` as a list of at least one `sample_size`."""
    return [sample_size(n) for n in nonempty_list("ns", ns, what="sample size")]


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
    return (
        number(f"{name}[0]", first, low=-1, high=1, ends=ends),
        number(f"{name}[1]", second, low=-1, high=1, ends=ends),
    )


def numbers(name: str, values: ArrayLike, wanted: str = "numbers") -> Floats:
    """Return ``values`` as an array of floats. ``wanted`` describes it in the error message."""
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {wanted}; got {reprlib.repr(values)}.") from None


def labels(y: ArrayLike, n: int) -> NDArray[Any]:
    """Return ``y`` as an array with one label for each of ``n`` rows."""
    requirement = f"y must have shape ({n},), one label for each row"
    try:
        array = np.asarray(y)
    except ValueError:
        raise InputError(f"{requirement}; got rows of different lengths.") from None
    if array.shape != (n,):
        raise InputError(f"{requirement}; got {array.shape}.")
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
    """Refuse points outside [−1, 1]^d. ``remedy`` is added to the message."""
    for extreme in (X.min(), X.max()):
        if abs(extreme) > 1 + CUBE_TOLERANCE:
            raise InputError(f"X must lie in the cube [-1, 1]^d; got {float(extreme)!r}.{remedy}")


def fits_in_memory(what: str, values: float, remedy: str, limit: int = MAX_ARRAY_VALUES) -> None:
    """Refuse, before allocating it, an array of more than ``limit`` values."""
    if values > limit:
        raise InputError(f"{what} needs {values:.3g} values, and the limit is {limit:,}. {remedy}")


def jobs(n_jobs: Any) -> int:
    """Return the number of processes as an int: at least 1, or −1 for one on every core."""
    whole = whole_number(n_jobs)
    if whole is None or whole == 0 or whole < -1:
        raise InputError(
            f"n_jobs must be an integer of at least 1, or -1 for every core; got {n_jobs!r}."
        )
    return whole
