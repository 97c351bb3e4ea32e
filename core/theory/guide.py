"""The proof of [BS] with its constants set to 1."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from .. import _checks
from .rates import rate_exponents
from .terms import ProofTerms, checked_log, exp_or_inf


@dataclass(frozen=True)
class HistogramGuide(ProofTerms):
    """The terms of `HistogramBound` with every constant set to 1. It is a guide, and no bound.

    It has the theorem's exponents, so it shows how r and s are balanced at sample sizes where
    the real constants put the bound far above 1. A true risk may lie above it.

    Parameters
    ----------
    alpha, gamma : the margin exponent α > 0, and the exponent γ ≥ 0 of lower control. β is α + γ.
    d : the dimension.
    tau : the theorem's confidence τ ≥ 1. Here it has the effect of dividing n.

    Examples
    --------
    >>> guide = HistogramGuide(alpha=1, gamma=1, d=2)
    >>> round(guide.balanced_r(n=3200, s=0.1), 3), round(guide.schedule(n=512), 3)
    (0.5, 0.25)
    """

    alpha: float
    gamma: float
    d: int = 2
    tau: float = 1.0

    is_guide = True

    def __post_init__(self) -> None:
        _checks.number("alpha", self.alpha, low=0, ends="()")
        _checks.number("gamma", self.gamma, low=0)
        object.__setattr__(self, "d", _checks.integer("d", self.d, low=1))
        _checks.number("tau", self.tau, low=1)

    @property
    def c_r(self) -> float:
        return 1.0

    @property
    def c_bound(self) -> float:
        return 1.0

    @property
    def largest_r(self) -> float:
        return 1.0

    def approximation(self, s: float) -> float:
        """s^β, for cells of side s."""
        return exp_or_inf(self._beta * checked_log("s", s))

    def near(self, n: float, s: float, r: float) -> float:
        """(r·τ/(s^d·n))^(1/(2 − θ)), with θ = α/β, for n points and the split at r."""
        power = 1 / (2 - self._theta)
        return exp_or_inf(power * checked_log("r", r)) * self._power_of_u(n, s, power)

    def far(self, n: float, s: float, r: float) -> float:
        """τ/(r^γ·s^d·n), for n points and the split at r."""
        radius_factor = exp_or_inf(-self.gamma * checked_log("r", r))
        return radius_factor * self._power_of_u(n, s, power=1)

    def schedule(self, n: float) -> float:
        """The s at which approximation equals estimation, for n points."""
        # Solve s^β = (τ/(s^d·n))^exponent for s.
        exponent = self._estimation_exponent
        return self._power_of_u(n, s=1, power=exponent / (self._beta + self.d * exponent))

    def against_n(self, ns: Iterable[float]) -> pd.DataFrame:
        """As `HistogramBound.against_n`, with the column ``guide`` in place of ``bound``.

        Two more columns are lines to compare it with, which meet it at n = τ: ``unsplit`` falls at
        the rate that the proof gives without the split, and ``root_n`` like n^(−1/2).
        """
        table = super().against_n(ns)
        unsplit = rate_exponents(self.alpha, self.gamma, self.d)["histogram_no_control"]
        tau_over_n = self.tau / table["n"].astype(float)
        at_tau = 2  # Both terms of the guide are 1 at n = τ.
        return table.assign(unsplit=at_tau * tau_over_n**unsplit, root_n=at_tau * tau_over_n**0.5)

    @property
    def _exponents(self) -> tuple[float, float, int]:
        return self.alpha, self.gamma, self.d
