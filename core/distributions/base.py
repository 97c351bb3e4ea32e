"""What risks and studies need from a distribution."""

import reprlib
from abc import ABC, abstractmethod
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Floats, Ints
from .._errors import InputError


class Distribution(ABC):
    """A distribution of (x, y) with x in d dimensions, y = ±1, and a known η.

    A subclass sets ``d`` and gives `sample`, `eta` and `bayes_risk`. That is enough for races and
    for estimated risks. If it also gives ``box_costs(lower, upper)``, then histograms and trees
    get exact risks. The two bounds have shape (m, k), hold for the first k axes, and may be
    infinite. The result is two arrays of length m: a₊ and a₋, the integrals of |2η − 1| dP_X over
    the part of each box where η is above ½, and below it.

    For an η on the square, `CustomDistribution` does all of this from a function or a formula.
    """

    d: int

    @abstractmethod
    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw X of shape (n, d) and labels ±1. The same ``seed`` gives the same sample."""

    @abstractmethod
    def eta(self, X: ArrayLike) -> Floats:
        """η(x) = P(y = 1 | x) for each row of X."""

    @abstractmethod
    def bayes_risk(self) -> float:
        """The least risk that any classifier can have, E min(η, 1 − η)."""

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """At most ``count`` points X with signed weights w, for (quasi-)Monte Carlo.

        Σ w·f(X) estimates ∫ f·(2η − 1) dP_X, and each ``seed`` gives an independent estimate.
        The default is a plain sample, under a scrambled seed so that it is no training sample.
        """
        X, _ = self.sample(count, int(np.random.SeedSequence(seed).generate_state(1)[0]))
        return X, (2 * self.eta(X) - 1) / count


@runtime_checkable
class IntegratesBoxes(Protocol):
    """A distribution under which any classifier made of boxes has an exact risk."""

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """(a₊, a₋) of each box: the excess risk of predicting −1, and +1, on it."""


@runtime_checkable
class CrowdsPoints(Protocol):
    """A distribution that can estimate the risk of a rule that errs only close to the boundary."""

    def crowded_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """As `Distribution.weighted_points`, with more and lighter points near the boundary."""


def check_distribution(P: object) -> None:
    """Refuse what is not a distribution."""
    if not isinstance(P, Distribution):
        raise InputError(
            "P must be a distribution such as MarginDistribution(), or a subclass of "
            f"core.Distribution; got {reprlib.repr(P)}."
        )


def refuse_overrides(kind: type, family: type, names: tuple[str, ...]) -> None:
    """Refuse a subclass that changes what is drawn, while its family's integrals stay the same."""
    for name in names:
        if getattr(kind, name) is not getattr(family, name):
            raise InputError(
                f"{kind.__name__} overrides {name}, which the exact risks of {family.__name__} "
                "would ignore. Give your own η and density to core.CustomDistribution, or "
                "subclass core.Distribution."
            )
