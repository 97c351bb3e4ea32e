"""The histogram rule's expected excess risk against n, under a schedule for the cell side s.

A schedule is a fixed s, the best s for each n, or the s of Theorem 3.6 in [BS]. The risks come
from `expected_risk`, to its tolerance of 0.5%, and the search for the best s from `tuning`.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import _checks
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.margin import as_margin_distribution
from ...distributions.planar import PlanarDistribution
from ...margins.constants import margin_constants
from ...theory.bounds import HistogramBound
from .cell_table import HUNDREDTHS, finest_side
from .expected_risk import expected_excess_risk, expected_risks, tables_for
from .tuning import SideSearch


class CurvePoint(NamedTuple):
    """The side used at one n, and its expected excess risk. Both are NaN where the curve ends."""

    s: float
    excess_risk: float


Schedule = Callable[[int], CurvePoint]
"""From the sample size to the point of the curve."""


def histogram_curve(
    P: PlanarDistribution,
    ns: list[int],
    s: float | str = "best",
    tau: float = 1.0,
    among: Iterable[float] | None = None,
) -> pd.DataFrame:
    """The table of `exact_learning_curve` for the histogram: n, s, excess_risk and perhaps why_not.

    The sizes are computed in rising order, since a search for the best s builds on the last one.
    The curve ends at the first n whose best s is too small to compute.
    """
    schedule = side_schedule(P, s, tau=tau, among=among)
    points: dict[int, CurvePoint] = {}
    for n in sorted(set(ns)):
        points[n] = schedule(n)
        if math.isnan(points[n].excess_risk):
            break
    missing = CurvePoint(s=math.nan, excess_risk=math.nan)
    sides, risks = np.array([points.get(n, missing) for n in ns]).T
    columns = {"n": np.array(ns), "s": sides, "excess_risk": risks}
    if (smallest := finest_side(P)) > 0:
        reason = f"the best s comes near {smallest:.2g}, below which cells are too many to list"
        columns["why_not"] = np.where(np.isnan(risks), reason, "")
    return pd.DataFrame(columns, copy=False)


def side_schedule(
    P: PlanarDistribution, s: float | str, tau: float = 1.0, among: Iterable[float] | None = None
) -> Schedule:
    """The schedule that these arguments of `exact_learning_curve` describe."""
    if isinstance(s, str):
        _checks.one_of("s", s, ("best", "theorem"))
    if among is not None:
        if not isinstance(s, str) or s != "best":
            raise InputError(f'among lists the sides for s="best"; got s={s!r}. Leave one out.')
        sides = _checks.nonempty_list("among", among, what="s in (0, 2]")
        return _best_among(P, [Grid(side) for side in sides])
    if not isinstance(s, str):
        return _fixed_side(P, Grid(s))
    if s == "theorem":
        return _theorem_side(P, tau)
    search = SideSearch(P)
    return lambda n: CurvePoint(*search.best(n))


def _fixed_side(P: PlanarDistribution, grid: Grid) -> Schedule:
    if grid.s >= HUNDREDTHS[-1].s:  # The cells are few enough for one table to serve every n.
        return _best_among(P, [grid])
    return lambda n: CurvePoint(s=grid.s, excess_risk=expected_excess_risk(P, n, grid.s))


def _theorem_side(P: PlanarDistribution, tau: float) -> Schedule:
    """The s of Theorem 3.6 at confidence ``tau``, capped at 1, the largest that [BS] allows."""
    constants = margin_constants(as_margin_distribution(P, needed_by="The s of Theorem 3.6"))
    bound = HistogramBound(constants, tau)

    def point_at(n: int) -> CurvePoint:
        side = min(1.0, bound.schedule(n))
        return CurvePoint(s=side, excess_risk=expected_excess_risk(P, n, side))

    return point_at


def _best_among(P: PlanarDistribution, grids: list[Grid]) -> Schedule:
    """The grid with the least risk at each n. The cells are integrated once, for every n ≥ 1."""
    tables = tables_for(P, grids, n=1)

    def point_at(n: int) -> CurvePoint:
        risks = expected_risks(P.d, n, grids, tables)
        best = int(np.argmin(risks))
        return CurvePoint(s=grids[best].s, excess_risk=risks[best])

    return point_at
