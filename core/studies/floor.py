"""A floor under every rule, and exact risks on the slalom family. Derived here; in neither paper.

The points of a slalom do not depend on its signs, so only an island's own labels tell its sign, and
their majority is the best test. As in Assouad's lemma, the risk of that test, averaged over the
signs, bounds the average risk of every rule from below.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ..distributions.slalom import Slalom, shore_integrals, sign_grid
from ..rules.histogram.expected_risk import MAX_N, listed
from ..rules.plug_in import irrelevant
from ..theory.majority import chance_of_negative
from .slalom_histogram import best_side, histogram_risk


def minimax_floor(
    n: int,
    alpha: float = 1,
    gamma: float = 1,
    d: int = 2,
    contrast: float = 0.9,
    width: float = 0.5,
) -> float:
    """An expected excess risk that no rule beats with ``n`` points, on average over a family.

    The family is that of `hardest_slalom`, whose ``alpha``, ``gamma``, ``d``, ``contrast`` and
    ``width`` these are. It changes with n. Every rule has at least this risk on some member, and so
    on some distribution in the class of [BS]. On a given distribution a rule may do far better.

    >>> round(minimax_floor(n=2000, alpha=1, gamma=1, d=2), 5)
    0.00269
    """
    P = hardest_slalom(n, alpha, gamma, d, contrast, width)
    return float(_floors(P, n, np.array([float(P.K)]))[0])


def hardest_slalom(
    n: int,
    alpha: float = 1,
    gamma: float = 1,
    d: int = 2,
    contrast: float = 0.9,
    width: float = 0.5,
) -> Slalom:
    """A member of the `Slalom` family whose K gives the highest floor with ``n`` points.

    ``alpha``, ``gamma``, ``d``, ``contrast`` and ``width`` are the family's. The signs alternate.
    """
    n = _checks.integer("n", n, 1, MAX_N)
    P = Slalom(3, (1, -1), alpha, gamma, contrast, width, d)
    # Once most islands are empty, a larger K only takes mass from them.
    low, high = 3.0, min(3 + 10 * n ** (1 / (P.alpha + P.d - 1)), 1e14)
    for _ in range(8):
        tried = np.unique(np.round(np.geomspace(low, high, 120))).astype(float)
        best = int(_floors(P, n, tried).argmax())
        if len(tried) > high - low:
            break
        low, high = tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)]
    return replace(P, K=int(tried[best]))


def _floors(P: Slalom, n: int, K: Floats) -> Floats:
    rho = 1 / (2 * K)
    theta = P.contrast * np.minimum(1, rho / P.width) ** P.gamma
    mass = rho**P.alpha * K ** (1.0 - P.d)
    minus = chance_of_negative(n, np.tile(mass, 2), np.append(theta, -theta)).reshape(2, -1)
    return rho**P.alpha * theta * (minus[0] + 1 - minus[1]) / 2


def slalom_risks(P: Slalom, ns: Iterable[int], *, average: bool = False) -> pd.DataFrame:
    """Exact expected excess risks on the slalom ``P`` at each of the sample sizes ``ns``.

    With ``average`` they are averaged over all choices of signs, and none is below the floor.

    Columns: n; K; floor, which always bounds that average; histogram, at the cell side s; and
    window, in the sup-norm, at the radius h. The side is the best on average, up to 2. The radius
    is 3ρ, the gap between islands, and is not tuned. window_shores is the part of the window's risk
    that lies on the shores, and window_empty is the part that comes from empty windows there.
    """
    if not isinstance(P, Slalom):
        raise InputError(f"P must be a Slalom; got {P!r}.")
    rows = []
    for n in (_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")):
        s, (shores, empty) = best_side(P, n), _window_on_shores(P, n)
        rows.append(
            {
                "n": n,
                "K": P.K,
                "floor": _floors(P, n, np.array([float(P.K)]))[0],
                "histogram": histogram_risk(P, n, s, average),
                "s": s,
                "window": _window_on_islands(P, n, average) + shores,
                "h": 3 * P.rho,
                "window_shores": shores,
                "window_empty": empty,
            }
        )
    return pd.DataFrame(rows)


def _window_on_islands(P: Slalom, n: int, average: bool) -> float:
    """About an island's point, a window of radius 3ρ holds that island and nothing else."""
    plus = 0.5 if average else np.mean(sign_grid(P) > 0)
    mass = np.full(2, P.island_mass / P.islands)
    minus = chance_of_negative(n, mass, np.array([P.theta, -P.theta]))
    return float(P.island_mass * P.theta * (plus * minus[0] + (1 - plus) * (1 - minus[1])))


def _window_on_shores(P: Slalom, n: int) -> tuple[float, float]:
    """The risk on the shores, and its part from empty windows, which say +1 on the shore of −1."""
    h = 3 * P.rho
    # The shores mirror each other. Each has d − 1 uniform coordinates, whose walls cut the window.
    edges = np.union1d(np.geomspace(4 * P.rho, 1, 300), np.linspace(4 * P.rho, 1, 100))
    height = (edges[1:] + edges[:-1]) / 2
    mass, signal, _ = shore_integrals(P, height - h, height + h)
    cost, shares = shore_integrals(P, edges[:-1], edges[1:])[1], irrelevant.shares(P.d + 1)
    masses = np.outer(irrelevant.reach(P.d + 1, "chebyshev", np.array([h])), mass).ravel()
    label = np.tile(signal / np.maximum(mass, 1e-300), len(shares))
    wrong = chance_of_negative(n, masses, label) + 1 - chance_of_negative(n, masses, -label)
    empty = np.exp(n * np.log1p(-np.minimum(masses, 1 - 1e-12)))
    risk, from_empty = shares @ np.reshape([wrong, empty], (2, len(shares), -1)) @ cost
    return float(risk), float(from_empty)
