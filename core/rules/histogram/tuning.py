"""The search for the cell side with the least expected excess risk."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.ndimage import median_filter
from scipy.stats import theilslopes

from ... import _checks
from ..._arrays import Floats
from ..._grid import Grid
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution, check_planar
from .cell_table import HUNDREDTHS, CellTable, finest_side
from .expected_risk import MAX_N, empty_cells_cost, expected_risks, tables_for
from .fitting_sides import fitting_sides
from .side_candidates import SideCandidates, band_of

_WHOLE = tuple(Grid(2 / count) for count in range(2, 31))
"""Coarse grids with no cut-off cell. A thin one holds few points, which costs most at large d."""

_FIRST = tuple(map(Grid, (1, 0.5, 0.25, 0.1, 0.08)))
"""Tried first, on tables that are no drafts. Their least risk rules out most other grids."""

_COARSE = 16
"""Up to this 2/s a cell is not small beside the boundary's bends or the cut-off cell, so the
estimates of `SideCandidates` are rough, and the best side of every band is tried."""

_SPARSEST = 4
"""2/s stops at this many times n^(1/d). Finer cells are nearly all empty, and so say +1."""

_POOR = 0.9
"""Above this share of the risk of always saying +1, the nearly empty grid may be the best."""

_EXTRAPOLATED = 3
"""The estimation error is extrapolated to grids at most this many times as fine as any tried."""

_OUT_OF_REACH = 1.5
"""A side whose estimated approximation error is this many times the least risk cannot win."""

_ROUNDS, _PER_ROUND = 6, 2
"""The risks of the candidates are predicted this often at most, and so many are then computed."""

_DISCOUNT = 0.5
"""Where grids can nearly fit the boundary, the estimation error is jagged too. A finer grid is
taken to have at least this share of what the others suggest."""

_SAG = 1.5
"""The logarithm of the estimation error is interpolated along this power, to err low."""

_WORTH_TRYING = ((64, 1.1), (400, 1.0), (math.inf, 0.985))
"""Up to each 2/s, a side is tried if its predicted risk is below this multiple of the least. The
finer the grid, the better the prediction, and the dearer the table."""

_REFINED, _REFINED_UP_TO, _RIVAL = 3, 64, 1.15
"""So many local minima are refined, up to this 2/s, if within this factor of the least risk."""

_STEPS = tuple(2.0**-power for power in range(3, 10))
"""The steps in 2/s by which a local minimum is refined."""

_FLAT = 1.02
"""Refinement ends once the risks a step to either side are within this factor."""

_FINE = 200
"""Above this 2/s a draft samples the cells on the boundary, and a full table is slow to make."""

_DRAFT_ERROR = 0.03
"""`SideCandidates` estimates a fine grid's approximation error to about 1.5%. A draft that differs
by more than this has sampled badly, as it does by up to 30% on a long, steep boundary."""

_ABOVE_ONE = tuple(Grid(step / 50) for step in range(50, 101))
"""s = 1, 1.02, …, 2."""


class SideSearch:
    """Finds the best s up to 1 for one n after another. Each search starts from the last.

    1. It tries the hundredths and the other coarse sides, unless a lower bound rules one out.
    2. It finds a grid so fine that the estimation error alone exceeds the least risk so far.
    3. Up to there, it predicts the risk of each of the `SideCandidates` from the risks computed so
       far, computes the most promising ones, and repeats.
    4. It refines the best local minima by a pattern search.

    Draft tables choose the winner, whose risk is then computed in full.
    """

    def __init__(self, P: PlanarDistribution) -> None:
        self.P = P
        self.listed, self.candidates = _listed(P)
        self.tables = dict(self.listed)
        self.risks: dict[Grid, float] = {}
        self.estimation: dict[Grid, float] = {}
        self.scale = 0.0  # From the candidates' estimates to approximation errors, once known.
        self.last = _FIRST[0]  # The last winner. Its risk rules out many grids at the next n.
        self.discount = _DISCOUNT if self.candidates.mostly_stretches else 1.0
        self.n = self.decade = 1
        self.growth, self.settled = 0.0, False
        self.count = 0.6  # The best 2/s at that n. This start leads to a fair guess at any other.

    def best(self, n: int) -> tuple[float, float]:
        """The best s and its risk. Both are NaN once it comes near the finest side of P."""
        P, guess = self.P, self.count * (n / self.n) ** _growth(self.P, self.growth, self.settled)
        wanted = max(HUNDREDTHS[-1].count, _SPARSEST * n ** (1 / P.d))
        allowed = 2 / finest_side(P) if finest_side(P) else math.inf
        most, last_n = min(wanted, allowed), self.n
        self._start(n)
        self._try([*_FIRST, *([self.last] if self.last in self.tables else [])])
        self._try(self._hopeful())
        if self._least() > _POOR * P.totals[1]:
            self._try([Grid(2 / math.floor(most)), Grid(2 / most)])
        if self._least() > 0:
            if guess > allowed and not self.candidates.mostly_stretches:
                return math.nan, math.nan
            self._try_candidates(self._last_band(guess, most), most)
            self._refine(most)
        count = 2 / _winner(self.risks).s
        if allowed < wanted and self._least() > 0 and band_of(count) >= band_of(allowed) - 1:
            return math.nan, math.nan
        count = min(count, n ** (1 / P.d))
        if last_n > 1 and n > 2 * last_n:
            self.growth = math.log(count / self.count) / math.log(n / last_n)
            self.settled = min(count, self.count) > HUNDREDTHS[-1].count
        self.count = count
        self.last = self._confirmed()
        return self.last.s, self.risks[self.last]

    def _start(self, n: int) -> None:
        """A fine table leaves out what its n gets right, so it does not serve a smaller n."""
        decade = 10 ** (len(str(n)) - 1)
        if decade < self.decade:
            self.tables = dict(self.listed)
        self.n, self.decade, self.risks = n, decade, {}

    def _try(self, grids: Iterable[Grid]) -> None:
        grids = [grid for grid in dict.fromkeys(grids) if grid not in self.risks]
        if new := [grid for grid in grids if grid not in self.tables]:
            built = tables_for(self.P, new, self.decade, draft=True)
            self.tables.update(zip(new, built, strict=True))
        if grids:
            risks = expected_risks(self.P.d, self.n, grids, [self.tables[one] for one in grids])
            for grid, risk in zip(grids, risks, strict=True):
                self.estimation[grid] = max(risk - self.tables[grid].approximation, 0)
                self.risks[grid] = risk + self._correction(grid)

    def _correction(self, grid: Grid) -> float:
        """What to add to the approximation error of a fine draft that has sampled badly."""
        table = self.tables[grid]
        if grid.count <= _FINE or not table.is_draft:
            return 0.0
        if finest_side(self.P) or self.candidates.mostly_stretches:  # These drafts are reliable.
            return 0.0
        if not self.scale:
            reference = Grid(self.candidates.in_band(band_of(_FINE) - 1)[0, 0])
            self._calibrate(reference, tables_for(self.P, [reference], self.decade, draft=True)[0])
        gap = self.scale * self.candidates.estimate(grid.s) - table.approximation
        return gap if abs(gap) > _DRAFT_ERROR * table.approximation else 0.0

    def _calibrate(self, grid: Grid, table: CellTable) -> None:
        self.scale = table.approximation / max(self.candidates.estimate(grid.s), 1e-300)

    def _approximation(self, grid: Grid) -> float:
        return self.tables[grid].approximation + self._correction(grid)

    def _least(self) -> float:
        return min(self.risks.values())

    def _least_in_full(self) -> float:
        return min(risk for grid, risk in self.risks.items() if not self.tables[grid].is_draft)

    def _hopeful(self) -> list[Grid]:
        bound = self._least() * _RIVAL
        return [
            grid
            for grid, table in self.listed.items()
            if table.approximation <= bound
            and table.approximation + empty_cells_cost(self.P.d, self.n, grid, table) <= bound
        ]

    def _last_band(self, guess: float, most: float) -> int:
        """The band beyond which the estimation error alone exceeds the least risk.

        That error grows at least in proportion to 2/s. It is read off a band's best side, since it
        too is less where edges meet the boundary.
        """
        count = max(guess, _COARSE / 2)
        while True:
            band = min(band_of(count), band_of(most) - 1)
            band -= not self.candidates.is_screened(band)
            # On a stretch, one side's risk may be mostly that of a thin cut-off cell.
            sides = self.candidates.in_band(band)[0, : 2 if self.candidates.mostly_stretches else 1]
            self._try(grids := [Grid(s) for s in sides])
            estimation = self.discount * min(self.estimation[grid] for grid in grids)
            room = self._least() / max(estimation, 1e-300)
            # From here on, the estimation error grows by more than the approximation error falls.
            rising = not self.candidates.mostly_stretches and (
                self.estimation[grids[0]] > self.candidates.beta * self._approximation(grids[0])
            )
            if count >= most or room <= _EXTRAPOLATED or rising:
                return max(band, band_of(min(count * np.clip(room, 1, _EXTRAPOLATED), most)))
            count *= 2

    def _candidates_up_to(self, last_band: int) -> Floats:
        """Three rows: sides, their estimated approximation errors, and their bands."""
        numbers = range(band_of(_COARSE), last_band + 1)
        bands = [
            np.vstack([found := self.candidates.in_band(band), np.full(found.shape[1], band)])
            for band in numbers
            if self.candidates.is_screened(band)
        ]
        rows = np.hstack([np.empty((3, 0)), *bands])
        if self.candidates.mostly_stretches or not bands:
            return rows
        finest = min(self.risks, key=lambda grid: grid.s)
        scale = self._approximation(finest) / max(self.candidates.estimate(finest.s), 1e-300)
        return rows[:, scale * rows[1] < _OUT_OF_REACH * self._least()]

    def _try_candidates(self, last_band: int, most: float) -> None:
        sides, estimates, band = self._candidates_up_to(last_band)
        grids = [Grid(s) for s in sides]
        worth = np.select(*zip(*((2 / sides <= top, k) for top, k in _WORTH_TRYING), strict=True))
        idle = 0
        for _ in range(_ROUNDS if grids else 0):
            tried = np.array([grid in self.risks for grid in grids])
            predicted = self._predicted(grids, estimates, tried)
            hopeful = np.flatnonzero(
                ~tried & (2 / sides <= most) & (predicted < worth * self._least())
            )
            if not len(hopeful):
                return
            hopeful = hopeful[np.argsort(predicted[hopeful])]
            # Sides of different bands tell more about the rest than those of one band.
            firsts = np.sort(np.unique(band[hopeful], return_index=True)[1])
            before = self._least()
            self._try(grids[k] for k in hopeful[firsts[:_PER_ROUND]])
            # Near a smooth minimum many sides are about level, and optimism would try them all.
            level = predicted[hopeful[0]] * _RIVAL > before and self._least() > 0.99 * before
            if (idle := idle + level) >= (1 if _winner(self.risks).count > _FINE else 2):
                return

    def _predicted(self, grids: list[Grid], estimates: Floats, tried: np.ndarray) -> Floats:
        """Optimistic risks of ``grids``, whose approximation errors go like the ``estimates``."""
        log_counts = np.log([2 / grid.s for grid in grids])
        known = [k for k in np.argsort(log_counts) if grids[k] in self.tables and estimates[k] > 0]
        approximation = np.zeros(len(grids))
        if known:
            ratios = [self._approximation(grids[k]) / estimates[k] for k in known]
            smoothed = median_filter(ratios, size=3, mode="nearest")
            approximation = estimates * np.interp(log_counts, log_counts[known], smoothed)
            approximation[known] = estimates[known] * ratios
        finest = max(log_counts[tried], default=math.log(_COARSE))
        anchors = [grid for grid in self.risks if math.log(2 / grid.s) <= finest]
        anchors.sort(key=lambda grid: grid.s)
        # The estimation error grows as cells shrink, so the least of any finer grid bounds it.
        errors = np.minimum.accumulate([self.estimation[grid] for grid in anchors])
        log_errors = np.log(np.maximum(errors, 1e-3 * self._least() + 1e-300))[::-1]
        places = np.log([2 / grid.s for grid in anchors])[::-1]
        beyond = np.maximum(log_counts - places[-1], 0)
        # Between two anchors the error may stay low for a while and then shoot up.
        anchor, past = np.divmod(np.interp(log_counts, places, np.arange(len(places))), 1)
        between = np.interp(anchor + past**_SAG, np.arange(len(places)), log_errors)
        return approximation + self.discount * np.exp(between + beyond)

    def _refine(self, most: float) -> None:
        """A pattern search in 2/s about each of the best local minima."""
        centres: list[Grid] = []
        for grid in sorted(self.risks, key=self.risks.__getitem__):
            if len(centres) == _REFINED or self.risks[grid] >= _RIVAL * self._least():
                break
            if all(abs(2 / grid.s - 2 / other.s) > 2 * _STEPS[0] for other in centres):
                centres.append(grid)
        centres = [grid for grid in centres if grid.count <= _REFINED_UP_TO]
        for step in _STEPS:
            triples = [
                [grid, *(Grid(2 / min(max(2 / grid.s + k, 2), most)) for k in (-step, step))]
                for grid in centres
            ]
            self._try(grid for triple in triples for grid in triple)
            centres = []
            for triple in triples:
                risks = [self.risks[grid] for grid in triple]
                # Were the risk convex, it could fall no further than it rises within the triple.
                could_win = min(risks) ** 2 < self._least() * max(risks)
                if could_win and max(risks) > _FLAT * min(risks):
                    centres.append(triple[int(np.argmin(risks))])

    def _confirmed(self) -> Grid:
        """The winner, by a full table. If it falls behind, a coarse draft gets a turn."""
        for turn in range(3):
            winner = _winner(
                {grid: risk for grid, risk in self.risks.items() if not turn or grid.count <= _FINE}
            )
            if not self.tables[winner].is_draft or self.risks[winner] > self._least_in_full():
                break
            draft = self.risks.pop(winner)
            (self.tables[winner],) = tables_for(self.P, [winner], self.decade)
            self._try([winner])
            if winner.count > _FINE:
                self._calibrate(winner, self.tables[winner])
            if self.risks[winner] <= _FLAT * draft:
                break
        risks = {grid: risk for grid, risk in self.risks.items() if not self.tables[grid].is_draft}
        return _winner(risks)


def better_side_above_one(P: PlanarDistribution, n: int) -> tuple[float, float] | None:
    """A side in (1, 2] that beats s = 1 with ``n`` points from P, and its expected excess risk.

    [BS] allows s ≤ 1 only, and so does the search for the best s. Where that finds 1, this tells
    whether the limit is the reason. It takes the best of s = 1.02, 1.04, …, 2, and is None unless
    that gains over 1%.

    >>> from core import MarginDistribution
    >>> better_side_above_one(MarginDistribution(), n=1000) is None
    True
    """
    check_planar(P)
    n = _checks.integer("n", n, 1, MAX_N)
    at_one, *risks = expected_risks(P.d, n, list(_ABOVE_ONE), _tables_above_one(P))
    side, risk = _ABOVE_ONE[1 + int(np.argmin(risks))].s, min(risks)
    return (side, risk) if risk < 0.99 * at_one else None


@lru_cache(maxsize=8)
def _tables_above_one(P: PlanarDistribution) -> list[CellTable]:
    return tables_for(P, list(_ABOVE_ONE), 1)


def _winner(risks: dict[Grid, float]) -> Grid:
    return min(risks.items(), key=lambda item: (item[1], -item[0].s))[0]


@lru_cache(maxsize=4)
def _listed(P: PlanarDistribution) -> tuple[dict[Grid, CellTable], SideCandidates]:
    """The tables that serve every n, and the source of further sides."""
    tables = dict(zip(HUNDREDTHS, tables_for(P, list(HUNDREDTHS), 1), strict=True))
    candidates = SideCandidates(P, P.beta if isinstance(P, MarginDistribution) else _beta(tables))
    # Down to s = 0.4, the hundredths are as dense as the candidates.
    bands = [candidates.in_band(band)[0, :1] for band in range(band_of(5), band_of(_COARSE))]
    sides = np.concatenate([fitting_sides(candidates.places, 0.25, 1), *bands])
    coarse = [grid for grid in dict.fromkeys([*_WHOLE, *map(Grid, sides)]) if grid not in tables]
    return tables | dict(zip(coarse, tables_for(P, coarse, 1, draft=True), strict=True)), candidates


def _beta(tables: dict[Grid, CellTable]) -> float:
    """The power of s that the approximation error follows, for a P that declares none."""
    fine = [(grid.s, table.approximation) for grid, table in tables.items() if grid.s <= 0.3]
    points = np.log([pair for pair in fine if pair[1] > 0]).reshape(-1, 2)
    if len(points) < 3:
        return 1.0
    # The median of the slopes between all pairs is not misled by grids that fit the boundary.
    return float(np.clip(theilslopes(points[:, 1], points[:, 0]).slope, 0.2, 8))


def _growth(P: PlanarDistribution, seen: float, settled: bool) -> float:
    """The best 2/s grows about like n to this power: by the exponents, or else as last ``seen``.

    Cells must keep a few points each, so the power stays a little below 1/d. It is seldom below
    that of α = γ = 1 for a typed η, whatever a well-aligned grid suggests. Noise regions can slow
    it, which shows once the search has ``settled`` on fine grids.
    """
    if isinstance(P, MarginDistribution):
        power = 1 / max(P.beta + P.gamma + P.d - 1, P.d + 0.1)
        return min(max(seen, power / 2), power) if P.noise and settled else power
    return min(max(seen, 1 / (P.d + 2)), 1 / (P.d + 0.1))
