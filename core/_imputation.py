"""Median imputation of missing values."""

import numpy as np

from ._arrays import Floats


def impute_medians(X: Floats, known: Floats) -> Floats:
    """X with each value that is not finite replaced by its column's median in ``known``.

    ``known`` has the same columns as X, and is usually its training rows. A column of 0 and 1 gets
    the commoner of the two, or 0 on a tie. A column with no known value gets 0. X is not changed.
    """
    missing = ~np.isfinite(X)
    result = X.copy() if missing.any() else X
    for column in np.flatnonzero(missing.any(axis=0)):
        values = known[np.isfinite(known[:, column]), column]
        median = np.median(values) if len(values) else 0.0
        is_binary = np.isin(values, (0, 1)).all()
        result[missing[:, column], column] = round(median) if is_binary else median
    return result
