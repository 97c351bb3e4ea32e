"""Theorems 3.5 and 3.6 of [BS], with their real constants.

Each bound holds with probability at least 1 − 2·exp(−τ) over the sample.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd
from scipy.optimize import bisect

from .. import _checks
from .._errors import InputError
from .terms import Terms, checked_log, exp_or_inf

_LAST_POWER = 300
"""Sample sizes are sought up to 10 to this power, which is near the largest float."""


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
        level = _checks.number("level", level, 0, ends="()")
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
    def _tube(self) -> float:
        return max(12 * self.constants.boundary_measure, 1)

    @property
    def _far_factor(self) -> float:
        return 32 * max(self.constants.c_lc, 2**self.constants.gamma)


def _first_n(holds: Callable[[float], bool]) -> float:
    """The n from which a statement holds, given that it then holds for every larger n."""
    if not holds(10.0**_LAST_POWER):
        return math.inf
    if holds(1.0):
        return 1.0
    tolerance = 1e-10
    power = bisect(lambda power: 1 if holds(10**power) else -1, 0, _LAST_POWER, xtol=tolerance)
    return 10 ** (power + 2 * tolerance)  # Rounded up, so that the statement holds at the result.
