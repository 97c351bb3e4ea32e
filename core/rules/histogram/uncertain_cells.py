"""The cells whose vote differs from sample to sample, in groups of equal cells.

The excess risk of the histogram rule is a constant, plus a₊ − a₋ for each of these cells that says
−1. The coordinates 3 to d carry no information, so the cells above one cell of the plane are equal,
apart from those that a wall cuts off. A group may therefore hold any number of cells.
"""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Floats
from ..._grid import Grid
from ...theory.majority import SMALLEST_RISK, chance_of_negative, mean_labels
from .cell_table import CellTable
from .expected_risk import cell_types

_SMALLEST_SHARE = 1e-200
"""A smaller share of a column is raised to this, so that the number of cells stays finite. Such a
cell is empty either way."""


@dataclass(frozen=True, eq=False, kw_only=True)
class UncertainCells:
    """Groups of equal cells, for samples of ``n`` points. Each array has one entry for each group.

    A vote that goes one way but for a probability of `SMALLEST_RISK` counts as certain.
    """

    n: float
    count: Floats  # The number of cells in the group. It need not be whole in a weighted table.
    mass: Floats  # P_X of one cell.
    mean_label: Floats  # The mean of the labels in it.
    cost: Floats  # a₊ − a₋ of one cell: what the risk gains if it says −1 and not +1.
    chance: Floats  # The probability that it says −1.
    risk_if_all_positive: float  # The excess risk if every uncertain cell says +1.

    @classmethod
    def of(cls, table: CellTable, grid: Grid, d: int, n: float) -> "UncertainCells":
        """From a table of the grid's cells in the plane, for n points in d dimensions."""
        # These arrays have the shape (types of cell, rows of the table).
        share_of_one, share_of_all = np.array(cell_types(grid, d)).T[:, :, None]
        share_of_one = np.maximum(share_of_one, _SMALLEST_SHARE)
        columns = share_of_all * table.weight
        signal = table.positive - table.negative
        mass = share_of_one * table.mass
        mean_label = np.broadcast_to(mean_labels(signal, table.mass), mass.shape)
        chance = chance_of_negative(n, mass.ravel(), mean_label.ravel()).reshape(mass.shape)
        surely_negative = chance > 1 - SMALLEST_RISK
        uncertain = (chance >= SMALLEST_RISK) & ~surely_negative
        column_cost = np.where(surely_negative, table.positive, table.negative)
        return cls(
            n=n,
            count=(columns / share_of_one)[uncertain],
            mass=mass[uncertain],
            mean_label=mean_label[uncertain],
            cost=(share_of_one * signal)[uncertain],
            chance=chance[uncertain],
            risk_if_all_positive=float(np.sum(columns * column_cost)),
        )

    @property
    def total_mass(self) -> float:
        """The probability that a point falls in one of these cells."""
        return float(np.sum(self.count * self.mass))
