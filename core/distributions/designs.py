"""The four simulation designs of [GM], section 3.2.2, with labels ±1."""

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
from .base import Distribution, IntegratesBoxes, refuse_overrides


@dataclass(frozen=True)
class Design(Distribution):
    """A distribution of p Gaussian variables, of which the first few decide the label.

    ``signal`` lists the columns that η depends on, counted from 0. ``bayes_leaves`` is the size
    of the Bayes rule as a tree, or None if it is not one. ``strong_margin`` says whether MA(2)
    holds.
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
        object.__setattr__(self, "p", _checks.integer("p", self.p, max(2, len(self.signal))))

    @property
    def d(self) -> int:  # type: ignore[override]
        return self.p

    @property
    def noise_level(self) -> float:
        """The value of the field that ``noise_parameter`` names."""
        return float(getattr(self, self.noise_parameter))

    @property
    def copies(self) -> range:
        """The columns that tell about the label only because they follow the signal."""
        return range(0)

    @property
    def strong_margin(self) -> bool:
        return False

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw n points. With one seed, raising p adds columns and changes nothing else."""
        n = _checks.integer("n", n, 1)
        points, coins = np.random.SeedSequence(_checks.integer("seed", seed, 0)).spawn(2)
        X = self._points(n, points)
        return X, np.where(np.random.default_rng(coins).random(n) < self._eta(X), 1, -1)

    def eta(self, X: ArrayLike) -> Floats:
        """η(x) = P(y = 1 | x) for each row of X."""
        return self._eta(_checks.points(X, self.p))

    @abstractmethod
    def _eta(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        """Turn independent standard normal columns into a draw from P_X, in place."""

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        # The third stream of a seed: a training sample takes the first two.
        X = self._points(count, np.random.SeedSequence(seed).spawn(3)[2])
        return X, (2 * self._eta(X) - 1) / count

    def _points(self, n: int, seed: np.random.SeedSequence) -> Floats:
        _checks.fits_in_memory(f"A sample of n = {n}, p = {self.p}", n * self.p, "Lower n or p.")
        normals, rest = np.random.default_rng(seed).spawn(2)
        X = normals.standard_normal((self.p, n)).T
        self._transform(X, rest)
        return X


@dataclass(frozen=True)
class QuadrantDesign(Design):
    """Design 1: η is ``flip`` where x₁ > 0 and x₂ > 0, and 1 − ``flip`` elsewhere.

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
        _checks.number("flip", self.flip, 0, 1)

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
        _checks.number("variance", self.variance, 0, ends="()")

    def bayes_risk(self) -> float:
        return float(ndtr(-math.sqrt(len(self.signal) / self.variance) / 2))

    def _eta(self, X: Floats) -> Floats:
        return expit((X[:, : len(self.signal)] - 0.5).sum(axis=1) / self.variance)

    def _transform(self, X: Floats, rng: np.random.Generator) -> None:
        X[:, : len(self.signal)] *= math.sqrt(self.variance)
        X[:, : len(self.signal)] += rng.random((len(X), 1)) < 0.5

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        k = len(self.signal)
        low, high = lower[:, :k], upper[:, :k]
        weight = box_mass(lower[:, k:], upper[:, k:]) / 2
        # x → 1 − x swaps the classes, and with them a₊ and a₋.
        positive, negative = self._lead(low, high), self._lead(1 - high, 1 - low)
        return np.maximum(positive, 0) * weight, np.maximum(negative, 0) * weight

    @abstractmethod
    def _lead(self, lower: Floats, upper: Floats) -> Floats:
        """P(A | +1) − P(A | −1), with A the part of each box where η > ½."""


@dataclass(frozen=True)
class OneShiftDesign(_ShiftDesign):
    """Design 2: x₁ is normal with this ``variance``, and its mean, 0 or 1, is the class."""

    number = 2
    title = "One shifted variable"
    signal = (0,)
    bayes_leaves = 2

    def _lead(self, lower: Floats, upper: Floats) -> Floats:
        sigma = math.sqrt(self.variance)
        low, high = np.maximum(lower, 0.5), np.maximum(upper, 0.5)
        plus, minus = (box_mass((low - mean) / sigma, (high - mean) / sigma) for mean in (1, 0))
        return plus - minus


@dataclass(frozen=True)
class TwoShiftDesign(_ShiftDesign):
    """Design 3: as design 2 for both x₁ and x₂. The Bayes boundary is the line x₁ + x₂ = 1."""

    number = 3
    title = "Two shifted variables"
    signal = (0, 1)
    bayes_leaves = None

    def _lead(self, lower: Floats, upper: Floats) -> Floats:
        sigma = math.sqrt(self.variance)
        plus, minus = (
            mass_above_diagonal(
                (lower - mean) / sigma, (upper - mean) / sigma, (1 - 2 * mean) / sigma
            )
            for mean in (1, 0)
        )
        return plus - minus


@dataclass(frozen=True)
class SphereDesign(Design):
    """Design 4: the label is +1 where x₁² + x₂² + x₃² > 2.5.

    Every further column is (x₁ + x₂ + x₃)/√3 plus normal noise of this ``variance``. The label
    is a function of x, so MA(2) holds, although [GM] says that it does not.
    """

    number = 4
    title = "A sphere, with correlated copies"
    signal = (0, 1, 2)
    bayes_leaves = None

    variance: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        _checks.number("variance", self.variance, 0, ends="()")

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
