"""The slalom family, on which no rule can beat the floor. Derived here; in neither paper."""

import reprlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ._fields import store_number
from .base import Distribution, refuse_overrides

MOST_ISLANDS = 10**7
"""The most islands whose signs are written out, as exact risks need them."""


@dataclass(frozen=True)
class Slalom(Distribution):
    """A boundary that passes above or below each of K^(d−1) small islands in an empty channel.

    With ρ = 1/(2·``K``), the coordinates z other than x₂ are cut into cubes of half-side 2ρ. Over
    a cube with the centre c and the sign σ, the boundary is x₂ = −σ·(2ρ − ‖z − c‖∞), with class +1
    above it. The island at (c, 0) is a cube of half-side ρ/2, where 2η − 1 = σ·θ and
    θ = ``contrast``·min(1, ρ/``width``)^``gamma``. The islands share the mass ρ^``alpha``. The rest
    lies on |x₂| ≥ 4ρ, with the density and η of a `MarginDistribution` about ``Line(0, 0)``.

    ``signs`` is a pattern of ±1 that repeats over the islands, along x₁ first. The points do not
    depend on it, so only an island's own labels tell its sign. ``d`` is the dimension.

    >>> Slalom(K=4, signs=(1, -1)).eta([[-0.75, 0.0], [-0.25, 0.0]]).round(4).tolist()
    [0.6125, 0.3875]
    """

    K: int = 4
    signs: tuple[int, ...] = (1, -1)
    alpha: float = 1.0
    gamma: float = 1.0
    contrast: float = 0.9
    width: float = 0.5
    d: int = 2

    def __post_init__(self) -> None:
        refuse_overrides(type(self), Slalom, ("eta", "sample"))
        object.__setattr__(self, "K", _checks.integer("K", self.K, 3, 10**14))
        object.__setattr__(self, "d", _checks.integer("d", self.d, 2, 100))
        store_number(self, "alpha", low=0, high=50, ends="(]")
        store_number(self, "gamma", low=0, high=50)
        store_number(self, "contrast", low=0, high=1, ends="(]")
        store_number(self, "width", low=0, ends="()")
        signs = list(self.signs) if np.iterable(self.signs) else []
        if not 0 < len(signs) <= self.islands or not all(
            np.isscalar(sign) and sign in (-1, 1) for sign in signs
        ):
            raise InputError(
                f"signs must be a list of 1 to {self.islands:,} values, each 1 or -1; got "
                f"{reprlib.repr(self.signs)}."
            )
        object.__setattr__(self, "signs", tuple(map(int, signs)))

    @property
    def rho(self) -> float:
        """ρ, the side of an island."""
        return 1 / (2 * self.K)

    @property
    def islands(self) -> int:
        """The number of islands, K^(d−1)."""
        return int(self.K ** (self.d - 1))

    @property
    def island_mass(self) -> float:
        """The mass of all islands together, ρ^α."""
        return float(self.rho**self.alpha)

    @property
    def theta(self) -> float:
        """θ, which is |2η − 1| on an island."""
        return float(self.contrast * min(1, self.rho / self.width) ** self.gamma)

    def eta(self, X: ArrayLike) -> Floats:
        """η(x) for each row of X. All over the channel it is ½ ± θ/2, as on the islands."""
        points = _checks.points(X, self.d)
        _checks.in_cube(points)
        height, places = points[:, 1], (np.delete(points, 1, axis=1) + 1) * self.K / 2
        cubes = np.clip(places.astype(np.int64), 0, self.K - 1)
        index = np.zeros(len(points), np.int64)
        for column in cubes.T[::-1]:
            index = (index * (self.K % len(self.signs)) + column) % len(self.signs)
        dip = 2 * self.rho * (1 - 2 * np.abs(places - cubes - 0.5).max(axis=1))
        side = np.sign(height + np.array(self.signs)[index] * dip)
        shore = self.contrast * np.minimum(1, np.abs(height) / self.width) ** self.gamma
        return (1 + side * np.where(np.abs(height) < 4 * self.rho, self.theta, shore)) / 2

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw n points with labels ±1. With one ``seed``, the signs move no point."""
        n = _checks.integer("n", n, 1)
        _checks.fits_in_memory(f"A sample of n = {n}, d = {self.d}", n * self.d, "Lower n or d.")
        places, coins = np.random.default_rng(_checks.integer("seed", seed, 0)).spawn(2)
        X, (where, label) = places.uniform(-1, 1, (n, self.d)), coins.random((n, 2)).T
        self._place(X, where < self.island_mass)
        return X, np.where(label < self.eta(X), 1, -1)

    def _place(self, X: Floats, on_island: Bools) -> None:
        """Move uniform points onto the islands, or else onto the shores."""
        height, inner = X[:, 1].copy(), (4 * self.rho) ** self.alpha
        cubes, within = np.divmod((X[on_island] + 1) * self.K / 2, 1)
        X[on_island] = (4 * cubes + 1.5 + within) * self.rho - 1
        shore = np.copysign((inner + np.abs(height) * (1 - inner)) ** (1 / self.alpha), height)
        X[:, 1] = np.where(on_island, height * self.rho / 2, shore)

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """Half of the ``count`` points lie on the islands, however little mass those have."""
        half = count // 2
        X = np.random.default_rng(seed).uniform(-1, 1, (2 * half, self.d))
        self._place(X, np.arange(2 * half) < half)
        shares = np.repeat([self.island_mass, 1 - self.island_mass], half) / half
        return X, shares * (2 * self.eta(X) - 1)

    def bayes_risk(self) -> float:
        """The least risk that any classifier can have, E min(η, 1 − η)."""
        shores = shore_integrals(self, np.array([-1.0]), np.array([1.0]))[1:].sum()
        return float(1 - shores - self.island_mass * self.theta) / 2

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """(a₊, a₋) of each box. ``lower`` and ``upper`` have shape (m, k), with 1 ≤ k ≤ d."""
        rest = ((0, 0), (0, self.d - lower.shape[1]))
        lower = np.pad(np.clip(lower, -1, 1), rest, constant_values=-1)
        upper = np.pad(np.clip(upper, -1, 1), rest, constant_values=1)
        low, high = np.delete(lower, 1, axis=1), np.delete(upper, 1, axis=1)
        shores = shore_integrals(self, lower[:, 1], upper[:, 1])[1:]
        plus = (sign_grid(self) > 0).astype(float).reshape(-1, self.K)
        centres = (4 * np.arange(self.K) + 2) * self.rho - 1
        covered = np.empty((2, len(lower)))
        batch = max(1, 2**21 // (self.islands + self.K * self.d))
        for start in range(0, len(lower), batch):
            part = slice(start, start + batch)
            parts = overlap(
                self, low[part].T[..., None] - centres, high[part].T[..., None] - centres
            )
            count = parts[0] @ plus.T
            for axis in parts[1:]:
                count = np.einsum("bik,bk->bi", count.reshape(len(axis), -1, self.K), axis)
            covered[:, part] = count[:, 0], parts.sum(axis=2).prod(axis=0) - count[:, 0]
        each = (
            overlap(self, lower[:, 1], upper[:, 1]) * self.theta * self.island_mass / self.islands
        )
        positive, negative = shores * np.prod((high - low) / 2, axis=1) + each * covered.clip(0)
        return positive, negative


def sign_grid(P: Slalom) -> Ints:
    """Every island's sign, on d − 1 axes. The last axis is x₁."""
    _checks.fits_in_memory("The table of signs", P.islands, "Lower K or d.", MOST_ISLANDS)
    repeats = -(-P.islands // len(P.signs))
    return np.tile(P.signs, repeats)[: P.islands].reshape((P.K,) * (P.d - 1))


def overlap(P: Slalom, low: Floats, high: Floats) -> Floats:
    """The share of an island's side between these offsets from its centre."""
    return np.clip(high / P.rho, -0.5, 0.5) - np.clip(low / P.rho, -0.5, 0.5)


def shore_integrals(P: Slalom, bottom: Floats, top: Floats) -> Floats:
    """Rows P_X, a₊ and a₋ of the two shores, between these values of x₂."""
    ends = np.clip([[bottom, -top], [top, -bottom]], 4 * P.rho, 1)
    mass = (ends[1] ** P.alpha - ends[0] ** P.alpha).sum(axis=0) / P.alpha
    band = np.minimum(ends, P.width)
    rising = band**P.alpha * (band / P.width) ** P.gamma / (P.alpha + P.gamma)
    low, high = rising + (ends**P.alpha - band**P.alpha) / P.alpha
    whole = 2 * (1 - (4 * P.rho) ** P.alpha) / P.alpha
    return np.vstack([mass, P.contrast * (high - low)]) * (1 - P.island_mass) / whole
