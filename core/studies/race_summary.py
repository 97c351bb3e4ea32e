"""The means, slopes and ranking of a race, from all its rows or from those that have arrived.

A slope is that of the least-squares line of log mean risk on log n. Two methods are compared by the
ratio of their mean risks on the same samples. Both get an approximate 95% Student's t interval,
with a standard error from the delta method. See docs/methods.md.

A race over named distributions is summarised for each of them by itself.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from .._errors import InputError
from .._slopes import fit_power, t_half_width
from .method_columns import METHOD_COLUMNS
from .named_distributions import for_each_name, has_names

_EQUIVALENCE_RATIO = 1.25
"""Two methods are level if the interval of their ratio lies between 1/1.25 and 1.25.

These are the customary limits of an equivalence test for a ratio of means.
"""

_RESOLVED_ERRORS = 3
"""A mean is resolved if it is at least this many standard errors of its integration above 0."""

_UPPER_BOUND_ERRORS = 2
"""``at_most`` lies this many of them above the mean, as the end of a 95% interval does."""

_RISK_COLUMNS = ["method", "n", "excess_risk"]
_SUMMARY_COLUMNS = ["repeats", "std_error", "low", "high", "resolved", "at_most"]

_SLOPE_TYPES = {
    "method": "str",
    "slope": "float64",
    "low": "float64",
    "high": "float64",
    "n_min": "int64",
    "n_max": "int64",
    "sizes": "int64",
}


class _Estimate(NamedTuple):
    """A value and the ends of its 95% interval."""

    value: float
    low: float
    high: float


def race_means(rows: pd.DataFrame) -> pd.DataFrame:
    """Average a race's risks over its repeats.

    Parameters
    ----------
    rows : the rows of `race`. Races with different seeds may be joined. Rows that would average
        one method over two distributions, or count a sample twice, are refused. A table of means
        is returned as it is.

    Returns
    -------
    A DataFrame with a row for each ``method`` and ``n``. Its other columns are:

    - ``repeats``, the mean ``excess_risk``, and its ``std_error``, which is NaN after one repeat.
    - ``low`` and ``high``: the mean less and plus one standard error, if there is one.
    - ``resolved``: False where an estimated risk is too small for its test points. The standard
      error of the integration is then over a third of the mean.
    - ``at_most``: the mean plus two standard errors of the integration.
    - The columns that describe the method and the distribution, if the rows have them.
    """
    if has_names(rows):
        return for_each_name(race_means, rows)
    if not (isinstance(rows, pd.DataFrame) and rows.empty):
        check_columns("rows", rows, _RISK_COLUMNS)
        check_not_pooled(rows)
    if _are_means(rows):
        check_columns("rows", rows, [*_RISK_COLUMNS, *_SUMMARY_COLUMNS])
        return rows.sort_values("n", kind="stable", ignore_index=True)
    labels = [name for name in (*METHOD_COLUMNS, "distribution") if name in rows]
    rows = rows.reindex(columns=[*_RISK_COLUMNS, "std_error", *labels])
    try:
        rows = rows.astype({"n": "int64", "excess_risk": "float64", "std_error": "float64"})
    except (TypeError, ValueError) as cause:
        raise InputError(f"n, excess_risk and std_error must hold numbers: {cause}.") from None
    rows = rows.sort_values("n", kind="stable")
    groups = rows.assign(variance=rows["std_error"] ** 2).groupby(["method", "n"], sort=False)
    means = groups["excess_risk"].agg(repeats="size", excess_risk="mean", std_error="sem")
    mean = means["excess_risk"]
    sampling_error = means["std_error"].fillna(0)
    integration_error = np.sqrt(groups["variance"].sum()) / means["repeats"]
    return means.assign(
        low=(mean - sampling_error).clip(lower=0),
        high=mean + sampling_error,
        resolved=_RESOLVED_ERRORS * integration_error <= mean,
        at_most=mean + _UPPER_BOUND_ERRORS * integration_error,
        **{name: groups[name].first() for name in labels},
    ).reset_index()


def _are_means(rows: pd.DataFrame) -> bool:
    return "repeats" in rows


def _sample_keys(rows: pd.DataFrame) -> list[str]:
    """The columns that tell one sample from another of its size."""
    return [name for name in ("repeat", "sample_seed") if name in rows]


def check_not_pooled(rows: pd.DataFrame) -> None:
    """Refuse rows that have one method on two distributions, or twice on one sample."""
    remedy = "Summarise each by itself, or run one study over a dict of distributions."
    if "distribution" in rows:
        counts = rows.groupby("method")["distribution"].nunique()
        if counts.max() > 1:
            raise InputError(
                f"rows has the method {counts.idxmax()!r} on {counts.max()} different "
                f"distributions. {remedy}"
            )
    if _are_means(rows) or _sample_keys(rows):
        check_distinct("rows", rows, ["method", "n", *_sample_keys(rows)], remedy)


def race_slopes(rows: pd.DataFrame) -> pd.DataFrame:
    """How fast each method's mean excess risk falls with n.

    The slope b fits risk ≈ c·n^(−b), so it compares with a rate exponent. It describes the sizes
    that were run, not the limit. Its interval covers the sampling error of the means, and assumes
    no straight line. It is approximate: for the tree, whose rare bad fits a few repeats can miss,
    it covers about 90% of the time.

    A size counts once it has two repeats and a mean above 0, and a method once it has two sizes.
    A slope ends before the first mean that is not ``resolved``, since any later ones that are
    would be those that came out high.

    Parameters
    ----------
    rows : the rows of `race`, or their `race_means`.

    Returns
    -------
    A DataFrame with a row for each ``method``: its ``slope``, a 95% interval from ``low`` to
    ``high``, and the number of ``sizes`` from ``n_min`` to ``n_max`` that it is fitted on. It
    keeps the columns that describe the method, such as ``guarantee``, if the rows have them.
    """
    if has_names(rows):
        return for_each_name(race_slopes, rows)
    means = race_means(rows)
    has_repeat_numbers = "repeat" in rows and pd.api.types.is_integer_dtype(rows["repeat"])
    if len(means) == len(rows) > 1 and not (has_repeat_numbers or _are_means(rows)):
        raise InputError(
            "rows has one risk for each method and n, without the spread that an interval needs. "
            "Give the rows of race, or their race_means."
        )
    means = means[means["repeats"] > 1]
    resolved_so_far = means.groupby("method")["resolved"].cummin()
    usable = means[resolved_so_far & (means["excess_risk"] > 0)]
    kept = [name for name in METHOD_COLUMNS if name in means]
    slopes = []
    for method, curve in usable.groupby("method", sort=False):
        if len(curve) > 1:
            sizes = (curve["n"].min(), curve["n"].max(), len(curve))
            slopes.append((method, *_slope(curve), *sizes, *(curve[one].iloc[0] for one in kept)))
    return pd.DataFrame(slopes, columns=[*_SLOPE_TYPES, *kept]).astype(_SLOPE_TYPES)


def _slope(curve: pd.DataFrame) -> _Estimate:
    """The slope of one method's means, with its sign turned so that a falling risk is positive."""
    fit = fit_power(curve["n"], curve["excess_risk"], errors=curve["std_error"])
    # Risks are skewed, so take the cautious degrees of freedom: those of the fewest repeats.
    half_width = t_half_width(fit.std_error, samples=curve["repeats"].min())
    slope = -fit.slope
    return _Estimate(value=slope, low=slope - half_width, high=slope + half_width)


def race_ranking(rows: pd.DataFrame) -> pd.DataFrame:
    """Rank the methods at the largest n that the most of them have reached.

    Parameters
    ----------
    rows : the rows of `race`, on one distribution or on several named ones.

    Returns
    -------
    The `race_means` at that n, best first, with more columns. ``ratio`` is a method's mean risk
    over the first's, on the samples that both have seen. Its approximate 95% interval runs from
    ``ratio_low`` to ``ratio_high``. ``verdict`` is one of:

    - "first".
    - "behind": the interval lies above 1. The column ``behind`` says the same as True or False.
    - "level": the interval holds 1, and neither risk can be more than 1.25 times the other.
    - "too few samples": the interval is wider than that.
    - "unresolved": the method's risk is too small for its test points.

    A first that is not ``resolved`` counts with its ``at_most``. Risks are skewed, so with few
    samples the interval covers the true ratio 90 to 95% of the time.
    """
    if has_names(rows):
        return for_each_name(race_ranking, rows)
    means = race_means(rows)
    if _are_means(rows):
        raise InputError("A ranking compares sample by sample. Give the rows of race, not means.")
    if means.empty:
        return means.assign(ratio=1.0, ratio_low=1.0, ratio_high=1.0, verdict="", behind=False)
    check_columns("rows", rows, ["repeat"])
    if "distribution" in rows and rows["distribution"].nunique() > 1:
        raise InputError("rows has races on different distributions. Rank each by itself.")
    methods_at = means.groupby("n").size()
    n = methods_at.index[methods_at == methods_at.max()].max()
    ranking = means[means["n"] == n].sort_values("excess_risk", kind="stable", ignore_index=True)
    risks = rows[rows["n"] == n].pivot(
        index=_sample_keys(rows), columns="method", values="excess_risk"
    )
    first = ranking.iloc[0]
    reference = risks[first["method"]]
    if not first["resolved"]:
        reference = reference + (first["at_most"] - first["excess_risk"])
    others = [_ratio_of_means(risks[key], reference) for key in ranking["method"][1:]]
    ratio, low, high = np.transpose([_Estimate(value=1.0, low=1.0, high=1.0), *others])
    is_equivalent = (low >= 1 / _EQUIVALENCE_RATIO) & (high <= _EQUIVALENCE_RATIO)
    conditions = {  # The first that holds gives the verdict.
        "first": ranking.index == 0,
        "unresolved": ~ranking["resolved"],
        "behind": low > 1,
        "level": first["resolved"] & is_equivalent,
    }
    verdict = np.select(list(conditions.values()), list(conditions), default="too few samples")
    return ranking.assign(
        ratio=ratio, ratio_low=low, ratio_high=high, verdict=verdict, behind=verdict == "behind"
    )


def _ratio_of_means(risks: pd.Series, reference: pd.Series) -> _Estimate:
    """The ratio of two paired means, with a t interval for its logarithm by the delta method.

    Both series are indexed by sample. A risk's spread grows with its mean. So an interval for the
    difference would take all its width from the worse method, and could hold 0 however far behind
    that method is.
    """
    shared = risks.notna() & reference.notna()
    risks, reference = risks[shared], reference[shared]
    if risks.mean() == reference.mean():
        ratio = 1.0
    else:
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.divide(risks.mean(), reference.mean())
    sometimes_tied_at_zero = np.isinf(ratio) and not (risks > 0).all()
    if len(risks) < 2 or sometimes_tied_at_zero:
        return _Estimate(value=ratio, low=0.0, high=np.inf)
    log_ratio_error = (_over_their_mean(risks) - _over_their_mean(reference)).sem()
    factor = np.exp(t_half_width(log_ratio_error, samples=len(risks)))
    return _Estimate(value=ratio, low=ratio / factor, high=ratio * factor)


def _over_their_mean(risks: pd.Series) -> pd.Series:
    """Each risk over the mean. Risks that are all 0 have no spread, and give all 1."""
    return risks / risks.mean() if risks.mean() else risks + 1
