"""The bridge between the papers: what irrelevant variables cost the histogram and the tree."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .. import _checks
from .._columns import check_columns, check_distinct
from .._slopes import fit_line
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.risk import excess_risk
from ._tree_tasks import MAX_REPETITIONS, in_chunks, integers, shuffled_fit
from .learning_curve import exact_learning_curve
from .parallel import study_of
from .study import Study

HISTOGRAM_MAX_D = 10

_COLUMNS = ["method", "d", "repetition", "excess_risk", "s", "penalty", "leaves", "noise_splits"]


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
    """True excess risks at one n, as irrelevant variables raise P's dimension to each of ``ds``.

    Columns: method, d, repetition, excess_risk, s, penalty, leaves, noise_splits (splits on an
    irrelevant variable). A "histogram" row, for d ≤ 10, is the exact expectation at the best s.
    A "tree" row is the cross-validated tree of one sample. Within a repetition every d has the
    same x₁, x₂ and labels, so that the differences come from the added variables.
    """
    check_planar(P)
    n = _checks.integer("n", n, 2)
    dimensions = integers("ds", ds, 2)
    _checks.fits_in_memory("The largest sample", n * dimensions[-1], "Lower n or d.")
    repetitions = _checks.integer("repetitions", repetitions, 1, MAX_REPETITIONS)
    seed = _checks.integer("seed", seed, 0)
    fits = ((d, repetition) for repetition in range(repetitions) for d in dimensions)
    # These trees are deeper than those of Figure 3, so each value counts double.
    chunks = in_chunks(fits, lambda fit: 2 * n * fit[0])
    tasks: list[tuple[Any, ...]] = [
        *((_histogram_row, P.with_dimension(d), n) for d in dimensions if d <= HISTOGRAM_MAX_D),
        *((_tree_rows, P, n, chunk, seed) for chunk in chunks),
    ]
    return study_of(operator.call, tasks, n_jobs, scheduler)


def bridge_means(rows: pd.DataFrame) -> pd.DataFrame:
    """Means per method and d, of a finished run or not.

    Columns: method, d, samples, excess_risk, std_error, s, penalty, leaves, noise_splits and
    penalty_std_error. The histogram's risk is exact: it has no samples, and a standard error of 0.
    """
    _check_rows(rows)
    means = rows.groupby(["method", "d"], as_index=False).agg(
        samples=("leaves", "count"),
        excess_risk=("excess_risk", "mean"),
        std_error=("excess_risk", "sem"),
        **{name: (name, "mean") for name in _COLUMNS[4:]},
        penalty_std_error=("penalty", "sem"),
    )
    return means.assign(std_error=means["std_error"].mask(means["method"] == "histogram", 0.0))


def bridge_trends(rows: pd.DataFrame) -> pd.DataFrame:
    """How the tree's excess_risk and its penalty change with log d: a row for each ``quantity``.

    A repetition keeps its labels at every d, so each whole one gives an independent least-squares
    slope. Columns: quantity, samples, their mean slope, and its 95% interval from low to high,
    which is NaN until two repetitions are whole.
    """
    _check_rows(rows)
    trees, trends = rows[rows["method"] == "tree"], []
    for quantity in ("excess_risk", "penalty"):
        values = trees.pivot(index="repetition", columns="d", values=quantity).dropna()
        slopes = pd.Series(fit_line(np.log(values.columns.to_numpy(float)), values).slope)
        mean, half = slopes.mean(), stats.t.ppf(0.975, len(slopes) - 1) * slopes.sem()
        trends.append((quantity, len(slopes), mean, mean - half, mean + half))
    return pd.DataFrame(trends, columns=["quantity", "samples", "slope", "low", "high"])


def _check_rows(rows: pd.DataFrame) -> None:
    check_columns("rows", rows, _COLUMNS)
    remedy = "Summarise each study by itself. For more samples, raise repetitions."
    check_distinct("rows", rows, ["method", "d", "repetition"], remedy)


def _histogram_row(P: PlanarDistribution, n: int) -> pd.DataFrame:
    best = exact_learning_curve(P, [n]).iloc[0]
    row = ("histogram", P.d, 0, best["excess_risk"], best["s"], np.nan, np.nan, np.nan)
    return pd.DataFrame([row], columns=_COLUMNS)


def _tree_rows(
    P: PlanarDistribution, n: int, fits: list[tuple[int, int]], seed: int
) -> pd.DataFrame:
    rows = []
    for d, repetition in fits:
        wider = P.with_dimension(d)
        tree = shuffled_fit(wider, n, (repetition, seed))
        risk = excess_risk(wider, tree).value
        sizes = float(tree.n_leaves_), float((tree.nodes_.column >= 2).sum())
        rows.append(("tree", d, repetition, risk, np.nan, tree.penalty_, *sizes))
    return pd.DataFrame(rows, columns=_COLUMNS)
