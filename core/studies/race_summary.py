"""Means and slopes of a race, from all its rows or from those that have arrived."""

import numpy as np
import pandas as pd
from scipy import stats

from .._columns import check_columns
from .._slopes import fit_power

_SLOPE_TYPES = {
    "method": "str",
    **dict.fromkeys(["slope", "low", "high"], "float64"),
    **dict.fromkeys(["n_min", "n_max", "sizes"], "int64"),
}


def race_means(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each ``method`` and ``n``: ``repeats``, mean ``excess_risk`` and ``std_error``.

    ``low`` and ``high`` are the mean less and plus one standard error. After a single repeat
    the standard error is unknown, so it is NaN, and ``low`` and ``high`` are the mean.

    ``resolved`` is False where an estimated risk is too small for its test points: the error of
    integration is then over a third of the mean. ``at_most`` is the mean plus two such errors.
    """
    needed = ["method", "n", "excess_risk"]
    if not (isinstance(rows, pd.DataFrame) and rows.empty):
        check_columns("rows", rows, needed)
    types = {"n": "int64", "excess_risk": "float64", "std_error": "float64"}
    rows = (
        rows.reindex(columns=[*needed, "std_error"]).astype(types).sort_values("n", kind="stable")
    )
    points = rows.assign(variance=rows["std_error"] ** 2).groupby(["method", "n"], sort=False)
    means = points["excess_risk"].agg(repeats="size", excess_risk="mean", std_error="sem")
    mean, error = means["excess_risk"], means["std_error"].fillna(0)
    blur = np.sqrt(points["variance"].sum()) / means["repeats"]
    return means.assign(
        low=(mean - error).clip(lower=0),
        high=mean + error,
        resolved=3 * blur <= mean,
        at_most=mean + 2 * blur,
    ).reset_index()


def race_slopes(rows: pd.DataFrame) -> pd.DataFrame:
    """Each ``method``'s ``slope``, with a 95% interval from ``low`` to ``high``.

    The slope is that of the least-squares line through log mean risk against log n, with its
    sign turned so that it compares with a rate exponent. It describes the ``sizes`` values of n
    from ``n_min`` to ``n_max``, not the limit. The interval covers the sampling error of the
    means, by the delta method, and assumes no straight line. Risks are skewed, so it takes the
    cautious degrees of freedom, those of the size with the fewest repeats. It is approximate:
    for the tree, whose rare bad fits few repeats can miss, it covers about 90% of the time.

    A size counts once it has two repeats and a mean above 0, and a method once it has two sizes.
    A slope ends before the first mean that is not ``resolved``, since the later ones that are
    would be those that came out high.
    """
    means = race_means(rows)
    means = means[means["repeats"] > 1]
    usable = means[means.groupby("method")["resolved"].cummin() & (means["excess_risk"] > 0)]
    slopes = [
        (method, *_slope(curve), curve["n"].min(), curve["n"].max(), len(curve))
        for method, curve in usable.groupby("method", sort=False)
        if len(curve) > 1
    ]
    return pd.DataFrame(slopes, columns=list(_SLOPE_TYPES)).astype(_SLOPE_TYPES)


def _slope(curve: pd.DataFrame) -> tuple[float, float, float]:
    n, mean, error, repeats = curve[["n", "excess_risk", "std_error", "repeats"]].to_numpy().T
    fit = fit_power(n, mean, error)
    half = stats.t.ppf(0.975, repeats.min() - 1) * fit.std_error
    return -fit.slope, -fit.slope - half, -fit.slope + half


def race_ranking(rows: pd.DataFrame) -> pd.DataFrame:
    """`race_means`, best first, at the largest n that the most methods have reached.

    ``behind`` says whether a method is clearly worse than the first: a 95% interval for their
    mean gap, on the samples that both have seen, lies above 0.
    """
    means = race_means(rows)
    if means.empty:
        return means.assign(behind=False)
    check_columns("rows", rows, ["repeat"])
    entered = means.groupby("n").size()
    n = entered.index[entered == entered.max()].max()
    ranking = means[means["n"] == n].sort_values("excess_risk", kind="stable", ignore_index=True)
    risks = rows[rows["n"] == n].pivot_table("excess_risk", "repeat", "method")
    gaps = risks[ranking["method"]].sub(risks[ranking["method"][0]], axis=0)
    clear = gaps.mean() > stats.t.ppf(0.975, gaps.count() - 1) * gaps.sem()
    return ranking.assign(behind=clear.to_numpy() & ranking["resolved"])
