"""Distribution functions of Δ and of |2η − 1|, from a partition of the square along level curves.

A *shell* is the band between two level curves of g, and is cut lengthwise into *pieces*. Shells
become geometrically thinner towards the boundary, and so do rings about each critical centre.
Within a piece, the mass, Δ and |2η − 1| are taken as exact powers of |g|, or of the ring's radius.
So a lower tail such as P_X(Δ < t) is smooth, and follows the right power of t however small t is.
The constants of the margin conditions that are read from these tails are right to about 1%.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from .._arrays import Floats
from .._quasi_random import GOLDEN_FRACTION
from . import level_curves
from .derived_tables import derived_table
from .level_set import LevelSetModel
from .protocols import LevelSetFunction

_PIECES_PER_SHELL, _PIECES_PER_RING = 192, 32
"""Found by trial, like the next constant. More pieces are more accurate, and slower."""

_RELATIVE_EDGES = np.concatenate([np.geomspace(1e-6, 0.05, 36)[:-1], np.linspace(0.05, 1, 64)])
"""The outer edges of the shells or rings, over the largest: geometric up to 0.05, and then even.
The two spacings are about equal where they meet."""


_TINY = 1e-300
"""Stands for 0 under a logarithm."""

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Shells:
    """The pieces of all shells that lie in the square. Each array has an entry for each piece.

    In a piece, |g| runs from ``inner`` to ``outer``. Midway between them lies its point
    (``x1``, ``x2``), which has the offset ``g``, the area element ``area`` and Δ = ``distance``.
    """

    g: Floats
    inner: Floats
    outer: Floats
    x1: Floats
    x2: Floats
    area: Floats
    distance: Floats

    def weight(self, power: float, low: float = 0.0, high: float = math.inf) -> Floats:
        """Return ∫|g|^(power − 1) dx over the part of each piece where ``low`` ≤ |g| ≤ ``high``.

        All the results share one unknown factor.
        """
        inner, outer = np.clip([self.inner, self.outer], low, high)
        return self.area * (outer**power - inner**power) / power


@dataclass(frozen=True, eq=False)
class Tail:
    """The distribution function of a positive quantity v, as a mixture of truncated power laws.

    Component k has the total ``mass[k]``, and its distribution function grows like v^``power[k]``
    from v = ``low[k]`` to v = ``high[k]``.
    """

    mass: Floats
    low: Floats
    high: Floats
    power: Floats

    def log_below(self, levels: Floats) -> Floats:
        """Return the natural log of the mass with v below each level. The mass may be 1e-400."""
        has_mass = self.mass > 0
        order = np.argsort(self.high[has_mass])
        mass, low, high, power = (
            column[has_mass][order] for column in (self.mass, self.low, self.high, self.power)
        )
        mass_wholly_below = np.append(0, np.cumsum(mass))[np.searchsorted(high, levels)]

        result = np.full(len(levels), -np.inf)
        for index, level in enumerate(levels):
            # A component that straddles the level has this share below it, with p its power:
            # (level/high)^p · (1 − (low/level)^p) / (1 − (low/high)^p).
            straddles = np.flatnonzero((low < level) & (level <= high))
            start, end, p = low[straddles], high[straddles], power[straddles]
            ratio = _one_minus_power(start / level, p) / _one_minus_power(start / end, p)
            log_masses = np.log(mass[straddles] * ratio) + p * np.log(level / end)
            if mass_wholly_below[index] > 0:
                log_masses = np.append(log_masses, math.log(mass_wholly_below[index]))
            if len(log_masses):
                result[index] = logsumexp(log_masses)
        return result


def _one_minus_power(base: Floats, power: Floats) -> Floats:
    """Return 1 − base^power for a base in [0, 1], without cancellation near 1."""
    return -np.expm1(power * np.log(np.maximum(base, _TINY)))


def _graded_intervals(end: float) -> tuple[Floats, Floats]:
    """Return the lower and upper ends of intervals that cover (0, end], and shrink towards 0."""
    return end * np.append(0, _RELATIVE_EDGES[:-1]), end * _RELATIVE_EDGES


@derived_table(keep=8)
def shells(boundary: LevelSetFunction) -> Shells:
    """Partition the square along the level curves of ``boundary``, on both of its sides."""
    least, greatest = level_curves.g_span(boundary)
    # These arrays have a row for each shell, and are broadcast along it.
    both_sides = np.concatenate([_graded_intervals(-least), _graded_intervals(greatest)], axis=1)
    inner, outer = both_sides[:, :, None]
    sign = np.repeat([-1, 1], len(_RELATIVE_EDGES))[:, None]
    g = sign * (inner + outer) / 2
    # Successive shells are offset along the curve, so that their points do not line up.
    offset = (0.5 + GOLDEN_FRACTION * np.arange(len(g))[:, None]) % 1
    u = (np.arange(_PIECES_PER_SHELL) + offset) / _PIECES_PER_SHELL

    x1, x2, area = level_curves.level_points(boundary, g, u)
    inside = area > 0
    g, inner, outer, x1, x2, area = (
        column[inside] for column in np.broadcast_arrays(g, inner, outer, x1, x2, area)
    )
    distance = level_curves.sup_distance(boundary, x1, x2)
    return Shells(g=g, inner=inner, outer=outer, x1=x1, x2=x2, area=area, distance=distance)


def distance_tail(pieces: Shells, mass: Floats, power: Floats | float) -> Tail:
    """Return the distribution of Δ under a measure that gives each piece this ``mass``.

    Within a piece, the measure of {|g| < t} grows like t^``power``, and Δ is proportional to |g|.
    """
    distance_per_offset = pieces.distance / np.abs(pieces.g)
    return Tail(
        mass=mass,
        low=distance_per_offset * pieces.inner,
        high=distance_per_offset * pieces.outer,
        power=power * np.ones(len(pieces.g)),
    )


def noise_tail(model: LevelSetModel) -> Tail:
    """Return the distribution of |2η − 1| under P_X, whose lower tail has the noise exponent q."""
    pieces = shells(model.boundary)
    # |2η − 1| rises like |g|^γ up to |g| = width, and no further. A piece may hold both parts.
    masses = np.stack(
        [pieces.weight(model.alpha, high=model.width), pieces.weight(model.alpha, low=model.width)]
    )
    masses /= masses.sum()
    signal = np.abs(model.signal_at(pieces.g, pieces.x1, pieces.x2))
    capped_offset = np.minimum(np.abs(pieces.g), model.width)
    low = signal * (np.minimum(pieces.inner, model.width) / capped_offset) ** model.gamma
    high = signal * (np.minimum(pieces.outer, model.width) / capped_offset) ** model.gamma

    # About each critical centre, rings take the place of the shells' pieces.
    components = []
    centres = {region.center for region in model.critical_regions_off_boundary}
    for centre in sorted(centres):
        radius = _ring_radius(model, centre, other_centres=centres - {centre})
        masses *= np.hypot(pieces.x1 - centre[0], pieces.x2 - centre[1]) >= radius
        components.append(_ring_components(model, centre, radius))

    # At γ = 0 a component has low = high, so its power is immaterial.
    power = np.full(len(signal), model.alpha / (model.gamma or 1))
    rising_mass, constant_mass = masses
    components.append(np.stack([rising_mass, low, high, power]))
    components.append(np.stack([constant_mass, high, high, power]))
    return Tail(*np.concatenate(components, axis=1))


def _ring_radius(model: LevelSetModel, centre: Point, other_centres: set[Point]) -> float:
    """Return the radius of a disc about a critical centre that lies within its noise regions, and
    reaches at most halfway to the boundary and to any other critical centre.
    """
    to_boundary = float(level_curves.sup_distance(model.boundary, *np.array(centre)))
    region_radii = [region.radius for region in model.critical_regions if region.center == centre]
    halfway_to_others = [math.dist(centre, other) / 2 for other in other_centres]
    return min(to_boundary / 2, *region_radii, *halfway_to_others)


def _ring_components(model: LevelSetModel, centre: Point, radius: float) -> Floats:
    """Return the rows mass, low, high and power of a `Tail` for the disc about a critical centre.

    At the distance r from the centre, |2η − 1| grows like r^flatness and the mass like r², so the
    power is 2/flatness. Regions with the same centre add their flatness.
    """
    flatness = sum(region.flatness for region in model.critical_regions if region.center == centre)
    inner, outer = np.array(_graded_intervals(radius))[:, :, None]
    middle = (inner + outer) / 2
    angle = math.tau * (np.arange(_PIECES_PER_RING) + 0.5) / _PIECES_PER_RING
    x1 = centre[0] + middle * np.cos(angle)
    x2 = centre[1] + middle * np.sin(angle)

    area = math.pi * (outer**2 - inner**2) / _PIECES_PER_RING
    area = area * level_curves.in_square(x1, x2, area)
    g = model.boundary.g(x1, x2)
    mass = area * np.abs(g) ** (model.alpha - 1) / model.normaliser
    signal = np.abs(model.signal_at(g, x1, x2))
    low = signal * (inner / middle) ** flatness
    high = signal * (outer / middle) ** flatness
    return np.stack([mass, low, high, np.full_like(mass, 2 / flatness)]).reshape(4, -1)
