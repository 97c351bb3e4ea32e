"""The bridge between the papers: what irrelevant variables cost the histogram and the tree."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import _checks
from ..analysis.risk import excess_risk
from ..distributions.margin import MarginDistribution
from ._tree_tasks import MAX_REPETITIONS, in_chunks, integers, shuffled_fit
from .learning_curve import exact_learning_curve
from .parallel import check_workers, run_tasks
from .study import Study

HISTOGRAM_MAX_D = 10

_COLUMNS = ["method", "d", "repetition", "excess_risk", "s", "penalty", "leaves", "noise_splits"]


def bridge_study(
    P: MarginDistribution,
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
    if not isinstance(P, MarginDistribution):
        raise ValueError(f"P must be a MarginDistribution; got {P!r}.")
    n = _checks.integer("n", n, 2)
    dimensions = integers("ds", ds, 2)
    _checks.fits_in_memory("The largest sample", n * dimensions[-1], "Lower n or d.")
    repetitions = _checks.integer("repetitions", repetitions, 1, MAX_REPETITIONS)
    seed = _checks.integer("seed", seed, 0)
    check_workers(n_jobs, scheduler)
    fits = ((d, repetition) for repetition in range(repetitions) for d in dimensions)
    # These trees are deeper than those of Figure 3, so each value counts double.
    tasks = [(P, n, chunk, seed) for chunk in in_chunks(fits, lambda fit: 2 * n * fit[0])]
    low = [d for d in dimensions if d <= HISTOGRAM_MAX_D]

    def chunks() -> Iterator[pd.DataFrame]:
        for d in low:
            yield _histogram_row(replace(P, d=d), n)
        yield from run_tasks(_tree_rows, tasks, n_jobs=n_jobs, scheduler=scheduler)

    return Study(chunks, len(low) + len(tasks))


def bridge_means(rows: pd.DataFrame) -> pd.DataFrame:
    """Means per method and d, of a finished run or not.

    Columns: method, d, samples, excess_risk, std_error, s, penalty, leaves, noise_splits.
    The histogram's risk is exact: it has no samples, and a standard error of 0.
    """
    means = rows.groupby(["method", "d"], as_index=False).agg(
        samples=("leaves", "count"),
        excess_risk=("excess_risk", "mean"),
        std_error=("excess_risk", "sem"),
        **{name: (name, "mean") for name in _COLUMNS[4:]},
    )
    return means.assign(std_error=means["std_error"].mask(means["method"] == "histogram", 0.0))


def _histogram_row(P: MarginDistribution, n: int) -> pd.DataFrame:
    best = exact_learning_curve(P, [n]).iloc[0]
    row = ("histogram", P.d, 0, best["excess_risk"], best["s"], np.nan, np.nan, np.nan)
    return pd.DataFrame([row], columns=_COLUMNS)


def _tree_rows(
    P: MarginDistribution, n: int, fits: list[tuple[int, int]], seed: int
) -> pd.DataFrame:
    rows = []
    for d, repetition in fits:
        wider = replace(P, d=d)
        tree = shuffled_fit(wider, n, (repetition, seed))
        risk = excess_risk(wider, tree).value
        sizes = float(tree.n_leaves_), float((tree.nodes_.column >= 2).sum())
        rows.append(("tree", d, repetition, risk, np.nan, tree.penalty_, *sizes))
    return pd.DataFrame(rows, columns=_COLUMNS)
