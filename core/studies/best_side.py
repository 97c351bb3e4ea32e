"""The search for the cell side with the least expected excess risk."""

import math
from functools import lru_cache
from itertools import groupby

import numpy as np

from .._grid import Grid
from ..analysis.cell_table import EVERY_CELL, HUNDREDTHS, CellTable, finest_side
from ..analysis.expected import empty_cells_cost, expected_risks, tables_for
from ..distributions.margin import MarginDistribution
from ..distributions.planar import PlanarDistribution
from .fitting_sides import fitting_sides

_RUNG = 1.06

LADDER = np.concatenate(
    [
        np.arange(2, 6, 0.25),
        np.arange(6, 12, 0.5),
        np.unique(np.round(12 * _RUNG ** np.arange(270))),
    ]
)
"""Values of 2/s, about 6% apart, as far as n = 10¹⁵ needs. Whole ones leave no cut-off cell."""

_COARSE = 30
"""Up to this 2/s the boundary cuts few cells, so risk is jagged, and every rung is tried."""

_FINE = LADDER[LADDER > _COARSE]

_BLURRED = 200
"""From this 2/s, drafts of a curve under noise regions err by more than two rungs differ."""

_SCOUTS = tuple(map(Grid, (1, 0.5, 0.25, 0.1, 0.08)))
"""Tried first, on tables that are no drafts. Their least risk rules out most other grids."""

_SPARSEST = 4
"""2/s stops at this many times n^(1/d). Finer cells are nearly all empty, and so say +1."""

_POOR = 0.9
"""Above this share of the risk of always saying +1, the nearly empty grid may be the best."""

_NEARBY = 4
"""The luck of a grid is judged from the rungs within this many of it."""

_REACH_OF_LUCK, _FARTHEST = 7, 12
"""Risk rises with the square of the distance from the best rung, by about 1/7² at the first. So
luck worth a share x can win up to 7√x rungs away. The walk looks 12 rungs away at most: twice s."""


class SideSearch:
    """Finds the best s for one n after another. Each search starts from the last.

    It tries every s from 0.02 to 1 in hundredths, the coarse rungs of the ladder, and the coarse
    sides that fit the boundary, unless a lower bound rules one out. On finer grids risk is smooth
    in s, and a walk down the ladder finds its least value. Where the boundary runs along the axes,
    the finer sides that fit it take the ladder's place.

    Draft tables choose the winner, whose risk is then computed in full.
    """

    def __init__(self, P: PlanarDistribution) -> None:
        self.P = P
        self.listed, self.fitting = _listed(P)
        self.tables = dict(self.listed)
        self.risks: dict[Grid, float] = {}
        self.n = self.decade = 1
        self.growth, self.settled = 0.0, False
        self.count = 0.6  # The best 2/s at that n. This start leads to a fair guess at any other.

    def best(self, n: int) -> tuple[float, float]:
        """The best s and its risk. Both are NaN once it comes near the finest side of P."""
        P, guess = self.P, self.count * (n / self.n) ** _growth(self.P, self.growth, self.settled)
        wanted = max(HUNDREDTHS[-1].count, _SPARSEST * n ** (1 / P.d))
        allowed = 2 / finest_side(P) if finest_side(P) else math.inf
        last_n = self.n
        self._start(n)
        self._try(list(_SCOUTS))
        self._try(self._hopeful())
        rungs = _FINE[: np.searchsorted(_FINE, min(wanted, allowed), side="right")]
        if finest_side(P):  # Each table lists every cell. Every other rung costs under 1% of risk.
            rungs = rungs[::2]
        elif isinstance(P, MarginDistribution) and P.noise and P.boundary.tile < 2:
            rungs = np.append(rungs[rungs < _BLURRED], rungs[rungs >= _BLURRED][::2])
        ladder = [Grid(2 / count) for count in rungs]
        if self._least() > _POOR * P.totals[1]:
            self._try(ladder[-1:])
        if self.fitting:
            self._try_fitting(wanted)
        elif self._finer_could_win(_SCOUTS[-1]):
            if guess > allowed:
                return math.nan, math.nan
            self._walk(ladder, min(int(np.searchsorted(rungs, guess)), len(rungs) - 1))
        winner = _winner(self.risks)
        count = min(2 / winner.s, n ** (1 / P.d))
        if last_n > 1 and n > 2 * last_n:
            self.growth = math.log(count / self.count) / math.log(n / last_n)
            self.settled = min(count, self.count) > HUNDREDTHS[-1].count
        self.count = count
        if winner == ladder[-1] and allowed < wanted:
            return math.nan, math.nan
        for _ in range(2):  # In full the winner may fall behind a coarse draft, which gets a turn.
            if self.tables[winner := _winner(self.risks)].is_draft:
                self._confirm(winner)
        risks = {grid: risk for grid, risk in self.risks.items() if not self.tables[grid].is_draft}
        return _winner(risks).s, min(risks.values())

    def _confirm(self, winner: Grid) -> None:
        """Put a full table in place of the winner's draft, and drop the fine drafts' risks."""
        self.risks = {
            grid: risk
            for grid, risk in self.risks.items()
            if grid != winner and (grid.count <= EVERY_CELL or not self.tables[grid].is_draft)
        }
        (self.tables[winner],) = tables_for(self.P, [winner], self.decade)
        self._try([winner])

    def _start(self, n: int) -> None:
        """A fine table leaves out what its n gets right, so it does not serve a smaller n."""
        decade = 10 ** (len(str(n)) - 1)
        if decade < self.decade:
            self.tables = dict(self.listed)
        self.n, self.decade, self.risks = n, decade, {}

    def _try(self, grids: list[Grid]) -> None:
        if new := [grid for grid in grids if grid not in self.tables]:
            built = tables_for(self.P, new, self.decade, draft=True)
            self.tables.update(zip(new, built, strict=True))
        if grids := [grid for grid in grids if grid not in self.risks]:
            risks = expected_risks(self.P.d, self.n, grids, [self.tables[one] for one in grids])
            self.risks.update(zip(grids, risks, strict=True))

    def _least(self) -> float:
        return min(self.risks.values())

    def _hopeful(self) -> list[Grid]:
        least = self._least()
        return [
            grid
            for grid, table in self.listed.items()
            if table.approximation <= least
            and table.approximation + empty_cells_cost(self.P.d, self.n, grid, table) <= least
        ]

    def _finer_could_win(self, grid: Grid) -> bool:
        """Not once the estimation error alone loses, since it grows as cells shrink."""
        return self.risks[grid] - self.tables[grid].approximation < self._least()

    def _try_fitting(self, most_cells: float) -> None:
        finer = [grid for grid in self.fitting if EVERY_CELL < grid.count <= most_cells]
        last = _SCOUTS[-1]
        for _, alike in groupby(finer, key=lambda grid: grid.count):
            if not self._finer_could_win(last):
                return
            self._try(grids := list(alike))
            last = grids[-1]

    def _walk(self, ladder: list[Grid], rung: int) -> None:
        tried: list[int] = []
        while True:
            reach = self._reach([ladder[k] for k in tried if abs(k - rung) <= _NEARBY])
            around = range(max(0, rung - reach), min(len(ladder), rung + reach + 1))
            if not (new := [k for k in around if k not in tried]):
                return
            tried += new
            self._try([ladder[k] for k in new])
            rung = min(tried, key=lambda k: (self.risks[ladder[k]], k))

    def _reach(self, nearby: list[Grid]) -> int:
        """How many rungs away a lucky grid could win, as on a diagonal in step with the grid.

        Luck is how far the approximation errors nearby stray from s^β. A typed η has no β.
        """
        if len(nearby) < 3 or not isinstance(self.P, MarginDistribution):
            return 1
        sides = np.log([grid.s for grid in nearby])
        errors = np.log([self.tables[grid].approximation + 1e-300 for grid in nearby])
        luck = np.ptp(errors - self.P.beta * sides)
        stride = max(1, round(np.ptp(sides) / (len(sides) - 1) / math.log(_RUNG)))
        return max(1, round(min(_FARTHEST, _REACH_OF_LUCK * math.sqrt(luck)) / stride))


def _winner(risks: dict[Grid, float]) -> Grid:
    return min(risks.items(), key=lambda item: (item[1], -item[0].s))[0]


@lru_cache(maxsize=4)
def _listed(P: PlanarDistribution) -> tuple[dict[Grid, CellTable], list[Grid]]:
    """The tables that serve every n, and the grids that fit a boundary along the axes."""
    fitting = []
    if isinstance(P, MarginDistribution) and P.boundary.is_tree:
        fitting = [Grid(s) for s in fitting_sides(P.boundary)]
    tables = dict(zip(HUNDREDTHS, tables_for(P, list(HUNDREDTHS), 1), strict=True))
    coarse = [Grid(2 / count) for count in LADDER[LADDER <= _COARSE]] + fitting
    coarse = [grid for grid in coarse if grid.count <= EVERY_CELL and grid not in tables]
    return tables | dict(zip(coarse, tables_for(P, coarse, 1, draft=True), strict=True)), fitting


def _growth(P: PlanarDistribution, seen: float, settled: bool) -> float:
    """The best 2/s grows about like n to this power: by the exponents, or else as last ``seen``.

    Cells must keep a few points each, so the power stays a little below 1/d. It is seldom below
    that of α = γ = 1 for a typed η, whatever a lucky grid suggests. Noise regions can slow
    it, which shows once the search has ``settled`` on fine grids.
    """
    if isinstance(P, MarginDistribution):
        power = 1 / max(P.beta + P.gamma + P.d - 1, P.d + 0.1)
        return min(max(seen, power / 2), power) if P.noise and settled else power
    return min(max(seen, 1 / (P.d + 2)), 1 / (P.d + 0.1))
