"""The contract of a distribution: what it must give, and what more it may declare."""

import reprlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Floats, Ints
from .._errors import InputError
from ..integrals.level_set import MAX_EXPONENT, LevelSetModel
from ._fields import store_number
from .counts import label_counts, weighted_rows
from .printing import field_arguments


@dataclass(frozen=True)
class MarginExponents:
    """The exponents that a distribution declares about itself. Δ is the distance to the boundary.

    Parameters
    ----------
    alpha : float in (0, 50]
        The margin exponent: P_X(Δ < t) is of order t^α.
    gamma : float in [0, 50]
        The exponent of control: close to the boundary, |2η − 1| is of order Δ^γ.

    Examples
    --------
    >>> MarginExponents(alpha=1, gamma=0.5).beta
    1.5
    """

    alpha: float
    gamma: float

    def __post_init__(self) -> None:
        store_number(self, "alpha", low=0, high=MAX_EXPONENT, ends="(]")
        store_number(self, "gamma", low=0, high=MAX_EXPONENT)

    @property
    def beta(self) -> float:
        """The margin-noise exponent, α + γ."""
        return self.alpha + self.gamma


class Distribution(ABC):
    """A distribution of (x, y), with x in d dimensions, y = ±1, and a known η(x) = P(y = 1 | x).

    A subclass sets ``d``, and gives `sample`, `eta` and `bayes_risk`. That is enough for races and
    for estimated risks. For an η on the square, `CustomDistribution` does this and more from a
    function or a formula.

    Attributes
    ----------
    d : int
        The dimension of x.
    declared_exponents : MarginExponents or None
        Optional. With it, the histogram rule can take its cell side from α and γ, and the searches
        behind the exact curves start from the rate that they predict. The default is the exponents
        of ``level_set``, if there is one.
    level_set : LevelSetModel or None
        Optional, and for a `PlanarDistribution` only. It states that the density and η are those
        of the margin family. The distribution then gets the family's theorems, margin constants
        and integration methods.

    Notes
    -----
    If a subclass also gives ``box_costs(lower, upper)``, then histograms and trees get exact
    risks. The two bounds have shape (m, k), hold for the first k axes, and may be infinite. The
    result is two arrays of length m. They are a₊ and a₋, the integrals of |2η − 1| dP_X over the
    part of each box where η is above ½, and over the part where it is below ½.
    """

    d: int
    level_set: LevelSetModel | None = None

    @cached_property
    def declared_exponents(self) -> MarginExponents | None:
        """α and γ, or None if the distribution does not declare them."""
        model = self.level_set
        return None if model is None else MarginExponents(alpha=model.alpha, gamma=model.gamma)

    def check_level_set(self) -> None:
        """Raise an InputError if ``level_set`` is declared, and cannot be this distribution's."""
        if self.level_set is not None:
            raise InputError(
                f"{type(self).__name__} declares a level_set, so it must be a subclass of "
                "core.PlanarDistribution."
            )

    def __str__(self) -> str:
        """Describe the distribution briefly. Long lists and formulas are cut short."""
        has_own_repr = type(self).__repr__ is not object.__repr__
        if (arguments := self._summary_arguments()) is None:
            return repr(self) if has_own_repr else f"{type(self).__name__}(d={self.d})"
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show the brief description in a notebook."""
        printer.text(str(self))

    def _summary_arguments(self) -> list[str] | None:
        """Return the "name=value" parts of that description, or None if they are not known."""
        return field_arguments(self) if is_dataclass(self) else None

    @abstractmethod
    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw X of shape (n, d) and n labels ±1. The same ``seed`` gives the same sample."""

    @abstractmethod
    def eta(self, X: ArrayLike) -> Floats:
        """Return η(x) = P(y = 1 | x) for each row of ``X``, which has shape (n, d)."""

    @abstractmethod
    def bayes_risk(self) -> float:
        """Return the least risk that any classifier can have, E min(η, 1 − η)."""

    def sample_counts(self, n: int, cells: int = 512, seed: int = 0) -> tuple[Floats, Ints, Ints]:
        """Draw a sample of any size, rounded to the centres of a grid's cells, as weighted rows.

        The distribution must lie on the square [−1, 1]². If it has the method ``integrals``, as
        every `PlanarDistribution` does, the cost does not depend on n. Otherwise the points are
        drawn and counted, and n can be at most 10⁷.

        Parameters
        ----------
        n : int
            The number of points, up to 10¹⁵.
        cells : int, default=512
            The number of cells along each side of the square, up to 2048.
        seed : int, default=0
            The same seed gives the same counts. They are not those of `sample` with that seed.

        Returns
        -------
        X : ndarray of shape (m, 2)
            The cells' centres. A cell has one row for each label that occurs in it.
        y : ndarray of shape (m,), with the labels ±1
        weight : ndarray of shape (m,)
            How many points each row stands for. These positive integers sum to n.

        Examples
        --------
        >>> from core import MarginDistribution
        >>> X, y, weight = MarginDistribution().sample_counts(10**9, cells=4)
        >>> X.shape, int(weight.sum())
        ((32, 2), 1000000000)
        """
        return weighted_rows(label_counts(self, n, cells, seed))

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """Return points and signed weights for (quasi-)Monte Carlo integration.

        Parameters
        ----------
        count : int
            The greatest number of points.
        seed : int
            Each seed gives an independent estimate.

        Returns
        -------
        X : ndarray of shape (m, d), with m ≤ count
        weights : ndarray of shape (m,)
            Σ weights·f(X) estimates ∫ f·(2η − 1) dP_X.

        Notes
        -----
        The default is a plain sample. Its seed is scrambled, so that it differs from the training
        sample with the same ``seed``.
        """
        count, seed = check_count_and_seed(count, seed)
        scrambled_seed = int(np.random.SeedSequence(seed).generate_state(n_words=1)[0])
        X, _ = self.sample(count, scrambled_seed)
        return X, (2 * self.eta(X) - 1) / count


@runtime_checkable
class IntegratesBoxes(Protocol):
    """A distribution under which any classifier made of boxes has an exact risk."""

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """Return (a₊, a₋) of each box: the excess risk of predicting −1, and +1, on it."""


@runtime_checkable
class CrowdsPoints(Protocol):
    """A distribution with importance sampling for rules that err only close to the boundary."""

    def crowded_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """As `Distribution.weighted_points`, with more and lighter points near the boundary."""


def check_distribution(P: object) -> None:
    """Raise an InputError unless ``P`` is a `Distribution`, true to any model it declares."""
    if not isinstance(P, Distribution):
        raise InputError(
            "P must be a distribution such as MarginDistribution(), or a subclass of "
            f"core.Distribution; got {reprlib.repr(P)}."
        )
    P.check_level_set()


def check_count_and_seed(count: int, seed: int) -> tuple[int, int]:
    """Return the arguments of `Distribution.weighted_points` as integers, or refuse them."""
    return _checks.integer("count", count, low=1), _checks.integer("seed", seed, low=0)


def refuse_overrides(subclass: type, family: type, methods: tuple[str, ...]) -> None:
    """Raise an InputError if ``subclass`` overrides one of these ``methods`` of ``family``.

    A built-in family integrates from its parameters. An override would change the samples and
    leave the exact risks as they were.
    """
    for name in methods:
        if getattr(subclass, name) is not getattr(family, name):
            raise InputError(
                f"{subclass.__name__} overrides {name}, which the exact risks of {family.__name__} "
                "would ignore. Give your own η and density to core.CustomDistribution, or "
                "subclass core.Distribution."
            )
