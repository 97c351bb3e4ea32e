"""The family of distributions behind the sliders."""

import math
import reprlib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.stats import qmc

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals import level_curves as geometry
from ..integrals.rectangles import Rectangles
from ..integrals.tiles import Integrals, integrate
from ._fields import keep_number
from .base import refuse_overrides
from .boundaries import Line
from .boundary import Boundary, check_boundary
from .noise import NoiseRegion, damping
from .planar import DRAWN, PlanarDistribution

_SAME_PLACE = 1e-9

_CLEARANCE = 1e-13
"""The least |g| at a sampled point. For small α, many would otherwise round onto the boundary."""


@dataclass(frozen=True)
class MarginDistribution(PlanarDistribution):
    """A distribution on [−1, 1]^d × {−1, +1} with margin exponent α and lower control γ.

    With g the boundary's signed offset, the density of x is proportional to |g|^(α−1), and
    2η − 1 = sign(g)·contrast·min(1, |g|/width)^γ, times each noise region's factor.
    Coordinates 3 to d are uniform and carry no information.

    >>> round(MarginDistribution(Line(0.37, 0.11), gamma=0, contrast=0.6).bayes_risk(), 6)
    0.2
    """

    boundary: Boundary = field(default_factory=Line)
    alpha: float = 1.0
    gamma: float = 1.0
    contrast: float = 0.9
    width: float = 0.5
    d: int = 2
    noise: tuple[NoiseRegion, ...] = ()

    def __post_init__(self) -> None:
        refuse_overrides(type(self), MarginDistribution, DRAWN)
        check_boundary(self.boundary)
        keep_number(self, "alpha", 0, 50, "(]")
        keep_number(self, "gamma", 0, 50)
        keep_number(self, "contrast", 0, 1, "(]")
        keep_number(self, "width", 0, ends="()")
        object.__setattr__(self, "d", _checks.integer("d", self.d, 2))
        regions = self.noise if isinstance(self.noise, tuple | list) else [None]
        if not all(isinstance(region, NoiseRegion) for region in regions):
            raise InputError(f"noise must be a tuple of NoiseRegion; got {self.noise!r}.")
        object.__setattr__(self, "noise", tuple(self.noise))

    @property
    def beta(self) -> float:
        """The margin-noise exponent, α + γ."""
        return self.alpha + self.gamma

    @property
    def q(self) -> float | None:
        """The noise exponent: min(α/γ, 2/flatness of each critical region).

        None where that formula fails: a critical centre on the boundary, or two at one point.
        """
        centres = [region.center for region in self.critical_regions]
        if len(critical_inside(self)) < len(centres) or any(
            math.dist(*pair) < _SAME_PLACE for pair in combinations(centres, 2)
        ):
            return None
        at_boundary = self.alpha / self.gamma if self.gamma else math.inf
        return min([at_boundary, *(2 / region.flatness for region in self.critical_regions)])

    @property
    def has_lower_control(self) -> bool:
        """Whether Δ^γ ≤ c·|2η − 1| for some c, [BS] (5): true unless a region is critical."""
        return not self.critical_regions

    @property
    def critical_regions(self) -> list[NoiseRegion]:
        """The noise regions of depth 1."""
        return [region for region in self.noise if region.critical]

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        return signal_at(self, self.boundary.g(x1, x2), x1, x2)

    def density(self, x1: Floats, x2: Floats) -> Floats:
        with np.errstate(divide="ignore"):  # For α < 1 it is infinite on the boundary.
            return np.abs(self.boundary.g(x1, x2)) ** (self.alpha - 1) / normaliser(self)

    def integrals(self, boxes: Rectangles, care: float = 3) -> Floats:
        return integrate(self, boxes, care=care).rows / normaliser(self)

    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        low, high = self.boundary.g_range(boxes)
        return high >= 0, low <= 0

    def outline(self) -> tuple[Floats, Floats]:
        return geometry.outline(self.boundary)

    @property
    def totals(self) -> tuple[float, float]:
        whole, positive, negative = self._whole.rows[:, 0].tolist()
        return positive / whole, negative / whole

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw n points exactly, with labels ±1.

        With one seed, a smaller sample is the start of a larger one, and (x₁, x₂) depend on the
        boundary and α alone: moving γ or the noise changes labels and leaves the points.
        """
        return self._sample(n, seed, self._draw)

    def _draw(self, n: int, rng: np.random.Generator) -> Floats:
        kept, missing = [], n
        while missing > 0:
            side, along, coin = rng.random((min(2 * missing + 64, 2**20), 3)).T
            t, x1, x2, area = self._propose(side, along, self.alpha)
            kept.append(np.stack([t, x1, x2])[:, coin < area])
            missing -= kept[-1].shape[1]
        t, x1, x2 = np.concatenate(kept, axis=1)[:, :n]
        return np.stack([x1, x2, signal_at(self, t, x1, x2)])

    def _propose(self, side: Floats, along: Floats, alpha: float) -> tuple[Floats, ...]:
        """Turn uniform numbers into an offset t with density ∝ |t|^(α−1), and a point at g = t."""
        low, high = geometry.g_span(self.boundary)
        power = side * ((-low) ** alpha + high**alpha) - (-low) ** alpha
        t = np.copysign(np.maximum(np.abs(power) ** (1 / alpha), 1e-300), power)
        placed = np.copysign(np.maximum(np.abs(t), _CLEARANCE), t)
        return t, *geometry.level_points(self.boundary, placed, along)

    @cached_property
    def _whole(self) -> Integrals:
        exact_in_one_tile = self.boundary.tile >= 2 and not self.noise
        return integrate(self, Rectangles.square(), 2.0 if exact_in_one_tile else 1 / 32)

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        return self._weighted(count, seed, self.alpha)

    def crowded_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """As `weighted_points`, with more and lighter points near the boundary."""
        return self._weighted(count, seed, min(self.alpha, 1) / 2)

    def _weighted(self, count: int, seed: int, alpha: float) -> tuple[Floats, Floats]:
        rng = np.random.default_rng(seed)
        side, along = qmc.Sobol(2, rng=rng).random_base2(int(math.log2(count))).T
        t, x1, x2, area = self._propose(side, along, alpha)
        inside, weight = area > 0, area * np.abs(t) ** (self.alpha - alpha)
        t, x1, x2 = t[inside], x1[inside], x2[inside]
        return self._lifted(x1, x2, rng), signal_at(self, t, x1, x2) * weight[inside] / weight.sum()


def signal_at(P: MarginDistribution, g: Floats, x1: Floats, x2: Floats) -> Floats:
    """2η − 1 at points whose offset g is known, perhaps better than their coordinates tell it."""
    rise = np.minimum(1, np.abs(g) / P.width) ** P.gamma
    return np.sign(g) * P.contrast * rise * damping(P.noise, x1, x2)


def normaliser(P: MarginDistribution) -> float:
    """The integral of |g|^(α−1) over the square."""
    return float(P._whole.rows[0, 0])


def typical_tile(P: MarginDistribution) -> float:
    """The side of equal tiles that would cost as much as the integral over the square does."""
    return 2 / math.sqrt(P._whole.tiles)


def critical_inside(P: MarginDistribution) -> list[NoiseRegion]:
    """The critical regions whose centre is off the boundary."""
    g = P.boundary.g
    return [one for one in P.critical_regions if abs(g(*np.array(one.center))) >= _SAME_PLACE]


def check_declared(P: object, what: str = "This") -> None:
    """Refuse a distribution without declared exponents. ``what`` names what needs them."""
    if not isinstance(P, MarginDistribution):
        raise InputError(
            f"{what} needs declared exponents, so P must be a MarginDistribution; got "
            f"{reprlib.repr(P)}. For a CustomDistribution, core.measure_exponents measures them."
        )
