"""The histogram rule on data with units: each feature's training range becomes [−1, 1]."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ... import _checks
from ..._arrays import Floats, Ints
from ..._grid import Grid
from ..fitted import cells_of
from ..splits import Splits
from ..votes import vote
from .estimators import HistogramRule
from .partitioning import PartitioningRule


@dataclass(frozen=True, eq=False)
class ScaledHistogram:
    """``rule`` works in the cube, on labels ±1. Everything else is in the data's own units."""

    features: tuple[str, ...]
    low: Floats
    high: Floats
    rule: HistogramRule

    @property
    def s(self) -> float:
        """The side of a cell, where a feature's training range has length 2."""
        return self.rule.s

    @property
    def edges(self) -> dict[str, Floats]:
        """The cells' edges along each feature. A constant feature has one cell, of no width."""
        ranges = zip(self.features, self.low, self.high, strict=True)
        return {name: _edges(Grid(self.s), low, high) for name, low, high in ranges}

    @property
    def cells(self) -> pd.DataFrame:
        """The occupied cells. ``cell`` holds an index into `edges` for each feature."""
        counts = cells_of(self.rule)
        return pd.DataFrame(
            {
                "cell": list(map(tuple, counts.indices().tolist())),
                "negatives": counts.negatives,
                "positives": counts.positives,
                "sign": vote(counts.positives, counts.negatives),
            }
        )

    def locate(self, X: ArrayLike) -> Ints:
        """Each row's cell, as indices into `edges`. A value on an edge is in the cell after it.

        A value beyond the training range goes to the nearest cell.
        """
        return _locate(_checks.points(X, len(self.features)), Grid(self.s), self.low, self.high)

    def predict(self, X: ArrayLike) -> Ints:
        """±1 for each row: the vote of the cell that `locate` gives."""
        return self.rule.predict(_centres(Grid(self.s), self.locate(X)))


def fit_scaled_histogram(
    X: Floats, signs: Ints, features: tuple[str, ...], s: float | None, cv: int | Splits, seed: int
) -> ScaledHistogram:
    """Fit with the given cell side, or with the one that `PartitioningRule` cross-validates."""
    low, high = X.min(axis=0), X.max(axis=0)
    if s is None:
        scaled = 2 * (X - low) / np.where(high > low, high - low, 1) - 1
        s = PartitioningRule(cv, seed).fit(scaled, signs).s_
    grid = Grid(s)
    rule = HistogramRule(s).fit(_centres(grid, _locate(X, grid, low, high)), signs)
    return ScaledHistogram(features, low, high, rule)


def _edges(grid: Grid, low: float, high: float) -> Floats:
    """Rounded to 14 digits, so that the edge between 0.1 and 0.5 is 0.3 as people write it."""
    if high == low:
        return np.array([low, high])
    share = (grid.edge(np.arange(1, grid.count)) + 1) / 2
    inner, size = low * (1 - share) + high * share, max(abs(low), abs(high))
    decimals = 13 - math.floor(math.log10(size))
    if 0 <= decimals <= 22 and (high - low) * grid.s > 1e-11 * size:
        inner = inner.round(decimals)
    return np.concatenate([[low], inner, [high]])


def _locate(X: Floats, grid: Grid, low: Floats, high: Floats) -> Ints:
    """The edges themselves decide. Scaling first would round some values to their other side."""
    inner = (_edges(grid, *ends)[1:-1] for ends in zip(low, high, strict=True))
    return np.column_stack(
        [one.searchsorted(x, "right") for one, x in zip(inner, X.T, strict=True)]
    )


def _centres(grid: Grid, cells: Ints) -> Floats:
    return (grid.edge(cells) + grid.edge(cells + 1)) / 2
