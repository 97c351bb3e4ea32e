"""The histogram rule's approximation error and expected excess risk, with no sampling."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

import numpy as np
import pandas as pd

from ... import _checks
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution, check_planar
from ...theory.majority import SMALLEST_RISK, chance_of_negative, error_is_negligible
from .cell_table import CellTable, cell_tables

MAX_N = 10**15
MAX_D = 100

T = TypeVar("T")

_COLUMNS = pd.Index(["s", "excess_risk", "approximation", "estimation"])


def approximation_error(P: PlanarDistribution, s: float) -> float:
    """The excess risk under P of the best labelling of the cells of side s: Σ min(a₊, a₋)."""
    check_planar(P)
    return cell_tables(P, [Grid(s)], n=1e300)[0].approximation


def expected_excess_risk(P: PlanarDistribution, n: int, s: float) -> float:
    """The excess risk of the histogram rule with side s, averaged over all n points from P.

    It is Σ a₊·P(N₊ < N₋) + a₋·P(N₊ ≥ N₋) over the cells. The cost does not grow with n. A risk
    below 1e-12 is given as 0.
    """
    check_planar(P)
    n, grids = _checks.integer("n", n, 1, MAX_N), [Grid(s)]
    return expected_risks(P.d, n, grids, tables_for(P, grids, n))[0]


def risk_against_s(P: PlanarDistribution, n: int, sides: Iterable[float]) -> pd.DataFrame:
    """`expected_excess_risk` under P with n points, at each of the ``sides``.

    Columns: s, excess_risk, and its two parts approximation and estimation.
    """
    check_planar(P)
    n = _checks.integer("n", n, 1, MAX_N)
    grids = [Grid(s) for s in listed("sides", sides, "s in (0, 2]")]
    tables = tables_for(P, grids, n)
    risk = np.array(expected_risks(P.d, n, grids, tables))
    approximation = np.array([table.approximation for table in tables])
    columns = [grid.s for grid in grids], risk, approximation, np.maximum(risk - approximation, 0)
    return pd.DataFrame(np.array(columns).T, columns=_COLUMNS.copy())


def listed(name: str, values: Iterable[T], what: str) -> list[T]:
    """Refuse a single value or an empty collection where several values are wanted."""
    items = list(values) if np.iterable(values) and not isinstance(values, str) else []
    if not items:
        raise InputError(f"{name} must be a list of at least one {what}; got {values!r}.")
    return items


def tables_for(
    P: PlanarDistribution, grids: list[Grid], n: int, draft: bool = False
) -> list[CellTable]:
    """Cell tables that are right for n points or more."""
    _checks.integer("d", P.d, 2, MAX_D)
    thinnest = min(_layers(grid, P.d)[-1][0] for grid in grids)
    return cell_tables(P, grids, n * thinnest, draft)


def expected_risks(d: int, n: float, grids: list[Grid], tables: list[CellTable]) -> list[float]:
    """The expected excess risk on each grid, from its table."""
    layers = [(place, *layer) for place, grid in enumerate(grids) for layer in _layers(grid, d)]
    places, shares, volumes = zip(*layers, strict=True)
    layer = np.repeat(np.arange(len(places)), [len(tables[place].mass) for place in places])
    weight, mass, positive, negative = (
        np.concatenate([getattr(tables[place], column) for place in places])
        for column in ("weight", "mass", "positive", "negative")
    )
    lean = (positive - negative) / np.maximum(mass, 1e-300)
    mass *= np.take(shares, layer)
    chance, doubtful = (lean < 0).astype(float), ~error_is_negligible(n * mass, lean)
    chance[doubtful] = chance_of_negative(n, mass[doubtful], lean[doubtful])
    costs = np.bincount(layer, weight * (positive * chance + negative * (1 - chance)), len(places))
    risks = np.bincount(places, costs * volumes)
    return np.where(risks < SMALLEST_RISK, 0, risks).tolist()


def empty_cells_cost(d: int, n: int, grid: Grid, table: CellTable) -> float:
    """A quick lower bound on the estimation error: what it costs that empty cells say +1."""
    fullest = np.minimum(table.mass * _layers(grid, d)[0][0], 1 - 1e-12)
    lost = table.weight * np.maximum(table.negative - table.positive, 0)
    return float(lost @ np.exp(n * np.log1p(-fullest)))


@lru_cache(maxsize=1024)
def _layers(grid: Grid, d: int) -> list[tuple[float, float]]:
    """The kinds of cell above one cell of the plane: the share of one, and of all of its kind.

    They differ in how many of the irrelevant coordinates lie in the last, cut-off cell, and the
    thinnest comes last.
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
