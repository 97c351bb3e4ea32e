"""Published rates: the excess risk is at most a constant times n^(−exponent).

All are upper bounds over classes of distributions. A larger exponent is a better guarantee, and
need not be a better classifier. To add a rate, add a record to ``RATES``.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .. import _checks
from ..distributions.margin import MarginDistribution, check_distribution

Requirement = Callable[[MarginDistribution], str | None]
"""Gives the reason why a distribution fails an assumption, or None if it meets it."""


def _lower_control(P: MarginDistribution) -> str | None:
    return None if P.has_lower_control else "critical noise breaks lower control"


def _known_q(P: MarginDistribution) -> str | None:
    unknown = "q has no formula: a critical centre is on the boundary or on another one"
    return unknown if P.q is None else None


def _hoelder(P: MarginDistribution) -> str | None:
    if P.gamma == 0:
        return "η jumps at γ = 0, so it is not Hölder"
    return "the Hölder assumption needs γ ≤ 1" if P.gamma > 1 else None


def _density_above_zero(P: MarginDistribution) -> str | None:
    return "for α > 1 the density falls to 0 on the boundary" if P.alpha > 1 else None


def _density_bounded(P: MarginDistribution) -> str | None:
    return "for α < 1 the density is unbounded on the boundary" if P.alpha < 1 else None


def _uniform(P: MarginDistribution) -> str | None:
    return "x is uniform only at α = 1" if P.alpha != 1 else None


def _bayes_tree(P: MarginDistribution) -> str | None:
    return None if P.boundary.is_tree else "the Bayes rule is not a tree"


@dataclass(frozen=True)
class _Exponents:
    """α, γ, q and d, with the combinations that stay finite at γ = 0, where q = ∞."""

    alpha: float
    gamma: float
    q: float
    d: int

    @property
    def beta(self) -> float:
        return self.alpha + self.gamma

    @property
    def kappa(self) -> float:
        return (1 + self.gamma) * self.beta

    @property
    def gamma_q(self) -> float:
        return self.alpha if math.isinf(self.q) else self.gamma * self.q

    @property
    def fast(self) -> float:
        """(q + 1)/(q + 2)."""
        return 1 - 1 / (self.q + 2)


@dataclass(frozen=True)
class Rate:
    """One guarantee. ``method`` is the family of rules: histogram, svm, plug_in or tree."""

    key: str
    name: str
    method: str
    formula: str
    source: str
    assumptions: str
    _exponent: Callable[[_Exponents], float]
    _requirements: tuple[Requirement, ...]

    def why_not(self, P: MarginDistribution) -> str:
        """Why the guarantee does not apply to P; empty if it does."""
        return "; ".join(filter(None, (fails(P) for fails in self._requirements)))

    def exponent(self, P: MarginDistribution) -> float:
        """The formula's value at P, whether it applies or not. An unknown q is taken as α/γ."""
        q = _plain_q(P.alpha, P.gamma) if P.q is None else P.q
        return self._exponent(_Exponents(P.alpha, P.gamma, q, P.d))


_RECORDS = (
    Rate(
        "histogram",
        "Histogram",
        "histogram",
        "βκ / (β(κ+γ²) + dκ)",
        "[BS] Theorems 3.6 and 3.7, (13)",
        "lower control; β ≤ κ/γ, which β = α + γ always meets",
        lambda e: e.beta * e.kappa / (e.beta * (e.kappa + e.gamma**2) + e.d * e.kappa),
        (_lower_control,),
    ),
    Rate(
        "histogram_no_control",
        "Histogram, no lower control",
        "histogram",
        "β(q+1) / (β(q+2) + d(q+1))",
        "[BS], the inequality after (22), balanced in s",
        "exponents β and q",
        lambda e: e.beta * e.fast / (e.beta + e.d * e.fast),
        (_known_q,),
    ),
    Rate(
        "svm",
        "Gaussian SVM",
        "svm",
        "(α+γ) / (α+2γ+d), less any ρ > 0",
        "Steinwart and Christmann, quoted in [BS], section 4",
        "lower and upper control",
        lambda e: e.beta / (e.beta + e.gamma + e.d),
        (_lower_control,),
    ),
    Rate(
        "plug_in",
        "Plug-in",
        "plug_in",
        "γ(q+1) / (γ(q+3) + d)",
        "Kohler and Krzyżak, quoted in [BS], (17)",
        "η is γ-Hölder",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 3 * e.gamma + e.d),
        (_hoelder, _known_q),
    ),
    Rate(
        "plug_in_dense",
        "Plug-in, dense data",
        "plug_in",
        "γ(q+1) / (2γ + d)",
        "Kohler and Krzyżak, quoted in [BS], section 4",
        "η is γ-Hölder; the density is bounded below (α ≤ 1)",
        lambda e: (e.gamma_q + e.gamma) / (2 * e.gamma + e.d),
        (_hoelder, _density_above_zero, _known_q),
    ),
    Rate(
        "plug_in_minimax",
        "Plug-in, minimax",
        "plug_in",
        "γ(q+1) / (γ(q+2) + d)",
        "Audibert and Tsybakov, quoted in [BS], (21) and (22)",
        "η is γ-Hölder; the density is bounded above (α ≥ 1)",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        (_hoelder, _density_bounded, _known_q),
    ),
    Rate(
        "adaptive_tree",
        "Adaptive tree",
        "tree",
        "γ(q+1) / (γ(q+2) + d), with log n",
        "Binev, Cohen, Dahmen and DeVore, quoted in [BS], (20)",
        "η is γ-Hölder",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        (_hoelder, _known_q),
    ),
    Rate(
        "adaptive_tree_uniform",
        "Adaptive tree, uniform data",
        "tree",
        "(1+γ) / (2γ + d), with log n",
        "Binev, Cohen, Dahmen and DeVore, quoted in [BS], (19)",
        "η is γ-Hölder; lower control; α = 1",
        lambda e: (1 + e.gamma) / (2 * e.gamma + e.d),
        (_hoelder, _lower_control, _uniform),
    ),
    Rate(
        "penalized_tree",
        "Penalised tree",
        "tree",
        "(q+1) / (q+2), with log n and log d",
        "[GM] Proposition 2",
        "the Bayes rule is a tree",
        lambda e: e.fast,
        (_bayes_tree, _known_q),
    ),
    Rate(
        "staircase_tree",
        "Ideal tree (derived here)",
        "tree",
        "β(q+1) / (β(q+2) + q + 1), with log n and log d",
        "In neither paper: [GM] Proposition 2 on a staircase of 1/s leaves, which costs s^β",
        "exponents β and q; the best tree of each size, which greedy growth need not find",
        lambda e: e.beta * e.fast / (e.beta + e.fast),
        (_known_q,),
    ),
)
RATES = {rate.key: rate for rate in _RECORDS}


def _plain_q(alpha: float, gamma: float) -> float:
    return alpha / gamma if gamma else math.inf


def rate_exponents(alpha: float, gamma: float, d: int) -> dict[str, float]:
    """Every formula at q = α/γ, whether its assumptions hold or not.

    >>> rate_exponents(alpha=1, gamma=1, d=2)["svm"]
    0.4
    """
    alpha, gamma = _checks.number("alpha", alpha, 0, ends="()"), _checks.number("gamma", gamma, 0)
    values = _Exponents(alpha, gamma, _plain_q(alpha, gamma), _checks.integer("d", d, 1))
    return {key: rate._exponent(values) for key, rate in RATES.items()}


def guarantees(P: MarginDistribution) -> pd.DataFrame:
    """Every rate at P, best first, those that apply before those that do not.

    Columns: key, name, method, exponent, applies, why_not, formula, assumptions, source.
    """
    check_distribution(P)
    rows: list[dict[str, Any]] = [
        {
            "key": rate.key,
            "name": rate.name,
            "method": rate.method,
            "exponent": rate.exponent(P),
            "applies": not rate.why_not(P),
            "why_not": rate.why_not(P),
            "formula": rate.formula,
            "assumptions": rate.assumptions,
            "source": rate.source,
        }
        for rate in RATES.values()
    ]
    rows.sort(key=lambda row: (not row["applies"], -round(row["exponent"], 12)))
    return pd.DataFrame(rows)


def family_slope(P: MarginDistribution) -> float | None:
    """The slope that the histogram's best-s curve tends to on this family: β/(α + 2γ + d − 1).

    Derived here; in neither paper. None unless there is lower control, α + 2γ > 1, and a
    boundary that does not run along the axes, where lucky grids do far better.
    """
    if P.has_lower_control and P.alpha + 2 * P.gamma > 1 and not P.boundary.is_tree:
        return P.beta / (P.beta + P.gamma + P.d - 1)
    return None
