"""A density and an η that are powers of a level-set function g, and their integrals.

    density  ∝  |g|^(α−1)
    2η − 1   =  sign(g) · contrast · min(1, |g|/width)^γ · (the noise factor)

This description lets an integrator treat the singularity on the boundary in closed form, and place
its nodes along the level curves of g. Integrals over rectangles come from `tiles`, to 0.5%.
"""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from . import noise_factor, tiles
from .accuracy import PER_RECTANGLE_ACCURACY
from .derived_tables import derived_table
from .protocols import LevelSetFunction, NoiseDisc
from .rectangles import Rectangles

MAX_EXPONENT = 50
"""The largest α or γ that is accepted."""

SAME_POINT = 1e-9
"""Two points closer than this count as one, and a point with |g| below it is on the boundary."""

_NORMALISER_TILE = 1 / 32
"""The largest tile in the integral over the whole square. Every other integral is divided by that
one, so it gets smaller tiles than their tolerance alone would give."""


@dataclass(frozen=True)
class LevelSetModel:
    """The density and η of a distribution on the square, as powers of a boundary's offset g.

    A `PlanarDistribution` that sets ``level_set`` to one of these is treated as a member of the
    margin family. The model does not include the dimension.

    Parameters
    ----------
    boundary : Boundary
        Gives the signed offset g(x₁, x₂).
    alpha : float
        The margin exponent α. The density is proportional to |g|^(α−1).
    gamma, contrast, width : float
        Outside the noise regions, 2η − 1 = sign(g)·contrast·min(1, |g|/width)^γ.
    noise : tuple of NoiseRegion
        Discs in which 2η − 1 is damped.

    Examples
    --------
    >>> import core
    >>> model = LevelSetModel(core.Line(0, 0), alpha=2, gamma=1, contrast=0.9, width=0.5)
    >>> model.beta, round(model.normaliser, 6)
    (3.0, 2.0)
    """

    boundary: LevelSetFunction
    alpha: float
    gamma: float
    contrast: float
    width: float
    noise: tuple[NoiseDisc, ...] = ()

    def __post_init__(self) -> None:
        store_profile_parameters(self)
        is_sequence = isinstance(self.noise, tuple | list)
        if not is_sequence or not all(hasattr(region, "flatness") for region in self.noise):
            raise InputError(f"noise must be a tuple of NoiseRegion; got {self.noise!r}.")
        object.__setattr__(self, "noise", tuple(self.noise))

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the parameters, and nothing that was computed from them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def beta(self) -> float:
        """The margin-noise exponent, α + γ."""
        return self.alpha + self.gamma

    @property
    def critical_regions(self) -> list[NoiseDisc]:
        """The noise regions of depth 1, at whose centres η is ½."""
        return [region for region in self.noise if region.critical]

    @property
    def critical_regions_off_boundary(self) -> list[NoiseDisc]:
        """The critical regions whose centres do not lie on the decision boundary."""
        return [
            region
            for region in self.critical_regions
            if abs(self.boundary.g(*np.array(region.center))) >= SAME_POINT
        ]

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        """Return 2η − 1 at the points (x₁, x₂)."""
        return self.signal_at(self.boundary.g(x1, x2), x1, x2)

    def signal_at(self, g: Floats, x1: Floats, x2: Floats) -> Floats:
        """Return 2η − 1 at points (x₁, x₂) whose offsets ``g`` are known.

        Close to the boundary, a known offset has more correct digits than one that is computed
        from the coordinates.
        """
        profile = np.minimum(1, np.abs(g) / self.width) ** self.gamma
        return np.sign(g) * self.contrast * profile * self.noise_factor(x1, x2)

    def density(self, x1: Floats, x2: Floats) -> Floats:
        """Return the density at the points (x₁, x₂). For α < 1 it is infinite on the boundary."""
        with np.errstate(divide="ignore"):
            return np.abs(self.boundary.g(x1, x2)) ** (self.alpha - 1) / self.normaliser

    def noise_factor(self, x1: Floats, x2: Floats) -> Floats:
        """Return the factor by which the noise regions multiply 2η − 1 at the points (x₁, x₂)."""
        return noise_factor.at_points(self.noise, x1, x2)

    def noise_factor_summary(self, sides: Floats) -> Floats:
        """Summarise the noise factor on rectangles, as `noise_factor.on_rectangles` describes."""
        return noise_factor.on_rectangles(self.noise, sides)

    def integrals(self, boxes: Rectangles, accuracy: float = PER_RECTANGLE_ACCURACY) -> Floats:
        """Return the rows P_X, a₊ and a₋, with a column for each of the rectangles ``boxes``."""
        return tiles.integrate(self, boxes, accuracy=accuracy).rows / self.normaliser

    @property
    def normaliser(self) -> float:
        """The integral of |g|^(α−1) over the square."""
        return float(self._over_square.rows[0, 0])

    @property
    def totals(self) -> tuple[float, float]:
        """(a₊, a₋) of the whole square."""
        mass, positive, negative = self._over_square.rows[:, 0].tolist()
        return positive / mass, negative / mass

    @property
    def typical_tile_side(self) -> float:
        """The side of equal tiles that would be as many as the integral over the square needed."""
        return 2 / math.sqrt(self._over_square.tile_count)

    @cached_property
    def _over_square(self) -> tiles.TileIntegrals:
        """Inner loops read the normaliser, so the look-up is done once for each instance."""
        return _integrate_square(self)


def store_profile_parameters(owner: Any) -> None:
    """Check alpha, gamma, contrast and width of a frozen dataclass, and make them floats."""
    checked = {
        "alpha": _checks.number("alpha", owner.alpha, low=0, high=MAX_EXPONENT, ends="(]"),
        "gamma": _checks.number("gamma", owner.gamma, low=0, high=MAX_EXPONENT),
        "contrast": _checks.number("contrast", owner.contrast, low=0, high=1, ends="(]"),
        "width": _checks.number("width", owner.width, low=0, ends="()"),
    }
    for name, value in checked.items():
        object.__setattr__(owner, name, value)


@derived_table(keep=64)
def _integrate_square(model: LevelSetModel) -> tiles.TileIntegrals:
    exact_in_one_tile = model.boundary.is_affine and not model.noise
    max_side = 2.0 if exact_in_one_tile else _NORMALISER_TILE
    return tiles.integrate(model, Rectangles.square(), max_side=max_side)
