"""The square cut into small pieces along the level curves of g.

Pieces shrink geometrically towards the boundary and towards each critical centre. Within one,
mass, Δ and |2η − 1| follow powers of the distance from there, so tails such as P_X(Δ < t) come
out smooth, and right down to any t.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import logsumexp

from .._arrays import Bools, Floats
from ..distributions.boundary import Boundary
from ..distributions.margin import MarginDistribution, critical_inside, normaliser, signal_at
from . import level_curves as geometry

_ALONG = 192
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True, eq=False)
class Shells:
    """Pieces with |g| from ``inner`` to ``outer``, each with one point inside it."""

    g: Floats
    inner: Floats
    outer: Floats
    x1: Floats
    x2: Floats
    area: Floats
    distance: Floats

    def weight(self, power: float, low: float = 0.0, high: float = math.inf) -> Floats:
        """∫|g|^(power − 1) over each piece's part with |g| from low to high, up to a factor."""
        inner, outer = np.clip([self.inner, self.outer], low, high)
        return self.area * (outer**power - inner**power) / power


@dataclass(frozen=True, eq=False)
class Tail:
    """A distribution function made of pieces, each rising like v^power from low to high."""

    mass: Floats
    low: Floats
    high: Floats
    power: Floats

    def log_below(self, levels: Floats) -> Floats:
        """The log of the mass with a value below each level. Logs, since it can be 1e-400."""
        keep = self.mass > 0
        order = np.argsort(self.high[keep])
        mass, low, high, power = (
            part[keep][order] for part in (self.mass, self.low, self.high, self.power)
        )
        whole = np.append(0, np.cumsum(mass))[np.searchsorted(high, levels)]
        result = np.full(len(levels), -np.inf)
        for place, level in enumerate(levels):
            cut = np.flatnonzero((low < level) & (level <= high))
            top, p = high[cut], power[cut]
            share = -np.expm1(p * np.log(np.maximum(low[cut] / level, 1e-300)))
            share /= -np.expm1(p * np.log(np.maximum(low[cut] / top, 1e-300)))
            logs = np.log(mass[cut] * share) + p * np.log(level / top)
            if whole[place] > 0:
                logs = np.append(logs, math.log(whole[place]))
            if len(logs):
                result[place] = logsumexp(logs)
        return result


def _rings(outermost: float) -> tuple[Floats, Floats]:
    """Inner and outer ends of rings that cover (0, outermost]."""
    fractions = np.concatenate([np.geomspace(1e-6, 0.05, 36)[:-1], np.linspace(0.05, 1, 64)])
    return outermost * np.append(0, fractions[:-1]), outermost * fractions


@lru_cache(maxsize=8)
def shells(boundary: Boundary) -> Shells:
    low, high = geometry.g_span(boundary)
    inner, outer = np.concatenate([_rings(-low), _rings(high)], axis=1)[:, :, None]
    sign = np.repeat([-1, 1], len(inner) // 2)[:, None]
    stagger = (0.5 + _GOLDEN * np.arange(len(inner))[:, None]) % 1
    g = sign * (inner + outer) / 2
    x1, x2, area = geometry.level_points(boundary, g, (np.arange(_ALONG) + stagger) / _ALONG)
    inside = area > 0
    parts = [part[inside] for part in np.broadcast_arrays(g, inner, outer, x1, x2, area)]
    parts.append(geometry.sup_distance(boundary, x1[inside], x2[inside]))
    return Shells(*parts)


def distance_tail(pieces: Shells, mass: Floats, power: Floats | float) -> Tail:
    """The distribution of Δ under ``mass``, which grows like |g|^power within each piece."""
    stretch = pieces.distance / np.abs(pieces.g)
    return Tail(
        mass, stretch * pieces.inner, stretch * pieces.outer, power * np.ones(len(pieces.g))
    )


def signal_tail(P: MarginDistribution) -> Tail:
    """The distribution of |2η − 1| under P_X."""
    pieces = shells(P.boundary)
    masses = np.stack([pieces.weight(P.alpha, high=P.width), pieces.weight(P.alpha, low=P.width)])
    masses /= masses.sum()
    signal = np.abs(signal_at(P, pieces.g, pieces.x1, pieces.x2))
    size = np.abs(pieces.g)
    low, high = (
        signal * (np.minimum(end, P.width) / np.minimum(size, P.width)) ** P.gamma
        for end in (pieces.inner, pieces.outer)
    )
    parts = []
    centres = {region.center for region in critical_inside(P)}
    for centre in sorted(centres):
        reach, patch = _patch(P, centre, centres)
        masses *= ~_within(pieces, centre, reach)
        parts.append(patch)
    power = np.full(len(size), P.alpha / (P.gamma or 1))
    rising, plateau = masses
    parts += [np.stack([rising, low, high, power]), np.stack([plateau, high, high, power])]
    return Tail(*np.concatenate(parts, axis=1))


def _within(pieces: Shells, centre: tuple[float, float], reach: float) -> Bools:
    return np.hypot(pieces.x1 - centre[0], pieces.x2 - centre[1]) < reach


def _patch(
    P: MarginDistribution, centre: tuple[float, float], centres: set[tuple[float, float]]
) -> tuple[float, Floats]:
    """Rings about a critical centre, out to a disc that meets no other centre nor the boundary."""
    here = [region for region in P.critical_regions if region.center == centre]
    clear = float(geometry.sup_distance(P.boundary, *np.array(centre)))
    others = (math.dist(centre, other) / 2 for other in centres - {centre})
    reach = min(clear / 2, *(region.radius for region in here), *others)
    flatness = sum(region.flatness for region in here)
    inner, outer = np.array(_rings(reach))[:, :, None]
    angle, middle = math.tau * (np.arange(32) + 0.5) / 32, (inner + outer) / 2
    x1, x2 = centre[0] + middle * np.cos(angle), centre[1] + middle * np.sin(angle)
    g = P.boundary.g(x1, x2)
    area = math.pi * (outer**2 - inner**2) / 32 * ((np.abs(x1) <= 1) & (np.abs(x2) <= 1))
    mass = area * np.abs(g) ** (P.alpha - 1) / normaliser(P)
    signal = np.abs(signal_at(P, g, x1, x2))
    low, high = (signal * (end / middle) ** flatness for end in (inner, outer))
    return reach, np.stack([mass, low, high, np.full_like(mass, 2 / flatness)]).reshape(4, -1)
