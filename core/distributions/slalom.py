"""The slalom family, which gives the minimax lower bound. It is derived here, in neither paper.

The boundary runs through a *channel* about x₂ = 0, which has no mass except on small cubes, the
*islands*. It passes above or below each island, as the island's sign says. The rest of the mass
lies on the two *shores*, above and below the channel. All the integrals are in closed form.
"""

import reprlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..integrals.accuracy import PER_RECTANGLE_ACCURACY
from ..integrals.level_set import store_profile_parameters
from ..integrals.rectangles import Rectangles
from .base import Distribution, check_count_and_seed, refuse_overrides

_MAX_LISTED_ISLANDS = 10**7
"""The most islands whose signs are written out in an array, as exact risks need them."""

_VALUES_PER_BATCH = 2**21
"""It bounds the temporary arrays of `Slalom.box_costs`."""


@dataclass(frozen=True)
class Slalom(Distribution):
    """A boundary that passes above or below each of K^(d−1) small islands in an empty channel.

    With ρ = 1/(2K), the coordinates z other than x₂ are cut into cubes of half-side 2ρ. Over a cube
    with the centre c and the sign σ, the boundary is x₂ = −σ·(2ρ − ‖z − c‖∞), with class +1 above
    it. The island at (c, 0) is a cube of half-side ρ/2, on which 2η − 1 = σ·θ, with
    θ = contrast·min(1, ρ/width)^γ. The islands share the mass ρ^α. The rest lies on |x₂| ≥ 4ρ,
    with the density and η of a `MarginDistribution` about ``Line(0, 0)``.

    Parameters
    ----------
    K : int, default=4
        The number of islands along each axis but x₂. It is at least 3.
    signs : sequence of ±1, default=(1, −1)
        A pattern that repeats over the islands, along x₁ first. The points do not depend on it, so
        only an island's own labels tell its sign.
    alpha, gamma, contrast, width : float
        As for `MarginDistribution`, with the same defaults.
    d : int, default=2
        The dimension, from 2 to 100.

    Examples
    --------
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
        object.__setattr__(self, "K", _checks.integer("K", self.K, low=3, high=10**14))
        object.__setattr__(self, "d", _checks.integer("d", self.d, low=2, high=100))
        store_profile_parameters(self)
        signs = list(self.signs) if np.iterable(self.signs) else []
        are_signs = all(np.isscalar(sign) and sign in (-1, 1) for sign in signs)
        if not 0 < len(signs) <= self.islands or not are_signs:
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
        """Return η(x) for each row of ``X``. All over the channel it is ½ ± θ/2."""
        points = _checks.points(X, self.d)
        _checks.in_cube(points)
        x2 = points[:, 1]
        # The other coordinates, in units of a cube's side, and the cube's index along each.
        position = (np.delete(points, 1, axis=1) + 1) * self.K / 2
        cube = np.clip(position.astype(np.int64), 0, self.K - 1)

        # The island's number modulo the pattern's length, by Horner's rule, which cannot overflow.
        period = len(self.signs)
        in_pattern = np.zeros(len(points), np.int64)
        for index in cube.T[::-1]:
            in_pattern = (in_pattern * (self.K % period) + index) % period

        displacement = 2 * self.rho * (1 - 2 * np.abs(position - cube - 0.5).max(axis=1))
        label = np.sign(x2 + np.array(self.signs)[in_pattern] * displacement)
        on_shore = self.contrast * np.minimum(1, np.abs(x2) / self.width) ** self.gamma
        return (1 + label * np.where(np.abs(x2) < 4 * self.rho, self.theta, on_shore)) / 2

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """Draw X of shape (n, d) and n labels ±1. With one ``seed``, the signs move no point."""
        n = _checks.integer("n", n, low=1)
        _checks.fits_in_memory(f"A sample of n = {n}, d = {self.d}", n * self.d, "Lower n or d.")
        rng = np.random.default_rng(_checks.integer("seed", seed, low=0))
        point_rng, choice_rng = rng.spawn(n_children=2)
        X = point_rng.uniform(low=-1, high=1, size=(n, self.d))
        for_part, for_label = choice_rng.random((n, 2)).T
        self._move_onto_support(X, on_island=for_part < self.island_mass)
        return X, np.where(for_label < self.eta(X), 1, -1)

    def _move_onto_support(self, X: Floats, on_island: Bools) -> None:
        """Transform uniform points of the cube, in place, into draws from the islands or shores."""
        uniform_x2 = X[:, 1].copy()
        cube, fraction = np.divmod((X[on_island] + 1) * self.K / 2, 1)
        # A cube has the side 4ρ. Its island has the side ρ, and so starts 1.5ρ into it.
        X[on_island] = (4 * cube + 1.5 + fraction) * self.rho - 1
        # On a shore, |x₂|^α is uniform from (4ρ)^α to 1.
        lowest = (4 * self.rho) ** self.alpha
        on_shore = (lowest + np.abs(uniform_x2) * (1 - lowest)) ** (1 / self.alpha)
        X[:, 1] = np.where(on_island, uniform_x2 * self.rho / 2, np.copysign(on_shore, uniform_x2))

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """Return a stratified sample of ``count`` points, of which half lie on the islands."""
        count, seed = check_count_and_seed(count, seed)
        half = count // 2
        X = np.random.default_rng(seed).uniform(low=-1, high=1, size=(2 * half, self.d))
        self._move_onto_support(X, on_island=np.arange(2 * half) < half)
        masses = np.repeat([self.island_mass, 1 - self.island_mass], half) / half
        return X, masses * (2 * self.eta(X) - 1)

    def bayes_risk(self) -> float:
        """Return the least risk that any classifier can have, E min(η, 1 − η)."""
        shore_costs = shore_integrals(self, bottom=np.array([-1.0]), top=np.array([1.0]))[1:].sum()
        return float(1 - shore_costs - self.island_mass * self.theta) / 2

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """Return (a₊, a₋) of m boxes. ``lower`` and ``upper`` have shape (m, k), with 1 ≤ k ≤ d."""
        _, positive, negative = self._box_integrals(lower, upper)
        return positive, negative

    def integrals(self, boxes: Rectangles, accuracy: float = PER_RECTANGLE_ACCURACY, /) -> Floats:
        """Return the rows P_X, a₊ and a₋ of the part of the cube above each of m rectangles."""
        lower = np.column_stack([boxes.left, boxes.bottom])
        return self._box_integrals(lower, upper=np.column_stack([boxes.right, boxes.top]))

    def _box_integrals(self, lower: Floats, upper: Floats) -> Floats:
        """Return the rows P_X, a₊ and a₋ of the boxes of `box_costs`."""
        free_axes = ((0, 0), (0, self.d - lower.shape[1]))
        lower = np.pad(np.clip(lower, -1, 1), free_axes, constant_values=-1)
        upper = np.pad(np.clip(upper, -1, 1), free_axes, constant_values=1)
        bottom, top = lower[:, 1], upper[:, 1]
        z_lower, z_upper = np.delete(lower, 1, axis=1), np.delete(upper, 1, axis=1)

        z_share = np.prod((z_upper - z_lower) / 2, axis=1)
        on_shores = shore_integrals(self, bottom, top) * z_share
        per_island = overlap(self, bottom, top) * self.island_mass / self.islands
        # A run of boxes that differ only in x₂, such as a grid's column, covers the same islands.
        is_new = np.diff(np.hstack([z_lower, z_upper]), axis=0, prepend=np.nan).any(axis=1)
        covered = self._islands_covered(z_lower[is_new], z_upper[is_new])
        by_sign = per_island * covered[:, is_new.cumsum() - 1]
        return on_shores + np.vstack([by_sign.sum(axis=0), self.theta * by_sign])

    def _islands_covered(self, lower: Floats, upper: Floats) -> Floats:
        """Return how many islands of sign +1, and of sign −1, each of m boxes covers, as two rows.

        The bounds have shape (m, d − 1), and leave out x₂. Parts of islands count as fractions.
        """
        is_positive = (sign_grid(self) > 0).astype(float).reshape(-1, self.K)
        centres = (4 * np.arange(self.K) + 2) * self.rho - 1
        covered = np.empty((2, len(lower)))
        batch_size = max(1, _VALUES_PER_BATCH // (self.islands + self.K * self.d))
        for start in range(0, len(lower), batch_size):
            batch = slice(start, start + batch_size)
            # Shape (axes, boxes, K). An island's covered share is the product over the axes, so
            # the table of signs can be contracted with one axis at a time.
            shares = overlap(
                self, lower[batch].T[..., None] - centres, upper[batch].T[..., None] - centres
            )
            positive = shares[0] @ is_positive.T
            for share in shares[1:]:
                positive = np.einsum("bik,bk->bi", positive.reshape(len(share), -1, self.K), share)
            of_both_signs = shares.sum(axis=2).prod(axis=0)
            covered[:, batch] = positive[:, 0], of_both_signs - positive[:, 0]
        return covered.clip(min=0)


def sign_grid(P: Slalom) -> Ints:
    """Return every island's sign, in an array with d − 1 axes of length K. The last axis is x₁."""
    _checks.fits_in_memory("The table of signs", P.islands, "Lower K or d.", _MAX_LISTED_ISLANDS)
    repeats = -(-P.islands // len(P.signs))
    return np.tile(P.signs, repeats)[: P.islands].reshape((P.K,) * (P.d - 1))


def overlap(P: Slalom, low: Floats, high: Floats) -> Floats:
    """Return the share of an island's side that lies between these offsets from its centre."""
    return np.clip(high / P.rho, -0.5, 0.5) - np.clip(low / P.rho, -0.5, 0.5)


def shore_integrals(P: Slalom, bottom: Floats, top: Floats) -> Floats:
    """Return the rows P_X, a₊ and a₋ of the shores between x₂ = ``bottom`` and x₂ = ``top``."""
    # The limits of t = |x₂|. Axis 0 is the lower or upper limit, and axis 1 is class +1 or −1.
    t = np.clip([[bottom, -top], [top, -bottom]], 4 * P.rho, 1)
    mass = (t[1] ** P.alpha - t[0] ** P.alpha).sum(axis=0) / P.alpha

    # The antiderivative of t^(α−1)·min(1, t/width)^γ, in its parts below and beyond the width.
    capped = np.minimum(t, P.width)
    below_width = capped**P.alpha * (capped / P.width) ** P.gamma / (P.alpha + P.gamma)
    at_lower, at_upper = below_width + (t**P.alpha - capped**P.alpha) / P.alpha

    both_shores = 2 * (1 - (4 * P.rho) ** P.alpha) / P.alpha
    return np.vstack([mass, P.contrast * (at_upper - at_lower)]) * (1 - P.island_mass) / both_shores
