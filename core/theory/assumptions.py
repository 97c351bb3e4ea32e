"""The assumptions of both papers. The checklist and the rates both read this one list."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..distributions.margin import MarginDistribution


@dataclass(frozen=True)
class Verdict:
    """Whether a distribution meets an assumption, and where it does not.

    ``detail`` is a sentence. ``why_not`` is a clause that says why a guarantee which rests on the
    assumption cannot be given, and is empty if it can.
    """

    holds: bool
    detail: str
    why_not: str = ""
    fails_on_boundary: bool = False
    fails_at: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Assumption:
    """One assumption. ``name`` is the paper's, and ``plain`` says it in words.

    ``by_construction`` marks those that every MarginDistribution meets, whatever its settings.
    """

    key: str
    name: str
    source: str
    plain: str
    check: Callable[[MarginDistribution], Verdict]
    by_construction: bool = False

    def why_not(self, P: MarginDistribution) -> str:
        return self.check(P).why_not


def _critical_centres(P: MarginDistribution) -> tuple[tuple[float, float], ...]:
    return tuple(region.center for region in P.critical_regions)


def _noise(P: MarginDistribution) -> Verdict:
    """It always holds, but a guarantee also needs the value of q."""
    if P.q is None:
        return Verdict(
            True,
            "Some q > 0 works, but no formula gives it for these critical centres.",
            "q has no formula: a critical centre is on the boundary or on another one",
        )
    return Verdict(True, "Every q works." if math.isinf(P.q) else f"q = {P.q:.3g}.")


def _lower_control(P: MarginDistribution) -> Verdict:
    if P.has_lower_control:
        return Verdict(True, f"|2η − 1| is at least a multiple of Δ to the power {P.gamma:g}.")
    return Verdict(
        False,
        "η reaches ½ at a critical centre, faster than Δ allows.",
        "critical noise breaks lower control",
        fails_at=_critical_centres(P),
    )


def _upper_control(P: MarginDistribution) -> Verdict:
    return Verdict(True, f"|2η − 1| is at most a multiple of Δ to the power {P.gamma:g}.")


def _hoelder(P: MarginDistribution) -> Verdict:
    if P.gamma == 0:
        why_not = "η jumps at γ = 0, so it is not Hölder"
        return Verdict(False, "η jumps at the boundary.", why_not, fails_on_boundary=True)
    if P.gamma > 1:
        detail = "The assumption takes γ ≤ 1 only. This η is Lipschitz."
        return Verdict(False, detail, "the Hölder assumption needs γ ≤ 1")
    return Verdict(True, f"η is Hölder with exponent {P.gamma:g}.")


def _density(P: MarginDistribution, holds: bool, why_not: str) -> Verdict:
    end = "is unbounded" if P.alpha < 1 else "falls to 0"
    detail = "The density is constant." if P.alpha == 1 else f"The density {end} on the boundary."
    return Verdict(holds, detail, "" if holds else why_not, fails_on_boundary=not holds)


def _weak_margin(P: MarginDistribution) -> Verdict:
    if P.q is None:
        return Verdict(
            True, "Some κ > 1 works, but no formula gives it for these critical centres."
        )
    kappa = "Every κ > 1 works." if math.isinf(P.q) else f"κ = 1 + 1/q = {1 + 1 / P.q:.3g}."
    return Verdict(True, kappa)


def _strong_margin(P: MarginDistribution) -> Verdict:
    if P.q == math.inf:
        return Verdict(True, "η stays away from ½.")
    close = "η comes arbitrarily close to ½"
    return Verdict(False, close + ".", close, P.gamma > 0, _critical_centres(P))


def _bayes_tree(P: MarginDistribution) -> Verdict:
    if P.boundary.is_tree:
        return Verdict(True, "The boundary runs along the axes.")
    detail = "The boundary does not run along the axes."
    return Verdict(False, detail, "the Bayes rule is not a tree", fails_on_boundary=True)


_RECORDS = (
    Assumption(
        "boundary", "Regular boundary", "[BS] (i)", "Regular boundary",
        lambda P: Verdict(True, "It has a finite length."), by_construction=True,
    ),
    Assumption(
        "margin", "Margin exponent", "[BS] (ii)", "Margin exponent α",
        lambda P: Verdict(True, f"α = {P.alpha:g}."), by_construction=True,
    ),
    Assumption(
        "margin_noise", "Margin-noise exponent", "[BS] §2", "Margin-noise exponent β",
        lambda P: Verdict(True, f"β = {P.beta:g}."), by_construction=True,
    ),
    Assumption(
        "noise", "Noise exponent", "[BS] (14)", "Tsybakov's noise condition, q",
        _noise, by_construction=True,
    ),
    Assumption("lower_control", "Lower control", "[BS] (5)", "Lower control", _lower_control),
    Assumption(
        "upper_control", "Upper control", "[BS] (iii)", "Upper control",
        _upper_control, by_construction=True,
    ),
    Assumption("hoelder", "η is γ-Hölder", "[BS] (iv)", "η is γ-Hölder", _hoelder),
    Assumption(
        "uniform", "Uniform data", "[BS] (v)", "Uniform data",
        lambda P: _density(P, P.alpha == 1, "x is uniform only at α = 1"),
    ),
    Assumption(
        "density_above", "Density bounded above", "[BS] (vi)", "Density bounded above",
        lambda P: _density(P, P.alpha >= 1, "for α < 1 the density is unbounded on the boundary"),
    ),
    Assumption(
        "density_below", "Density bounded below", "[BS] §4", "Density bounded below",
        lambda P: _density(P, P.alpha <= 1, "for α > 1 the density falls to 0 on the boundary"),
    ),
    Assumption(
        "ma1", "Weak margin, MA(1)", "[GM] (2.6)", "Weak margin (Tsybakov's), κ",
        _weak_margin, by_construction=True,
    ),
    Assumption(
        "ma2", "Strong margin, MA(2)", "[GM] (2.7)", "Massart's condition", _strong_margin
    ),
    Assumption(
        "bayes_tree", "Bayes rule is a tree", "[GM] Prop. 2", "Bayes rule is a tree", _bayes_tree
    ),
)  # fmt: skip
ASSUMPTIONS = {assumption.key: assumption for assumption in _RECORDS}
