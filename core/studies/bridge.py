"""What irrelevant variables cost the histogram rule of [BS] and the tree of [GM].

The study is called the bridge, because it puts the rules of both papers on one distribution.
"""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import _checks
from .._columns import check_columns, check_distinct
from .._slopes import fit_line, t_half_width
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.risk import excess_risk
from ._tree_tasks import (
    MAX_REPETITIONS,
    distinct_integers,
    fit_on_shuffled_columns,
    group_into_chunks,
)
from .learning_curve import exact_learning_curve
from .parallel import study_of
from .study import Study

HISTOGRAM_MAX_D = 10
"""The largest d of a histogram row. At s ≤ 1 it has at least 2^d cells, so over 1,000 here."""

_RELEVANT_VARIABLES = 2
"""A planar distribution depends on its first two columns alone."""

_COST_FACTOR = 2
"""These trees are deeper than those of Figure 3, so each value of a sample counts double."""

_TUNING_COLUMNS = ["s", "penalty", "leaves", "noise_splits"]
_COLUMNS = ["method", "d", "repetition", "excess_risk", *_TUNING_COLUMNS]


class _TreeFit(NamedTuple):
    d: int
    repetition: int


def bridge_study(
    P: PlanarDistribution,
    n: int = 1000,
    ds: Iterable[int] = (2, 3, 5, 10, 30, 100, 300, 1000),
    repetitions: int = 10,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """The true excess risks of the histogram and the tree, as irrelevant variables are added.

    Parameters
    ----------
    P : a planar distribution. Its own dimension is ignored.
    n : the sample size.
    ds : the dimensions, of which all but two variables are irrelevant.
    repetitions : the number of trees at each d. Within one repetition every d has the same x₁, x₂
        and labels, so that the differences come from the added variables.
    seed, n_jobs, scheduler : as in `race`.

    Returns
    -------
    A `Study` with the columns method, d, repetition, excess_risk, s, penalty, leaves and
    noise_splits, which counts the splits on an irrelevant variable. A "histogram" row, for d ≤ 10,
    is the exact expectation at the best s. A "tree" row is the cross-validated tree of one sample.
    """
    check_planar(P)
    n = _checks.integer("n", n, low=2)
    dimensions = distinct_integers("ds", ds, low=_RELEVANT_VARIABLES)
    _checks.fits_in_memory("The largest sample", n * dimensions[-1], "Lower n or d.")
    repetitions = _checks.integer("repetitions", repetitions, low=1, high=MAX_REPETITIONS)
    seed = _checks.integer("seed", seed, low=0)
    fits = (_TreeFit(d, repetition) for repetition in range(repetitions) for d in dimensions)
    chunks = group_into_chunks(fits, cost=lambda fit: _COST_FACTOR * n * fit.d)
    # The tasks are of two kinds, so each starts with the function to call.
    tasks: list[tuple[Any, ...]] = [
        (_histogram_row, P.with_dimension(d), n) for d in dimensions if d <= HISTOGRAM_MAX_D
    ]
    tasks += [(_tree_rows, P, n, chunk, seed) for chunk in chunks]
    description = f"histogram and tree at n = {n:,}, for d up to {dimensions[-1]:,}"
    return study_of(operator.call, tasks, n_jobs, scheduler, description)


def bridge_means(rows: pd.DataFrame) -> pd.DataFrame:
    """The means for each method and d.

    Parameters
    ----------
    rows : the rows of `bridge_study`, finished or not.

    Returns
    -------
    A DataFrame with the columns method, d, samples, excess_risk, std_error, s, penalty, leaves,
    noise_splits and penalty_std_error. The histogram's risk is exact: it has no samples, and a
    standard error of 0.
    """
    _check_rows(rows)
    means = rows.groupby(["method", "d"], as_index=False).agg(
        samples=("leaves", "count"),
        excess_risk=("excess_risk", "mean"),
        std_error=("excess_risk", "sem"),
        **{name: (name, "mean") for name in _TUNING_COLUMNS},
        penalty_std_error=("penalty", "sem"),
    )
    return means.assign(std_error=means["std_error"].mask(means["method"] == "histogram", 0.0))


def bridge_trends(rows: pd.DataFrame) -> pd.DataFrame:
    """How the tree's excess risk and its penalty change with log d.

    A repetition keeps its labels at every d. So each complete one gives a least-squares slope that
    is independent of the others', and their mean has a Student's t interval.

    Parameters
    ----------
    rows : the rows of `bridge_study`, finished or not.

    Returns
    -------
    A DataFrame with a row for each ``quantity``, "excess_risk" and "penalty". Its other columns
    are samples, their mean slope, and its 95% interval from low to high, which is NaN until two
    repetitions are complete.
    """
    _check_rows(rows)
    trees = rows[rows["method"] == "tree"]
    trends = []
    for quantity in ("excess_risk", "penalty"):
        complete = trees.pivot(index="repetition", columns="d", values=quantity).dropna()
        log_d = np.log(complete.columns.to_numpy(float))
        slopes = pd.Series(fit_line(log_d, complete).slope)
        mean = slopes.mean()
        half_width = t_half_width(slopes.sem(), samples=len(slopes))
        trends.append((quantity, len(slopes), mean, mean - half_width, mean + half_width))
    return pd.DataFrame(trends, columns=["quantity", "samples", "slope", "low", "high"])


def _check_rows(rows: pd.DataFrame) -> None:
    check_columns("rows", rows, _COLUMNS)
    remedy = "Summarise each study by itself. For more samples, raise repetitions."
    check_distinct("rows", rows, ["method", "d", "repetition"], remedy)


def _histogram_row(P: PlanarDistribution, n: int) -> pd.DataFrame:
    best = exact_learning_curve(P, [n]).iloc[0]
    row = {
        "method": "histogram",
        "d": P.d,
        "repetition": 0,
        "excess_risk": best["excess_risk"],
        "s": best["s"],
    }
    return pd.DataFrame([row], columns=_COLUMNS)  # The tree's columns are NaN.


def _tree_rows(P: PlanarDistribution, n: int, fits: list[_TreeFit], seed: int) -> pd.DataFrame:
    rows = []
    for d, repetition in fits:
        extended = P.with_dimension(d)
        tree = fit_on_shuffled_columns(extended, n, seed=(repetition, seed))
        rows.append(
            {
                "method": "tree",
                "d": d,
                "repetition": repetition,
                "excess_risk": excess_risk(extended, tree).value,
                "penalty": tree.penalty_,
                # The counts are floats, as they must be in the histogram's rows, which have NaN.
                "leaves": float(tree.n_leaves_),
                "noise_splits": float((tree.nodes_.column >= _RELEVANT_VARIABLES).sum()),
            }
        )
    return pd.DataFrame(rows, columns=_COLUMNS)
