"""The histogram rule on data with units: each feature's training range becomes [−1, 1]."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Floats, Ints
from .._grid import Grid
from ..classifiers.histogram.partitioning import PartitioningRule
from ..classifiers.histogram.rules import HistogramRule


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
        grid = Grid(self.s)
        share = (grid.edge(np.arange(grid.count + 1)) + 1) / 2
        return {
            name: low * (1 - share) + high * share if high > low else np.array([low, high])
            for name, low, high in zip(self.features, self.low, self.high, strict=True)
        }

    @property
    def cells(self) -> pd.DataFrame:
        """The occupied cells. ``cell`` holds an index into `edges` for each feature."""
        counts = self.rule._cells
        return pd.DataFrame(
            {
                "cell": list(map(tuple, counts.indices().tolist())),
                "negatives": counts.negatives,
                "positives": counts.positives,
                "sign": np.where(counts.positives >= counts.negatives, 1, -1),
            }
        )

    def predict(self, X: ArrayLike) -> Ints:
        """±1 for each row. A value beyond the training range goes to the nearest cell."""
        points = _checks.points(X, len(self.features))
        return self.rule.predict(_into_cube(points, self.low, self.high))


def fit_scaled_histogram(
    X: Floats, signs: Ints, features: tuple[str, ...], s: float | None, seed: int
) -> ScaledHistogram:
    """Fit with the given cell side, or with the one that `PartitioningRule` cross-validates."""
    low, high = X.min(axis=0), X.max(axis=0)
    scaled = _into_cube(X, low, high)
    if s is None:
        s = PartitioningRule(random_state=seed).fit(scaled, signs).s_
    return ScaledHistogram(features, low, high, HistogramRule(s).fit(scaled, signs))


def _into_cube(X: Floats, low: Floats, high: Floats) -> Floats:
    return 2 * (np.clip(X, low, high) - low) / np.where(high > low, high - low, 1) - 1
