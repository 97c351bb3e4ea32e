"""The terms of the proof of [BS], and how they are balanced: first in r, then in s."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from .. import _checks


@dataclass(frozen=True, eq=False)
class Balance:
    """Terms that pull in opposite ways, against the length that trades one for the other.

    ``length`` is "r" or "s". ``table`` has a column of that name, one for each term, and their
    ``total``. ``balanced`` is the proof's choice of the length, which is 0 for r at γ = 0.
    ``allowed`` is the range in which the proof's steps hold; it is empty if its ends are in the
    wrong order. ``least`` is the smallest total in that range, and infinite if the range is empty.
    With ``is_guide`` the constants are set to 1, and the total bounds nothing.
    """

    length: str
    table: pd.DataFrame
    balanced: float
    allowed: tuple[float, float]
    least: float
    is_guide: bool


class Terms(ABC):
    """What the theorem and its guide share: every exponent. They differ only in their constants."""

    is_guide: ClassVar[bool]
    tau: float

    @property
    @abstractmethod
    def _exponents(self) -> tuple[float, float, int]:
        """α, γ and d."""

    @property
    @abstractmethod
    def c_r(self) -> float: ...

    @property
    @abstractmethod
    def c_bound(self) -> float: ...

    @property
    @abstractmethod
    def largest_r(self) -> float: ...

    @abstractmethod
    def approximation(self, s: float) -> float: ...

    @abstractmethod
    def near(self, n: float, s: float, r: float) -> float: ...

    @abstractmethod
    def far(self, n: float, s: float, r: float) -> float: ...

    @abstractmethod
    def schedule(self, n: float) -> float: ...

    def balanced_r(self, n: float, s: float) -> float:
        """The r that balances the near and far terms for n points and cells of side s: (25)."""
        return self.c_r * self._load(n, s, self._r_power)

    def estimation(self, n: float, s: float) -> float:
        """What the near and far terms come to at the balanced r: the second term of (11)."""
        return self.c_bound * self._load(n, s, self._power)

    def conditions(self, n: float, s: float) -> tuple[bool, bool]:
        """Whether (9) and (10) hold. They say that s ≤ the balanced r ≤ ``largest_r``."""
        r = self.balanced_r(n, s)
        return s <= min(r, 1), r <= self.largest_r

    def allowed_sides(self, n: float) -> tuple[float, float]:
        """The least s that (10) allows for n points, and the greatest that (9) does.

        If the first is above the second, no s is allowed.
        """
        # The balanced r is its value at s = 1 over s^fall.
        at_one, fall = self.balanced_r(n, 1), self._exponents[2] * self._r_power
        if not (fall and at_one):
            return (0.0, 1.0) if at_one else (1.0, 0.0)
        smallest = exp_or_inf(math.log(at_one / self.largest_r) / fall)
        return smallest, min(at_one ** (1 / (1 + fall)), 1)

    def balance_r(self, n: float, s: float) -> Balance:
        """The three terms of (44) against r, for n points and cells of side s.

        The table has the columns r, approximation_term, near_term, far_term and total. It runs
        from r = 0.01 to 1, and past the balanced r if that lies outside.
        """
        balanced = self.balanced_r(n, s)
        radii = np.union1d(np.geomspace(0.01, 1, 31), np.geomspace(1, max(1, 3 * balanced), 12))
        if 0 < balanced / 3 < radii[0]:
            radii = np.union1d(np.geomspace(balanced / 3, radii[0], 12), radii)
        terms: dict[str, Callable[[float], float]] = {
            "approximation_term": lambda r: self.approximation(s),
            "near_term": lambda r: self.near(n, s, r),
            "far_term": lambda r: self.far(n, s, r),
        }
        return self._balance("r", radii, terms, balanced, (s, self.largest_r))

    def balance_s(self, n: float) -> Balance:
        """The two terms of (11) against s, for n points. Each s has its own balanced r.

        The table has the columns s, approximation_term, estimation_term and total. It runs from
        s = 0.02 to 1, and on to the balanced s and the allowed ones if they lie outside.
        """
        balanced, (smallest, largest) = self.schedule(n), self.allowed_sides(n)
        lowest = min(balanced, largest) if smallest <= largest else balanced
        sides = np.geomspace(min(0.02, lowest / 3), max(1, 3 * balanced), 41)
        terms: dict[str, Callable[[float], float]] = {
            "approximation_term": self.approximation,
            "estimation_term": lambda s: self.estimation(n, s),
        }
        return self._balance("s", sides, terms, balanced, (smallest, largest))

    def against_n(self, ns: Iterable[float]) -> pd.DataFrame:
        """For each sample size in ``ns``, the proof's choices and what they give.

        Columns: n, s_n, the balanced r, largest_r, condition_9, condition_10, and the sum of both
        terms. That is named ``bound`` with the real constants, and ``guide`` without.
        """
        rows = []
        for n in ns:
            s = self.schedule(n)
            total = self.approximation(s) + self.estimation(n, s)
            rows.append(
                (n, s, self.balanced_r(n, s), self.largest_r, *self.conditions(n, s), total)
            )
        name = "guide" if self.is_guide else "bound"
        columns = ["n", "s_n", "r", "largest_r", "condition_9", "condition_10", name]
        return pd.DataFrame(rows, columns=columns)

    def _balance(
        self,
        length: str,
        values: Iterable[float],
        terms: dict[str, Callable[[float], float]],
        balanced: float,
        allowed: tuple[float, float],
    ) -> Balance:
        def total(value: float) -> float:
            return sum(term(value) for term in terms.values())

        rows = [(one, *(term(one) for term in terms.values()), total(one)) for one in values]
        table = pd.DataFrame(rows, columns=[length, *terms, "total"])
        least = math.inf
        if allowed[0] <= allowed[1]:  # A sum of powers has one dip, which may lie at an end.
            ends = np.log(np.maximum(allowed, 1e-12))
            dip = minimize_scalar(lambda t: total(math.exp(t)), bounds=ends).x
            least = min(map(total, np.exp([dip, *ends])))
        return Balance(length, table, balanced, allowed, least, self.is_guide)

    def _load(self, n: float, s: float, power: float) -> float:
        """(τ/(s^d·n))^power."""
        return exp_or_inf(power * (math.log(self.tau) + self._log_cells_per_point(n, s)))

    def _log_cells_per_point(self, n: float, s: float) -> float:
        return -math.log(_checks.number("n", n, 1)) - self._exponents[2] * checked_log("s", s)

    @property
    def _beta(self) -> float:
        return sum(self._exponents[:2])

    @property
    def _theta(self) -> float:
        return self._exponents[0] / self._beta

    @property
    def _power(self) -> float:
        """κ/(κ + γ²), with κ = (1 + γ)β."""
        return 1 - self._exponents[1] * self._r_power

    @property
    def _r_power(self) -> float:
        """γ/(κ + γ²)."""
        gamma = self._exponents[1]
        return gamma / ((1 + gamma) * self._beta + gamma**2)


def checked_log(name: str, value: float) -> float:
    return math.log(_checks.number(name, value, 0, ends="()"))


def exp_or_inf(x: float) -> float:
    return math.exp(x) if x < 709 else math.inf
