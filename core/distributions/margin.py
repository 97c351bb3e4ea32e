"""The margin family: distributions whose exponents α and γ are set by their parameters.

The density and η are those of a `LevelSetModel`, which also integrates them. This module adds the
dimension, the checks of the parameters, the noise exponent q, and an exact sampler.

The sampler works in the coordinates (t, u), where t = g(x) and u runs along the level curve. It
draws t from the density ∝ |t|^(α−1) by inversion and u uniformly, and accepts the point with a
probability equal to the boundary's area element there.
"""

import math
import reprlib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals import level_curves
from ..integrals.accuracy import PER_RECTANGLE_ACCURACY
from ..integrals.level_set import SAME_POINT, LevelSetModel, store_profile_parameters
from ..integrals.rectangles import Rectangles
from .base import Distribution, check_count_and_seed, refuse_overrides
from .boundaries import Line
from .boundary import Boundary
from .boundary_checks import check_boundary
from .noise import NoiseRegion
from .planar import DEFINING_METHODS, PlanarDistribution
from .sampling import MAX_BATCH, SPARE_PROPOSALS, add_uniform_columns, labelled_sample, sobol_points

_LEAST_PLACED_OFFSET = 1e-13
"""The least |g| at which a point is placed. For small α many would otherwise round onto the
boundary, or across it."""

_LEAST_OFFSET = 1e-300
"""The least |g| from which a label is drawn. An offset that underflowed to 0 would have no sign."""


class _Proposals(NamedTuple):
    """Points with their offsets g, and area elements in [0, 1] that are 0 off the square."""

    g: Floats
    x1: Floats
    x2: Floats
    area: Floats


@dataclass(frozen=True)
class MarginDistribution(PlanarDistribution):
    """A distribution on [−1, 1]^d × {−1, +1} with margin exponent α and lower control γ.

    With g the boundary's signed offset, the density of x is proportional to |g|^(α−1), and
    2η − 1 = sign(g)·contrast·min(1, |g|/width)^γ, times each noise region's factor.

    Parameters
    ----------
    boundary : Boundary, default=Line()
        The decision boundary, which gives g(x₁, x₂).
    alpha : float in (0, 50], default=1
        The margin exponent. Below 1 the points crowd on the boundary, and above 1 they avoid it.
    gamma : float in [0, 50], default=1
        The power with which η leaves ½. At 0, η jumps at the boundary.
    contrast : float in (0, 1], default=0.9
        |2η − 1| far from the boundary.
    width : float, default=0.5
        The offset |g| at which |2η − 1| reaches ``contrast``.
    d : int, default=2
        The dimension. Coordinates 3 to d are uniform, and carry no information.
    noise : tuple of NoiseRegion, default=()
        Discs in which η is pulled towards ½.

    Examples
    --------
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
        refuse_overrides(type(self), MarginDistribution, DEFINING_METHODS)
        check_boundary(self.boundary)
        store_profile_parameters(self)
        object.__setattr__(self, "d", _checks.integer("d", self.d, low=2))
        is_sequence = isinstance(self.noise, tuple | list)
        if not is_sequence or not all(isinstance(region, NoiseRegion) for region in self.noise):
            raise InputError(f"noise must be a tuple of NoiseRegion; got {self.noise!r}.")
        object.__setattr__(self, "noise", tuple(self.noise))

    @cached_property
    def level_set(self) -> LevelSetModel:  # type: ignore[override]
        """The density and η, without the dimension."""
        return LevelSetModel(
            boundary=self.boundary,
            alpha=self.alpha,
            gamma=self.gamma,
            contrast=self.contrast,
            width=self.width,
            noise=self.noise,
        )

    @property
    def beta(self) -> float:
        """The margin-noise exponent, α + γ."""
        return self.alpha + self.gamma

    @property
    def q(self) -> float | None:
        """The noise exponent: the least of α/γ and of 2/flatness over the critical regions.

        It is None where that formula fails: if a critical centre lies on the boundary, or if two
        lie at one point.
        """
        regions = self.critical_regions
        on_boundary = len(self.level_set.critical_regions_off_boundary) < len(regions)
        coincide = any(
            math.dist(first.center, second.center) < SAME_POINT
            for first, second in combinations(regions, r=2)
        )
        if on_boundary or coincide:
            return None
        at_boundary = self.alpha / self.gamma if self.gamma else math.inf
        return min([at_boundary, *(2 / region.flatness for region in regions)])

    @property
    def has_lower_control(self) -> bool:
        """Whether Δ^γ ≤ c·|2η − 1| for some c, [BS] (5). It holds unless a region is critical."""
        return not self.critical_regions

    @property
    def critical_regions(self) -> list[NoiseRegion]:
        """The noise regions of depth 1."""
        return [region for region in self.noise if region.critical]

    def signal(self, x1: Floats, x2: Floats) -> Floats:
        return self.level_set.signal(x1, x2)

    def density(self, x1: Floats, x2: Floats) -> Floats:
        return self.level_set.density(x1, x2)

    def integrals(self, boxes: Rectangles, accuracy: float = PER_RECTANGLE_ACCURACY) -> Floats:
        return self.level_set.integrals(boxes, accuracy)

    def classes(self, boxes: Rectangles) -> tuple[Bools, Bools]:
        least, greatest = self.boundary.g_range(boxes)
        return greatest >= 0, least <= 0

    def outline(self) -> tuple[Floats, Floats]:
        return level_curves.outline(self.boundary)

    @property
    def totals(self) -> tuple[float, float]:
        return self.level_set.totals

    def check_level_set(self) -> None:
        """There is nothing to compare, since `signal` and `density` are the model's own."""

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw a sample, exactly.

        Parameters
        ----------
        n : int
            The number of points.
        seed : int, default=0
            With one seed, a smaller sample is the start of a larger one, and (x₁, x₂) depend on
            the boundary and α alone. Another γ or other noise changes only the labels.

        Returns
        -------
        X : ndarray of shape (n, d)
        y : ndarray of shape (n,), with the labels ±1
        """
        return labelled_sample(self._draw_in_plane, n=n, d=self.d, seed=seed)

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        return self._importance_sample(count, seed, proposal_alpha=self.alpha)

    def crowded_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """As `weighted_points`, with more and lighter points near the boundary."""
        return self._importance_sample(count, seed, proposal_alpha=min(self.alpha, 1) / 2)

    def _draw_in_plane(self, n: int, rng: np.random.Generator) -> Floats:
        """Return the rows x₁, x₂ and 2η − 1 of n points, by rejection sampling."""
        batches = []
        missing = n
        while missing > 0:
            batch_size = min(2 * missing + SPARE_PROPOSALS, MAX_BATCH)
            quantile, u, threshold = rng.random((batch_size, 3)).T
            proposed = self._propose(quantile, u, self.alpha)
            accepted = threshold < proposed.area
            batches.append(np.stack([proposed.g, proposed.x1, proposed.x2])[:, accepted])
            missing -= batches[-1].shape[1]
        g, x1, x2 = np.concatenate(batches, axis=1)[:, :n]
        return np.stack([x1, x2, self.level_set.signal_at(g, x1, x2)])

    def _propose(self, quantile: Floats, u: Floats, alpha: float) -> _Proposals:
        """Map pairs of numbers in [0, 1) to points.

        The offset t is this ``quantile`` of the density ∝ |t|^(alpha − 1) on the range of g. The
        point lies at the parameter ``u`` on the curve g = t.
        """
        least, greatest = level_curves.g_span(self.boundary)
        # Up to a factor, the mass from 0 to t is sign(t)·|t|^alpha. That function is inverted.
        negative_mass, positive_mass = (-least) ** alpha, greatest**alpha
        signed_mass = quantile * (negative_mass + positive_mass) - negative_mass
        t = np.copysign(np.maximum(np.abs(signed_mass) ** (1 / alpha), _LEAST_OFFSET), signed_mass)
        placed_at = np.copysign(np.maximum(np.abs(t), _LEAST_PLACED_OFFSET), t)
        x1, x2, area = level_curves.level_points(self.boundary, placed_at, u)
        return _Proposals(g=t, x1=x1, x2=x2, area=area)

    def _importance_sample(
        self, count: int, seed: int, proposal_alpha: float
    ) -> tuple[Floats, Floats]:
        """Return Sobol' points that are proposed as if α were ``proposal_alpha``, and their
        self-normalised importance weights times 2η − 1.
        """
        count, seed = check_count_and_seed(count, seed)
        rng = np.random.default_rng(seed)
        quantile, u = sobol_points(count, rng)
        g, x1, x2, area = self._propose(quantile, u, proposal_alpha)
        weight = area * np.abs(g) ** (self.alpha - proposal_alpha)
        inside = area > 0
        g, x1, x2 = g[inside], x1[inside], x2[inside]
        X = add_uniform_columns(x1, x2, d=self.d, rng=rng)
        return X, self.level_set.signal_at(g, x1, x2) * weight[inside] / weight.sum()


def as_margin_distribution(P: object, needed_by: str = "This") -> MarginDistribution:
    """Return the member of the margin family that ``P`` declares itself to be, by ``level_set``.

    Raises an InputError if it declares none. ``needed_by`` names the caller in that message.
    """
    if not isinstance(P, Distribution) or P.level_set is None:
        raise InputError(
            f"{needed_by} needs declared exponents, so P must be a MarginDistribution or declare a "
            f"level_set; got {reprlib.repr(P)}. For a CustomDistribution, core.measure_exponents "
            "measures them."
        )
    P.check_level_set()
    model: Any = P.level_set
    return MarginDistribution(
        boundary=model.boundary,
        alpha=model.alpha,
        gamma=model.gamma,
        contrast=model.contrast,
        width=model.width,
        d=P.d,
        noise=model.noise,
    )
