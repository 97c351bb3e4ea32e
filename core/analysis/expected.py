"""The histogram rule's approximation error and expected excess risk, with no sampling."""

import math
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
import pandas as pd

from .. import _checks
from .._grid import Grid
from ..distributions.margin import MarginDistribution, check_distribution
from .cell_table import CellTable, cell_tables
from .majority import chance_of_negative

MAX_N = 10**15
MAX_D = 100

T = TypeVar("T")


def approximation_error(P: MarginDistribution, s: float) -> float:
    """The excess risk of the best labelling of the cells of side s: Σ min(a₊, a₋)."""
    check_distribution(P)
    return cell_tables(P, [Grid(s)], n=1e300)[0].approximation


def expected_excess_risk(P: MarginDistribution, n: int, s: float) -> float:
    """The histogram rule's excess risk, averaged over all samples of size n.

    It is Σ a₊·P(N₊ < N₋) + a₋·P(N₊ ≥ N₋) over the cells. The cost does not grow with n.
    """
    return float(risk_against_s(P, n, [s])["excess_risk"].iloc[0])


def risk_against_s(P: MarginDistribution, n: int, sides: Iterable[float]) -> pd.DataFrame:
    """Columns s, excess_risk (expected), and its two parts approximation and estimation."""
    check_distribution(P)
    n = _checks.integer("n", n, 1, MAX_N)
    grids = [Grid(s) for s in listed("sides", sides, "s in (0, 2]")]
    tables = tables_for(P, grids, n)
    risk = np.array(expected_risks(P.d, n, grids, tables))
    approximation = np.array([table.approximation for table in tables])
    return pd.DataFrame(
        {
            "s": [grid.s for grid in grids],
            "excess_risk": risk,
            "approximation": approximation,
            "estimation": np.maximum(risk - approximation, 0),
        }
    )


def listed(name: str, values: Iterable[T], what: str) -> list[T]:
    """Refuse a single value or an empty collection where several values are wanted."""
    items = list(values) if np.iterable(values) and not isinstance(values, str) else []
    if not items:
        raise ValueError(f"{name} must be a list of at least one {what}; got {values!r}.")
    return items


def tables_for(
    P: MarginDistribution, grids: list[Grid], n: int, draft: bool = False
) -> list[CellTable]:
    """Cell tables that are right for n points or more."""
    _checks.integer("d", P.d, 2, MAX_D)
    thinnest = min(share for grid in grids for share, _ in _layers(grid, P.d))
    return cell_tables(P, grids, n * thinnest, draft)


def expected_risks(d: int, n: int, grids: list[Grid], tables: list[CellTable]) -> list[float]:
    """The expected excess risk on each grid, from its table."""
    layers = [
        (place, table, share, volume)
        for place, (grid, table) in enumerate(zip(grids, tables, strict=True))
        for share, volume in _layers(grid, d)
    ]
    owner = np.concatenate([np.full(len(table.mass), place) for place, table, _, _ in layers])
    weight, mass, positive, negative = np.concatenate(
        [(t.weight * volume, t.mass, t.positive, t.negative) for _, t, _, volume in layers], axis=1
    )
    share = np.concatenate([np.full(len(table.mass), share) for _, table, share, _ in layers])
    chance = chance_of_negative(n, mass * share, (positive - negative) / np.maximum(mass, 1e-300))
    cost = weight * (positive * chance + negative * (1 - chance))
    return np.bincount(owner, cost, len(grids)).tolist()


def _layers(grid: Grid, d: int) -> list[tuple[float, float]]:
    """The kinds of cell above one cell of the plane: the share of one, and of all of its kind.

    They differ in how many of the irrelevant coordinates lie in the last, cut-off cell.
    """
    extra, full, last = d - 2, grid.s / 2, grid.last_side / 2
    if last == full:
        return [(full**extra, 1.0)]
    return [
        (
            full ** (extra - k) * last**k,
            math.comb(extra, k) * (1 - last) ** (extra - k) * last**k,
        )
        for k in range(extra + 1)
    ]
