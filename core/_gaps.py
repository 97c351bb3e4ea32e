"""What fills a gap in a feature."""

import numpy as np

from ._arrays import Floats


def filled(X: Floats, known: Floats) -> Floats:
    """X with each value that is not finite replaced by its column's median in ``known``.

    A column of 0 and 1 gets the commoner, or 0 on a tie. So does one with no known value.
    """
    gaps = ~np.isfinite(X)
    result = X.copy() if gaps.any() else X
    for place in np.flatnonzero(gaps.any(axis=0)):
        values = known[np.isfinite(known[:, place]), place]
        middle = np.median(values) if len(values) else 0.0
        result[gaps[:, place], place] = round(middle) if np.isin(values, (0, 1)).all() else middle
    return result
