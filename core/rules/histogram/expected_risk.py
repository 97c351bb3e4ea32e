"""The histogram rule's approximation error and expected excess risk, with no sampling.

A cell costs a₊ if it says −1 and a₋ if it says +1. So the mean over all samples of n points is

    Σ a₊·P(N₊ < N₋) + a₋·P(N₊ ≥ N₋),

where N₊ and N₋ count the labels in a cell. `cell_table` gives the sum's terms and weights, and
`theory.majority` the probabilities. The tolerance is 0.5%, and the worst error seen is about 0.2%.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import _checks
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution, check_planar
from ...theory.majority import (
    SMALLEST_RISK,
    chance_of_empty,
    chance_of_negative,
    error_is_negligible,
    mean_labels,
)
from .cell_table import CellTable, cell_tables

_UNLIMITED_POINTS = 1e300
"""With this n, a table keeps only the cells that the boundary cuts or that have no signal."""

_COLUMNS = pd.Index(["s", "excess_risk", "approximation", "estimation"])
"""Built once, since that takes pandas longer than the rest of a small table does."""


def approximation_error(P: PlanarDistribution, s: float) -> float:
    """The excess risk of the best labelling of a grid's cells, Σ min(a₊, a₋).

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, such as a `MarginDistribution`.
    s : the side of a cell, up to 2.

    Returns
    -------
    The approximation error, to 0.5%. No histogram rule with this side has a lower excess risk.

    Examples
    --------
    >>> from core import Line, MarginDistribution
    >>> approximation_error(MarginDistribution(Line(slope=0, offset=0.5)), s=0.25)
    0.0
    """
    check_planar(P)
    (table,) = cell_tables(P, [Grid(s)], n=_UNLIMITED_POINTS)
    return table.approximation


def expected_excess_risk(P: PlanarDistribution, n: int, s: float) -> float:
    """The histogram rule's excess risk, averaged over all samples of n points.

    Nothing is sampled, and the cost does not grow with n.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, in up to 100 dimensions.
    n : the sample size, up to 10¹⁵.
    s : the side of a cell, up to 2.

    Returns
    -------
    The expected excess risk, to 0.5%. A risk below 1e-12 is given as 0.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> round(expected_excess_risk(MarginDistribution(), n=780, s=0.44), 3)
    0.01
    """
    check_planar(P)
    n = _checks.sample_size(n)
    grids = [Grid(s)]
    return expected_risks(P.d, n, grids, tables_for(P, grids, n))[0]


def risk_against_s(P: PlanarDistribution, n: int, sides: Iterable[float]) -> pd.DataFrame:
    """`expected_excess_risk` at several cell sides, split into approximation and estimation error.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, in up to 100 dimensions.
    n : the sample size, up to 10¹⁵.
    sides : the sides of a cell, each up to 2.

    Returns
    -------
    A table with a row for each side, and the columns s, excess_risk, approximation and estimation.
    The last two add up to the excess risk.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> table = risk_against_s(MarginDistribution(), n=780, sides=[1, 0.44, 0.1])
    >>> float(table.s[table.excess_risk.idxmin()])
    0.44
    """
    check_planar(P)
    n = _checks.sample_size(n)
    grids = [Grid(s) for s in _checks.nonempty_list("sides", sides, what="s in (0, 2]")]
    tables = tables_for(P, grids, n)
    risk = np.array(expected_risks(P.d, n, grids, tables))
    approximation = np.array([table.approximation for table in tables])
    estimation = np.maximum(risk - approximation, 0)
    values = np.array([[grid.s for grid in grids], risk, approximation, estimation])
    return pd.DataFrame(values.T, columns=_COLUMNS.copy())


def tables_for(
    P: PlanarDistribution, grids: list[Grid], n: int, *, draft: bool = False
) -> list[CellTable]:
    """A cell table for each grid that is valid for samples of n points or more, in P's dimension.

    With ``draft`` the tables may be rougher and quicker, which will do for ranking sides.
    """
    _checks.integer("d", P.d, low=2, high=_checks.MAX_D)
    smallest_share = min(cell_types(grid, P.d)[-1].share_of_one for grid in grids)
    return cell_tables(P, grids, n * smallest_share, draft=draft)


def expected_risks(d: int, n: float, grids: list[Grid], tables: list[CellTable]) -> list[float]:
    """The expected excess risk on each grid with n points in d dimensions, from its table.

    Each table is repeated for every type of cell above the plane, and all are evaluated at once.
    """
    parts = [
        (number, *cell_type)
        for number, grid in enumerate(grids)
        for cell_type in cell_types(grid, d)
    ]
    grid_of_part, share_of_one, share_of_all = zip(*parts, strict=True)
    repeated = [tables[number] for number in grid_of_part]
    part_of_row = np.repeat(np.arange(len(parts)), [len(table.mass) for table in repeated])
    weight = np.concatenate([table.weight for table in repeated])
    mass = np.concatenate([table.mass for table in repeated])
    positive = np.concatenate([table.positive for table in repeated])
    negative = np.concatenate([table.negative for table in repeated])

    mean_label = mean_labels(positive - negative, mass)
    mass *= np.take(share_of_one, part_of_row)  # From a cell of the plane to one of the cube.
    says_minus = (mean_label < 0).astype(float)
    may_err = ~error_is_negligible(n * mass, mean_label)
    says_minus[may_err] = chance_of_negative(n, mass[may_err], mean_label[may_err])

    row_costs = weight * (positive * says_minus + negative * (1 - says_minus))
    part_costs = np.bincount(part_of_row, weights=row_costs, minlength=len(parts))
    risks = np.bincount(grid_of_part, weights=part_costs * share_of_all)
    return np.where(risks < SMALLEST_RISK, 0, risks).tolist()


def empty_cells_cost(d: int, n: int, grid: Grid, table: CellTable) -> float:
    """A quick lower bound on the estimation error: what it costs that empty cells say +1."""
    largest_mass = table.mass * cell_types(grid, d)[0].share_of_one
    cost_if_empty = table.weight * np.maximum(table.negative - table.positive, 0)
    return float(cost_if_empty @ chance_of_empty(n, largest_mass))


class CellType(NamedTuple):
    """Equal cells of the cube above one cell of the plane, with their shares of its mass."""

    share_of_one: float
    share_of_all: float


@lru_cache(maxsize=1024)
def cell_types(grid: Grid, d: int) -> list[CellType]:
    """The types of cell above one cell of the plane, from the largest to the smallest.

    The coordinates 3 to d are uniform and carry no information. Type k has k of them in the last,
    cut-off cell of their axis, and k is binomial.
    """
    extra = d - 2
    whole, last = grid.s / 2, grid.last_side / 2  # As shares of an axis.
    if last == whole:
        return [CellType(share_of_one=whole**extra, share_of_all=1.0)]
    return [
        CellType(
            share_of_one=whole ** (extra - k) * last**k,
            share_of_all=math.comb(extra, k) * (1 - last) ** (extra - k) * last**k,
        )
        for k in range(extra + 1)
    ]
