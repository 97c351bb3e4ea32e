"""What maps, cell reports, the split and exact curves need from a distribution."""

import reprlib
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals.rectangles import Rectangles
from .base import Distribution

DRAWN = ("eta", "signal", "density", "sample")
"""The methods that say what the distribution is, and that its integrals must agree with."""

_ROUNDING = 1e-14
"""What 1 less a sum of shares can leave where the truth is 0."""


class PlanarDistribution(Distribution):
    """A distribution on the cube [−1, 1]^d whose η and density depend on (x₁, x₂) alone.

    `MarginDistribution` and `CustomDistribution` are of this kind. Another subclass sets ``d``,
    is hashable, and gives `sample` and the five abstract methods below. The rest follows.
    """

    @abstractmethod
    def signal(self, x1: Floats, x2: Floats) -> Floats:
        """2η − 1 at points of the square. The two arrays may have any one shape."""

    @abstractmethod
    def density(self, x1: Floats, x2: Floats) -> Floats:
        """The density of (x₁, x₂) at points of the square. Its integral is 1."""

    @abstractmethod
    def integrals(self, boxes: Rectangles, care: float = 3) -> Floats:
        """Rows P_X, a₊ and a₋ of the part of the cube above each of the rectangles ``boxes``.

        ``care`` divides the tolerances: 3 where each rectangle counts, 1 where only their sum
        does, and less for a draft.
        """

    @abstractmethod
    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        """Whether each of the closed rectangles ``boxes`` touches class +1, and class −1."""

    @abstractmethod
    def outline(self) -> tuple[Floats, Floats]:
        """The decision boundary as a polyline (x₁, x₂), with NaN where the pen lifts."""

    @property
    def resolution(self) -> float:
        """A feature of η or the density that is thinner than this may go unseen. 0 if none can."""
        return 0.0

    @cached_property
    def totals(self) -> tuple[float, float]:
        """(a₊, a₋) of the whole cube: the excess risk of always saying −1, and +1."""
        _, positive, negative = self.integrals(Rectangles.square())[:, 0]
        return float(positive), float(negative)

    def with_dimension(self, d: int) -> Self:
        """The same η and density in ``d`` dimensions. A seed keeps its x₁, x₂ and labels."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), d=_checks.integer("d", d, 2))  # The integrals carry over.
        return other

    def eta(self, X: ArrayLike) -> Floats:
        """η(x) = P(y = 1 | x) for each row of X."""
        return (1 + self.signal(*self._plane(X))) / 2

    def eta_grid(self, size: int) -> Floats:
        """η at the centres of ``size`` by ``size`` pixels. x₂ rises with the row."""
        size = _checks.integer("size", size, 1, 5000)
        centres = (2 * np.arange(size) + 1) / size - 1
        return (1 + self.signal(*np.meshgrid(centres, centres))) / 2

    def meets(self, boxes: Rectangles) -> Bools:
        """Whether each of the closed rectangles ``boxes`` touches both classes."""
        positive, negative = self.classes(boxes)
        return positive & negative

    def distance(self, X: ArrayLike) -> Floats:
        """Δ(x) for each row of X: the sup-norm distance to the other class, [BS] (4)."""
        return Rectangles.at(*self._plane(X)).growth_until(self.meets)

    def bayes_risk(self) -> float:
        """The least risk that any classifier can have, E min(η, 1 − η)."""
        risk = (1 - sum(self.totals)) / 2
        return risk if risk > _ROUNDING else 0.0

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """(a₊, a₋) of each box. ``lower`` and ``upper`` have shape (m, k), with 2 ≤ k ≤ d."""
        boxes, share = Rectangles.under(lower, upper)
        _, positive, negative = self.integrals(boxes)
        return positive * share, negative * share

    def _sample(
        self, n: int, seed: int, draw: Callable[[int, np.random.Generator], Floats]
    ) -> tuple[Floats, Ints]:
        """``draw`` gives rows x₁, x₂ and 2η − 1. The other axes and the labels have own streams."""
        n = _checks.integer("n", n, 1)
        _checks.fits_in_memory(f"A sample of n = {n}, d = {self.d}", n * self.d, "Lower n or d.")
        plane, rest, coins = np.random.default_rng(_checks.integer("seed", seed, 0)).spawn(3)
        x1, x2, signal = draw(n, plane)
        return self._lifted(x1, x2, rest), np.where(2 * coins.random(n) - 1 < signal, 1, -1)

    def _lifted(self, x1: Floats, x2: Floats, rng: np.random.Generator) -> Floats:
        return np.column_stack([x1, x2, rng.uniform(-1, 1, (len(x1), self.d - 2))])

    def _plane(self, X: ArrayLike) -> tuple[Floats, Floats]:
        points = _checks.points(X, self.d)
        _checks.in_cube(points)
        return points[:, 0], points[:, 1]


def check_planar(P: object) -> None:
    """Refuse anything but a distribution on the cube that depends on (x₁, x₂)."""
    if not isinstance(P, PlanarDistribution):
        raise InputError(
            "P must be a MarginDistribution, a CustomDistribution or another distribution on the "
            f"cube that depends on (x1, x2) alone; got {reprlib.repr(P)}."
        )
