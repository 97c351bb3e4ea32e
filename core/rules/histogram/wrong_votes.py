"""Each cell's exact chance of voting wrongly, over all samples of n points."""

import numpy as np
import pandas as pd

from ... import _checks
from ..._grid import Grid, plane_cells
from ...distributions.planar import PlanarDistribution, check_planar
from ...theory.majority import SMALLEST_RISK, chance_of_negative, mean_labels
from .report import cell_integrals, is_wrong


def wrong_vote_chances(P: PlanarDistribution, n: int, s: float) -> pd.DataFrame:
    """For each cell of the histogram rule, the share of samples in which its vote is wrong.

    A vote is wrong if the other label would cost less. Empty and tied cells say +1. Nothing is
    sampled. For d > 2 the cells are those at x₃ = … = 0, as in `cell_report`.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, in up to 100 dimensions.
    n : the sample size, up to 10¹⁵.
    s : the side of a cell, from 0.0004 to 2.

    Returns
    -------
    A table with a row for each cell, in the order of `cell_report`, and these columns.

    x1, x2 : the cell's lower left corner.
    expected_points : the mean number of points in it.
    mean_label : the mean of their labels, which is that of 2η − 1.
    chance : the probability of a wrong vote. One below 1e-12 is given as 0.

    Examples
    --------
    With one point and clean labels, a cell of class −1 is wrong unless the point falls in it.

    >>> from core import Line, MarginDistribution
    >>> P = MarginDistribution(Line(slope=0, offset=0), gamma=0, contrast=1)
    >>> wrong_vote_chances(P, n=1, s=1)["chance"].round(3).tolist()
    [0.75, 0.0, 0.75, 0.0]
    """
    check_planar(P)
    _checks.integer("d", P.d, low=2, high=_checks.MAX_D)
    n = _checks.sample_size(n)
    grid = Grid(s)
    column_mass, positive, negative = cell_integrals(P, grid)
    (side_at_zero,) = np.diff(grid.edges())[grid.locate(np.zeros(1))]
    mass = column_mass * (side_at_zero / 2) ** (P.d - 2)
    mean_label = mean_labels(positive - negative, column_mass)
    says_minus = chance_of_negative(n, mass, mean_label)
    chance = says_minus * is_wrong(-1, positive, negative)
    chance += (1 - says_minus) * is_wrong(+1, positive, negative)
    cells = plane_cells(grid)
    columns = {
        "x1": cells.left,
        "x2": cells.bottom,
        "expected_points": n * mass,
        "mean_label": mean_label,
        "chance": np.where(chance < SMALLEST_RISK, 0, chance),
    }
    return pd.DataFrame(columns)
