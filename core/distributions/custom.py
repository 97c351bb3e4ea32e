"""A distribution made from a user's own η and density."""

import reprlib
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals.accuracy import PER_RECTANGLE_ACCURACY
from ..integrals.rectangles import Rectangles
from .base import check_count_and_seed, refuse_overrides
from .formula import Formula
from .planar import DEFINING_METHODS, PlanarDistribution
from .printing import abbreviate
from .sampling import MAX_BATCH, SPARE_PROPOSALS, add_uniform_columns, labelled_sample, sobol_points
from .user_field import UserField, shared_field
from .user_functions import PlaneFunction, refuse_further_columns

_MAX_PROPOSALS_PER_POINT, _GRACE_POINTS = 200, 100
"""The sampler gives up beyond 200 proposals for each accepted point, counted as if it had 100 more
points than it has. The narrowest peak that is accepted needs about 50 for each."""

_State = tuple[PlaneFunction, PlaneFunction | None, int]
"""η, the density and d."""


class CustomDistribution(PlanarDistribution):
    """A distribution on [−1, 1]^d × {−1, +1} with any η and any density of (x₁, x₂).

    It declares no exponents, and `measure_exponents` measures them.

    Parameters
    ----------
    eta : callable
        Takes an array of shape (n, 2), and gives n numbers in [0, 1].
    density : callable or None, default=None
        Takes the same array, and gives n numbers. It must be bounded, never negative, and without
        peaks narrower than about 0.01. It need not be normalised. None makes it uniform.
    d : int, default=2
        The dimension. Coordinates 3 to d are uniform and carry no information, so a function that
        would read them is refused. Subclass `Distribution` for that.

    Examples
    --------
    >>> Q = CustomDistribution(lambda X: 0.2 + 0.6 * (X[:, 1] > X[:, 0] ** 2))
    >>> round(Q.bayes_risk(), 4)
    0.2
    """

    _eta: PlaneFunction
    _density: PlaneFunction | None
    _own_field: UserField | None

    def __init__(
        self, eta: PlaneFunction, density: PlaneFunction | None = None, d: int = 2
    ) -> None:
        refuse_overrides(type(self), CustomDistribution, DEFINING_METHODS)
        d = _checks.integer("d", d, low=2)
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
        # Building the mesh checks both functions all over the square, so mistakes are raised now.
        _ = self._field.integrator

    @classmethod
    def from_formula(cls, eta: str, density: str = "1", d: int = 2) -> Self:
        """Make the distribution from formulas. The text is parsed, and never run as Python.

        Parameters
        ----------
        eta : str
            η, as arithmetic on x1 and x2.
        density : str, default="1"
            The density, up to a factor, in the same form.
        d : int, default=2
            The dimension.

        Returns
        -------
        CustomDistribution
            A mistake in a formula raises an InputError that points at it.

        Examples
        --------
        >>> CustomDistribution.from_formula("1 / (1 + exp(-6*(x2 - x1^2)))").eta([[0.5, 0.25]])
        array([0.5])
        """
        is_uniform = isinstance(density, str) and density.strip() == "1"
        return cls(Formula(eta, "eta"), None if is_uniform else Formula(density, "density"), d)

    def __getstate__(self) -> _State:
        """Pickle the functions and d, and none of the tables."""
        return self._eta, self._density, self.d

    def __setstate__(self, state: _State) -> None:
        eta, density, d = state
        are_formulas = isinstance(eta, Formula) and isinstance(density, Formula | None)
        own_field = None if are_formulas else UserField(eta, density)
        vars(self).update(_eta=eta, _density=density, _own_field=own_field, d=d)

    @property
    def _field(self) -> UserField:
        """The tables. Python functions cannot be compared, so their distribution holds its own.

        One of formulas holds none, and so stays small when it is kept as the key of a cache.
        """
        return self._own_field or shared_field(self._eta, self._density)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("d", *DEFINING_METHODS):
            raise AttributeError(f"A CustomDistribution cannot change its {name}. Make a new one.")
        super().__setattr__(name, value)

    @property
    def _key(self) -> tuple[object, ...]:
        """What equality compares: formulas by their text, other functions by identity, and d."""
        *functions, d = self.__getstate__()
        keys = [f if isinstance(f, Formula | None) else id(f) for f in functions]
        return (*keys, d)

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

    def _summary_arguments(self) -> list[str]:
        eta, density, d = self.__getstate__()
        shown = [f"eta={_short_name(eta)}"]
        if density is not None:
            shown.append(f"density={_short_name(density)}")
        return [*shown, f"d={d}"]

    @property
    def resolution(self) -> float:
        return 1 / self._field.size

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        return self._field.signal(np.clip(x1, -1, 1), np.clip(x2, -1, 1))

    def density(self, x1: Floats, x2: Floats) -> Floats:
        unnormalised = self._field.unnormalised_density(np.clip(x1, -1, 1), np.clip(x2, -1, 1))
        return unnormalised / self._field.integrator.total_mass

    def integrals(self, boxes: Rectangles, accuracy: float = PER_RECTANGLE_ACCURACY) -> Floats:
        return self._field.integrator.integrals(boxes, accuracy)

    def outline(self) -> tuple[Floats, Floats]:
        x1, x2 = self._field.outline.T.copy()
        return x1, x2

    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        """A rectangle touches a class if it meets the class's boundary, or has its centre in it."""
        positive, negative = self._field.boundaries
        meets_positive = positive.meets(boxes)
        meets_negative = meets_positive if negative is positive else negative.meets(boxes)
        at_centre = self.signal(*boxes.centre)
        return meets_positive | (at_centre > 0), meets_negative | (at_centre < 0)

    def distance(self, X: ArrayLike) -> Floats:
        """Return Δ(x) for each row of ``X``: the sup-norm distance to the other class, [BS] (4).

        Where η is ½, it is the distance to the farther class. With one class it is infinite.
        """
        x1, x2 = self._plane_coordinates(X)
        signal = self.signal(x1, x2)
        distance = np.zeros(len(x1))
        for label, boundary in zip((1, -1), self._field.boundaries, strict=True):
            outside = label * signal <= 0
            to_class = boundary.distance(x1[outside], x2[outside])
            distance[outside] = np.maximum(distance[outside], to_class)
        return distance

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw a sample, by rejection from a step function above the density.

        Parameters
        ----------
        n : int
            The number of points.
        seed : int, default=0
            With one seed, a smaller sample is the start of a larger one, and X depends on the
            density alone. Another η changes only the labels.

        Returns
        -------
        X : ndarray of shape (n, d)
        y : ndarray of shape (n,), with the labels ±1
        """
        return labelled_sample(self._draw_in_plane, n=n, d=self.d, seed=seed)

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        count, seed = check_count_and_seed(count, seed)
        rng = np.random.default_rng(seed)
        x1, x2, weight = self._propose(*sobol_points(count, rng))
        X = add_uniform_columns(x1, x2, d=self.d, rng=rng)
        return X, self.signal(x1, x2) * weight / (weight.sum() or 1)

    def _draw_in_plane(self, n: int, rng: np.random.Generator) -> Floats:
        """Return the rows x₁, x₂ and 2η − 1 of n points."""
        batches = []
        accepted = proposed = 0
        while (missing := n - accepted) > 0:
            # The envelope is usually tight, so a quarter more proposals than points are enough.
            batch_size = min(missing + missing // 4 + SPARE_PROPOSALS, MAX_BATCH)
            u, v, threshold = rng.random((batch_size, 3)).T
            x1, x2, acceptance = self._propose(u, v)
            batches.append(np.stack([x1, x2])[:, threshold < acceptance])
            accepted += batches[-1].shape[1]
            proposed += batch_size
            if proposed > _MAX_PROPOSALS_PER_POINT * (accepted + _GRACE_POINTS):
                raise InputError("density varies too finely to draw from. Give a smoother one.")
        x1, x2 = np.concatenate(batches, axis=1)[:, :n]
        return np.stack([x1, x2, self.signal(x1, x2)])

    def _propose(self, u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        """Map pairs of numbers in [0, 1) to x₁, x₂ and the probability of accepting the point."""
        if self._density is None:
            return 2 * u - 1, 2 * v - 1, np.ones(len(u))
        x1, x2, height = self._field.envelope.propose(u, v)
        return x1, x2, self._field.unnormalised_density(x1, x2) / height


def _short_name(function: PlaneFunction) -> str:
    """Return a formula's text, or a function's name."""
    if isinstance(function, Formula):
        return abbreviate(function.text)
    return getattr(function, "__name__", type(function).__name__)
