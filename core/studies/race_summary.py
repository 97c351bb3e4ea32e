"""Means and slopes of a race, from all its rows or from those that have arrived."""

import numpy as np
import pandas as pd
from scipy import stats

from .._columns import check_columns, check_distinct
from .._errors import InputError
from .._slopes import fit_power

_LEVEL_WITHIN = 1.25
"""Two methods are level if neither's mean risk can be more than this many times the other's."""

_MEANS = ["repeats", "std_error", "low", "high", "resolved", "at_most"]
_LABELS = ["name", "colour", "distribution"]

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

    The rows' ``name``, ``colour`` and ``distribution`` are kept, and a table of means is returned
    as it is. Races with different seeds may be joined. Rows that would average one method over two
    distributions, or count a sample twice, are refused.
    """
    needed = ["method", "n", "excess_risk"]
    if not (isinstance(rows, pd.DataFrame) and rows.empty):
        check_columns("rows", rows, needed)
        _check_not_pooled(rows)
    if _are_means(rows):
        check_columns("rows", rows, [*needed, *_MEANS])
        return rows.sort_values("n", kind="stable", ignore_index=True)
    labels = [name for name in _LABELS if name in rows]
    rows = rows.reindex(columns=[*needed, "std_error", *labels])
    try:
        rows = rows.astype({"n": "int64", "excess_risk": "float64", "std_error": "float64"})
    except (TypeError, ValueError) as cause:
        raise InputError(f"n, excess_risk and std_error must hold numbers: {cause}.") from None
    rows = rows.sort_values("n", kind="stable")
    points = rows.assign(variance=rows["std_error"] ** 2).groupby(["method", "n"], sort=False)
    means = points["excess_risk"].agg(repeats="size", excess_risk="mean", std_error="sem")
    mean, error = means["excess_risk"], means["std_error"].fillna(0)
    blur = np.sqrt(points["variance"].sum()) / means["repeats"]
    return means.assign(
        low=(mean - error).clip(lower=0),
        high=mean + error,
        resolved=3 * blur <= mean,
        at_most=mean + 2 * blur,
        **{name: points[name].first() for name in labels},
    ).reset_index()


def _are_means(rows: pd.DataFrame) -> bool:
    return "repeats" in rows


def _sample_keys(rows: pd.DataFrame) -> list[str]:
    """The columns that tell one sample from another of its size."""
    return [name for name in ("repeat", "sample_seed") if name in rows]


def _check_not_pooled(rows: pd.DataFrame) -> None:
    apart = "Summarise each race by itself, or give the method another name in each."
    if "distribution" in rows:
        counts = rows.groupby("method")["distribution"].nunique()
        if counts.max() > 1:
            raise InputError(
                f"rows has the method {counts.idxmax()!r} on {counts.max()} different "
                f"distributions. {apart}"
            )
    if _are_means(rows) or _sample_keys(rows):
        check_distinct("rows", rows, ["method", "n", *_sample_keys(rows)], apart)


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

    ``rows`` are those of `race`, or their `race_means`.
    """
    means = race_means(rows)
    numbered = "repeat" in rows and pd.api.types.is_integer_dtype(rows["repeat"])
    if len(means) == len(rows) > 1 and not (numbered or _are_means(rows)):
        raise InputError(
            "rows has one risk for each method and n, without the spread that an interval needs. "
            "Give the rows of race, or their race_means."
        )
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

    ``ratio`` is a method's mean risk over the first's, on the samples that both have seen. Its
    approximate 95% interval runs from ``ratio_low`` to ``ratio_high``. ``verdict`` is one of:

    - "first".
    - "behind": the interval lies above 1. The column ``behind`` says the same as True or False.
    - "level": the interval holds 1, and neither risk can be more than 1.25 times the other.
    - "too few samples": the interval is wider than that.
    - "unresolved": the method's risk is too small for its test points.

    A first that is not ``resolved`` counts with its ``at_most``. Risks are skewed, so with few
    samples the interval covers the true ratio 90 to 95% of the time.
    """
    means = race_means(rows)
    if _are_means(rows):
        raise InputError("A ranking compares sample by sample. Give the rows of race, not means.")
    if means.empty:
        return means.assign(ratio=1.0, ratio_low=1.0, ratio_high=1.0, verdict="", behind=False)
    check_columns("rows", rows, ["repeat"])
    if "distribution" in rows and rows["distribution"].nunique() > 1:
        raise InputError("rows has races on different distributions. Rank each by itself.")
    entered = means.groupby("n").size()
    n = entered.index[entered == entered.max()].max()
    ranking = means[means["n"] == n].sort_values("excess_risk", kind="stable", ignore_index=True)
    risks = rows[rows["n"] == n].pivot(
        index=_sample_keys(rows), columns="method", values="excess_risk"
    )
    first = ranking.iloc[0]
    doubt = 0 if first["resolved"] else first["at_most"] - first["excess_risk"]
    best = risks[first["method"]] + doubt
    ratio, low, high = np.transpose([_ratio(risks[key], best) for key in ranking["method"]])
    ratio[0] = low[0] = high[0] = 1
    verdict = np.select(
        [
            ranking.index == 0,
            ~ranking["resolved"],
            low > 1,
            first["resolved"] & (low >= 1 / _LEVEL_WITHIN) & (high <= _LEVEL_WITHIN),
        ],
        ["first", "unresolved", "behind", "level"],
        default="too few samples",
    )
    return ranking.assign(
        ratio=ratio, ratio_low=low, ratio_high=high, verdict=verdict, behind=verdict == "behind"
    )


def _ratio(risks: pd.Series, best: pd.Series) -> tuple[float, float, float]:
    """The ratio of two paired means, with a t interval for its logarithm by the delta method.

    A risk's spread grows with its mean. An interval for the difference would take all its width
    from the worse method, and could hold 0 however far behind that method is.
    """
    shared = risks.notna() & best.notna()
    risks, best = risks[shared], best[shared]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = 1.0 if risks.mean() == best.mean() else np.divide(risks.mean(), best.mean())
    if len(risks) < 2:
        return ratio, 0, np.inf
    # Risks that are all 0 have no spread.
    relative = [one / one.mean() if one.mean() else one + 1 for one in (risks, best)]
    factor = np.exp(stats.t.ppf(0.975, len(risks) - 1) * (relative[0] - relative[1]).sem())
    if np.isinf(ratio) and not (risks > 0).all():  # The two tie at 0 on some samples.
        return ratio, 0, np.inf
    return ratio, ratio / factor, ratio * factor
