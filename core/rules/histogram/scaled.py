"""The histogram rule on data with units: each feature's training range becomes [−1, 1]."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ... import _checks
from ..._arrays import Floats, Ints
from ..._grid import Grid
from ..splits import Splits
from ..votes import vote
from .estimators import HistogramRule, cells_of
from .partitioning import PartitioningRule

_SIGNIFICANT_DIGITS = 14
"""Edges are rounded to these, so that the one midway between 0.1 and 0.5 equals a typed 0.3."""

_MAX_DECIMALS = 22
"""NumPy rounds by scaling with a power of ten, and 10²² is the largest that is exact in a float."""

_MIN_RELATIVE_SIDE = 1e-11
"""Where the range times s is a smaller share of the values, rounding could move an edge by a
noticeable part of a cell, and is skipped."""


@dataclass(frozen=True, eq=False, repr=False)
class ScaledHistogram:
    """A fitted histogram rule that takes data in its own units, as `held_out` returns it.

    Attributes
    ----------
    features : the names of the d features.
    low, high : each feature's least and greatest training value, which map to −1 and 1.
    rule : the underlying `HistogramRule`, which works in the cube and on labels ±1.
    """

    features: tuple[str, ...]
    low: Floats
    high: Floats
    rule: HistogramRule

    def __repr__(self) -> str:
        occupied = len(cells_of(self.rule).keys)
        return (
            f"<ScaledHistogram on {len(self.features)} features: s = {self.s:.4g}, "
            f"{occupied:,} occupied cells>"
        )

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
        """A row for each occupied cell, with its counts of each label and the ``sign`` of its vote.

        The column ``cell`` holds an index into `edges` for each feature.
        """
        counts = cells_of(self.rule)
        return pd.DataFrame(
            {
                "cell": [tuple(index) for index in counts.indices().tolist()],
                "negatives": counts.negatives,
                "positives": counts.positives,
                "sign": vote(counts.positives, counts.negatives),
            }
        )

    def locate(self, X: ArrayLike) -> Ints:
        """The cell of each row of X, (m, d), as indices into `edges`, also (m, d).

        A value on an edge is in the cell after it. One beyond the training range goes to the
        nearest cell.
        """
        return _locate(_checks.points(X, len(self.features)), Grid(self.s), self.low, self.high)

    def predict(self, X: ArrayLike) -> Ints:
        """±1 for each row of X: the vote of the cell that `locate` gives."""
        return self.rule.predict(_centres(Grid(self.s), self.locate(X)))


def fit_scaled_histogram(
    X: Floats,
    signs: Ints,
    features: tuple[str, ...],
    s: float | None,
    cv: int | Splits,
    seed: int,
    class_weight: Literal["balanced"] | None = None,
) -> ScaledHistogram:
    """Fit on the rows X, (n, d), whose labels ``signs`` are ±1 and whose columns are ``features``.

    If the side ``s`` is None, `PartitioningRule` chooses it, with the folds ``cv`` and ``seed``.
    It does so by how well the cells estimate η, so ``class_weight`` changes only their votes.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    if s is None:
        scaled = 2 * (X - low) / np.where(high > low, high - low, 1) - 1
        s = PartitioningRule(cv=cv, random_state=seed).fit(scaled, signs).s_
    grid = Grid(s)
    rule = HistogramRule(s, class_weight=class_weight).fit(
        _centres(grid, _locate(X, grid, low, high)), signs
    )
    return ScaledHistogram(features=features, low=low, high=high, rule=rule)


def _edges(grid: Grid, low: float, high: float) -> Floats:
    """The grid's edges in the units of a feature that runs from ``low`` to ``high``."""
    if high == low:
        return np.array([low, high])
    fraction = (grid.edge(np.arange(1, grid.count)) + 1) / 2
    inner = low * (1 - fraction) + high * fraction
    magnitude = max(abs(low), abs(high))
    decimals = _SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(magnitude))
    if 0 <= decimals <= _MAX_DECIMALS and (high - low) * grid.s > _MIN_RELATIVE_SIDE * magnitude:
        inner = inner.round(decimals)
    return np.concatenate([[low], inner, [high]])


def _locate(X: Floats, grid: Grid, low: Floats, high: Floats) -> Ints:
    """Each row's cell indices, by comparison with the edges in the data's units.

    Scaling the rows first would round some values to the other side of an edge.
    """
    indices = []
    for values, least, greatest in zip(X.T, low, high, strict=True):
        inner_edges = _edges(grid, least, greatest)[1:-1]
        indices.append(inner_edges.searchsorted(values, side="right"))
    return np.column_stack(indices)


def _centres(grid: Grid, indices: Ints) -> Floats:
    """The centres in the cube of the cells with these indices."""
    return (grid.edge(indices) + grid.edge(indices + 1)) / 2
