"""Theorems 3.5 and 3.6 of [BS], with their real constants.

Each bound holds with probability at least 1 − 2·exp(−τ) over the sample. Everything is a closed
form (see `terms`), except the first sample size at which a statement holds. That is found by
bisection on log₁₀ n, to 10⁻¹⁰.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass

import pandas as pd
from scipy.optimize import bisect

from .. import _checks
from .._errors import InputError
from .terms import ProofTerms, checked_log, exp_or_inf

_LARGEST_LOG10_N = 300
"""Sample sizes are sought up to 10 to this power, which is near the largest float."""

_LOG10_N_ATOL = 1e-10


@dataclass(frozen=True)
class MarginConstants:
    """The exponents of a distribution, and the smallest constants that go with them.

    Attributes
    ----------
    alpha, gamma, d : the margin exponent, the exponent of lower control, and the dimension.
    c_me : P_X(Δ < t) ≤ (c_me·t)^α.
    c_mne : the integral of |2η − 1| dP_X over {Δ < t} is at most (c_mne·t)^β.
    c_lc : Δ^γ ≤ c_lc·|2η − 1|. It is infinite with critical noise.
    c_uc : |2η − 1| ≤ c_uc·Δ^γ, as in Lemma A.2.
    boundary_measure : the (d − 1)-dimensional Hausdorff measure of the boundary.
    delta_star : the δ up to which Lemma 2.1's volume bound holds. It is infinite if that never
        fails.
    """

    alpha: float
    gamma: float
    d: int
    c_me: float
    c_mne: float
    c_lc: float
    c_uc: float
    boundary_measure: float
    delta_star: float

    def __repr__(self) -> str:
        # The constants are good to about one per cent, so further digits would mislead.
        fields = ", ".join(f"{name}={value:.3g}" for name, value in asdict(self).items())
        return f"<MarginConstants: {fields}>"


@dataclass(frozen=True)
class HistogramBound(ProofTerms):
    """The histogram rule's oracle inequality, for a distribution with lower control.

    The methods take the sample size n, the side s of a cell, and the radius r of the near/far
    split. A value too large for a float is infinite.

    At γ = 0 every quantity is its limit. The r of (25) is then 0, so (9) never holds and (11) is
    not proved. Inequality (44) at r = s still is.

    Parameters
    ----------
    constants : the result of `margin_constants`.
    tau : the confidence τ ≥ 1. Each bound holds for all but a share 2·exp(−τ) of samples.

    References
    ----------
    [BS] Blaschzyk and Steinwart, arXiv:1610.09109, Theorems 3.5 and 3.6.
    """

    constants: MarginConstants
    tau: float = 1.0

    is_guide = False

    def __post_init__(self) -> None:
        if not isinstance(self.constants, MarginConstants):
            got = self.constants
            raise InputError(f"constants must be the result of margin_constants(P); got {got!r}.")
        object.__setattr__(self, "tau", _checks.number("tau", self.tau, low=1))
        if math.isinf(self.constants.c_lc):
            raise InputError(
                "The theorem needs lower control, and critical noise breaks it. "
                "Give every noise region a depth below 1."
            )

    @property
    def V(self) -> float:
        """The constant of the variance bound near the boundary; at γ = 0, its limit.

        V = max(1, (β/γ)·c_me^(γθ)·(γ·c_lc/α)^θ), with θ = α/β.
        """
        c = self.constants
        if c.gamma == 0:
            return max(1.0, c.c_lc)
        theta = self._theta
        noise_factor = c.c_me ** (c.gamma * theta) * (c.gamma * c.c_lc / c.alpha) ** theta
        return max(1.0, self._beta / c.gamma * noise_factor)

    @property
    def c_r(self) -> float:
        """The constant of (25), from the end of the proof. Equation (8) misprints its exponent.

        With k = 2 − θ and the boundary's measure H, it solves
        c_r^(1 + γk) = (16·γk·max(c_lc, 2^γ)·8^(d+1))^k / (32·V·max(12H, 1)).
        """
        gamma = self.constants.gamma
        power = 2 - self._theta
        near_constant = 32 * self.V * self._boundary_factor
        far_constant = 2 * self._far_factor * 8 ** (self.constants.d + 1)
        ratio = (gamma * power * far_constant / 4) ** power / near_constant
        return ratio ** (1 / (1 + gamma * power))

    @property
    def c_bound(self) -> float:
        """The constant (12), of the estimation term of (11).

        It is 128·max(c_lc, 2^γ)·8^(d+1)·max(γ·(2 − θ), 1)/c_r^γ.
        """
        c = self.constants
        near_to_far = max(c.gamma * (2 - self._theta), 1)
        return 4 * self._far_factor * 8 ** (c.d + 1) * near_to_far * self.c_r**-c.gamma

    def approximation(self, s: float) -> float:
        """The first term of (11) and (44): 6·(c_mne·s)^β."""
        log_scaled_side = math.log(self.constants.c_mne) + checked_log("s", s)
        return 6 * exp_or_inf(self._beta * log_scaled_side)

    def near(self, n: float, s: float, r: float) -> float:
        """The term of (44) for N_r: 4·(8V·(2·max(12H, 1)·r/s^d + τ)/n)^(1/(2 − θ)).

        H is the boundary's measure, and θ = α/β.
        """
        log_ratio = checked_log("r", r) - self._log_points_per_cell(n, s)
        complexity = 2 * self._boundary_factor * exp_or_inf(log_ratio)
        return 4 * (8 * self.V * (complexity + self.tau / n)) ** (1 / (2 - self._theta))

    def far(self, n: float, s: float, r: float) -> float:
        """The term of (44) for F_r: 32·max(c_lc, 2^γ)·(8^(d+1)/s^d + τ)/(r^γ·n)."""
        c = self.constants
        complexity = 8 ** (c.d + 1) * exp_or_inf(-self._log_points_per_cell(n, s))
        radius_factor = exp_or_inf(-c.gamma * checked_log("r", r))
        return self._far_factor * (complexity + self.tau / n) * radius_factor

    def variance_factor(self, r: float) -> float:
        """Lemma 3.4: on F_r, the variance is at most c_lc/r^γ times the excess risk."""
        return self.constants.c_lc * exp_or_inf(-self.constants.gamma * checked_log("r", r))

    @property
    def largest_r(self) -> float:
        """(44) holds for s ≤ r ≤ min(δ*/3, 1)."""
        return min(self.constants.delta_star / 3, 1.0)

    def bound(self, n: float, s: float) -> float:
        """The right side of (11). It is proved only where both conditions hold."""
        return self.approximation(s) + self.estimation(n, s)

    def schedule(self, n: float) -> float:
        """Theorem 3.6's s_n, which minimises (11). For small n it is above 1, the largest s."""
        # Set the derivative of 6·(c_mne·s)^β + c_bound·(τ/(s^d·n))^power to 0, and solve for s.
        c = self.constants
        power = self._estimation_exponent
        ratio = c.d * power * self.c_bound / (6 * self._beta)
        log_tau_over_n = math.log(self.tau / _checks.number("n", n, low=1))
        log_right_side = math.log(ratio) - self._beta * math.log(c.c_mne) + power * log_tau_over_n
        return exp_or_inf(log_right_side / (self._beta + c.d * power))

    def best_side(self, n: float) -> float:
        """The s that minimises (11) among those that (9) and (10) allow. NaN if they allow none.

        (11) has a single minimum in s, so this is the allowed s that is nearest to s_n.
        """
        smallest, largest = self.allowed_sides(n)
        return min(max(self.schedule(n), smallest), largest) if smallest <= largest else math.nan

    def least_bound(self, n: float) -> float:
        """The least that Theorem 3.5 proves for n points: (11) at `best_side`, or else NaN."""
        s = self.best_side(n)
        return math.nan if math.isnan(s) else self.bound(n, s)

    def against_n(self, ns: Iterable[float]) -> pd.DataFrame:
        """For each sample size in ``ns``, the bound at s_n and at the best allowed s.

        At s_n: the columns n, s_n, the balanced r, largest_r, condition_9, condition_10 and bound.
        Over all allowed s: smallest_s, largest_s, best_s and least_bound, which are NaN where the
        conditions allow no s.
        """
        table = super().against_n(ns)
        sizes = table["n"].tolist()
        rows = [(*self.allowed_sides(n), self.best_side(n), self.least_bound(n)) for n in sizes]
        allowed = pd.DataFrame(rows, columns=["smallest_s", "largest_s", "best_s", "least_bound"])
        return table.join(allowed.dropna(subset="best_s"))

    def first_useful_n(self, level: float = 1.0) -> float:
        """The n from which some s meets both conditions and puts (11) below ``level``.

        Infinite if that is beyond 10^300, and at γ = 0.
        """
        level = _checks.number("level", level, low=0, ends="()")
        return _first_n(lambda n: self.least_bound(n) < level)

    def first_scheduled_n(self) -> float:
        """Theorem 3.6's n₀: the n from which s_n is allowed, and so the bound falls at its rate.

        Infinite if that is beyond 10^300, and at γ = 0.
        """
        return _first_n(lambda n: self.best_side(n) == self.schedule(n))

    @property
    def _exponents(self) -> tuple[float, float, int]:
        return self.constants.alpha, self.constants.gamma, self.constants.d

    @property
    def _boundary_factor(self) -> float:
        """max(12H, 1), which bounds the volume near a boundary of measure H, per unit of r."""
        return max(12 * self.constants.boundary_measure, 1)

    @property
    def _far_factor(self) -> float:
        """The leading constant of the far term."""
        return 32 * max(self.constants.c_lc, 2**self.constants.gamma)


def _first_n(holds: Callable[[float], bool]) -> float:
    """The n from which a statement holds, given that it then holds for every larger n."""
    if not holds(10.0**_LARGEST_LOG10_N):
        return math.inf
    if holds(1.0):
        return 1.0

    def sign(log10_n: float) -> int:
        return 1 if holds(10**log10_n) else -1

    log10_n = bisect(sign, a=0, b=_LARGEST_LOG10_N, xtol=_LOG10_N_ATOL)
    return 10 ** (log10_n + 2 * _LOG10_N_ATOL)  # Rounded up, so that the statement holds there.
