"""A distribution made from a user's own η and density."""

import math
import reprlib
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import qmc

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals.rectangles import Rectangles
from .base import refuse_overrides
from .formula import Formula
from .planar import DEFINING_METHODS, PlanarDistribution
from .sampling import add_uniform_columns, labelled_sample
from .user_field import PlaneFunction, UserField, refuse_further_columns

_MOST_TRIES = 200
"""Proposals for each point of a sample. The narrowest peak that is accepted needs about 50."""


class CustomDistribution(PlanarDistribution):
    """A distribution on [−1, 1]^d × {−1, +1} with any η and any density of (x₁, x₂).

    ``eta`` and ``density`` take an array of shape (n, 2) and give n numbers. η must lie in [0, 1].
    The density must be bounded, never negative, and without peaks narrower than about 0.01; it need
    not be normalised, and None makes it uniform. Coordinates 3 to ``d`` are uniform and carry no
    information, so a function that would read them is refused: subclass `Distribution` for that.

    It declares no exponents: `measure_exponents` measures them.

    >>> Q = CustomDistribution(lambda X: 0.2 + 0.6 * (X[:, 1] > X[:, 0] ** 2))
    >>> round(Q.bayes_risk(), 4)
    0.2
    """

    def __init__(
        self, eta: PlaneFunction, density: PlaneFunction | None = None, d: int = 2
    ) -> None:
        refuse_overrides(type(self), CustomDistribution, DEFINING_METHODS)
        d = _checks.integer("d", d, 2)
        functions = {"eta": eta} if density is None else {"eta": eta, "density": density}
        for name, function in functions.items():
            if not callable(function):
                raise InputError(
                    f"{name} must be a function of an array with two columns; got "
                    f"{reprlib.repr(function)}. For text, use CustomDistribution.from_formula."
                )
            if d > 2 and not isinstance(function, Formula):
                refuse_further_columns(name, function, d)
        self.__setstate__((eta, density, d))
        _ = self._field.table  # It tries both functions all over the square.

    @classmethod
    def from_formula(cls, eta: str, density: str = "1", d: int = 2) -> Self:
        """The same in ``d`` dimensions, with ``eta`` and ``density`` as arithmetic on x1 and x2.

        The text is never run as Python. A mistake raises an InputError that points at it.

        >>> CustomDistribution.from_formula("1 / (1 + exp(-6*(x2 - x1^2)))").eta([[0.5, 0.25]])
        array([0.5])
        """
        uniform = isinstance(density, str) and density.strip() == "1"
        return cls(Formula(eta, "eta"), None if uniform else Formula(density, "density"), d)

    def __getstate__(self) -> tuple[PlaneFunction, PlaneFunction | None, int]:
        return self._field.eta, self._field.density, self.d

    def __setstate__(self, state: tuple[PlaneFunction, PlaneFunction | None, int]) -> None:
        eta, density, d = state
        typed = isinstance(eta, Formula) and isinstance(density, Formula | None)
        field = (_typed_field if typed else UserField)(eta, density)
        vars(self).update(_field=field, d=d)

    _field: UserField

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("d", *DEFINING_METHODS):
            raise AttributeError(f"A CustomDistribution cannot change its {name}. Make a new one.")
        super().__setattr__(name, value)

    @property
    def _key(self) -> tuple[object, ...]:
        """Formulas are alike if their text is, and other functions if they are one object."""
        *functions, d = self.__getstate__()
        return *(one if isinstance(one, Formula | None) else id(one) for one in functions), d

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CustomDistribution) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        eta, density, d = self.__getstate__()
        if isinstance(eta, Formula) and isinstance(density, Formula | None):
            text = density.text if density else "1"
            return f"CustomDistribution.from_formula({eta.text!r}, density={text!r}, d={d})"
        return f"CustomDistribution({eta!r}, density={density!r}, d={d})"

    @property
    def resolution(self) -> float:
        return 1 / self._field.size

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        return self._field.signal(np.clip(x1, -1, 1), np.clip(x2, -1, 1))

    def density(self, x1: Floats, x2: Floats) -> Floats:
        return (
            self._field.weight(np.clip(x1, -1, 1), np.clip(x2, -1, 1))
            / self._field.table.total_mass
        )

    def integrals(self, boxes: Rectangles, care: float = 3) -> Floats:
        return self._field.table.integrals(boxes, care)

    def outline(self) -> tuple[Floats, Floats]:
        x1, x2 = self._field.outline.T.copy()
        return x1, x2

    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        positive, negative = self._field.edges
        on_edge, side = positive.meets(boxes), self.signal(*boxes.centre)
        on_other = on_edge if negative is positive else negative.meets(boxes)
        return on_edge | (side > 0), on_other | (side < 0)

    def distance(self, X: ArrayLike) -> Floats:
        """Δ(x) for each row of X: the sup-norm distance to the other class, [BS] (4).

        Where η is ½ it is the distance to the farther class. With one class it is infinite.
        """
        x1, x2 = self._plane_coordinates(X)
        signal, distance = self.signal(x1, x2), np.zeros(len(x1))
        for side, edge in zip((1, -1), self._field.edges, strict=True):
            out = side * signal <= 0
            distance[out] = np.maximum(distance[out], edge.distance(x1[out], x2[out]))
        return distance

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw n points, with labels ±1.

        With one seed, a smaller sample is the start of a larger one, and X depends on the density
        alone: another η changes labels and leaves the points.
        """
        return labelled_sample(self._draw, n=n, d=self.d, seed=seed)

    def _draw(self, n: int, rng: np.random.Generator) -> Floats:
        kept, missing, tries = [], n, 0
        while missing > 0:
            u, v, coin = rng.random((min(missing + missing // 4 + 64, 2**20), 3)).T
            x1, x2, chance = self._propose(u, v)
            kept.append(np.stack([x1, x2])[:, coin < chance])
            missing, tries = missing - kept[-1].shape[1], tries + len(u)
            if tries > _MOST_TRIES * (n - missing + 100):
                raise InputError("density varies too finely to draw from. Give a smoother one.")
        x1, x2 = np.concatenate(kept, axis=1)[:, :n]
        return np.stack([x1, x2, self.signal(x1, x2)])

    def _propose(self, u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        """Turn uniform numbers into points, and the chance with which to keep each."""
        if self._field.density is None:
            return 2 * u - 1, 2 * v - 1, np.ones(len(u))
        x1, x2, height = self._field.envelope.propose(u, v)
        return x1, x2, self._field.weight(x1, x2) / height

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        rng = np.random.default_rng(seed)
        x1, x2, weight = self._propose(*qmc.Sobol(2, rng=rng).random_base2(int(math.log2(count))).T)
        return add_uniform_columns(x1, x2, d=self.d, rng=rng), self.signal(x1, x2) * weight / (
            weight.sum() or 1
        )


_typed_field = lru_cache(maxsize=2)(UserField)
"""A change of d, or a task that arrives at a worker, finds the tables of its formulas ready."""
