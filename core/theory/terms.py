"""The terms of the proof of [BS], and how they are balanced: first in r, then in s.

Inequality (44) bounds the histogram rule's excess risk, for n points and cells of side s, by an
approximation term and two estimation terms. These are for the cells near the boundary and far from
it, as divided at the radius r. The r of (25) balances the two, which gives (11), and Theorem 3.6's
s_n then balances (11). With β = α + γ, κ = (1 + γ)·β and u = τ/(s^d·n),

    balanced r = c_r · u^(γ/(κ + γ²))          estimation term of (11) = c_bound · u^(κ/(κ + γ²))

All terms have closed forms. Powers are taken through logarithms, so that n may reach 10³⁰⁰. Only
`Balance.least` is found numerically, by Brent's method, to 10⁻⁵ in the logarithm of r or s.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from .. import _checks

_LARGEST_LOG = 709
"""exp overflows a float just above this."""

_TABLE_MARGIN = 3
"""A table of terms runs past the balanced value by this factor, so a chart shows both sides."""

Term = Callable[[float], float]


@dataclass(frozen=True, eq=False)
class Balance:
    """Terms of the proof as functions of the length, r or s, that trades one against another.

    Attributes
    ----------
    length : "r" or "s".
    table : a column named as that length, one for each term, and their ``total``.
    balanced : the proof's choice of the length. At γ = 0, the bound's r is 0 and the guide's is 1.
    allowed : the range in which the proof's steps hold. It is empty if its ends are reversed.
    least : the smallest total in that range, which is infinite if the range is empty.
    is_guide : whether the constants are set to 1, in which case the total bounds nothing.
    """

    length: str
    table: pd.DataFrame
    balanced: float
    allowed: tuple[float, float]
    least: float
    is_guide: bool

    def __repr__(self) -> str:
        low, high = self.allowed
        allowed = f"no {self.length} is allowed"
        if low <= high:
            allowed = f"allowed from {low:.3g} to {high:.3g}, least total {self.least:.3g}"
        source = "guide (no bound)" if self.is_guide else "bound"
        return f"<Balance of the {source}: balanced {self.length}={self.balanced:.3g}, {allowed}>"


class ProofTerms(ABC):
    """What `HistogramBound` and `HistogramGuide` share: the exponents, and so the balancing.

    A subclass supplies the constants. In every method, n is the sample size, s the side of a cell,
    and r the radius of the near/far split.
    """

    is_guide: ClassVar[bool]
    tau: float

    @property
    @abstractmethod
    def _exponents(self) -> tuple[float, float, int]:
        """α, γ and d."""

    @property
    @abstractmethod
    def c_r(self) -> float:
        """The constant of the balanced r, (25)."""

    @property
    @abstractmethod
    def c_bound(self) -> float:
        """The constant of the estimation term of (11)."""

    @property
    @abstractmethod
    def largest_r(self) -> float:
        """The largest r for which (44) holds."""

    @abstractmethod
    def approximation(self, s: float) -> float:
        """The approximation term of (44) and (11)."""

    @abstractmethod
    def near(self, n: float, s: float, r: float) -> float:
        """The estimation term of (44) for the near cells."""

    @abstractmethod
    def far(self, n: float, s: float, r: float) -> float:
        """The estimation term of (44) for the far cells."""

    @abstractmethod
    def schedule(self, n: float) -> float:
        """The side s_n that balances the two terms of (11)."""

    def balanced_r(self, n: float, s: float) -> float:
        """The r that balances the near and far terms, for n points and cells of side s: (25)."""
        return self.c_r * self._power_of_u(n, s, power=self._r_exponent)

    def estimation(self, n: float, s: float) -> float:
        """The second term of (11), which replaces the near and far terms at the balanced r."""
        return self.c_bound * self._power_of_u(n, s, power=self._estimation_exponent)

    def conditions(self, n: float, s: float) -> tuple[bool, bool]:
        """Whether (9) and (10) hold. They say that s ≤ the balanced r ≤ ``largest_r``."""
        r = self.balanced_r(n, s)
        return s <= min(r, 1), r <= self.largest_r

    def allowed_sides(self, n: float) -> tuple[float, float]:
        """The least s that (10) allows for n points, and the greatest that (9) allows.

        If the first is above the second, no s is allowed.
        """
        # As a function of s, the balanced r is r_at_one·s^(−decay).
        r_at_one = self.balanced_r(n, s=1)
        _, _, d = self._exponents
        decay = d * self._r_exponent
        if r_at_one == 0:  # The bound at γ = 0, where (9) never holds.
            return 1.0, 0.0
        if decay == 0:  # The guide at γ = 0, where r is 1 for every s.
            return 0.0, 1.0
        smallest = exp_or_inf(math.log(r_at_one / self.largest_r) / decay)
        largest = min(r_at_one ** (1 / (1 + decay)), 1)
        return smallest, largest

    def balance_r(self, n: float, s: float) -> Balance:
        """The three terms of (44) as functions of r.

        Parameters
        ----------
        n, s : the sample size, and the side of a cell.

        Returns
        -------
        A `Balance`. Its table has the columns r, approximation_term, near_term, far_term and total.
        It runs from r = 0.01 to 1, and past the balanced r if that lies outside.
        """
        balanced = self.balanced_r(n, s)
        usual_radii = np.geomspace(0.01, 1, num=31)
        larger_radii = np.geomspace(1, max(1, _TABLE_MARGIN * balanced), num=12)
        radii = np.union1d(usual_radii, larger_radii)
        if 0 < balanced / _TABLE_MARGIN < radii[0]:
            smaller_radii = np.geomspace(balanced / _TABLE_MARGIN, radii[0], num=12)
            radii = np.union1d(smaller_radii, radii)
        terms: dict[str, Term] = {
            "approximation_term": lambda r: self.approximation(s),
            "near_term": lambda r: self.near(n, s, r),
            "far_term": lambda r: self.far(n, s, r),
        }
        allowed = (s, self.largest_r)
        return self._balance("r", radii, terms, balanced, allowed, searched=allowed)

    def balance_s(self, n: float) -> Balance:
        """The two terms of (11) as functions of s. Each s has its own balanced r.

        Parameters
        ----------
        n : the sample size.

        Returns
        -------
        A `Balance`. Its table has the columns s, approximation_term, estimation_term and total. It
        runs from s = 0.02 to 1, and on to the balanced s and the allowed ones if they lie outside.
        """
        balanced = self.schedule(n)
        smallest, largest = self.allowed_sides(n)
        lowest_of_interest = min(balanced, largest) if smallest <= largest else balanced
        start = min(0.02, lowest_of_interest / _TABLE_MARGIN)
        stop = max(1, _TABLE_MARGIN * balanced)
        terms: dict[str, Term] = {
            "approximation_term": self.approximation,
            "estimation_term": lambda s: self.estimation(n, s),
        }
        sides = np.geomspace(start, stop, num=41)
        # The allowed range may start at 0, which has no logarithm. The total falls until s is at
        # least half the balanced s, so its least allowed value never lies below the table's start.
        searched = (max(smallest, start), largest)
        return self._balance("s", sides, terms, balanced, (smallest, largest), searched)

    def against_n(self, ns: Iterable[float]) -> pd.DataFrame:
        """For each sample size in ``ns``, the proof's choices and what they give.

        The columns are n, s_n, the balanced r, largest_r, condition_9, condition_10, and the sum of
        both terms. That sum is named ``bound`` with the real constants, and ``guide`` without.
        """
        rows = []
        for n in ns:
            s = self.schedule(n)
            r = self.balanced_r(n, s)
            total = self.approximation(s) + self.estimation(n, s)
            rows.append((n, s, r, self.largest_r, *self.conditions(n, s), total))
        total_name = "guide" if self.is_guide else "bound"
        columns = ["n", "s_n", "r", "largest_r", "condition_9", "condition_10", total_name]
        return pd.DataFrame(rows, columns=columns)

    def _balance(
        self,
        length: str,
        values: Iterable[float],
        terms: dict[str, Term],
        balanced: float,
        allowed: tuple[float, float],
        searched: tuple[float, float],
    ) -> Balance:
        """Tabulate the terms at these values of the length, and minimise their total.

        ``searched`` is a part of ``allowed`` that holds the minimum, and has positive ends.
        """

        def total(value: float) -> float:
            return sum(term(value) for term in terms.values())

        rows = []
        for value in values:
            term_values = [term(value) for term in terms.values()]
            rows.append((value, *term_values, sum(term_values)))
        least = math.inf
        if allowed[0] <= allowed[1]:
            # A sum of powers is convex in the logarithm. Its minimum may lie at an end.
            log_ends = np.log(searched)
            interior = minimize_scalar(lambda log: total(math.exp(log)), bounds=log_ends).x
            least = min(total(candidate) for candidate in np.exp([interior, *log_ends]))
        return Balance(
            length=length,
            table=pd.DataFrame(rows, columns=[length, *terms, "total"]),
            balanced=balanced,
            allowed=allowed,
            least=least,
            is_guide=self.is_guide,
        )

    def _power_of_u(self, n: float, s: float, power: float) -> float:
        """u^power, where u = τ/(s^d·n)."""
        return exp_or_inf(power * (math.log(self.tau) - self._log_points_per_cell(n, s)))

    def _log_points_per_cell(self, n: float, s: float) -> float:
        """log(s^d·n). The mean number of points in a cell is proportional to s^d·n."""
        _, _, d = self._exponents
        return math.log(_checks.number("n", n, low=1)) + d * checked_log("s", s)

    @property
    def _beta(self) -> float:
        alpha, gamma, _ = self._exponents
        return alpha + gamma

    @property
    def _theta(self) -> float:
        """θ = α/β, the exponent of the variance bound near the boundary."""
        alpha, gamma, _ = self._exponents
        return alpha / (alpha + gamma)

    @property
    def _r_exponent(self) -> float:
        """γ/(κ + γ²)."""
        _, gamma, _ = self._exponents
        return gamma / ((1 + gamma) * self._beta + gamma**2)

    @property
    def _estimation_exponent(self) -> float:
        """κ/(κ + γ²)."""
        _, gamma, _ = self._exponents
        return 1 - gamma * self._r_exponent


def checked_log(name: str, value: float) -> float:
    """The logarithm of the argument called ``name``, which is refused unless it is positive."""
    return math.log(_checks.number(name, value, low=0, ends="()"))


def exp_or_inf(x: float) -> float:
    """exp(x), or ∞ where `math.exp` would raise OverflowError."""
    return math.exp(x) if x < _LARGEST_LOG else math.inf
