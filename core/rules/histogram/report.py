"""A fitted histogram rule's true excess risk, cell by cell and on the parts of the near/far split.

A cell of the (x₁, x₂) plane costs a₊ where the rule says −1, and a₋ where it says +1. For d > 2 the
rule may say both above one such cell, and each cost is weighted by its share of the other axes. The
integrals a₊ and a₋ come from the distribution, and each is good to about 0.5%.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._errors import InputError
from ..._grid import Grid, plane_cells
from ...distributions.planar import PlanarDistribution, check_planar
from ...integrals.derived_tables import derived_table
from ...margins.split import transition_indices
from ..risk import check_dimension, is_positive
from ..votes import vote
from .cells import CellCounts
from .estimators import HistogramRule, TrainValidateHistogram, cells_of

FittedHistogram = HistogramRule | TrainValidateHistogram

_TIE_TOLERANCE = 1e-9
"""If a cell's two costs differ by less than this share of their sum, neither label is wrong."""


@dataclass(frozen=True, eq=False, repr=False)
class CellReport:
    """A fitted histogram's excess risk, and the cells that it comes from. See `cell_report`.

    Attributes
    ----------
    edges : the edges of the cells along either axis.
    table : a row for each cell (``i``, ``j``) of the plane. It has the counts ``positives`` and
        ``negatives``, the ``label``, whether that is ``wrong`` (the other label would cost less),
        and the ``cost``. For d > 2, the counts and the label are those of the cell at x₃ = … = 0,
        and the cost is that of all cells above (i, j), so the costs always sum to the excess risk.
    excess_risk : the approximation error plus the `estimation` error.
    approximation : the excess risk of the best labelling of the cells.
    is_weighted : whether the rule was fitted with weights. The counts are then sums of weights.
    """

    edges: Floats
    table: pd.DataFrame
    excess_risk: float
    approximation: float
    is_weighted: bool = False

    def __repr__(self) -> str:
        count = len(self.edges) - 1
        return (
            f"<CellReport of {count} × {count} cells, {self.table['wrong'].sum():,} wrong: "
            f"excess risk {self.excess_risk:.3g} = approximation {self.approximation:.3g} "
            f"+ estimation {self.estimation:.3g}>"
        )

    @property
    def estimation(self) -> float:
        """The part of the excess risk that comes from cells whose vote is wrong."""
        return max(0.0, self.excess_risk - self.approximation)


def cell_report(P: PlanarDistribution, rule: FittedHistogram) -> CellReport:
    """What each cell of a fitted histogram rule counted, predicts and costs.

    Parameters
    ----------
    P : the true distribution, which depends on (x₁, x₂) alone.
    rule : a fitted `HistogramRule` or `TrainValidateHistogram` of P's dimension.

    Returns
    -------
    A `CellReport`.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> P = MarginDistribution()
    >>> report = cell_report(P, HistogramRule(s=0.5).fit(*P.sample(200)))
    >>> len(report.table), bool(np.isclose(report.table["cost"].sum(), report.excess_risk))
    (16, True)
    """
    cells, share_negative = _cells_and_negative_shares(P, rule)
    grid = cells.grid
    _, positive, negative = cell_integrals(P, grid)
    cost = share_negative * positive + (1 - share_negative) * negative

    centres = np.zeros((len(cost), P.d))
    centres[:, 0], centres[:, 1] = plane_cells(grid).centre
    positives, negatives = cells.at(centres)
    label = vote(positives, negatives)
    if _never_positive(rule):  # Its one class was counted as +1.
        positives, negatives, label = negatives, positives, -label

    i, j = np.divmod(np.arange(len(cost)), grid.count)
    columns = {
        "i": i,
        "j": j,
        "positives": positives,
        "negatives": negatives,
        "label": label,
        "wrong": is_wrong(label, positive, negative),
        "cost": cost,
    }
    return CellReport(
        edges=grid.edges(),
        table=pd.DataFrame(columns, copy=False),
        excess_risk=float(cost.sum()),
        approximation=float(np.minimum(positive, negative).sum()),
        is_weighted=cells.is_weighted,
    )


def split_risks(
    P: PlanarDistribution, rule: FittedHistogram, radii: Iterable[float]
) -> pd.DataFrame:
    """A fitted histogram rule's excess risk on the cells near the boundary, and on those far off.

    Parameters
    ----------
    P : the true distribution, which depends on (x₁, x₂) alone.
    rule : a fitted `HistogramRule` or `TrainValidateHistogram` of P's dimension.
    radii : the values of r at which the cells are split, as in `near_far_split`.

    Returns
    -------
    A table with a row for each ``r``, and these columns.

    excess_risk, near, far, both, neither : the risk, and its part on each set of cells. A cell may
        be both near and far, so near + far − both + neither = excess_risk.
    near_approximation, far_approximation : the approximation error on the near and the far cells.
    far_disagreement : P_X(F_r ∩ {f ≠ f*}), the variance term in Lemma 3.4 of [BS].
    far_signal : the least mean |2η − 1| of a far cell, or NaN if none has mass.
    near_cells, far_cells, both_cells, neither_cells : the numbers of such cells in the plane.
    """
    cells, share_negative = _cells_and_negative_shares(P, rule)
    given = [
        _checks.number("r", r, low=0, ends="()")
        for r in _checks.nonempty_list("radii", radii, what="r above 0")
    ]
    mass, positive, negative = cell_integrals(P, cells.grid)
    cost = share_negative * positive + (1 - share_negative) * negative
    least_cost = np.minimum(positive, negative)
    # These two are only read on far cells, each of which touches one class at most.
    touches_plus, touches_minus = P.classes(plane_cells(cells.grid))
    disagreement = mass * (touches_plus * share_negative + touches_minus * (1 - share_negative))
    mean_signal = (positive + negative) / np.where(mass > 0, mass, np.nan)

    sorted_radii, ranks = np.unique(given, return_inverse=True)
    # For each cell, the index of the first radius at which it is near, and at which it is not far.
    first_near, first_not_far = transition_indices(P, cells.grid, sorted_radii)
    rows = []
    for r, rank in zip(given, ranks, strict=True):
        near = first_near <= rank
        far = first_not_far > rank
        both = near & far
        neither = ~near & ~far
        rows.append(
            {
                "r": r,
                "excess_risk": cost.sum(),
                "near": cost[near].sum(),
                "far": cost[far].sum(),
                "neither": cost[neither].sum(),
                "near_approximation": least_cost[near].sum(),
                "far_approximation": least_cost[far].sum(),
                "far_disagreement": disagreement[far].sum(),
                "near_cells": near.sum(),
                "far_cells": far.sum(),
                "both_cells": both.sum(),
                "neither_cells": neither.sum(),
                "both": cost[both].sum(),
                "far_signal": np.fmin.reduce(mean_signal[far], initial=np.nan),
            }
        )
    return pd.DataFrame(rows)


def is_wrong(label: Ints | int, positive: Floats, negative: Floats) -> Bools:
    """Whether the other label would cost less, in cells with the integrals a₊ and a₋."""
    return label * (positive - negative) < -_TIE_TOLERANCE * (positive + negative)


def _cells_and_negative_shares(
    P: PlanarDistribution, rule: FittedHistogram
) -> tuple[CellCounts, Floats]:
    """Check the arguments. Return the rule's cells, and the share of −1 above each planar cell."""
    check_planar(P)
    if not isinstance(rule, FittedHistogram):
        raise InputError(f"rule must be a HistogramRule or TrainValidateHistogram; got {rule!r}.")
    check_dimension(P, rule)
    cells = cells_of(rule)
    count = len(cells.grid.edges()) - 1  # This refuses a grid that is too fine to list.
    if _never_positive(rule):
        return cells, np.ones(count**2)
    shares = np.zeros((count, count))
    i, j, share = cells.negative_columns()
    shares[i, j] = share
    return cells, shares.ravel()


@derived_table(keep=1)
def cell_integrals(P: PlanarDistribution, grid: Grid) -> Floats:
    """Rows P_X, a₊ and a₋ of every planar cell. They stay while the sample or a radius changes."""
    return P.integrals(plane_cells(grid))


def _never_positive(rule: FittedHistogram) -> bool:
    """Whether the rule saw only a label such as 0. It has no other to predict, even on a tie."""
    return not is_positive(rule, rule.classes_).any()
