"""Theorems 3.5 and 3.6 of [BS], with their real constants.

Each bound holds with probability at least 1 − 2·exp(−τ) over the sample.
"""

import math
from dataclasses import dataclass

from scipy.optimize import brentq

from .. import _checks
from .._errors import InputError
from .terms import Terms, checked_log, exp_or_inf


@dataclass(frozen=True)
class MarginConstants:
    """The exponents of a distribution, and the smallest constants that go with them.

    ``c_me``: P_X(Δ < t) ≤ (c_me·t)^α. ``c_mne``: ∫ over {Δ < t} of |2η − 1| ≤ (c_mne·t)^β.
    ``c_lc``: Δ^γ ≤ c_lc·|2η − 1|; infinite with critical noise. ``c_uc``: |2η − 1| ≤ c_uc·Δ^γ,
    as in Lemma A.2. ``boundary_measure``: H^(d−1) of the boundary. ``delta_star``: how far
    Lemma 2.1's volume bound holds; infinite if it never fails.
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


@dataclass(frozen=True)
class HistogramBound(Terms):
    """The histogram rule's oracle inequality, for a distribution with lower control.

    ``constants`` is the result of `margin_constants`, and ``tau`` ≥ 1 the confidence: each bound
    holds for all but a share 2·exp(−τ) of samples. The methods take the sample size n, the side s
    of a cell, and the r of the split.

    At γ = 0 every quantity is its limit. The r of (25) is then 0, so (9) never holds and (11) is
    not proved; (44) at r = s still is. A value too large for a float is infinite.
    """

    constants: MarginConstants
    tau: float = 1.0

    is_guide = False

    def __post_init__(self) -> None:
        if not isinstance(self.constants, MarginConstants):
            got = self.constants
            raise InputError(f"constants must be the result of margin_constants(P); got {got!r}.")
        object.__setattr__(self, "tau", _checks.number("tau", self.tau, 1))
        if math.isinf(self.constants.c_lc):
            raise InputError(
                "The theorem needs lower control, and critical noise breaks it. "
                "Give every noise region a depth below 1."
            )

    @property
    def V(self) -> float:
        """The constant of the variance bound near the boundary; at γ = 0, its limit."""
        k, theta = self.constants, self._theta
        if k.gamma == 0:
            return max(1.0, k.c_lc)
        noise = k.c_me ** (k.gamma * theta) * (k.gamma * k.c_lc / k.alpha) ** theta
        return max(1.0, self._beta / k.gamma * noise)

    @property
    def c_r(self) -> float:
        """The constant of (25), from the end of the proof. Equation (8) misprints its exponent."""
        gamma, power = self.constants.gamma, 2 - self._theta
        c5, c6 = 32 * self.V * self._tube, 2 * self._far_factor * 8 ** (self.constants.d + 1)
        return ((gamma * power * c6 / 4) ** power / c5) ** (1 / (1 + gamma * power))

    @property
    def c_bound(self) -> float:
        """The constant (12)."""
        k = self.constants
        balance = max(k.gamma * (2 - self._theta), 1)
        return 4 * self._far_factor * 8 ** (k.d + 1) * balance * self.c_r**-k.gamma

    def approximation(self, s: float) -> float:
        """The first term of (11) and (44)."""
        return 6 * exp_or_inf(self._beta * (math.log(self.constants.c_mne) + checked_log("s", s)))

    def near(self, n: float, s: float, r: float) -> float:
        """The term of (44) for estimation on N_r."""
        cells = 2 * self._tube * exp_or_inf(checked_log("r", r) + self._log_cells_per_point(n, s))
        return 4 * (8 * self.V * (cells + self.tau / n)) ** (1 / (2 - self._theta))

    def far(self, n: float, s: float, r: float) -> float:
        """The term of (44) for F_r."""
        k = self.constants
        cells = 8 ** (k.d + 1) * exp_or_inf(self._log_cells_per_point(n, s))
        return (
            self._far_factor * (cells + self.tau / n) * exp_or_inf(-k.gamma * checked_log("r", r))
        )

    def variance_factor(self, r: float) -> float:
        """Lemma 3.4: on F_r, the variance is at most this times the excess risk."""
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
        k, power = self.constants, self._power
        ratio = k.d * power * self.c_bound / (6 * self._beta)
        log_load = math.log(self.tau / _checks.number("n", n, 1))
        total = math.log(ratio) - self._beta * math.log(k.c_mne) + power * log_load
        return exp_or_inf(total / (self._beta + k.d * power))

    def first_useful_n(self, level: float = 1.0) -> float:
        """The n from which, at s_n, the conditions hold and (11) is below ``level``.

        Infinite if that is beyond 10^300, and at γ = 0.
        """

        def shortfall(log_n: float) -> float:
            n = 10**log_n
            s = self.schedule(n)
            r = self.balanced_r(n, s)
            return math.log(max(self.bound(n, s) / level, s, s / r, r / self.largest_r))

        level = _checks.number("level", level, 0, ends="()")
        if self.c_r == 0 or shortfall(300) > 0:
            return math.inf
        return 1.0 if shortfall(0) <= 0 else 10 ** brentq(shortfall, 0, 300)

    @property
    def _exponents(self) -> tuple[float, float, int]:
        return self.constants.alpha, self.constants.gamma, self.constants.d

    @property
    def _tube(self) -> float:
        return max(12 * self.constants.boundary_measure, 1)

    @property
    def _far_factor(self) -> float:
        return 32 * max(self.constants.c_lc, 2**self.constants.gamma)
