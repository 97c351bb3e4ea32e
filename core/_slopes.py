"""The least-squares line behind every slope that the package reports, and its interval.

The line is unweighted. The slope is a linear function of the y, so its standard error follows from
theirs, whether or not the truth is a line. See docs/methods.md.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

_UPPER_QUANTILE = 0.975
"""The upper end of a two-sided 95% interval."""


class Fit(NamedTuple):
    """A line, and the standard error of its slope: floats for one line, arrays for several."""

    slope: Any
    intercept: Any
    std_error: Any


def fit_line(x: ArrayLike, y: ArrayLike, errors: ArrayLike = 0.0) -> Fit:
    """The unweighted least-squares line of y on x, along their last axis.

    ``errors`` are the standard errors of the y, which are taken to be independent. The slope's
    error comes from them, and not from the residuals. Without two distinct x, all is NaN.

    >>> [float(part) for part in fit_line([0, 1, 2], [1, 3, 5])]
    [2.0, 1.0, 0.0]
    """
    x = np.asarray(x, dtype=float)
    y = np.asarray(y, dtype=float)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean_x = x.sum(axis=-1) / x.shape[-1]  # np.mean would warn of an empty axis.
        mean_y = y.sum(axis=-1) / y.shape[-1]
        centred_x = x - mean_x[..., None]
        sum_of_squares = np.sum(centred_x**2, axis=-1)
        slope = np.sum(centred_x * (y - mean_y[..., None]), axis=-1) / sum_of_squares
        weighted_errors = centred_x * np.asarray(errors, dtype=float)
        std_error = np.linalg.norm(weighted_errors, axis=-1) / sum_of_squares
    return Fit(slope=slope, intercept=mean_y - slope * mean_x, std_error=std_error)


def fit_power(x: ArrayLike, y: ArrayLike, errors: ArrayLike = 0.0) -> Fit:
    """`fit_line` through log y against log x, so that y ≈ exp(intercept)·x^slope.

    ``errors`` are those of y. By the delta method, log y has the error errors/y. A y of 0 or less
    gives NaN.
    """
    y = np.asarray(y, dtype=float)
    y = np.where(y > 0, y, np.nan)
    log_x = np.log(np.asarray(x, dtype=float))
    return fit_line(log_x, np.log(y), errors=np.asarray(errors) / y)


def t_half_width(std_error: float, samples: int) -> float:
    """Half the width of a 95% Student's t interval, with samples − 1 degrees of freedom."""
    return stats.t.ppf(_UPPER_QUANTILE, df=samples - 1) * std_error
