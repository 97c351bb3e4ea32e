"""Guaranteed rates: the excess risk is at most a constant times n^(−exponent).

All are upper bounds over classes of distributions. A larger exponent is a better guarantee, and
need not be a better classifier. To add a rate, add a record to ``RATES``: tables, charts and pages
read their names, families and assumptions from it alone.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from .. import _checks
from ..distributions.margin import MarginDistribution, check_declared
from .assumptions import ASSUMPTIONS


class Family(NamedTuple):
    """A kind of rule. Its best guarantee stands for it where kinds are compared."""

    key: str
    name: str


HISTOGRAM, SVM = Family("histogram", "Histogram"), Family("svm", "SVM")
PLUG_IN, TREE = Family("plug_in", "Plug-in"), Family("tree", "Tree")


@dataclass(frozen=True)
class Exponents:
    """α, γ, q and d, with the combinations that stay finite at γ = 0, where q = ∞."""

    alpha: float
    gamma: float
    q: float
    d: int

    @classmethod
    def of(cls, P: MarginDistribution) -> "Exponents":
        """P's own. An unknown q is taken as α/γ."""
        q = P.q
        return cls(P.alpha, P.gamma, _plain_q(P.alpha, P.gamma) if q is None else q, P.d)

    @property
    def lowered(self) -> bool:
        """Whether q is below α/γ, as critical noise can make it."""
        return self.q < _plain_q(self.alpha, self.gamma) * (1 - 1e-12)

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
    """One guarantee. ``needs`` are keys of `ASSUMPTIONS`, and ``assumptions`` says them in words.

    ``derived`` tells where the value is derived here, and is in neither paper. ``restriction`` is
    what it assumes beyond the class of [BS], if that lets it pass the floor's exponent.
    """

    key: str
    name: str
    family: Family
    formula: str
    source: str
    assumptions: str
    value: Callable[[Exponents], float]
    needs: tuple[str, ...]
    derived: Callable[[Exponents], bool] = lambda _: False
    restriction: str = ""

    @property
    def method(self) -> str:
        return self.family.key

    def why_not(self, P: MarginDistribution) -> str:
        """Why the guarantee does not apply to P; empty if it does."""
        return "; ".join(filter(None, (ASSUMPTIONS[key].why_not(P) for key in self.needs)))

    def exponent(self, P: MarginDistribution) -> float:
        """The formula's value at P, whether it applies or not."""
        return self.value(Exponents.of(P))


_RECORDS = (
    Rate(
        "histogram",
        "Histogram",
        HISTOGRAM,
        "βκ / (β(κ+γ²) + dκ)",
        "[BS] Theorems 3.6 and 3.7, (13)",
        "lower control; β ≤ κ/γ, which β = α + γ always meets",
        lambda e: e.beta * e.kappa / (e.beta * (e.kappa + e.gamma**2) + e.d * e.kappa),
        ("lower_control",),
    ),
    Rate(
        "histogram_no_control",
        "Histogram, no lower control",
        HISTOGRAM,
        "β(q+1) / (β(q+2) + d(q+1))",
        "[BS], the inequality after (22), balanced in s",
        "exponents β and q",
        lambda e: e.beta * e.fast / (e.beta + e.d * e.fast),
        ("noise",),
        # [BS] balances it at β = γ(q + 1) only, where it is (22).
        derived=lambda e: e.lowered,
    ),
    Rate(
        "svm",
        "Gaussian SVM",
        SVM,
        "(α+γ) / (α+2γ+d), less any ρ > 0",
        "Steinwart and Christmann, quoted in [BS], section 4",
        "lower and upper control",
        lambda e: e.beta / (e.beta + e.gamma + e.d),
        ("lower_control",),
    ),
    Rate(
        "plug_in",
        "Plug-in",
        PLUG_IN,
        "γ(q+1) / (γ(q+3) + d)",
        "Kohler and Krzyżak, quoted in [BS], (17)",
        "η is γ-Hölder",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 3 * e.gamma + e.d),
        ("hoelder", "noise"),
    ),
    Rate(
        "plug_in_dense",
        "Plug-in, dense data",
        PLUG_IN,
        "γ(q+1) / (2γ + d)",
        "Kohler and Krzyżak, quoted in [BS], section 4",
        "η is γ-Hölder; the density is bounded below (α ≤ 1)",
        lambda e: (e.gamma_q + e.gamma) / (2 * e.gamma + e.d),
        ("hoelder", "density_below", "noise"),
    ),
    Rate(
        "plug_in_minimax",
        "Plug-in, minimax",
        PLUG_IN,
        "γ(q+1) / (γ(q+2) + d)",
        "Audibert and Tsybakov, quoted in [BS], (21) and (22)",
        "η is γ-Hölder; the density is bounded above (α ≥ 1)",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        ("hoelder", "density_above", "noise"),
    ),
    Rate(
        "adaptive_tree",
        "Adaptive tree",
        TREE,
        "γ(q+1) / (γ(q+2) + d), with log n",
        "Binev, Cohen, Dahmen and DeVore, quoted in [BS], (20)",
        "η is γ-Hölder",
        lambda e: (e.gamma_q + e.gamma) / (e.gamma_q + 2 * e.gamma + e.d),
        ("hoelder", "noise"),
    ),
    Rate(
        "adaptive_tree_uniform",
        "Adaptive tree, uniform data",
        TREE,
        "(1+γ) / (2γ + d), with log n",
        "Binev, Cohen, Dahmen and DeVore, quoted in [BS], (19)",
        "η is γ-Hölder; lower control; α = 1",
        lambda e: (1 + e.gamma) / (2 * e.gamma + e.d),
        ("hoelder", "lower_control", "uniform"),
    ),
    Rate(
        "penalized_tree",
        "Penalised tree",
        TREE,
        "(q+1) / (q+2), with log n and log d",
        "[GM] Proposition 2",
        "the Bayes rule is a tree",
        lambda e: e.fast,
        ("bayes_tree", "noise"),
        restriction="the Bayes rule is a tree",
    ),
    Rate(
        "staircase_tree",
        "Ideal tree, 2 relevant variables (derived here)",
        TREE,
        "β(q+1) / (β(q+2) + q + 1), with log n and log d",
        "In neither paper: [GM] Proposition 2 on a staircase of 1/s leaves, which costs s^β",
        "the boundary depends on two coordinates only; exponents β and q; the best tree of each "
        "size, which greedy growth need not find",
        lambda e: e.beta * e.fast / (e.beta + e.fast),
        ("noise",),
        derived=lambda _: True,
        restriction="the boundary depends on two coordinates only",
    ),
)
RATES = {rate.key: rate for rate in _RECORDS}


def families() -> dict[str, str]:
    """The name of every family of rates, by its key."""
    return dict(rate.family for rate in RATES.values())


def _plain_q(alpha: float, gamma: float) -> float:
    return alpha / gamma if gamma else math.inf


def rate_exponents(alpha: float, gamma: float, d: int, q: float | None = None) -> dict[str, float]:
    """Every rate's formula, by key, whether its assumptions hold or not.

    ``alpha`` is the margin exponent, ``gamma`` that of the lower control, and ``d`` the dimension.
    ``q`` is the noise exponent, by default α/γ. Whatever q is, β stays α + γ.

    >>> rate_exponents(alpha=1, gamma=1, d=2)["svm"]
    0.4
    >>> round(rate_exponents(alpha=1, gamma=1, d=2, q=0.5)["histogram_no_control"], 3)
    0.375
    """
    alpha, gamma = _checks.number("alpha", alpha, 0, ends="()"), _checks.number("gamma", gamma, 0)
    plain = _plain_q(alpha, gamma)
    q = plain if q is None or q == plain else _checks.number("q", q, 0)
    values = Exponents(alpha, gamma, q, _checks.integer("d", d, 1))
    return {key: rate.value(values) for key, rate in RATES.items()}


def guarantees(P: MarginDistribution) -> pd.DataFrame:
    """Every rate at ``P``, best first, those that apply before those that do not.

    Columns: key, name, method (the family's key), exponent, applies, why_not, formula, assumptions,
    source, and derived, which marks a value that is in neither paper.
    """
    check_declared(P, "A guarantee")
    values = Exponents.of(P)
    rows: list[dict[str, Any]] = [
        {
            "key": rate.key,
            "name": rate.name,
            "method": rate.method,
            "exponent": rate.value(values),
            "applies": not (why_not := rate.why_not(P)),
            "why_not": why_not,
            "formula": rate.formula,
            "assumptions": rate.assumptions,
            "source": rate.source,
            "derived": rate.derived(values),
        }
        for rate in RATES.values()
    ]
    rows.sort(key=lambda row: (not row["applies"], -round(row["exponent"], 12)))
    return pd.DataFrame(rows)
