"""The least-squares line behind every slope that the package reports."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Fit(NamedTuple):
    """A line, and the standard error of its slope: floats for one line, arrays for several."""

    slope: Any
    intercept: Any
    std_error: Any


def fit_line(x: ArrayLike, y: ArrayLike, errors: ArrayLike = 0.0) -> Fit:
    """The unweighted least-squares line of y on x, along their last axis.

    The slope's error comes from the standard ``errors`` of independent y, and not from the
    residuals, so it holds whether or not the truth is a line. Without two distinct x, all is NaN.

    >>> [float(part) for part in fit_line([0, 1, 2], [1, 3, 5])]
    [2.0, 1.0, 0.0]
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean_x, mean_y = (values.sum(axis=-1) / values.shape[-1] for values in (x, y))
        centred = x - mean_x[..., None]
        spread = np.sum(centred**2, axis=-1)
        slope = np.sum(centred * (y - mean_y[..., None]), axis=-1) / spread
        error = np.linalg.norm(centred * np.asarray(errors, dtype=float), axis=-1) / spread
    return Fit(slope, mean_y - slope * mean_x, error)


def fit_power(x: ArrayLike, y: ArrayLike, errors: ArrayLike = 0.0) -> Fit:
    """`fit_line` through log y against log x, so that y ≈ exp(intercept)·x^slope.

    ``errors`` are those of y, carried over by the delta method. A y of 0 or less gives NaN.
    """
    y = np.asarray(y, dtype=float)
    y = np.where(y > 0, y, np.nan)
    return fit_line(np.log(np.asarray(x, dtype=float)), np.log(y), np.asarray(errors) / y)
