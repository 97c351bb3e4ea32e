"""The floor: a minimax lower bound on the excess risk. Derived here; in neither paper.

The points of a `Slalom` do not depend on its signs, so only an island's own labels tell its sign,
and their majority is the best test. As in Assouad's lemma, the risk of that test, averaged over the
signs, bounds the average risk of every rule from below:

    floor(K) = ρ^α · θ · ½ · [P(N₊ < N₋ | sign +1) + P(N₊ ≥ N₋ | sign −1)].

Here ρ^α is the mass of all islands, θ is |2η − 1| on them, and N₊ and N₋ count one island's labels.
The bound is maximised over K by a grid search. Its only error is that of `chance_of_negative`,
about 0.1%. docs/methods.md has the argument.
"""

from dataclasses import replace

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.slalom import Slalom
from .majority import chance_of_negative

_SMALLEST_K, _LARGEST_K = 3, 1e14
"""The range of K that `Slalom` accepts."""

_K_LIMIT_FACTOR = 10
"""K is sought up to this multiple of n^(1/(α+d−1)). An island then expects under 0.1 points, so
most are empty, and a larger K only takes mass from them."""

_GRID_POINTS, _MAX_REFINEMENTS = 120, 8
"""Each refinement narrows the bracket of log K about 60-fold, so eight span the range of K."""


def minimax_floor(
    n: int,
    alpha: float = 1,
    gamma: float = 1,
    d: int = 2,
    contrast: float = 0.9,
    width: float = 0.5,
) -> float:
    """An expected excess risk that no rule beats with ``n`` points, on average over a family.

    The family is that of `hardest_slalom`, and changes with n. Every rule has at least this risk on
    some member, and so on some distribution in the class of [BS]. On a given distribution a rule
    may do far better.

    Parameters
    ----------
    n : the sample size, up to 10¹⁵.
    alpha : the margin exponent α.
    gamma : the exponent γ of lower and upper control.
    d : the dimension.
    contrast : the largest value of |2η − 1|.
    width : the distance from the boundary at which |2η − 1| reaches ``contrast``.

    Returns
    -------
    The lower bound. It falls like n to the power −`floor_exponent`.

    Examples
    --------
    >>> round(minimax_floor(n=2000, alpha=1, gamma=1, d=2), 5)
    0.00269
    """
    P = hardest_slalom(n, alpha=alpha, gamma=gamma, d=d, contrast=contrast, width=width)
    return slalom_floor(P, n)


def hardest_slalom(
    n: int,
    alpha: float = 1,
    gamma: float = 1,
    d: int = 2,
    contrast: float = 0.9,
    width: float = 0.5,
) -> Slalom:
    """A member of the `Slalom` family whose K gives the highest floor with ``n`` points.

    Parameters
    ----------
    n : the sample size, up to 10¹⁵.
    alpha, gamma, d, contrast, width : the family's parameters, as in `minimax_floor`.

    Returns
    -------
    A `Slalom` with K^(d−1) islands, whose signs alternate.

    Examples
    --------
    >>> hardest_slalom(n=2000).K
    6
    """
    n = _checks.sample_size(n)
    P = Slalom(
        K=_SMALLEST_K, signs=(1, -1), alpha=alpha, gamma=gamma, contrast=contrast, width=width, d=d
    )
    low = float(_SMALLEST_K)
    high = min(low + _K_LIMIT_FACTOR * n ** (1 / (P.alpha + P.d - 1)), _LARGEST_K)
    for _ in range(_MAX_REFINEMENTS):
        grid = np.unique(np.round(np.geomspace(low, high, num=_GRID_POINTS))).astype(float)
        best = int(_floor_against_K(P, n, grid).argmax())
        if len(grid) > high - low:  # The grid holds every integer of the bracket.
            break
        low = grid[max(best - 1, 0)]
        high = grid[min(best + 1, len(grid) - 1)]
    return replace(P, K=int(grid[best]))


def slalom_floor(P: Slalom, n: int) -> float:
    """The lower bound with n points at P's own K, for the risk averaged over all signs."""
    return float(_floor_against_K(P, n, K=np.array([float(P.K)]))[0])


def _floor_against_K(P: Slalom, n: int, K: Floats) -> Floats:
    """The lower bound for each entry of ``K``, with P's other parameters."""
    rho = 1 / (2 * K)
    theta = P.contrast * np.minimum(1, rho / P.width) ** P.gamma
    all_islands = rho**P.alpha
    one_island = all_islands * K ** (1.0 - P.d)
    negative_vote = chance_of_negative(n, np.tile(one_island, reps=2), np.append(theta, -theta))
    if_sign_is_plus, if_sign_is_minus = np.split(negative_vote, indices_or_sections=2)
    return all_islands * theta * (if_sign_is_plus + 1 - if_sign_is_minus) / 2
