"""What a guaranteed rate declares, and the exponents that its formula is written in."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..distributions.margin import MarginDistribution
from .assumptions import ASSUMPTIONS

_ROUNDING_RTOL = 1e-12
"""A q that is relatively this close to α/γ differs from it by rounding alone."""


class Family(NamedTuple):
    """A kind of rule. Where kinds are compared, each is represented by its best guarantee."""

    key: str
    name: str


def default_q(alpha: float, gamma: float) -> float:
    """The noise exponent under lower control: α/γ, which is ∞ at γ = 0."""
    return alpha / gamma if gamma else math.inf


@dataclass(frozen=True)
class Exponents:
    """α, γ, q and d, and the combinations of them that stay finite at γ = 0, where q = ∞."""

    alpha: float
    gamma: float
    q: float
    d: int

    @classmethod
    def of(cls, P: MarginDistribution) -> "Exponents":
        """The exponents of ``P``. A q that has no formula is taken as α/γ."""
        q = P.q
        if q is None:
            q = default_q(P.alpha, P.gamma)
        return cls(alpha=P.alpha, gamma=P.gamma, q=q, d=P.d)

    @property
    def q_is_lowered(self) -> bool:
        """Whether q is below α/γ, as critical noise can make it."""
        return self.q < default_q(self.alpha, self.gamma) * (1 - _ROUNDING_RTOL)

    @property
    def beta(self) -> float:
        """The margin-noise exponent, α + γ."""
        return self.alpha + self.gamma

    @property
    def kappa(self) -> float:
        """The κ of [BS], (1 + γ)·β."""
        return (1 + self.gamma) * self.beta

    @property
    def gamma_q(self) -> float:
        """γ·q, with its limit α where q is infinite."""
        return self.alpha if math.isinf(self.q) else self.gamma * self.q

    @property
    def fast_rate(self) -> float:
        """(q + 1)/(q + 2), the exponent of estimation under Tsybakov's noise condition."""
        return 1 - 1 / (self.q + 2)


@dataclass(frozen=True)
class Rate:
    """One guarantee: the excess risk is at most a constant times n^(−exponent).

    Attributes
    ----------
    key, name, family : the rate in code and on a page, and the kind of rule that it is for.
    formula, source, assumptions : its exponent, origin and assumptions, as a page shows them.
    value : computes the exponent.
    needs : the keys of the `ASSUMPTIONS` that it rests on.
    derived : tells at which exponents the value is derived here, and is in neither paper.
    restriction : what it assumes beyond the class of [BS], if that lets it pass `floor_exponent`.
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
        """The key of its family."""
        return self.family.key

    def why_not(self, P: MarginDistribution) -> str:
        """Why the guarantee does not apply to ``P``, or "" if it does."""
        reasons = [ASSUMPTIONS[key].why_not(P) for key in self.needs]
        return "; ".join(reason for reason in reasons if reason)

    def exponent(self, P: MarginDistribution) -> float:
        """The formula's value at ``P``, whether the guarantee applies or not."""
        return self.value(Exponents.of(P))
