"""The bound of Theorem 3.5 in [BS] against n, beside the quantile of the risk that it bounds."""

import math
from collections.abc import Iterable
from functools import cache

import pandas as pd

from .. import _checks
from .._grid import Grid
from ..distributions.margin import MarginDistribution
from ..margins.constants import margin_constants
from ..rules.histogram.expected_risk import expected_risks, tables_for
from ..rules.histogram.risk_distribution import SMALLEST_TAIL, quantiles_of
from ..rules.histogram.uncertain_cells import UncertainCells
from ..theory.bounds import HistogramBound

_LARGEST_N = 1e150
"""A vote's probability is computed from the square of a cell's mass. That mass can be as small as
1/n, and beyond this n its square comes close to underflow."""

_LARGEST_SIDE = 1.0
"""[BS] allows no larger one."""


def risks_under_bound(P: MarginDistribution, ns: Iterable[float], tau: float = 1.0) -> pd.DataFrame:
    """The histogram rule's risk bound at several sample sizes, with the true risks below it.

    The bound holds for a share 1 − 2·exp(−τ) of samples, so it bounds that quantile of the risk.

    Parameters
    ----------
    P : a distribution with declared exponents.
    ns : the sample sizes. They may be floats of any size, since in high dimensions the theorem
        starts far beyond the 10¹⁵ points that `expected_excess_risk` takes.
    tau : the confidence parameter τ of the theorem, at least 1.

    Returns
    -------
    The table of `HistogramBound.against_n`, with these further columns. The risks are NaN beyond
    n = 10¹⁵⁰.

    level : 1 − 2·exp(−τ).
    risk_quantile : that quantile of the excess risk at the best allowed s, as from
        `risk_quantiles`. It is NaN where no s is allowed, and for τ above 12.2, where it would take
        over a million samples.
    excess_risk : the expected excess risk at the same s.
    risk_quantile_at_s_n, excess_risk_at_s_n : both at the side s_n of Theorem 3.6, capped at 1.
    """
    sizes = [
        _checks.number("n", n, low=1) for n in _checks.nonempty_list("ns", ns, what="sample size")
    ]
    table = HistogramBound(margin_constants(P), tau).against_n(sizes)
    level = 1 - 2 * math.exp(-tau)

    @cache
    def mean_and_quantile(n: float, s: float) -> tuple[float, float]:
        if math.isnan(s) or n > _LARGEST_N:
            return math.nan, math.nan
        grid, whole_n = Grid(min(s, _LARGEST_SIDE)), round(n)
        (cell_table,) = tables_for(P, [grid], whole_n)
        (mean,) = expected_risks(P.d, float(whole_n), [grid], [cell_table])
        if level > 1 - SMALLEST_TAIL:
            return mean, math.nan
        cells = UncertainCells.of(cell_table, grid, P.d, float(whole_n))
        return mean, quantiles_of(cells, [level], seed=0)[0]

    table["level"] = level
    for side, suffix in (("best_s", ""), ("s_n", "_at_s_n")):
        risks = [mean_and_quantile(n, s) for n, s in zip(sizes, table[side], strict=True)]
        table[[f"excess_risk{suffix}", f"risk_quantile{suffix}"]] = risks
    return table
