"""The contract of a distribution that depends on (x₁, x₂) alone.

Maps, cell reports, the near/far split and exact learning curves need this much.
"""

import reprlib
from abc import abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from ..integrals.accuracy import PER_RECTANGLE_ACCURACY
from ..integrals.derived_tables import derived_table
from ..integrals.level_set import LevelSetModel
from ..integrals.rectangles import Rectangles
from ..integrals.summed_area import ROUNDING
from .base import Distribution
from .boundary_checks import check_boundary
from .counts import cell_centres

DEFINING_METHODS = ("eta", "signal", "density", "sample")
"""The methods that say what the distribution is, and that its integrals must agree with."""

_MAX_PIXELS = 5000
"""Along a side of `eta_grid`. The result then takes 200 MB."""

_COMPARED_POINTS, _COMPARISON_TOLERANCE = 1024, 0.005
"""A level-set model must match its distribution at this many random points. The relative tolerance
is that of exact risks, since the model's normalising constant is itself an integral."""


class PlanarDistribution(Distribution):
    """A distribution on the cube [−1, 1]^d whose η and density depend on (x₁, x₂) alone.

    `MarginDistribution` and `CustomDistribution` have this base. Another subclass sets ``d``, and
    gives `sample`, `signal`, `density`, `integrals`, `classes` and `outline`. The other methods
    follow from these. It may also declare ``declared_exponents`` or ``level_set``, which
    `Distribution` describes.

    An instance must be hashable and must not change, since equal instances share the tables that
    are computed from them.
    """

    @abstractmethod
    def signal(self, x1: Floats, x2: Floats) -> Floats:
        """Return 2η − 1 at points of the square. The two arrays may have any one shape."""

    @abstractmethod
    def density(self, x1: Floats, x2: Floats) -> Floats:
        """Return the density of (x₁, x₂) at points of the square. Its integral is 1."""

    @abstractmethod
    def integrals(self, boxes: Rectangles, accuracy: float = PER_RECTANGLE_ACCURACY, /) -> Floats:
        """Integrate over the part of the cube that lies above each rectangle.

        Parameters
        ----------
        boxes : Rectangles
            m rectangles of the (x₁, x₂) plane.
        accuracy : float, default=3
            It divides the tolerances. It is 3 where each rectangle counts, 1 where only their sum
            does, and less for a draft. It is passed by position, and an exact formula ignores it.

        Returns
        -------
        ndarray of shape (3, m)
            The rows are the mass P_X, and a₊ and a₋: the integrals of |2η − 1| dP_X over the part
            where η > ½, and over the part where η < ½.
        """

    @abstractmethod
    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        """Return whether each of the closed rectangles ``boxes`` touches class +1, and class −1."""

    @abstractmethod
    def outline(self) -> tuple[Floats, Floats]:
        """Return the decision boundary as a polyline (x₁, x₂), with NaN between its branches."""

    @property
    def resolution(self) -> float:
        """The width below which a feature of η or the density may be missed, or 0 if none can."""
        return 0.0

    @cached_property
    def totals(self) -> tuple[float, float]:
        """(a₊, a₋) of the whole cube: the excess risk of always predicting −1, and +1."""
        _, positive, negative = self.integrals(Rectangles.square())[:, 0]
        return float(positive), float(negative)

    def with_dimension(self, d: int) -> Self:
        """Return the same η and density in ``d`` dimensions. A seed keeps its x₁, x₂ and labels."""
        # No attribute but d depends on the dimension, so the others are shared.
        other = object.__new__(type(self))
        vars(other).update(vars(self), d=_checks.integer("d", d, low=2))
        return other

    def eta(self, X: ArrayLike) -> Floats:
        """Return η(x) = P(y = 1 | x) for each row of ``X``, an array (n, d) within the cube."""
        return (1 + self.signal(*self._plane_coordinates(X))) / 2

    def eta_grid(self, size: int) -> Floats:
        """Return η at the centres of ``size`` by ``size`` pixels. x₂ increases with the row."""
        size = _checks.integer("size", size, low=1, high=_MAX_PIXELS)
        centres = cell_centres(size)
        return (1 + self.signal(*np.meshgrid(centres, centres))) / 2

    def meets(self, boxes: Rectangles) -> Bools:
        """Return whether each of the closed rectangles ``boxes`` touches both classes."""
        touches_positive, touches_negative = self.classes(boxes)
        return touches_positive & touches_negative

    def distance(self, X: ArrayLike) -> Floats:
        """Return Δ(x) for each row of ``X``: the sup-norm distance to the other class, [BS] (4)."""
        return Rectangles.at(*self._plane_coordinates(X)).growth_until(self.meets)

    def bayes_risk(self) -> float:
        """Return the least risk that any classifier can have, E min(η, 1 − η)."""
        risk = (1 - sum(self.totals)) / 2
        return risk if risk > ROUNDING else 0.0

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """Return (a₊, a₋) of m boxes. ``lower`` and ``upper`` have shape (m, k), with 2 ≤ k ≤ d."""
        boxes, share = Rectangles.under(lower, upper)
        _, positive, negative = self.integrals(boxes)
        return positive * share, negative * share

    def check_level_set(self) -> None:
        """Raise an InputError if ``level_set`` is declared, and differs from this distribution."""
        if self.level_set is not None:
            _compare_with_level_set(self)

    def _plane_coordinates(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """Check that the rows of ``X`` are points of the cube, and return their x₁ and x₂."""
        points = _checks.points(X, self.d)
        _checks.in_cube(points)
        return points[:, 0], points[:, 1]


def check_planar(P: object) -> None:
    """Raise an InputError unless ``P`` is a `PlanarDistribution`, true to any model it declares."""
    if not isinstance(P, PlanarDistribution):
        raise InputError(
            "P must be a MarginDistribution, a CustomDistribution or another distribution on the "
            f"cube that depends on (x1, x2) alone; got {reprlib.repr(P)}."
        )
    P.check_level_set()


@derived_table(keep=64)
def _compare_with_level_set(P: PlanarDistribution) -> None:
    """Compare the signal and the density of ``P`` with its model's. A success is remembered."""
    name, model = type(P).__name__, P.level_set
    if not isinstance(model, LevelSetModel):
        raise InputError(
            f"{name}.level_set must be a core.LevelSetModel or None; got {reprlib.repr(model)}."
        )
    check_boundary(model.boundary)
    x1, x2 = np.random.default_rng(seed=0).uniform(low=-1, high=1, size=(2, _COMPARED_POINTS))
    for hook in ("signal", "density"):
        own, declared = getattr(P, hook)(x1, x2), getattr(model, hook)(x1, x2)
        differs = ~np.isclose(own, declared, rtol=_COMPARISON_TOLERANCE, atol=ROUNDING)
        if differs.any():
            k = np.argmax(differs)
            raise InputError(
                f"{name}.level_set must describe the same distribution as {name}.{hook}. At "
                f"x1 = {x1[k]:.3g}, x2 = {x2[k]:.3g} it gives {declared[k]:.3g}, but {hook} gives "
                f"{own[k]:.3g}. Correct it, or leave it out."
            )
