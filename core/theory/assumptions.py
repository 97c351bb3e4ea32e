"""The assumptions of both papers. The checklist and the rates both read this one list."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..distributions.margin import MarginDistribution


@dataclass(frozen=True)
class Verdict:
    """Whether a distribution meets an assumption, and where it does not.

    Attributes
    ----------
    holds, detail : whether it does, and a sentence that says more.
    why_not : a clause that says why a guarantee which rests on the assumption cannot be given. It
        is empty if the guarantee can be given.
    fails_on_boundary : whether the assumption fails along the decision boundary.
    fails_at : the single points (x₁, x₂) at which it fails.
    """

    holds: bool
    detail: str
    why_not: str = ""
    fails_on_boundary: bool = False
    fails_at: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Assumption:
    """One assumption of a paper.

    Attributes
    ----------
    key, name, plain : its name in code, in the paper, and in plain words.
    source : where the paper states it.
    check : gives the `Verdict` for a distribution.
    by_construction : whether every `MarginDistribution` meets it, whatever its settings.
    """

    key: str
    name: str
    source: str
    plain: str
    check: Callable[[MarginDistribution], Verdict]
    by_construction: bool = False

    def why_not(self, P: MarginDistribution) -> str:
        """Why no guarantee for ``P`` can rest on this assumption, or "" if one can."""
        return self.check(P).why_not


def _critical_centres(P: MarginDistribution) -> tuple[tuple[float, float], ...]:
    return tuple(region.center for region in P.critical_regions)


def _noise(P: MarginDistribution) -> Verdict:
    """Tsybakov's noise condition always holds, but a guarantee also needs the value of q."""
    if P.q is None:
        return Verdict(
            holds=True,
            detail="Some q > 0 works, but no formula gives it for these critical centres.",
            why_not="q has no formula: a critical centre is on the boundary or on another one",
        )
    return Verdict(holds=True, detail="Every q works." if math.isinf(P.q) else f"q = {P.q:.3g}.")


def _lower_control(P: MarginDistribution) -> Verdict:
    if P.has_lower_control:
        return Verdict(
            holds=True, detail=f"|2η − 1| is at least a multiple of Δ to the power {P.gamma:g}."
        )
    return Verdict(
        holds=False,
        detail="η reaches ½ at a critical centre, faster than Δ allows.",
        why_not="critical noise breaks lower control",
        fails_at=_critical_centres(P),
    )


def _upper_control(P: MarginDistribution) -> Verdict:
    return Verdict(
        holds=True, detail=f"|2η − 1| is at most a multiple of Δ to the power {P.gamma:g}."
    )


def _hoelder(P: MarginDistribution) -> Verdict:
    if P.gamma == 0:
        return Verdict(
            holds=False,
            detail="η jumps at the boundary.",
            why_not="η jumps at γ = 0, so it is not Hölder",
            fails_on_boundary=True,
        )
    if P.gamma > 1:
        return Verdict(
            holds=False,
            detail="The assumption takes γ ≤ 1 only. This η is Lipschitz.",
            why_not="the Hölder assumption needs γ ≤ 1",
        )
    return Verdict(holds=True, detail=f"η is Hölder with exponent {P.gamma:g}.")


def _density(P: MarginDistribution, holds: bool, why_not: str) -> Verdict:
    """The verdict on an assumption about the density, which varies like Δ^(α − 1)."""
    behaviour = "is unbounded" if P.alpha < 1 else "falls to 0"
    detail = f"The density {behaviour} on the boundary."
    if P.alpha == 1:
        detail = "The density is constant."
    return Verdict(
        holds=holds, detail=detail, why_not="" if holds else why_not, fails_on_boundary=not holds
    )


def _weak_margin(P: MarginDistribution) -> Verdict:
    if P.q is None:
        return Verdict(
            holds=True,
            detail="Some κ > 1 works, but no formula gives it for these critical centres.",
        )
    if math.isinf(P.q):
        return Verdict(holds=True, detail="Every κ > 1 works.")
    return Verdict(holds=True, detail=f"κ = 1 + 1/q = {1 + 1 / P.q:.3g}.")


def _strong_margin(P: MarginDistribution) -> Verdict:
    if P.q == math.inf:
        return Verdict(holds=True, detail="η stays away from ½.")
    reason = "η comes arbitrarily close to ½"
    return Verdict(
        holds=False,
        detail=f"{reason}.",
        why_not=reason,
        fails_on_boundary=P.gamma > 0,
        fails_at=_critical_centres(P),
    )


def _bayes_tree(P: MarginDistribution) -> Verdict:
    if P.boundary.is_tree:
        return Verdict(holds=True, detail="The boundary runs along the axes.")
    return Verdict(
        holds=False,
        detail="The boundary does not run along the axes.",
        why_not="the Bayes rule is not a tree",
        fails_on_boundary=True,
    )


_RECORDS = (
    Assumption(
        key="boundary",
        name="Regular boundary",
        source="[BS] (i)",
        plain="Regular boundary",
        check=lambda P: Verdict(holds=True, detail="It has a finite length."),
        by_construction=True,
    ),
    Assumption(
        key="margin",
        name="Margin exponent",
        source="[BS] (ii)",
        plain="Margin exponent α",
        check=lambda P: Verdict(holds=True, detail=f"α = {P.alpha:g}."),
        by_construction=True,
    ),
    Assumption(
        key="margin_noise",
        name="Margin-noise exponent",
        source="[BS] §2",
        plain="Margin-noise exponent β",
        check=lambda P: Verdict(holds=True, detail=f"β = {P.beta:g}."),
        by_construction=True,
    ),
    Assumption(
        key="noise",
        name="Noise exponent",
        source="[BS] (14)",
        plain="Tsybakov's noise condition, q",
        check=_noise,
        by_construction=True,
    ),
    Assumption(
        key="lower_control",
        name="Lower control",
        source="[BS] (5)",
        plain="Lower control",
        check=_lower_control,
    ),
    Assumption(
        key="upper_control",
        name="Upper control",
        source="[BS] (iii)",
        plain="Upper control",
        check=_upper_control,
        by_construction=True,
    ),
    Assumption(
        key="hoelder",
        name="η is γ-Hölder",
        source="[BS] (iv)",
        plain="η is γ-Hölder",
        check=_hoelder,
    ),
    Assumption(
        key="uniform",
        name="Uniform data",
        source="[BS] (v)",
        plain="Uniform data",
        check=lambda P: _density(P, holds=P.alpha == 1, why_not="x is uniform only at α = 1"),
    ),
    Assumption(
        key="density_above",
        name="Density bounded above",
        source="[BS] (vi)",
        plain="Density bounded above",
        check=lambda P: _density(
            P, holds=P.alpha >= 1, why_not="for α < 1 the density is unbounded on the boundary"
        ),
    ),
    Assumption(
        key="density_below",
        name="Density bounded below",
        source="[BS] §4",
        plain="Density bounded below",
        check=lambda P: _density(
            P, holds=P.alpha <= 1, why_not="for α > 1 the density falls to 0 on the boundary"
        ),
    ),
    Assumption(
        key="ma1",
        name="Weak margin, MA(1)",
        source="[GM] (2.6)",
        plain="Weak margin (Tsybakov's), κ",
        check=_weak_margin,
        by_construction=True,
    ),
    Assumption(
        key="ma2",
        name="Strong margin, MA(2)",
        source="[GM] (2.7)",
        plain="Massart's condition",
        check=_strong_margin,
    ),
    Assumption(
        key="bayes_tree",
        name="Bayes rule is a tree",
        source="[GM] Prop. 2",
        plain="Bayes rule is a tree",
        check=_bayes_tree,
    ),
)
ASSUMPTIONS = {assumption.key: assumption for assumption in _RECORDS}
