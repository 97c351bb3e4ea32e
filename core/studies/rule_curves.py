"""The learning curves of several rules on several distributions as one study, and their slopes."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from .. import _checks
from .._columns import check_columns
from ..distributions.planar import check_planar
from ..rules.method import Method
from ._method_choice import MethodChoice, choose_curves
from .method_columns import METHOD_COLUMNS, method_columns
from .named_distributions import Distributions, for_each_name, has_names, labelled
from .parallel import study_of
from .race_summary import check_not_pooled, race_slopes
from .simulated_curve import simulated_learning_curve, simulated_slopes
from .study import Study


def learning_curves(
    P: Distributions,
    ns: Iterable[int],
    rules: MethodChoice = None,
    seed: int = 0,
    n_jobs: int = 1,
    *,
    repeats: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """The learning curves of several rules, each at its best tuning, on one or more distributions.

    A rule's curve is that of `exact_learning_curve` if it has one, and otherwise that of
    `simulated_learning_curve`. Both reach far larger n than a `race` does.

    Parameters
    ----------
    P : a planar distribution, or a dict of them by name, as in `race`.
    ns : the sample sizes.
    rules : keys of `RULES`, `Method` records, or estimators that take ``sample_weight``, in a list
        or in a dict by name. None takes every built-in rule that has a curve.
    seed, repeats : those of the simulated curves.
    n_jobs : the number of processes, or −1 for one per core. It changes no result.
    scheduler : the address of a Dask cluster to run on instead.

    Returns
    -------
    A `Study` with a chunk for each distribution and rule, and a row for each n. It has the columns
    of each curve, and those by which `race` describes the method and the distribution. An exact
    risk has 0 as its ``std_error`` and ``repeats``. Where a risk is NaN, ``why_not`` says why.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> family = {gamma: MarginDistribution(gamma=gamma) for gamma in (1, 2)}
    >>> rows = learning_curves(family, ns=[100, 1000], rules=["histogram"]).run()
    >>> rows[["distribution_name", "n"]].to_numpy().tolist()
    [[1, 100], [1, 1000], [2, 100], [2, 1000]]
    """
    distributions = labelled(P)
    sizes = sorted(set(_checks.sample_sizes(ns)))
    chosen = choose_curves(rules)
    seed = _checks.integer("seed", seed, low=0)
    if repeats is not None:
        repeats = _checks.integer("repeats", repeats, low=2)
    if any(rule.exact_curve for rule in chosen):
        for one, _ in distributions:
            check_planar(one)
    tasks = [
        (one, sizes, rule, seed, repeats, method_columns(one, rule) | labels)
        for one, labels in distributions
        for rule in chosen
    ]
    description = f"learning curves of {', '.join(rule.key for rule in chosen)}"
    return study_of(_labelled_curve, tasks, n_jobs, scheduler, description)


def rule_curve(
    P: Any, sizes: list[int], rule: Method, seed: int, repeats: int | None = None
) -> pd.DataFrame:
    """The exact curve of a rule if it has one, and otherwise its simulated curve."""
    if rule.exact_curve is None:
        return simulated_learning_curve(P, sizes, rule, seed, repeats=repeats).run()
    return rule.exact_curve.compute(P, sizes)


def _labelled_curve(
    P: Any, sizes: list[int], rule: Method, seed: int, repeats: int | None, labels: dict[str, Any]
) -> pd.DataFrame:
    curve = rule_curve(P, sizes, rule, seed, repeats)
    defaults = {"method": rule.key, "std_error": 0.0, "repeats": 0, "why_not": ""}
    curve = curve.assign(**{name: value for name, value in defaults.items() if name not in curve})
    leading = ["method", "n", "excess_risk", "std_error", "repeats", "why_not"]
    return curve[[*leading, *curve.columns.drop(leading)]].assign(**labels)


def measured_slopes(rows: pd.DataFrame) -> pd.DataFrame:
    """How fast each method's risk falls with n on each distribution, beside its guarantee.

    Parameters
    ----------
    rows : the rows of `learning_curves` or of `race`.

    Returns
    -------
    The table of `race_slopes`, with a row for each distribution and method that has a risk above 0
    at two sizes or more. The slope b fits risk ≈ c·n^(−b) from ``n_min`` to ``n_max``, and is not
    the limit. The 95% interval from ``low`` to ``high`` covers sampling error, so it has no width
    for an exact curve. ``guarantee`` is NaN where the method has none that applies.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> rows = learning_curves(MarginDistribution(), [10**4, 10**6], ["histogram"]).run()
    >>> measured_slopes(rows)[["slope", "guarantee"]].round(1).to_numpy().tolist()
    [[0.5, 0.4]]
    """
    if not (isinstance(rows, pd.DataFrame) and "why_not" in rows):
        return race_slopes(rows)
    if has_names(rows):
        return for_each_name(measured_slopes, rows)
    check_columns("rows", rows, ["method", "n", "excess_risk", "std_error", "repeats"])
    check_not_pooled(rows)
    # A slope needs two repeats. An exact risk is what any number of them would agree on.
    slopes = simulated_slopes(rows.assign(repeats=rows["repeats"].replace(0, 2)))
    described = rows.drop_duplicates("method").filter(["method", *METHOD_COLUMNS])
    return described.merge(slopes, on="method")[[*slopes, *described.columns.drop("method")]]
