"""Theorem 3.5 of [BS] against n, beside the true risk that it bounds."""

import math
from collections.abc import Iterable
from functools import cache

import pandas as pd

from .. import _checks
from .._grid import Grid
from ..distributions.margin import MarginDistribution
from ..margins.constants import margin_constants
from ..rules.histogram.expected_risk import expected_risks, listed, tables_for
from ..theory.bounds import HistogramBound

_LARGEST_N = 1e150
"""A vote's chance is computed from the square of a cell's mass. That mass can be as small as 1/n,
and beyond this n its square underflows."""


def risks_under_bound(P: MarginDistribution, ns: Iterable[float], tau: float = 1.0) -> pd.DataFrame:
    """`HistogramBound.against_n` for ``P`` at confidence ``tau``, with the true risks beside it.

    Two columns are added, both the histogram rule's expected excess risk. ``excess_risk`` is at
    the best allowed s, and NaN where no s is allowed. ``excess_risk_at_s_n`` is at Theorem 3.6's
    s_n, capped at 1.

    In high dimensions the theorem starts far beyond the 10¹⁵ points that `expected_excess_risk`
    takes, so the sizes ``ns`` may be floats of any size. Both risks are NaN beyond n = 10¹⁵⁰.
    """
    sizes = [_checks.number("n", n, 1) for n in listed("ns", ns, "sample size")]
    table = HistogramBound(margin_constants(P), tau).against_n(sizes)

    @cache
    def risk(n: float, s: float) -> float:
        if math.isnan(s) or n > _LARGEST_N:
            return math.nan
        grids, whole_n = [Grid(min(s, 1.0))], round(n)
        return expected_risks(P.d, float(whole_n), grids, tables_for(P, grids, whole_n))[0]

    return table.assign(
        excess_risk=list(map(risk, sizes, table["best_s"])),
        excess_risk_at_s_n=list(map(risk, sizes, table["s_n"])),
    )
