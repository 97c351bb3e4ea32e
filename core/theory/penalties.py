"""The penalties of [GM]. A tree is selected by minimising errors/n + penalty(leaves, n, p).

Each is concave and does not fall as leaves are added. So its minimiser over all the pruned
subtrees lies on the pruning sequence of the linear penalty ([GM], section 4).
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Floats
from .._errors import InputError


class Penalty(ABC):
    """The price of a tree's size. A subclass must be concave and non-decreasing in the leaves."""

    def __call__(self, leaves: ArrayLike, n: ArrayLike, p: ArrayLike) -> Floats:
        """The penalty of a tree for n points and p variables. The arguments broadcast."""
        sizes = _at_least_one("leaves", leaves), _at_least_one("n", n), _at_least_one("p", p)
        return self._value(*np.broadcast_arrays(*sizes))

    @abstractmethod
    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats: ...


@dataclass(frozen=True)
class LinearPenalty(Penalty):
    """CART's penalty (1.2): per_leaf · leaves.

    >>> float(LinearPenalty(0.25)(leaves=3, n=100, p=10))
    0.75
    """

    per_leaf: float = 0.01

    def __post_init__(self) -> None:
        _checks.number("per_leaf", self.per_leaf, 0)

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        return self.per_leaf * leaves


@dataclass(frozen=True)
class MarginPenalty(Penalty):
    """Penalty (3.4): c_n·(leaves·log(2n)/n)^e + c_p·(leaves·log(p)/n)^e, with e = κ/(2κ − 1).

    ``c_n`` and ``c_p`` are the paper's C′ and C″, which it leaves open. ``kappa`` is 1 + 1/q for
    the noise exponent q: 1 under MA(2), where the penalty is linear, and ∞ for a square root.
    """

    c_n: float = 0.25
    c_p: float = 0.25
    kappa: float = 1.0

    def __post_init__(self) -> None:
        _checks.number("c_n", self.c_n, 0)
        _checks.number("c_p", self.c_p, 0)
        if self.kappa != math.inf:
            _checks.number("kappa", self.kappa, 1)

    @property
    def exponent(self) -> float:
        """κ/(2κ − 1), which equals (q + 1)/(q + 2)."""
        return 1 / (2 - 1 / self.kappa)

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        thresholds = (leaves * np.log(2 * n) / n) ** self.exponent
        variables = (leaves * np.log(p) / n) ** self.exponent
        return self.c_n * thresholds + self.c_p * variables


@dataclass(frozen=True)
class VapnikPenalty(Penalty):
    """pen_V, which needs no margin assumption: c_root·√(leaves·log(n)/n) + c_linear·leaves/n."""

    c_root: float = 0.25
    c_linear: float = 0.25

    def __post_init__(self) -> None:
        _checks.number("c_root", self.c_root, 0)
        _checks.number("c_linear", self.c_linear, 0)

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        return self.c_root * np.sqrt(leaves * np.log(n) / n) + self.c_linear * leaves / n


@dataclass(frozen=True)
class MinimumPenalty(Penalty):
    """min(pen, pen_V), with which [GM]'s bound becomes an oracle inequality."""

    margin: MarginPenalty = MarginPenalty()
    vapnik: VapnikPenalty = VapnikPenalty()

    def __post_init__(self) -> None:
        if not isinstance(self.margin, MarginPenalty):
            raise InputError(f"margin must be a MarginPenalty; got {self.margin!r}.")
        if not isinstance(self.vapnik, VapnikPenalty):
            raise InputError(f"vapnik must be a VapnikPenalty; got {self.vapnik!r}.")

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        return np.minimum(self.margin._value(leaves, n, p), self.vapnik._value(leaves, n, p))


def _at_least_one(name: str, values: ArrayLike) -> Floats:
    array = _checks.numbers(name, values)
    bad = ~(np.isfinite(array) & (array >= 1))
    if bad.any():
        raise InputError(f"{name} must be in [1, inf); got {array[bad][0]:g}.")
    return array
