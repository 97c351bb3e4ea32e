"""A fitted histogram rule, cell by cell and on the two parts of the near/far split."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._arrays import Floats
from ..classifiers.histogram.cells import CellCounts
from ..classifiers.histogram.rules import HistogramRule, TrainValidateHistogram
from ..distributions.margin import MarginDistribution, check_distribution
from .cell_table import plane_cells
from .expected import listed
from .risk import _is_positive, check_dimension
from .split import near_far_split

FittedHistogram = HistogramRule | TrainValidateHistogram


@dataclass(frozen=True, eq=False)
class CellReport:
    """Excess risk = approximation + estimation, and the cells that it comes from.

    ``table`` has a row for each cell (i, j) of the plane: its counts ``positives`` and
    ``negatives``, its ``label``, whether that is ``wrong`` (the other label would cost less),
    and its ``cost``. For d > 2, counts and labels are those of the cell at x₃ = … = 0, and the
    cost is that of the whole column above (i, j), so costs always sum to the excess risk.
    """

    edges: Floats
    table: pd.DataFrame
    excess_risk: float
    approximation: float

    @property
    def estimation(self) -> float:
        return max(0.0, self.excess_risk - self.approximation)


def _columns(P: MarginDistribution, rule: FittedHistogram) -> tuple[CellCounts, Floats]:
    """The rule's cells, and for each cell of the plane the share above it that predicts −1."""
    check_distribution(P)
    if not isinstance(rule, FittedHistogram):
        raise ValueError(f"rule must be a HistogramRule or TrainValidateHistogram; got {rule!r}.")
    check_dimension(P, rule)
    cells = rule._cells
    share = np.zeros((len(cells.grid.edges()) - 1,) * 2)
    i, j, where_negative = cells.negative_columns()
    share[i, j] = where_negative
    return cells, np.maximum(share.ravel(), _never_positive(rule))


def _never_positive(rule: FittedHistogram) -> bool:
    """Whether the rule saw only a label such as 0. It has no other to predict, even on a tie."""
    return not _is_positive(rule, rule.classes_).any()


def cell_report(P: MarginDistribution, rule: FittedHistogram) -> CellReport:
    """What each cell of a fitted histogram rule saw, says and costs."""
    cells, share = _columns(P, rule)
    plane = plane_cells(cells.grid)
    _, positive, negative = P.integrals(plane)
    positives, negatives = cells.at(np.pad(np.column_stack(plane.centre), ((0, 0), (0, P.d - 2))))
    label = np.where(positives >= negatives, 1, -1)
    if _never_positive(rule):
        positives, negatives, label = negatives, positives, -label
    i, j = np.divmod(np.arange(len(share)), cells.grid.count)
    cost = share * positive + (1 - share) * negative
    table = pd.DataFrame(
        {
            "i": i,
            "j": j,
            "positives": positives,
            "negatives": negatives,
            "label": label,
            "wrong": label * (positive - negative) < -1e-9 * (positive + negative),
            "cost": cost,
        }
    )
    approximation = float(np.minimum(positive, negative).sum())
    return CellReport(cells.grid.edges(), table, float(cost.sum()), approximation)


def split_risks(
    P: MarginDistribution, rule: FittedHistogram, radii: Iterable[float]
) -> pd.DataFrame:
    """A fitted histogram rule's excess risk on the parts of the split, for each r.

    Columns: r; excess_risk and its parts near, far and neither; near_approximation and
    far_approximation; far_disagreement, which is P_X(F_r ∩ {f ≠ f*}), the variance in Lemma 3.4;
    and the numbers of cells near_cells, far_cells, both_cells and neither_cells in the plane.
    """
    cells, share = _columns(P, rule)
    plane = plane_cells(cells.grid)
    mass, positive, negative = P.integrals(plane)
    cost, least = share * positive + (1 - share) * negative, np.minimum(positive, negative)
    disagreement = mass * np.where(P.boundary.g(*plane.centre) > 0, share, 1 - share)
    rows = []
    for r in listed("radii", radii, "r above 0"):
        split = near_far_split(P, cells.grid.s, r)
        near, far = split.near.ravel(), split.far.ravel()
        rows.append(
            {
                "r": split.r,
                "excess_risk": cost.sum(),
                "near": cost[near].sum(),
                "far": cost[far].sum(),
                "neither": cost[~near & ~far].sum(),
                "near_approximation": least[near].sum(),
                "far_approximation": least[far].sum(),
                "far_disagreement": disagreement[far].sum(),
                "near_cells": near.sum(),
                "far_cells": far.sum(),
                "both_cells": (near & far).sum(),
                "neither_cells": (~near & ~far).sum(),
            }
        )
    return pd.DataFrame(rows)
