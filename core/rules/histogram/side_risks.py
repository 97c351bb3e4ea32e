"""The objective function of the search for the best side, and its memory.

`SideRisks` evaluates the expected excess risk of grids at one n. It keeps their cell tables for the
next n, since a table costs far more than a sum over it. A new grid gets a draft table, good to a
few percent. Only a winner gets a full table, good to about 0.2%.
"""

from collections.abc import Iterable

import numpy as np
from scipy.stats import theilslopes

from ..._grid import Grid
from ...distributions.planar import PlanarDistribution
from ...integrals.derived_tables import derived_table
from .cell_table import HUNDREDTHS, CellTable, finest_side
from .expected_risk import empty_cells_cost, expected_risks, tables_for
from .fitting_sides import fitting_sides
from .side_candidates import SideCandidates, band_of

COARSE_RESOLUTION = 16
"""Up to this 2/s a cell is not small beside the boundary's bends or the cut-off cell. The proxy of
`SideCandidates` is then rough, so the best side of every band is a standard grid."""

FINE_COUNT = 200
"""Above this many cells along an axis, a draft table only samples the cells on the boundary, and a
full table is slow to make."""

TINY = 1e-300
"""Stands in for a divisor of 0."""

_UNCUT_GRIDS = tuple(Grid(2 / count) for count in range(2, 31))
"""Coarse grids with no cut-off cell. A thin one holds few points, which costs most at large d."""

_BANDS_FROM_RESOLUTION = 5
"""Down to s = 2/5, the hundredths are as dense as the bands' candidates."""

_SMALLEST_STANDARD_FIT = 0.25
"""Every side above this that fits the stretches along the axes is a standard grid."""

_MAX_DRAFT_DEVIATION = 0.03
"""The calibrated proxy gives a fine grid's approximation error to about 1.5%. A draft that differs
by twice that has sampled badly, as it does by up to 30% on a long, steep boundary."""

_LARGEST_SIDE_FOR_BETA, _MIN_SIDES_FOR_BETA = 0.3, 3
"""β is fitted to the hundredths up to this side, if so many have an approximation error."""

_DEFAULT_BETA, _BETA_RANGE = 1.0, (0.2, 8)
"""Otherwise it is that of a jump in η. A fit is clipped to the range of α + γ on the sliders."""


class SideRisks:
    """The risks of the grids evaluated so far under P, at the n that was last given to `start`.

    Attributes
    ----------
    candidates : the source of further sides.
    risk : each evaluated grid's expected excess risk.
    estimation : its estimation error.
    """

    def __init__(self, P: PlanarDistribution) -> None:
        self._P = P
        self._standard_tables, self.candidates = _standard_tables_and_candidates(P)
        self._tables = dict(self._standard_tables)
        self._n = 1
        self._tables_n = 1  # New tables are made for this n or more.
        self._proxy_scale = 0.0  # The approximation error over the proxy, once it is known.
        self.risk: dict[Grid, float] = {}
        self.estimation: dict[Grid, float] = {}

    def start(self, n: int) -> None:
        """Forget the risks, and evaluate at the sample size n from now on.

        A table leaves out the cells that its n gets right, so it does not serve a smaller n. Tables
        are made for the power of ten below n, so that they serve a root search within that decade.
        """
        power_of_ten = 10 ** (len(str(n)) - 1)
        if power_of_ten < self._tables_n:
            self._tables = dict(self._standard_tables)
        self._n = n
        self._tables_n = power_of_ten
        self.risk = {}
        self.estimation = {}

    def evaluate(self, grids: Iterable[Grid]) -> None:
        """Compute the risks of those of the ``grids`` that have none yet, in one batch."""
        new = [grid for grid in dict.fromkeys(grids) if grid not in self.risk]
        if not new:
            return
        if without_table := [grid for grid in new if grid not in self._tables]:
            drafts = tables_for(self._P, without_table, self._tables_n, draft=True)
            self._tables.update(zip(without_table, drafts, strict=True))
        tables = [self._tables[grid] for grid in new]
        risks = expected_risks(self._P.d, self._n, new, tables)
        for grid, table, risk in zip(new, tables, risks, strict=True):
            self.estimation[grid] = max(risk - table.approximation, 0)
            self.risk[grid] = risk + self._draft_correction(grid, table)

    def evaluate_in_full(self, grid: Grid) -> None:
        """Replace an evaluated grid's draft table and risk by full ones."""
        del self.risk[grid]
        (self._tables[grid],) = tables_for(self._P, [grid], self._tables_n)
        self.evaluate([grid])
        if grid.count > FINE_COUNT:
            self._calibrate_proxy(grid, self._tables[grid])

    def least(self) -> float:
        """The least risk so far."""
        return min(self.risk.values())

    def best_of(self, grids: Iterable[Grid]) -> Grid:
        """The one of these evaluated grids with the least risk. A tie goes to the larger side."""
        return min(grids, key=lambda grid: (self.risk[grid], -grid.s))

    def best(self) -> Grid:
        """The best grid so far."""
        return self.best_of(self.risk)

    def best_in_full(self) -> Grid:
        """The best grid whose risk is not a draft."""
        return self.best_of(grid for grid in self.risk if not self.is_draft(grid))

    def has_table(self, grid: Grid) -> bool:
        """Whether the grid has a table, from this n or an earlier one."""
        return grid in self._tables

    def is_draft(self, grid: Grid) -> bool:
        """Whether the grid's table is a draft."""
        return self._tables[grid].is_draft

    def approximation(self, grid: Grid) -> float:
        """The approximation error of a grid that has a table."""
        table = self._tables[grid]
        return table.approximation + self._draft_correction(grid, table)

    def standard_grids_within(self, limit: float) -> list[Grid]:
        """The standard grids whose risk may be at most ``limit``, by a quick lower bound."""
        return [
            grid
            for grid, table in self._standard_tables.items()
            if table.approximation <= limit
            and table.approximation + empty_cells_cost(self._P.d, self._n, grid, table) <= limit
        ]

    def _draft_correction(self, grid: Grid, table: CellTable) -> float:
        """What brings a fine draft's approximation error to the proxy's value, if it is far off."""
        if not table.is_draft or grid.count <= FINE_COUNT:
            return 0.0
        lists_every_cell = finest_side(self._P) > 0
        if lists_every_cell or self.candidates.mostly_along_axes:  # These drafts are reliable.
            return 0.0
        if not self._proxy_scale:  # Calibrate on about the finest grid whose draft is no sample.
            reference = Grid(self.candidates.in_band(band_of(FINE_COUNT) - 1).sides[0])
            (draft,) = tables_for(self._P, [reference], self._tables_n, draft=True)
            self._calibrate_proxy(reference, draft)
        deviation = self._proxy_scale * self.candidates.proxy(grid.s) - table.approximation
        return deviation if abs(deviation) > _MAX_DRAFT_DEVIATION * table.approximation else 0.0

    def _calibrate_proxy(self, grid: Grid, table: CellTable) -> None:
        self._proxy_scale = table.approximation / max(self.candidates.proxy(grid.s), TINY)


@derived_table(keep=4)
def _standard_tables_and_candidates(
    P: PlanarDistribution,
) -> tuple[dict[Grid, CellTable], SideCandidates]:
    """The tables of the standard grids, which serve every n, and the source of further sides.

    The standard grids are the hundredths, and three kinds of coarse grid: those with no cut-off
    cell, those that fit the stretches along the axes, and the best of each coarse band.
    """
    tables = dict(zip(HUNDREDTHS, tables_for(P, list(HUNDREDTHS), n=1), strict=True))
    exponents = P.declared_exponents
    candidates = SideCandidates(P, beta=_fit_beta(tables) if exponents is None else exponents.beta)

    bands = range(band_of(_BANDS_FROM_RESOLUTION), band_of(COARSE_RESOLUTION))
    sides = [
        *fitting_sides(candidates.stretches.position, smallest=_SMALLEST_STANDARD_FIT, largest=1),
        *(candidates.in_band(band).sides[0] for band in bands),
    ]
    distinct = dict.fromkeys([*_UNCUT_GRIDS, *map(Grid, sides)])
    coarse = [grid for grid in distinct if grid not in tables]
    tables.update(zip(coarse, tables_for(P, coarse, n=1, draft=True), strict=True))
    return tables, candidates


def _fit_beta(tables: dict[Grid, CellTable]) -> float:
    """The power of s that the approximation error follows, for a P that declares no exponents."""
    points = [
        (grid.s, table.approximation)
        for grid, table in tables.items()
        if grid.s <= _LARGEST_SIDE_FOR_BETA and table.approximation > 0
    ]
    if len(points) < _MIN_SIDES_FOR_BETA:
        return _DEFAULT_BETA
    log_side, log_error = np.log(points).T
    # The Theil-Sen slope, a median over all pairs, is not misled by grids that fit the boundary.
    return float(np.clip(theilslopes(log_error, log_side).slope, *_BETA_RANGE))
