"""The search for the cell side up to 1 with the least expected excess risk.

The risk is jagged in s, with many narrow local minima, so the search is a heuristic in four steps.
It works in the *resolution* 2/s.

1. Evaluate the hundredths and some other coarse sides, unless a lower bound rules one out.
2. Evaluate the finer sides that a surrogate model finds promising: see `side_prediction`.
3. Refine the best local minima by a pattern search.
4. Compute the winner's risk from a full table, since the steps above mostly use drafts.

The risk returned is that of the side returned, to 0.5%. The tests check that a dense scan of s does
not beat it by 3%. The constants are empirical, and trade time against that margin.
"""

import math

import numpy as np

from ... import _checks
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution, check_planar
from ...integrals.derived_tables import derived_table
from .cell_table import HUNDREDTHS, CellTable, finest_side
from .expected_risk import expected_risks, tables_for
from .side_candidates import band_of
from .side_prediction import CLOSE_TO_BEST, search_fine_sides
from .side_risks import FINE_COUNT, SideRisks

_INITIAL_GRIDS = tuple(Grid(s) for s in (1, 0.5, 0.25, 0.1, 0.08))
"""Evaluated first, from full tables. Their least risk rules out most other standard grids."""

_FINEST_HUNDREDTH = HUNDREDTHS[-1].count
"""The resolution of s = 0.02. The search may always go this far."""

_MAX_RESOLUTION_FACTOR = 4
"""Beyond that, it stops at this many times n^(1/d). Finer cells are nearly all empty."""

_NEARLY_CONSTANT = 0.9
"""If the least risk exceeds this share of that of always saying +1, the finest grid is evaluated
too. Its cells are nearly all empty, so it is close to that rule, and may be the best."""

_REFINED_MINIMA, _MAX_COUNT_REFINED = 3, 64
"""So many local minima are refined, if they have at most so many cells along an axis."""

_REFINEMENT_STEPS = tuple(2.0**-power for power in range(3, 10))
"""The pattern search's steps in the resolution: 1/8, 1/16, …, 1/512."""

_EQUAL_RISK_FACTOR = 1.02
"""Risks within this factor count as equal. It ends a refinement, and accepts a draft's winner."""

_MAX_FULL_TABLES = 3
"""The most winners of one search whose drafts are replaced by full tables."""

_INITIAL_RESOLUTION = 0.6
"""The best resolution is extrapolated from this value at n = 1, which gives a fair first guess."""

_MIN_RATIO_FOR_GROWTH = 2
"""The best resolution is jagged in n, so its growth is only measured over a longer step."""

_DIMENSION_MARGIN = 0.1
"""Cells must keep a few points each, so the resolution grows no faster than n^(1/(d + 0.1))."""

_GRIDS_FROM_ONE_TO_TWO = tuple(Grid(step / 50) for step in range(50, 101))
"""s = 1, 1.02, …, 2."""

_CLEAR_GAIN = 0.99
"""A side above 1 is named if its risk is below this share of that at 1: twice the tolerance."""


class SideSearch:
    """Finds the best side under P for one n after another. Each search starts from the last."""

    def __init__(self, P: PlanarDistribution) -> None:
        self._P = P
        self._risks = SideRisks(P)
        self._trend = _ResolutionTrend(P)
        self._last_winner = _INITIAL_GRIDS[0]

    def best(self, n: int) -> tuple[float, float]:
        """The best side with n points, and its expected excess risk.

        Both are NaN once that side comes near `finest_side`, since a finer one might be better.
        """
        P, risks = self._P, self._risks
        useful_limit = max(_FINEST_HUNDREDTH, _MAX_RESOLUTION_FACTOR * n ** (1 / P.d))
        table_limit = 2 / finest_side(P) if finest_side(P) else math.inf
        limit = min(useful_limit, table_limit)

        risks.start(n)
        self._search_standard_grids(limit)
        if risks.least() > 0:
            guess = self._trend.predict(n)
            if guess > table_limit and not risks.candidates.mostly_along_axes:
                return math.nan, math.nan
            search_fine_sides(risks, start=guess, limit=limit)
            _refine_minima(risks, limit)

        resolution = 2 / risks.best().s
        if table_limit < useful_limit and risks.least() > 0:
            in_last_two_bands = band_of(resolution) >= band_of(table_limit) - 1
            if in_last_two_bands:
                return math.nan, math.nan
        self._trend.record(n, resolution)
        self._last_winner = _confirm_winner(risks)
        return self._last_winner.s, risks.risk[self._last_winner]

    def _search_standard_grids(self, limit: float) -> None:
        """Step 1. ``limit`` is the greatest resolution allowed."""
        risks = self._risks
        last_winner = [self._last_winner] if risks.has_table(self._last_winner) else []
        risks.evaluate([*_INITIAL_GRIDS, *last_winner])
        risks.evaluate(risks.standard_grids_within(risks.least() * CLOSE_TO_BEST))
        _, always_plus = self._P.totals
        if risks.least() > _NEARLY_CONSTANT * always_plus:
            risks.evaluate([Grid(2 / math.floor(limit)), Grid(2 / limit)])


class _ResolutionTrend:
    """Extrapolates the best resolution from the last n to the next, by a power law."""

    def __init__(self, P: PlanarDistribution) -> None:
        self._P = P
        self._n = 1
        self._resolution = _INITIAL_RESOLUTION
        self._observed_power = 0.0
        self._observed_on_fine_grids = False

    def predict(self, n: int) -> float:
        """A guess at the best resolution with n points."""
        return float(self._resolution * (n / self._n) ** self._power())

    def record(self, n: int, resolution: float) -> None:
        """Note the best resolution found with n points."""
        resolution = min(resolution, n ** (1 / self._P.d))  # A nearly empty grid shows no trend.
        if self._n > 1 and n > _MIN_RATIO_FOR_GROWTH * self._n:
            self._observed_power = math.log(resolution / self._resolution) / math.log(n / self._n)
            self._observed_on_fine_grids = min(resolution, self._resolution) > _FINEST_HUNDREDTH
        self._n = n
        self._resolution = resolution

    def _power(self) -> float:
        """1/(α + 2γ + d − 1) if P declares its exponents, or else the power last observed.

        An observed power is clipped, since one well-aligned grid can distort it.
        """
        P, exponents = self._P, self._P.declared_exponents
        fastest = 1 / (P.d + _DIMENSION_MARGIN)
        if exponents is None:  # It is seldom below the power for α = γ = 1.
            return min(max(self._observed_power, 1 / (P.d + 2)), fastest)
        power = 1 / max(exponents.beta + exponents.gamma + P.d - 1, P.d + _DIMENSION_MARGIN)
        may_have_noise = P.level_set is None or bool(P.level_set.noise)
        if may_have_noise and self._observed_on_fine_grids:  # Noise regions can slow the growth.
            return min(max(self._observed_power, power / 2), power)
        return power


def _refine_minima(risks: SideRisks, limit: float) -> None:
    """Step 3: a pattern search about each of the best local minima, with steps that halve."""

    def moved(grid: Grid, step: float) -> Grid:
        return Grid(2 / min(max(2 / grid.s + step, 2), limit))

    centres = [grid for grid in _best_minima(risks) if grid.count <= _MAX_COUNT_REFINED]
    for step in _REFINEMENT_STEPS:
        stencils = [(grid, moved(grid, -step), moved(grid, step)) for grid in centres]
        risks.evaluate(grid for stencil in stencils for grid in stencil)
        centres = []
        for stencil in stencils:
            values = [risks.risk[grid] for grid in stencil]
            low, high = min(values), max(values)
            # Were the log risk convex, it could fall no further than it rises within the stencil.
            # So the risk nearby is taken to be at least low·(low/high), which must beat the least.
            could_win = low**2 < risks.least() * high
            if could_win and high > _EQUAL_RISK_FACTOR * low:
                centres.append(stencil[values.index(low)])


def _best_minima(risks: SideRisks) -> list[Grid]:
    """The best few grids that are close to the least risk, and whose stencils do not overlap."""
    minima: list[Grid] = []
    for grid in sorted(risks.risk, key=risks.risk.__getitem__):
        if len(minima) == _REFINED_MINIMA or risks.risk[grid] >= CLOSE_TO_BEST * risks.least():
            break
        if all(abs(2 / grid.s - 2 / other.s) > 2 * _REFINEMENT_STEPS[0] for other in minima):
            minima.append(grid)
    return minima


def _confirm_winner(risks: SideRisks) -> Grid:
    """Step 4: the best grid by a full table.

    If the leader's draft proves too low, the next leader gets a full table too. That one is sought
    among the grids that are not fine, whose full tables are quick.
    """
    leader = risks.best()
    for _ in range(_MAX_FULL_TABLES):
        draft_risk = risks.risk[leader]
        if not risks.is_draft(leader) or draft_risk > risks.risk[risks.best_in_full()]:
            break
        risks.evaluate_in_full(leader)
        if risks.risk[leader] <= _EQUAL_RISK_FACTOR * draft_risk:
            break
        leader = risks.best_of(grid for grid in risks.risk if grid.count <= FINE_COUNT)
    return risks.best_in_full()


def better_side_above_one(P: PlanarDistribution, n: int) -> tuple[float, float] | None:
    """A cell side in (1, 2] that does better than s = 1, if there is one.

    [BS] allows s ≤ 1 only, and so does the search for the best s. Where that search finds 1, this
    call tells whether the limit is the reason. Elsewhere a smaller side may beat both.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone.
    n : the sample size, up to 10¹⁵.

    Returns
    -------
    The best of s = 1.02, 1.04, …, 2 and its expected excess risk, or None unless it gains over 1%.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> side, risk = better_side_above_one(MarginDistribution(), n=100)
    >>> side, round(risk, 3)
    (1.12, 0.023)
    """
    check_planar(P)
    n = _checks.sample_size(n)
    grids = list(_GRIDS_FROM_ONE_TO_TWO)
    at_one, *above_one = expected_risks(P.d, n, grids, _tables_from_one_to_two(P))
    best = int(np.argmin(above_one))
    if above_one[best] < _CLEAR_GAIN * at_one:
        return grids[1 + best].s, above_one[best]
    return None


@derived_table(keep=8)
def _tables_from_one_to_two(P: PlanarDistribution) -> list[CellTable]:
    return tables_for(P, list(_GRIDS_FROM_ONE_TO_TWO), n=1)
