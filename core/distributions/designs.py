"""The four simulation designs of [GM], section 3.2.2, with labels ±1.

Designs 1 to 3 integrate boxes in closed form, from the normal probabilities of
`core.integrals.gaussian`. Design 4 has correlated variables, so its risks are estimated.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtr

from .. import _checks
from .._arrays import Floats, Ints
from ..integrals.gaussian import box_mass, mass_above_diagonal
from .base import Distribution, IntegratesBoxes, check_count_and_seed, refuse_overrides


@dataclass(frozen=True)
class Design(Distribution):
    """A distribution of p Gaussian variables, of which the first few decide the label.

    Attributes
    ----------
    number : int
        The design's number in the paper.
    title : str
        A short description.
    signal : tuple of int
        The columns that η depends on, counted from 0.
    bayes_leaves : int or None
        The number of leaves of the Bayes rule as a tree, or None if it is not a tree.
    noise_parameter : str
        The name of the field that sets the level of noise.
    """

    number: ClassVar[int]
    title: ClassVar[str]
    signal: ClassVar[tuple[int, ...]]
    bayes_leaves: ClassVar[int | None]
    noise_parameter: ClassVar[str] = "variance"

    p: int = 30

    def __post_init__(self) -> None:
        if isinstance(self, IntegratesBoxes):
            refuse_overrides(type(self), Design, ("eta", "sample"))
        object.__setattr__(self, "p", _checks.integer("p", self.p, low=max(2, len(self.signal))))

    @property
    def d(self) -> int:  # type: ignore[override]
        """The dimension, which the paper calls p."""
        return self.p

    @property
    def noise_level(self) -> float:
        """The value of the field that ``noise_parameter`` names."""
        return float(getattr(self, self.noise_parameter))

    @property
    def copies(self) -> range:
        """The columns that are informative only through their correlation with ``signal``."""
        return range(0)

    @property
    def strong_margin(self) -> bool:
        """Whether the strong margin assumption MA(2) holds: η stays away from ½."""
        return False

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw X of shape (n, p) and labels ±1. With one ``seed``, raising p only adds columns."""
        n = _checks.integer("n", n, low=1)
        seeds = np.random.SeedSequence(_checks.integer("seed", seed, low=0))
        point_seed, label_seed = seeds.spawn(n_children=2)
        X = self._draw_points(n, point_seed)
        return X, np.where(np.random.default_rng(label_seed).random(n) < self._eta(X), 1, -1)

    def eta(self, X: ArrayLike) -> Floats:
        """Return η(x) = P(y = 1 | x) for each row of ``X``, which has shape (n, p)."""
        return self._eta(_checks.points(X, self.p))

    @abstractmethod
    def _eta(self, X: Floats) -> Floats:
        """Return η for rows that have been checked."""

    @abstractmethod
    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        """Turn independent standard normal columns into a draw from P_X, in place."""

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        count, seed = check_count_and_seed(count, seed)
        # A training sample takes the first two streams of a seed, so these points take the third.
        _, _, point_seed = np.random.SeedSequence(seed).spawn(n_children=3)
        X = self._draw_points(count, point_seed)
        return X, (2 * self._eta(X) - 1) / count

    def _draw_points(self, n: int, seed: np.random.SeedSequence) -> Floats:
        """Draw X column by column, so that its first columns do not depend on p."""
        _checks.fits_in_memory(f"A sample of n = {n}, p = {self.p}", n * self.p, "Lower n or p.")
        normal_rng, transform_rng = np.random.default_rng(seed).spawn(n_children=2)
        X = normal_rng.standard_normal((self.p, n)).T
        self._transform(X, transform_rng)
        return X


@dataclass(frozen=True)
class QuadrantDesign(Design):
    """Design 1: η is ``flip`` where x₁ > 0 and x₂ > 0, and 1 − ``flip`` elsewhere.

    The variables are independent and standard normal.

    Parameters
    ----------
    p : int, default=30
        The number of variables, at least 2.
    flip : float in [0, 1], default=0.3
        The probability that a label is flipped.

    Examples
    --------
    >>> QuadrantDesign(p=1000, flip=0.2).bayes_risk()
    0.2
    """

    number = 1
    title = "A quadrant, with flipped labels"
    signal = (0, 1)
    bayes_leaves = 3
    noise_parameter = "flip"

    flip: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        _checks.number("flip", self.flip, low=0, high=1)

    @property
    def strong_margin(self) -> bool:
        return self.flip != 0.5

    def bayes_risk(self) -> float:
        return min(self.flip, 1 - self.flip)

    def _eta(self, X: Floats) -> Floats:
        return np.where((X[:, 0] > 0) & (X[:, 1] > 0), self.flip, 1.0 - self.flip)

    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        """The columns are independent and standard normal already."""

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """Return (a₊, a₋) of each box, from its masses inside and outside the quadrant."""
        low, high = lower[:, :2], upper[:, :2]
        inside = box_mass(np.maximum(low, 0), np.maximum(high, 0))
        outside = np.maximum(box_mass(low, high) - inside, 0)
        weight = abs(2 * self.flip - 1) * box_mass(lower[:, 2:], upper[:, 2:])
        positive, negative = (inside, outside) if self.flip > 0.5 else (outside, inside)
        return positive * weight, negative * weight


@dataclass(frozen=True)
class _ShiftDesign(Design):
    """Equally likely classes. Each signal column has mean 0 in class −1, and 1 in class +1."""

    variance: float = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        _checks.number("variance", self.variance, low=0, ends="()")

    def bayes_risk(self) -> float:
        return float(ndtr(-math.sqrt(len(self.signal) / self.variance) / 2))

    def _eta(self, X: Floats) -> Floats:
        return expit((X[:, : len(self.signal)] - 0.5).sum(axis=1) / self.variance)

    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        X[:, : len(self.signal)] *= math.sqrt(self.variance)
        X[:, : len(self.signal)] += rng.random((len(X), 1)) < 0.5

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """Return (a₊, a₋) of each box, by (2η − 1) dP_X = (dP(x | +1) − dP(x | −1))/2."""
        k = len(self.signal)
        low, high = lower[:, :k], upper[:, :k]
        weight = box_mass(lower[:, k:], upper[:, k:]) / 2
        # x → 1 − x swaps the classes, and with them a₊ and a₋.
        positive = self._mass_difference(low, high)
        negative = self._mass_difference(1 - high, 1 - low)
        return np.maximum(positive, 0) * weight, np.maximum(negative, 0) * weight

    @abstractmethod
    def _mass_difference(self, lower: Floats, upper: Floats) -> Floats:
        """Return P(A | +1) − P(A | −1), with A the part of each box where η > ½.

        The bounds have a column for each signal variable.
        """


@dataclass(frozen=True)
class OneShiftDesign(_ShiftDesign):
    """Design 2: x₁ is normal with this ``variance``, and its mean, 0 or 1, is the class.

    The other variables are independent and standard normal.

    Parameters
    ----------
    p : int, default=30
        The number of variables, at least 2.
    variance : float, default=2
        The variance of x₁ within each class.
    """

    number = 2
    title = "One shifted variable"
    signal = (0,)
    bayes_leaves = 2

    def _mass_difference(self, lower: Floats, upper: Floats) -> Floats:
        sigma = math.sqrt(self.variance)
        low, high = np.maximum(lower, 0.5), np.maximum(upper, 0.5)
        given_positive = box_mass((low - 1) / sigma, (high - 1) / sigma)
        given_negative = box_mass(low / sigma, high / sigma)
        return given_positive - given_negative


@dataclass(frozen=True)
class TwoShiftDesign(_ShiftDesign):
    """Design 3: as design 2 for both x₁ and x₂. The Bayes boundary is the line x₁ + x₂ = 1.

    Parameters
    ----------
    p : int, default=30
        The number of variables, at least 2.
    variance : float, default=2
        The variance of x₁, and of x₂, within each class.
    """

    number = 3
    title = "Two shifted variables"
    signal = (0, 1)
    bayes_leaves = None

    def _mass_difference(self, lower: Floats, upper: Floats) -> Floats:
        sigma = math.sqrt(self.variance)
        # In each class's standard units, the boundary is z₁ + z₂ = ∓1/σ.
        given_positive = mass_above_diagonal((lower - 1) / sigma, (upper - 1) / sigma, -1 / sigma)
        given_negative = mass_above_diagonal(lower / sigma, upper / sigma, 1 / sigma)
        return given_positive - given_negative


@dataclass(frozen=True)
class SphereDesign(Design):
    """Design 4: the label is +1 where x₁² + x₂² + x₃² > 2.5.

    Every further column is (x₁ + x₂ + x₃)/√3 plus normal noise of this ``variance``. The label
    is a function of x, so MA(2) holds, although [GM] says that it does not.

    Parameters
    ----------
    p : int, default=30
        The number of variables, at least 3.
    variance : float, default=0.2
        The variance of the noise in the further columns.
    """

    number = 4
    title = "A sphere, with correlated copies"
    signal = (0, 1, 2)
    bayes_leaves = None

    variance: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        _checks.number("variance", self.variance, low=0, ends="()")

    @property
    def copies(self) -> range:
        return range(3, self.p)

    @property
    def strong_margin(self) -> bool:
        return True

    def bayes_risk(self) -> float:
        return 0.0

    def _eta(self, X: Floats) -> Floats:
        return (np.square(X[:, :3]).sum(axis=1) > 2.5).astype(float)

    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        X[:, 3:] *= math.sqrt(self.variance)
        X[:, 3:] += X[:, :3].sum(axis=1, keepdims=True) / math.sqrt(3)


DESIGNS: dict[int, type[Design]] = {
    design.number: design
    for design in (QuadrantDesign, OneShiftDesign, TwoShiftDesign, SphereDesign)
}
"""The designs by their number in the paper. Each defaults to the noise level of its Figure 3."""
