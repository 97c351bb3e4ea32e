"""A fitted histogram rule, cell by cell and on the two parts of the near/far split."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ... import _checks
from ..._arrays import Floats
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution, check_planar
from ...margins.split import turning_radii
from ..fitted import cells_of
from ..risk import check_dimension, is_positive
from ..votes import vote
from .cell_table import plane_cells
from .cells import CellCounts
from .estimators import HistogramRule, TrainValidateHistogram
from .expected_risk import listed

FittedHistogram = HistogramRule | TrainValidateHistogram


@dataclass(frozen=True, eq=False)
class CellReport:
    """Excess risk = approximation + estimation, and the cells that it comes from.

    ``edges`` are those of the cells along either axis.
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
        """The part of the excess risk that comes from cells whose vote is wrong."""
        return max(0.0, self.excess_risk - self.approximation)


def _columns(P: PlanarDistribution, rule: FittedHistogram) -> tuple[CellCounts, Floats]:
    """The rule's cells, and for each cell of the plane the share above it that predicts −1."""
    check_planar(P)
    if not isinstance(rule, FittedHistogram):
        raise InputError(f"rule must be a HistogramRule or TrainValidateHistogram; got {rule!r}.")
    check_dimension(P, rule)
    cells = cells_of(rule)
    share = np.zeros((len(cells.grid.edges()) - 1,) * 2)
    i, j, where_negative = cells.negative_columns()
    share[i, j] = where_negative
    return cells, np.maximum(share.ravel(), _never_positive(rule))


@lru_cache(maxsize=1)
def _cell_integrals(P: PlanarDistribution, grid: Grid) -> Floats:
    """They stay the same while the sample or the radius changes."""
    return P.integrals(plane_cells(grid))


def _never_positive(rule: FittedHistogram) -> bool:
    """Whether the rule saw only a label such as 0. It has no other to predict, even on a tie."""
    return not is_positive(rule, rule.classes_).any()


def cell_report(P: PlanarDistribution, rule: FittedHistogram) -> CellReport:
    """What each cell of the fitted histogram ``rule`` saw, says and costs under ``P``."""
    cells, share = _columns(P, rule)
    plane = plane_cells(cells.grid)
    _, positive, negative = _cell_integrals(P, cells.grid)
    centres = np.zeros((len(share), P.d))
    centres[:, 0], centres[:, 1] = plane.centre
    positives, negatives = cells.at(centres)
    label = vote(positives, negatives)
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
        },
        copy=False,
    )
    approximation = float(np.minimum(positive, negative).sum())
    return CellReport(cells.grid.edges(), table, float(cost.sum()), approximation)


def split_risks(
    P: PlanarDistribution, rule: FittedHistogram, radii: Iterable[float]
) -> pd.DataFrame:
    """The fitted histogram ``rule``'s excess risk under ``P`` on the parts of the split.

    There is a row for each r of ``radii``. Columns: r; excess_risk and its parts near, far, both
    and neither, with near + far − both + neither = excess_risk; near_approximation and
    far_approximation; far_disagreement, which is P_X(F_r ∩ {f ≠ f*}), the variance in Lemma 3.4;
    far_signal, the least mean |2η − 1| of a far cell (NaN if none has mass); and the numbers of
    cells near_cells, far_cells, both_cells and neither_cells in the plane.
    """
    cells, share = _columns(P, rule)
    given = [_checks.number("r", r, 0, ends="()") for r in listed("radii", radii, "r above 0")]
    plane = plane_cells(cells.grid)
    mass, positive, negative = _cell_integrals(P, cells.grid)
    cost, least = share * positive + (1 - share) * negative, np.minimum(positive, negative)
    plus, minus = P.classes(plane)  # A far cell touches one class at most.
    disagreement = mass * (plus * share + minus * (1 - share))
    signal = (positive + negative) / np.where(mass > 0, mass, np.nan)
    rising, places = np.unique(given, return_inverse=True)
    near_from, far_until = turning_radii(P, cells.grid, rising)
    rows = []
    for r, place in zip(given, places, strict=True):
        near, far = near_from <= place, far_until > place
        both, neither = near & far, ~near & ~far
        rows.append(
            {
                "r": r,
                "excess_risk": cost.sum(),
                "near": cost[near].sum(),
                "far": cost[far].sum(),
                "neither": cost[neither].sum(),
                "near_approximation": least[near].sum(),
                "far_approximation": least[far].sum(),
                "far_disagreement": disagreement[far].sum(),
                "near_cells": near.sum(),
                "far_cells": far.sum(),
                "both_cells": both.sum(),
                "neither_cells": neither.sum(),
                "both": cost[both].sum(),
                "far_signal": np.fmin.reduce(signal[far], initial=np.nan),
            }
        )
    return pd.DataFrame(rows)
