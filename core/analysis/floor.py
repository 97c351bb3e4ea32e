"""A floor under every rule, and exact risks on the slalom family. Derived here; in neither paper.

The points of a slalom do not depend on its signs, so only an island's own labels tell its sign, and
their majority is the best test. As in Assouad's lemma, the risk of that test, averaged over the
signs, bounds the average risk of every rule from below.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import binom

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ..distributions.slalom import Slalom, overlap, shore_integrals, sign_grid
from .expected import MAX_N, listed
from .majority import chance_of_negative
from .plug_in import irrelevant

_EXACT_COUNTS = 40
"""Up to this many islands in a cell, every count of + signs is summed. Beyond, it is normal."""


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
    window, in the sup-norm, at the radius h. The side is the best on average among half the
    islands' spacing and a ladder of its whole multiples. The radius is 3ρ, the gap between islands.
    """
    if not isinstance(P, Slalom):
        raise InputError(f"P must be a Slalom; got {P!r}.")
    rows = []
    for n in (_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")):
        spans = [0.5, *np.unique(np.round(np.geomspace(1, P.K, round(5 * math.log(P.K))))).tolist()]
        risks = {}
        for span in spans:
            risks[span] = _histogram(P, n, span, average=True)
            # With many islands to a cell, risk falls while shore cells fill, and then only rises.
            if risks[span] > 4 * min(risks.values()):
                break
        span = min(risks, key=risks.__getitem__)
        histogram = risks[span] if average else _histogram(P, n, span, average=False)
        floor = _floors(P, n, np.array([float(P.K)]))[0]
        rows.append((n, P.K, floor, histogram, 4 * P.rho * span, _window(P, n, average), 3 * P.rho))
    return pd.DataFrame(rows, columns=["n", "K", "floor", "histogram", "s", "window", "h"])


def _histogram(P: Slalom, n: int, span: float, average: bool) -> float:
    """The expected excess risk with cells that span this many islands along each axis."""
    side = 4 * P.rho * span
    bottom, rows = _rows(math.ceil(P.K / span), int(P.K / span // 2))
    bottom = bottom * side - 1
    # [P_X, a₊, a₋] of each row's shores, and the mass of its part of all islands.
    shores = shore_integrals(P, bottom, bottom + side)
    islands = P.island_mass * overlap(P, bottom, bottom + side).round(9)
    share, plus, weight = _columns(P, span, average)
    total = 0.0
    # Rows without islands need not be repeated for each share of + signs.
    sizes, kind = np.unique(share, return_inverse=True)
    for chosen, size, signs, volume in (
        (islands > 0, share, plus, weight),
        (islands <= 0, sizes, np.zeros(len(sizes)), np.bincount(kind, weight)),
    ):
        mass, positive, negative = shores[:, chosen, None]
        island = islands[chosen, None]
        positive, negative = (
            positive + island * P.theta * signs,
            negative + island * P.theta * (1 - signs),
        )
        lean = (positive - negative) / np.maximum(mass + island, 1e-300)
        minus = chance_of_negative(n, ((mass + island) * size).ravel(), lean.ravel())
        minus = minus.reshape(lean.shape)
        total += rows[chosen] @ (positive * minus + negative * (1 - minus)) @ volume
    return float(total)


def _rows(count: int, middle: int) -> tuple[Floats, Floats]:
    """Places of rows of cells, and how many each stands for. Far from the middle one will do."""
    steps = np.round(np.geomspace(1, count, 2 + round(20 * math.log(count))))
    ends = np.concatenate([middle - steps, middle + steps, [0, middle, count - 1, count]])
    ends = np.unique(np.clip(ends, 0, count))
    return (ends[1:] + ends[:-1] - 1) / 2, np.diff(ends)


def _columns(P: Slalom, span: float, average: bool) -> tuple[Floats, Floats, Floats]:
    """The kinds of cell in a row: the share of the row in one, its share of + signs, and the
    share of the row in all of its kind.
    """
    axes, whole = P.d - 1, max(int(span), 1)
    split = min(span, 1) ** axes
    if not average:
        plus = (sign_grid(P) > 0).astype(float)
        held = np.ones_like(plus)
        for axis in range(axes):
            plus, held = (np.add.reduceat(one, range(0, P.K, whole), axis) for one in (plus, held))
        seen, count = np.unique((held + 1j * plus).ravel(), return_counts=True)
        return (
            split * seen.real / P.islands,
            seen.imag / seen.real,
            count * seen.real / P.islands,
        )
    last, kinds = P.K % whole, []
    for cut in range(axes + 1 if last else 1):  # The axes on which the cell is the cut-off one.
        held = whole ** (axes - cut) * last**cut
        if held <= _EXACT_COUNTS:
            plus, chance = np.arange(held + 1) / held, binom.pmf(np.arange(held + 1), held, 0.5)
        else:
            normal, chance = np.polynomial.hermite_e.hermegauss(12)
            plus, chance = (1 + normal / math.sqrt(held)) / 2, chance / chance.sum()
        volume = math.comb(axes, cut) * (last / P.K) ** cut * (1 - last / P.K) ** (axes - cut)
        kinds.append([np.full(len(plus), split * (held / P.islands)), plus, chance * volume])
    share, plus, weight = np.hstack(kinds)
    return share, plus, weight


def _window(P: Slalom, n: int, average: bool) -> float:
    """About an island's point, a window of radius 3ρ holds that island and nothing else."""
    h, plus = 3 * P.rho, 0.5 if average else np.mean(sign_grid(P) > 0)
    mass = np.full(2, P.island_mass / P.islands)
    minus = chance_of_negative(n, mass, np.array([P.theta, -P.theta]))
    total = P.island_mass * P.theta * (plus * minus[0] + (1 - plus) * (1 - minus[1]))
    # The shores mirror each other. Each has d − 1 uniform coordinates, whose walls cut the window.
    edges = np.union1d(np.geomspace(4 * P.rho, 1, 300), np.linspace(4 * P.rho, 1, 100))
    height = (edges[1:] + edges[:-1]) / 2
    mass, signal, _ = shore_integrals(P, height - h, height + h)
    cost, shares = shore_integrals(P, edges[:-1], edges[1:])[1], irrelevant.shares(P.d + 1)
    masses = np.outer(irrelevant.reach(P.d + 1, "chebyshev", np.array([h])), mass).ravel()
    lean = np.tile(signal / np.maximum(mass, 1e-300), len(shares))
    wrong = chance_of_negative(n, masses, lean) + 1 - chance_of_negative(n, masses, -lean)
    return float(total + shares @ wrong.reshape(len(shares), -1) @ cost)
