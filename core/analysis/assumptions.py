"""Each paper's assumptions, checked against a distribution."""

import math
from dataclasses import dataclass

import pandas as pd

from ..distributions.margin import MarginDistribution, check_distribution


@dataclass(frozen=True)
class _Check:
    key: str
    name: str
    source: str
    holds: bool
    detail: str
    fails_on_boundary: bool = False
    fails_at: tuple[tuple[float, float], ...] = ()


def check_assumptions(P: MarginDistribution) -> pd.DataFrame:
    """One row for each assumption: key, name, source, holds, detail, and where it fails.

    ``fails_on_boundary`` is true if it fails along the boundary; ``fails_at`` lists points.
    """
    check_distribution(P)
    return pd.DataFrame([*_margin_checks(P), *_smoothness_checks(P), *_tree_checks(P)])


def _critical_centres(P: MarginDistribution) -> tuple[tuple[float, float], ...]:
    return tuple(region.center for region in P.critical_regions)


def _margin_checks(P: MarginDistribution) -> list[_Check]:
    if P.q is None:
        q = "Some q > 0 works, but no formula gives it for these critical centres."
    else:
        q = "Every q works." if math.isinf(P.q) else f"q = {P.q:.3g}."
    lower = (
        f"|2η − 1| is at least a multiple of Δ to the power {P.gamma:g}."
        if P.has_lower_control
        else "η reaches ½ at a critical centre, faster than Δ allows."
    )
    upper = f"|2η − 1| is at most a multiple of Δ to the power {P.gamma:g}."
    return [
        _Check("boundary", "Regular boundary", "[BS] (i)", True, "It has a finite length."),
        _Check("margin", "Margin exponent", "[BS] (ii)", True, f"α = {P.alpha:g}."),
        _Check("margin_noise", "Margin-noise exponent", "[BS] §2", True, f"β = {P.beta:g}."),
        _Check("noise", "Noise exponent", "[BS] (14)", True, q),
        _Check(
            "lower_control",
            "Lower control",
            "[BS] (5)",
            P.has_lower_control,
            lower,
            fails_at=_critical_centres(P),
        ),
        _Check("upper_control", "Upper control", "[BS] (iii)", True, upper),
    ]


def _smoothness_checks(P: MarginDistribution) -> list[_Check]:
    if P.gamma == 0:
        hoelder = "η jumps at the boundary."
    elif P.gamma > 1:
        hoelder = "The assumption takes γ ≤ 1 only. This η is Lipschitz."
    else:
        hoelder = f"η is Hölder with exponent {P.gamma:g}."
    if P.alpha == 1:
        density = "The density is constant."
    else:
        density = f"The density {'is unbounded' if P.alpha < 1 else 'falls to 0'} on the boundary."
    rows = [
        ("uniform", "Uniform data", "[BS] (v)", P.alpha == 1),
        ("density_above", "Density bounded above", "[BS] (vi)", P.alpha >= 1),
        ("density_below", "Density bounded below", "[BS] §4", P.alpha <= 1),
    ]
    return [
        _Check("hoelder", "η is γ-Hölder", "[BS] (iv)", 0 < P.gamma <= 1, hoelder, P.gamma == 0),
        *(_Check(*row, density, fails_on_boundary=not row[3]) for row in rows),
    ]


def _tree_checks(P: MarginDistribution) -> list[_Check]:
    if P.q is None:
        weak = "Some κ > 1 works, but no formula gives it for these critical centres."
    else:
        weak = "Every κ > 1 works." if math.isinf(P.q) else f"κ = 1 + 1/q = {1 + 1 / P.q:.3g}."
    gap, is_tree = P.q == math.inf, P.boundary.is_tree
    strong = "η stays away from ½." if gap else "η comes arbitrarily close to ½."
    shape = f"The boundary {'runs' if is_tree else 'does not run'} along the axes."
    return [
        _Check("ma1", "Weak margin, MA(1)", "[GM] (2.6)", True, weak),
        _Check(
            "ma2", "Strong margin, MA(2)", "[GM] (2.7)", gap, strong, P.gamma > 0,
            _critical_centres(P),
        ),
        _Check("bayes_tree", "Bayes rule is a tree", "[GM] Prop. 2", is_tree, shape, not is_tree),
    ]  # fmt: skip
