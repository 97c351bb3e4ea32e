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
        leaves, n, p = np.broadcast_arrays(
            _at_least_one("leaves", leaves), _at_least_one("n", n), _at_least_one("p", p)
        )
        return self._value(leaves, n, p)

    @abstractmethod
    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        """The formula, for checked arrays of one shape."""


@dataclass(frozen=True)
class LinearPenalty(Penalty):
    """CART's penalty (1.2): per_leaf · leaves.

    Parameters
    ----------
    per_leaf : the price of one leaf, on the scale of the training error rate.

    Examples
    --------
    >>> float(LinearPenalty(0.25)(leaves=3, n=100, p=10))
    0.75
    """

    per_leaf: float = 0.01

    def __post_init__(self) -> None:
        _checks.number("per_leaf", self.per_leaf, low=0)

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        return self.per_leaf * leaves


@dataclass(frozen=True)
class MarginPenalty(Penalty):
    """Penalty (3.4): c_n·(leaves·log(2n)/n)^e + c_p·(leaves·log(p)/n)^e, with e = κ/(2κ − 1).

    The first term pays for the choice of thresholds, and the second for the choice of variables.

    Parameters
    ----------
    c_n, c_p : the paper's C′ and C″. It leaves them open, so the defaults have no theory behind
        them.
    kappa : κ = 1 + 1/q, for the noise exponent q. Under MA(2) it is 1, and the penalty is linear.
        At ∞ the penalty is a square root.
    """

    c_n: float = 0.25
    c_p: float = 0.25
    kappa: float = 1.0

    def __post_init__(self) -> None:
        _checks.number("c_n", self.c_n, low=0)
        _checks.number("c_p", self.c_p, low=0)
        if self.kappa != math.inf:
            _checks.number("kappa", self.kappa, low=1)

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
    """pen_V, which needs no margin assumption: c_root·√(leaves·log(n)/n) + c_linear·leaves/n.

    Parameters
    ----------
    c_root, c_linear : the two constants, which the paper leaves open.
    """

    c_root: float = 0.25
    c_linear: float = 0.25

    def __post_init__(self) -> None:
        _checks.number("c_root", self.c_root, low=0)
        _checks.number("c_linear", self.c_linear, low=0)

    def _value(self, leaves: Floats, n: Floats, p: Floats) -> Floats:
        return self.c_root * np.sqrt(leaves * np.log(n) / n) + self.c_linear * leaves / n


@dataclass(frozen=True)
class MinimumPenalty(Penalty):
    """min(pen, pen_V), with which [GM]'s bound becomes an oracle inequality.

    Parameters
    ----------
    margin, vapnik : the two penalties, pen and pen_V.
    """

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
    """The argument called ``name`` as an array, which must be finite and at least 1."""
    array = _checks.numbers(name, values)
    bad = ~(np.isfinite(array) & (array >= 1))
    if bad.any():
        raise InputError(f"{name} must be in [1, inf); got {array[bad][0]:g}.")
    return array
