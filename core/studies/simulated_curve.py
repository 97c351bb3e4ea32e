"""Learning curves by simulation on label counts, for rules that have no exact curve.

Every row is computed by itself, from seeds that depend on its n. So a study can resume anywhere,
and its rows do not depend on the other sizes or on the number of processes. See docs/methods.md.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._columns import check_columns
from .._errors import InputError
from ..distributions.base import Distribution, check_distribution
from ..distributions.counts import IntegratesRectangles, cell_centres, label_counts
from ..rules.grid_sample import GridSample
from ..rules.method import SEED_LIMIT, Method
from ..rules.methods import RULES
from ..rules.simulated_curve import SimulatedCurve, Tuning, grid_runs_out
from ..rules.weighted_estimator import estimator_curve
from .parallel import study_of
from .race_summary import race_slopes
from .study import Study

_TUNING, _AVERAGING = 0, 1
"""The two streams of samples. The least of several noisy means is too low, so the samples that
choose the tuning are never averaged."""

_FIRST_REFITS, _MOST_REFITTED_SAMPLES = 4, 8
"""The samples that are fitted again on half the cells to measure the effect of rounding: at first,
and if that effect looks too large."""

_ROUNDING_TOLERANCES = (0.05, 0.2)
"""Rounding may move a mean by its standard error, which is first clipped to these shares of it.

That error is 0 where every sample gives a constant rule, and 5% moves a slope over seven decades by
only 0.003. It is as large as the mean where rounding makes all but one sample's rule exactly right.
"""

_COLUMNS = ("method", "n", "excess_risk", "std_error", "repeats", "cells", "why_not")


def simulated_learning_curve(
    P: Distribution,
    ns: Iterable[int],
    rule: Any = "tree",
    seed: int = 0,
    n_jobs: int = 1,
    *,
    repeats: int | None = None,
    param_grid: Mapping[str, Any] | None = None,
    scheduler: str | None = None,
) -> Study:
    """A rule's mean excess risk at its best tuning, at sample sizes up to a billion and beyond.

    Each sample is drawn as label counts on a grid, so its cost does not grow with n. At each n the
    tuning with the least true risk is chosen on some samples, and its risk is averaged on others.

    Parameters
    ----------
    P : a distribution on the square that integrates rectangles, such as a `MarginDistribution` or a
        `CustomDistribution` with d = 2.
    ns : the sample sizes.
    rule : "tree", "svm", another `Method` with a ``simulated_curve``, or an estimator whose ``fit``
        takes ``sample_weight``. If the estimator does not treat a weight as that many separate
        points, as with its own cross-validation or bootstrap, it gets a row for each point, and
        its curve ends above n = 100,000.
    seed : the seed of all the samples.
    n_jobs : the number of processes, or −1 for one per core. It changes no result.
    repeats : the number of samples that are averaged at each n. None takes the rule's own.
    param_grid : for an estimator, lists of values by parameter name, as in scikit-learn's
        ``GridSearchCV``. Each n gets the best combination. With None it is fitted as it is.
    scheduler : the address of a Dask scheduler, whose workers then compute the rows.

    Returns
    -------
    A `Study` with one row for each of ``ns``, in that order. The columns are ``method``, ``n``, the
    mean ``excess_risk``, its ``std_error``, ``repeats``, each tuning parameter, the ``cells`` along
    a side of the grid, and ``why_not``. Where the grid or the search runs out, and for d > 2, the
    risk is NaN and ``why_not`` gives the reason. Elsewhere it is "".

    Examples
    --------
    >>> from core import MarginDistribution
    >>> curve = simulated_learning_curve(MarginDistribution(), ns=[10**3, 10**5]).run()
    >>> curve["n"].tolist(), curve["excess_risk"].is_monotonic_decreasing
    ([1000, 100000], True)
    """
    check_distribution(P)
    sizes = _checks.sample_sizes(ns)
    seed = _checks.integer("seed", seed, low=0)
    key, curve = _declared_curve(rule, param_grid)
    if repeats is not None:
        curve = replace(curve, repeats=_checks.integer("repeats", repeats, low=2))
    tasks = [(P, n, key, curve, seed) for n in sizes]
    description = f"the simulated learning curve of {curve.phrase}"
    return study_of(_row, tasks, n_jobs, scheduler, description)


def simulated_fit(
    P: Distribution,
    row: Any,
    rule: Any = None,
    seed: int = 0,
    *,
    param_grid: Mapping[str, Any] | None = None,
) -> Any:
    """The classifier that a rule learns from one sample, at one row of its simulated curve.

    Parameters
    ----------
    P : the curve's distribution.
    row : a row of `simulated_learning_curve`, as a Series or a dict.
    rule : the curve's rule. None takes the key in the row's ``method``.
    seed : with the curve's own seed, the sample is the first of those that the row averages.
    param_grid : the curve's ``param_grid``, if it had one.

    Returns
    -------
    A fitted classifier with ``predict``, which `excess_risk` takes.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> P = MarginDistribution()
    >>> row = simulated_learning_curve(P, ns=[1000]).run().iloc[0]
    >>> simulated_fit(P, row).predict([[0, 0.9], [0, -0.9]]).tolist()
    [1, -1]
    """
    check_distribution(P)
    seed = _checks.integer("seed", seed, low=0)
    if not isinstance(row, Mapping | pd.Series):
        raise InputError(
            f"row must be one row of a curve, such as curve.iloc[0]; got {type(row).__name__}."
        )
    values = dict(row)
    if reason := values.get("why_not") or _why_no_counts(P):
        raise InputError(f"No rule was learnt at this row. {reason}")
    _, curve = _declared_curve(values.get("method") if rule is None else rule, param_grid)
    check_columns("row", pd.DataFrame([values]), ["n", "cells", *curve.parameters])
    n = _checks.sample_size(values["n"])
    sample = _draw(P, n, seed, _AVERAGING, index=0, cells=values["cells"])
    return curve.fit(sample, **{name: values[name] for name in curve.parameters})


def simulated_slopes(rows: pd.DataFrame) -> pd.DataFrame:
    """How fast simulated learning curves fall with n, with 95% intervals.

    Parameters
    ----------
    rows : rows of `simulated_learning_curve`. The curves of several rules may be joined.

    Returns
    -------
    The table of `race_slopes`, with a row for each ``method`` that has a risk at two sizes or more.
    The slope b fits risk ≈ c·n^(−b) over those sizes, and is not the limit. Its interval covers the
    sampling error of the means. A slope stops where its curve first ends, since any later sizes
    that have a risk would be those that came out high.
    """
    columns = ["method", "n", "excess_risk", "std_error", "repeats"]
    check_columns("rows", rows, columns)
    rows = rows[columns].sort_values("n", kind="stable", ignore_index=True)
    has_risk = rows["excess_risk"].notna()
    has_begun = has_risk.groupby(rows["method"]).cummax()
    has_ended = (has_begun & ~has_risk).groupby(rows["method"]).cummax()
    means = rows[has_risk & ~has_ended]
    risk, error = means["excess_risk"], means["std_error"]
    return race_slopes(
        means.assign(low=risk - error, high=risk + error, resolved=True, at_most=risk)
    )


def _declared_curve(rule: Any, param_grid: Mapping[str, Any] | None) -> tuple[str, SimulatedCurve]:
    """The key and the curve of a rule that is given as a key, a `Method` or an estimator."""
    if not isinstance(rule, str | Method):
        curve = estimator_curve(rule, param_grid)
        if taken := sorted(set(curve.parameters) & set(_COLUMNS)):
            raise InputError(
                f"param_grid cannot vary {taken[0]!r}, since the curve has a column of that name. "
                "Put the estimator in a Pipeline, which prefixes its parameters."
            )
        return type(rule).__name__, curve
    if isinstance(rule, str):
        _checks.one_of("rule", rule, [key for key, one in RULES.items() if one.simulated_curve])
        rule = RULES[rule]
    if rule.simulated_curve is None:
        raise InputError(f"The method {rule.key!r} has no simulated_curve. Pass its estimator.")
    if param_grid is not None:
        raise InputError(f"param_grid is for an estimator, and {rule.key!r} has its own search.")
    return rule.key, rule.simulated_curve


def _why_no_counts(P: Distribution) -> str:
    if P.d != 2:
        return f"Label counts on a grid need d = 2, and here d = {P.d}."
    if not isinstance(P, IntegratesRectangles):
        return (
            f"Label counts need integrals over the square's cells, which {type(P).__name__} lacks."
        )
    return ""


def _draw(P: Distribution, n: int, seed: int, stream: int, index: int, cells: int) -> GridSample:
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, index, n)))
    positives, negatives = label_counts(P, n, cells, rng)
    return GridSample(
        positives=positives,
        negatives=negatives,
        centres=cell_centres(len(positives)),
        seed=int(rng.integers(SEED_LIMIT)),
    )


def _row(P: Distribution, n: int, key: str, curve: SimulatedCurve, seed: int) -> pd.DataFrame:
    """Tune the rule at n, and average its risk on the coarsest grid that passes the check."""
    tuning = Tuning(why_not=_why_no_counts(P))
    if not tuning.why_not:
        tuning = curve.tune(P, n, partial(_draw, P, n, seed, _TUNING))
    while not tuning.why_not:
        risks, is_fine_enough = _checked_risks(P, n, curve, tuning, seed)
        if is_fine_enough:
            break
        if 2 * tuning.cells <= curve.max_cells:
            tuning = replace(tuning, cells=2 * tuning.cells)
        else:
            tuning = replace(tuning, why_not=grid_runs_out(tuning.cells))
    has_risk = not tuning.why_not
    row = {
        "method": key,
        "n": n,
        "excess_risk": risks.mean() if has_risk else np.nan,
        "std_error": _std_error(risks) if has_risk else np.nan,
        "repeats": len(risks) if has_risk else 0,
        **{name: tuning.parameters.get(name, np.nan) for name in curve.parameters},
        "cells": tuning.cells,
        "why_not": tuning.why_not,
    }
    return pd.DataFrame([row])


def _checked_risks(
    P: Distribution, n: int, curve: SimulatedCurve, tuning: Tuning, seed: int
) -> tuple[Floats, bool]:
    """The risk on each averaged sample, and whether rounding leaves their mean within its error."""
    draw = partial(_draw, P, n, seed, _AVERAGING, cells=tuning.cells)

    def risk_on(sample: GridSample) -> float:
        return float(curve.risk(P, curve.fit(sample, **tuning.parameters), seed=sample.seed))

    repeats = curve.repeats(tuning.cells) if callable(curve.repeats) else curve.repeats
    risks = np.array([risk_on(draw(index)) for index in range(repeats)])
    tolerance = np.clip(_std_error(risks), *np.multiply(_ROUNDING_TOLERANCES, risks.mean()))
    if curve.rounding_error is not None:
        return risks, curve.rounding_error(P, tuning.cells) <= tolerance

    @cache
    def change(index: int, shifted: bool) -> float:
        return risk_on(draw(index).coarsened(shifted=shifted)) - risks[index]

    # Both alignments are tried, or a boundary along a line of the grid would go unnoticed.
    first = range(min(_FIRST_REFITS, repeats))
    if abs(np.mean([change(index, index % 2 == 1) for index in first])) <= tolerance:
        return risks, True
    # Rounding also changes each fit at random, so a grid is given up only on more evidence.
    more = range(min(_MOST_REFITTED_SAMPLES, repeats))
    changes = np.array([(change(index, False) + change(index, True)) / 2 for index in more])
    return risks, abs(changes.mean()) - _std_error(changes) <= tolerance


def _std_error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
