"""Exact learning curves, their slopes, and the sample size at which one reaches a level."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from .._grid import Grid
from .._slopes import fit_power
from ..distributions.margin import MarginDistribution, check_declared
from ..distributions.planar import PlanarDistribution, check_planar
from ..margins.constants import margin_constants
from ..rules.histogram.cell_table import HUNDREDTHS, finest_side
from ..rules.histogram.expected_risk import (
    MAX_N,
    expected_excess_risk,
    expected_risks,
    listed,
    tables_for,
)
from ..rules.histogram.tuning import SideSearch
from ..rules.plug_in import tuned_curve
from ..theory.bounds import HistogramBound
from ..theory.majority import SMALLEST_RISK

_MOST_POINTS = 9
"""`points_needed` looks up to 10 to this power."""

_CLOSE_ENOUGH = 1e-3
"""It finds n to this share, which is about the error of the risks themselves."""

Schedule = Callable[[int], tuple[float, float]]
"""From n to the side that is used, and its expected excess risk."""


def exact_learning_curve(
    P: PlanarDistribution,
    ns: Iterable[int],
    s: float | str = "best",
    tau: float = 1.0,
    rule: str = "histogram",
    metric: str = "euclidean",
    among: Iterable[float] | None = None,
) -> pd.DataFrame:
    """A rule's expected excess risk under P at each of the sample sizes ``ns``, with no sampling.

    For ``rule="histogram"`` the columns are n, s and excess_risk. ``s`` is a fixed side, "best",
    or "theorem" for Theorem 3.6's s_n at confidence ``tau``, capped at 1. The best s is sought
    among the sides ``among``, or else from 1 down to 0.02, or to n^(−1/d)/2 if less. Finer cells
    are nearly all empty, and tend to the rule that always says +1. A risk below 1e-12 is 0.

    For "neighbours" and "window" each n gets its best k or h, in the ``metric`` "euclidean" or
    "chebyshev". The columns are n, k or h, excess_risk, the ball's radius at the boundary, and
    approximation, which is the risk of that radius with endless data.

    Where the method runs out, risks are NaN and the column why_not says so. The histogram's curve
    in the margin family never ends, and has no such column.
    """
    check_planar(P)
    sizes = [_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")]
    _checks.one_of("rule", rule, ("histogram", "neighbours", "window"))
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))
    _checks.number("tau", tau, 1)
    if rule != "histogram":
        if not isinstance(s, str) or s != "best" or among is not None:
            raise InputError(
                f"s and among set the histogram's cells, and rule={rule!r} has none. Leave them "
                "out, or call neighbour_risk or window_risk for a fixed k or h."
            )
        return tuned_curve(P, sizes, rule, metric)
    schedule, found, ended = _schedule(P, s, tau, among), {}, False
    for n in sorted(set(sizes)):
        found[n] = (math.nan, math.nan) if ended else schedule(n)
        ended = math.isnan(found[n][1])
    sides, risks = np.array([found[n] for n in sizes]).T
    columns = {"n": np.array(sizes), "s": sides, "excess_risk": risks}
    if side := finest_side(P):
        reason = f"the best s comes near {side:.2g}, below which cells are too many to list"
        columns["why_not"] = np.where(np.isnan(risks), reason, "")
    return pd.DataFrame(columns, copy=False)


def local_slopes(curve: pd.DataFrame) -> Floats:
    """−Δ log(excess_risk)/Δ log n between neighbouring rows of ``curve``. NaN at a 0 or a NaN."""
    if not isinstance(curve, pd.DataFrame) or not {"n", "excess_risk"} <= set(curve.columns):
        got = list(curve.columns) if isinstance(curve, pd.DataFrame) else curve
        raise InputError(f"curve must be a table with the columns n and excess_risk; got {got!r}.")
    n, risk = (curve[column].to_numpy(dtype=float) for column in ("n", "excess_risk"))
    if not np.diff(n).all():
        raise InputError(f"n must differ between neighbouring rows; got {curve['n'].tolist()}.")
    return -fit_power(
        np.column_stack([n[:-1], n[1:]]), np.column_stack([risk[:-1], risk[1:]])
    ).slope


@dataclass(frozen=True)
class PointsNeeded:
    """With ``n`` points and cells of side ``s``, the expected excess risk is ``excess_risk``.

    If the level is ``reached``, n is the size that first reaches it. If not, n is the largest that
    was tried: 10⁹, or less where the exact curve ends sooner.
    """

    n: int
    s: float
    excess_risk: float
    reached: bool


def points_needed(
    P: PlanarDistribution, excess_risk: float = 0.01, s: float | str = "best"
) -> PointsNeeded:
    """How many points from P bring the histogram's expected excess risk down to ``excess_risk``.

    ``s`` is a fixed side, "best" or "theorem", as in `exact_learning_curve`. The crossing is sought
    below the first power of ten that reaches the level, and found to one point or 0.1%. With the
    best s, a fresh search confirms that 1% fewer points are too few.

    >>> from core import MarginDistribution
    >>> points_needed(MarginDistribution(gamma=0), 0.01, s=0.5).reached
    False
    """
    check_planar(P)
    level = _checks.number("excess_risk", excess_risk, SMALLEST_RISK, 1)
    at, tried = cache(_schedule(P, s, 1.0, None)), []

    def log_excess(log_n: float) -> float:
        tried.append(round(math.exp(log_n)))
        return math.log(max(at(tried[-1])[1], SMALLEST_RISK / 2) / level)

    for n in (10**power for power in range(_MOST_POINTS + 1)):
        if math.isnan(at(n)[1]):
            return PointsNeeded(n // 10, *at(n // 10), False)
        if at(n)[1] <= level:
            if n > 1:
                brentq(log_excess, math.log(n / 10), math.log(n), xtol=_CLOSE_ENOUGH)
                n = min(size for size in tried if at(size)[1] <= level)
            break
    needed = PointsNeeded(n, *at(n), at(n)[1] <= level)
    # Searches differ by a fraction of a percent in risk, which on a flat curve is 1% of n or more.
    while s == "best" and needed.reached and (fewer := int(0.99 * needed.n)):
        side, risk = SideSearch(P).best(fewer)
        if not risk <= level:
            break
        needed = PointsNeeded(fewer, side, risk, True)
    return needed


def _schedule(
    P: PlanarDistribution, s: float | str, tau: float, among: Iterable[float] | None
) -> Schedule:
    if not isinstance(s, str):
        side = Grid(s).s
    else:
        _checks.one_of("s", s, ("best", "theorem"))
    if among is not None:
        if s != "best":
            raise InputError(f'among lists the sides for s="best"; got s={s!r}. Leave one out.')
        return _best_among(P, [Grid(one) for one in listed("among", among, "s in (0, 2]")])
    if s == "best":
        return SideSearch(P).best
    if s != "theorem":
        if side >= HUNDREDTHS[-1].s:  # Few enough cells that one table may serve every n.
            return _best_among(P, [Grid(side)])
        return lambda n: (side, expected_excess_risk(P, n, side))
    check_declared(P, "The s of Theorem 3.6")
    theorem = HistogramBound(margin_constants(cast(MarginDistribution, P)), tau).schedule
    return lambda n: (capped := min(1.0, theorem(n)), expected_excess_risk(P, n, capped))


def _best_among(P: PlanarDistribution, grids: list[Grid]) -> Schedule:
    tables = tables_for(P, grids, 1)

    def best(n: int) -> tuple[float, float]:
        risks = expected_risks(P.d, n, grids, tables)
        return grids[int(np.argmin(risks))].s, min(risks)

    return best
