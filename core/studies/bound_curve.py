"""The bound of Theorem 3.5 in [BS] against n, beside the true risk that it bounds."""

import math
from collections.abc import Iterable
from functools import cache

import pandas as pd

from .. import _checks
from .._grid import Grid
from ..distributions.margin import MarginDistribution
from ..margins.constants import margin_constants
from ..rules.histogram.expected_risk import expected_risks, tables_for
from ..theory.bounds import HistogramBound

_LARGEST_N = 1e150
"""A vote's probability is computed from the square of a cell's mass. That mass can be as small as
1/n, and beyond this n its square comes close to underflow."""

_LARGEST_SIDE = 1.0
"""[BS] allows no larger one."""


def risks_under_bound(P: MarginDistribution, ns: Iterable[float], tau: float = 1.0) -> pd.DataFrame:
    """The histogram rule's risk bound at several sample sizes, with its expected excess risk.

    Parameters
    ----------
    P : a distribution with declared exponents.
    ns : the sample sizes. They may be floats of any size, since in high dimensions the theorem
        starts far beyond the 10¹⁵ points that `expected_excess_risk` takes.
    tau : the confidence parameter τ of the theorem, at least 1.

    Returns
    -------
    The table of `HistogramBound.against_n`, with two more columns. Both are NaN beyond n = 10¹⁵⁰.

    excess_risk : the expected excess risk at the best allowed s, or NaN where no s is allowed.
    excess_risk_at_s_n : the same at the side s_n of Theorem 3.6, capped at 1.
    """
    sizes = [
        _checks.number("n", n, low=1) for n in _checks.nonempty_list("ns", ns, what="sample size")
    ]
    table = HistogramBound(margin_constants(P), tau).against_n(sizes)

    @cache
    def risk(n: float, s: float) -> float:
        if math.isnan(s) or n > _LARGEST_N:
            return math.nan
        grids = [Grid(min(s, _LARGEST_SIDE))]
        whole_n = round(n)
        return expected_risks(P.d, float(whole_n), grids, tables_for(P, grids, whole_n))[0]

    return table.assign(
        excess_risk=[risk(n, s) for n, s in zip(sizes, table["best_s"], strict=True)],
        excess_risk_at_s_n=[risk(n, s) for n, s in zip(sizes, table["s_n"], strict=True)],
    )
