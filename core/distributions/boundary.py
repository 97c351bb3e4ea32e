"""The contract of a decision boundary: what it must give, and what more it may declare."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from .._arrays import Floats
from ..integrals.rectangles import Rectangles

Point = tuple[float, float]


class Boundary(ABC):
    """The zero set of a signed offset g(x₁, x₂), which is positive on class +1.

    A subclass is hashable, as a frozen dataclass is, and gives `g`, `level` and `g_range`.
    Sampling, Δ, risks and the near/far split all follow from them. The other members are optional.
    The exponents of the margin family hold if |g| lies between two multiples of the distance to
    the boundary.

    `MarginDistribution` compares the hooks with each other, and refuses a boundary on which they
    disagree. That takes some milliseconds for each new boundary. A class whose hooks are tested
    elsewhere can skip it, by ``class Mine(Boundary, check_hooks=False)``. Its subclasses are
    checked again.
    """

    affine_in_x2 = False
    """True declares that g is x₂ less a function of x₁. False declares nothing.

    With True, integration is quicker, and a steep part of the curve is not taken for a jump.
    """

    check_hooks: ClassVar[bool] = True

    def __init_subclass__(cls, check_hooks: bool = True, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.check_hooks = check_hooks

    @abstractmethod
    def g(self, x1: Floats, x2: Floats) -> Floats:
        """Return the signed offset at each point. The two arrays may have any one shape."""

    @abstractmethod
    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        """Parametrise the level curves of g.

        Parameters
        ----------
        t : ndarray
            Values of g.
        u : ndarray of the same shape
            Parameters in [0, 1]. As u runs from 0 to 1, the points must pass once over all of the
            curve g = t that is in the square. They may also lie outside the square.

        Returns
        -------
        x1, x2 : ndarray
            The points.
        area : ndarray
            The area element dx/(dt du), scaled by any constant that keeps it within [0, 1]. It is
            0 where the curve has no point for this u.
        """

    @abstractmethod
    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        """Return the least and the greatest g on each of the closed rectangles ``boxes``, exactly.

        If g is monotone along every line parallel to an axis, then ``boxes.corner_range(self.g)``
        is the answer.
        """

    def path_parameter(self, u: Floats) -> Floats:
        """Reorder the parameter of `level`, so that a level curve is traversed without a jump.

        The result is a one-to-one map of [0, 1] that preserves length. The default is u itself.
        Without jumps, the exact curves of the plug-in rules need fewer quadrature nodes.
        """
        return u

    @property
    def tile(self) -> float:
        """A side so short that g at a tile's corners and centre reveals any bend of g in it."""
        return 1 / 8

    @property
    def seams(self) -> tuple[float, ...]:
        """The increasing values of x₁ at which g changes its formula. No tile lies across one."""
        return ()

    @property
    def is_affine(self) -> bool:
        """Whether g is affine on the square. By default, whether one `tile` covers the square."""
        return self.tile >= 2

    @property
    def is_tree(self) -> bool:
        """Whether the boundary runs along the axes, so that the Bayes rule is a finite tree."""
        return False

    @property
    def declared_corners(self) -> tuple[Point, ...] | None:
        """The points at which the boundary turns abruptly, if it is a smooth curve elsewhere.

        An empty tuple declares a smooth curve. The default, None, declares nothing, and the
        plug-in rules then get no limit slope.
        """
        return None

    @property
    def noun(self) -> str:
        """What a sentence calls this boundary. The default is the class's name in lower case."""
        return type(self).__name__.lower()
