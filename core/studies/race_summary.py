"""Means and slopes of a race, from all its rows or from those that have arrived."""

import numpy as np
import pandas as pd
from scipy import stats

_SLOPE_TYPES = {
    "method": "str",
    **dict.fromkeys(["slope", "low", "high"], "float64"),
    **dict.fromkeys(["n_min", "n_max", "sizes"], "int64"),
}


def race_means(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each ``method`` and ``n``: ``repeats``, mean ``excess_risk`` and ``std_error``.

    ``low`` and ``high`` are the mean less and plus one standard error. After a single repeat
    the standard error is unknown, so it is NaN, and ``low`` and ``high`` are the mean.
    """
    needed = ["method", "n", "excess_risk"]
    if not isinstance(rows, pd.DataFrame) or (len(rows) and not set(needed) <= set(rows)):
        received = list(rows) if isinstance(rows, pd.DataFrame) else type(rows).__name__
        raise ValueError(f"rows must be a DataFrame with the columns {needed}; got {received}.")
    rows = rows.reindex(columns=needed).astype({"n": "int64", "excess_risk": "float64"})
    risks = rows.sort_values("n", kind="stable").groupby(["method", "n"], sort=False)["excess_risk"]
    means = risks.agg(repeats="size", excess_risk="mean", std_error="sem").reset_index()
    mean, error = means["excess_risk"], means["std_error"].fillna(0)
    return means.assign(low=(mean - error).clip(lower=0), high=mean + error)


def race_slopes(rows: pd.DataFrame) -> pd.DataFrame:
    """Each ``method``'s ``slope``, with a 95% interval from ``low`` to ``high``.

    The slope is that of the least-squares line through log mean risk against log n, with its
    sign turned so that it compares with a rate exponent. It describes the ``sizes`` values of n
    from ``n_min`` to ``n_max``, not the limit. The interval covers the sampling error of the
    means, by the delta method, and assumes no straight line. Risks are skewed, so it takes the
    cautious degrees of freedom, those of the size with the fewest repeats. It is approximate:
    for the tree, whose rare bad fits few repeats can miss, it covers about 90% of the time.

    A size counts once it has two repeats and a mean above 0, and a method once it has two sizes.
    """
    means = race_means(rows)
    usable = means[(means["repeats"] > 1) & (means["excess_risk"] > 0)]
    slopes = [
        (method, *_slope(curve), curve["n"].min(), curve["n"].max(), len(curve))
        for method, curve in usable.groupby("method", sort=False)
        if len(curve) > 1
    ]
    return pd.DataFrame(slopes, columns=list(_SLOPE_TYPES)).astype(_SLOPE_TYPES)


def _slope(curve: pd.DataFrame) -> tuple[float, float, float]:
    n, mean, error, repeats = curve[["n", "excess_risk", "std_error", "repeats"]].to_numpy().T
    centred = np.log(n) - np.log(n).mean()
    weights = centred / (centred @ centred)
    slope = -float(weights @ np.log(mean))
    half = float(stats.t.ppf(0.975, repeats.min() - 1) * np.linalg.norm(weights * error / mean))
    return slope, slope - half, slope + half
