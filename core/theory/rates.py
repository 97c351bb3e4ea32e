"""Guaranteed rates: the excess risk is at most a constant times n^(−exponent).

All are upper bounds over classes of distributions. A larger exponent is a better guarantee, and
need not be a better classifier. To add a rate, add it to ``_RECORDS``: tables, charts and pages
read their names, families and assumptions from it alone. In the formulas, ``e`` is an `Exponents`.
"""

from typing import Any

import pandas as pd

from .. import _checks
from ..distributions.base import Distribution
from ..distributions.margin import as_margin_distribution
from .rate_record import Exponents, Family, Rate, default_q

HISTOGRAM = Family(key="histogram", name="Histogram")
SVM = Family(key="svm", name="SVM")
PLUG_IN = Family(key="plug_in", name="Plug-in")
TREE = Family(key="tree", name="Tree")

_TIE_DECIMALS = 12
"""Exponents that agree to this many decimals are equal, and keep the order of ``RATES``."""

_RECORDS = (
    Rate(
        key="histogram",
        name="Histogram",
        family=HISTOGRAM,
        formula="βκ / (β(κ+γ²) + dκ)",
        source="[BS] Theorems 3.6 and 3.7, (13)",
        assumptions="lower control; β ≤ κ/γ, which β = α + γ always meets",
        value=lambda e: e.beta * e.kappa / (e.beta * (e.kappa + e.gamma**2) + e.d * e.kappa),
        needs=("lower_control",),
    ),
    Rate(
        key="histogram_no_control",
        name="Histogram, no lower control",
        family=HISTOGRAM,
        formula="β(q+1) / (β(q+2) + d(q+1))",
        source="[BS], the inequality after (22), balanced in s",
        assumptions="exponents β and q",
        value=lambda e: e.beta * e.fast_rate / (e.beta + e.d * e.fast_rate),
        needs=("noise",),
        # [BS] balances it at β = γ(q + 1) only, where it is (22).
        derived=lambda e: e.q_is_lowered,
    ),
    Rate(
        key="svm",
        name="Gaussian SVM",
        family=SVM,
        formula="(α+γ) / (α+2γ+d), less any ρ > 0",
        source="Steinwart and Christmann, quoted in [BS], section 4",
        assumptions="lower and upper control",
        value=lambda e: e.beta / (e.beta + e.gamma + e.d),
        needs=("lower_control",),
    ),
    Rate(
        key="plug_in",
        name="Plug-in",
        family=PLUG_IN,
        formula="γ(q+1) / (γ(q+3) + d)",
        source="Kohler and Krzyżak, quoted in [BS], (17)",
        assumptions="η is γ-Hölder",
        value=lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 3 * e.gamma + e.d),
        needs=("hoelder", "noise"),
    ),
    Rate(
        key="plug_in_dense",
        name="Plug-in, dense data",
        family=PLUG_IN,
        formula="γ(q+1) / (2γ + d)",
        source="Kohler and Krzyżak, quoted in [BS], section 4",
        assumptions="η is γ-Hölder; the density is bounded below (α ≤ 1)",
        value=lambda e: (e.gamma_q + e.gamma) / (2 * e.gamma + e.d),
        needs=("hoelder", "density_below", "noise"),
    ),
    Rate(
        key="plug_in_minimax",
        name="Plug-in, minimax",
        family=PLUG_IN,
        formula="γ(q+1) / (γ(q+2) + d)",
        source="Audibert and Tsybakov, quoted in [BS], (21) and (22)",
        assumptions="η is γ-Hölder; the density is bounded above (α ≥ 1)",
        value=lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        needs=("hoelder", "density_above", "noise"),
    ),
    Rate(
        key="adaptive_tree",
        name="Adaptive tree",
        family=TREE,
        formula="γ(q+1) / (γ(q+2) + d), with log n",
        source="Binev, Cohen, Dahmen and DeVore, quoted in [BS], (20)",
        assumptions="η is γ-Hölder",
        value=lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        needs=("hoelder", "noise"),
    ),
    Rate(
        key="adaptive_tree_uniform",
        name="Adaptive tree, uniform data",
        family=TREE,
        formula="(1+γ) / (2γ + d), with log n",
        source="Binev, Cohen, Dahmen and DeVore, quoted in [BS], (19)",
        assumptions="η is γ-Hölder; lower control; α = 1",
        value=lambda e: (1 + e.gamma) / (2 * e.gamma + e.d),
        needs=("hoelder", "lower_control", "uniform"),
    ),
    Rate(
        key="penalized_tree",
        name="Penalised tree",
        family=TREE,
        formula="(q+1) / (q+2), with log n and log d",
        source="[GM] Proposition 2",
        assumptions="the Bayes rule is a tree",
        value=lambda e: e.fast_rate,
        needs=("bayes_tree", "noise"),
        restriction="the Bayes rule is a tree",
    ),
    Rate(
        key="staircase_tree",
        name="Ideal tree, 2 relevant variables (derived here)",
        family=TREE,
        formula="β(q+1) / (β(q+2) + q + 1), with log n and log d",
        source="In neither paper: [GM] Proposition 2 on a staircase of 1/s leaves, which costs s^β",
        assumptions="the boundary depends on two coordinates only; exponents β and q; "
        "the best tree of each size, which greedy growth need not find",
        value=lambda e: e.beta * e.fast_rate / (e.beta + e.fast_rate),
        needs=("noise",),
        derived=lambda _: True,
        restriction="the boundary depends on two coordinates only",
    ),
)
RATES = {rate.key: rate for rate in _RECORDS}


def families() -> dict[str, str]:
    """The name of every family of rates, by its key."""
    return {rate.family.key: rate.family.name for rate in RATES.values()}


def rate_exponents(alpha: float, gamma: float, d: int, q: float | None = None) -> dict[str, float]:
    """Evaluate every rate's formula, whether its assumptions hold or not.

    Parameters
    ----------
    alpha, gamma, d : the margin exponent, the exponent of lower control, and the dimension.
    q : the noise exponent, by default α/γ. Whatever q is, β stays α + γ.

    Returns
    -------
    The exponent of each rate, by its key.

    Examples
    --------
    >>> rate_exponents(alpha=1, gamma=1, d=2)["svm"]
    0.4
    >>> round(rate_exponents(alpha=1, gamma=1, d=2, q=0.5)["histogram_no_control"], 3)
    0.375
    """
    alpha = _checks.number("alpha", alpha, low=0, ends="()")
    gamma = _checks.number("gamma", gamma, low=0)
    default = default_q(alpha, gamma)
    # The default may be ∞, which is refused as any other value of q.
    q = default if q is None or q == default else _checks.number("q", q, low=0)
    values = Exponents(alpha=alpha, gamma=gamma, q=q, d=_checks.integer("d", d, low=1))
    return {key: rate.value(values) for key, rate in RATES.items()}


def guarantees(P: Distribution) -> pd.DataFrame:
    """List every guaranteed rate for a distribution, and whether it applies.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    A DataFrame with a row for each rate. Those that apply come first, and then the largest
    exponents. It has these columns.

    key, name, method : the rate, and the key of its family.
    exponent : the formula's value.
    applies, why_not : whether ``P`` meets the rate's assumptions, and the reason if it does not.
    formula, assumptions, source : the rate in words.
    derived : whether the value is derived here, and is in neither paper.
    """
    P = as_margin_distribution(P, needed_by="A guarantee")
    values = Exponents.of(P)
    rows: list[dict[str, Any]] = []
    for rate in RATES.values():
        why_not = rate.why_not(P)
        rows.append(
            {
                "key": rate.key,
                "name": rate.name,
                "method": rate.method,
                "exponent": rate.value(values),
                "applies": not why_not,
                "why_not": why_not,
                "formula": rate.formula,
                "assumptions": rate.assumptions,
                "source": rate.source,
                "derived": rate.derived(values),
            }
        )
    rows.sort(key=lambda row: (not row["applies"], -round(row["exponent"], _TIE_DECIMALS)))
    return pd.DataFrame(rows)
