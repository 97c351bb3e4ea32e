"""The floor beside the exact risks of the histogram and the moving window, on the slalom family."""

from collections.abc import Iterable

import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.slalom import Slalom
from ..rules.histogram.slalom_risk import best_side, histogram_risk
from ..rules.plug_in.slalom_risk import window_risk_on_slalom
from ..theory.floor import slalom_floor


def slalom_risks(P: Slalom, ns: Iterable[int], *, average: bool = False) -> pd.DataFrame:
    """Expected excess risks of two rules on a slalom, with no sampling, and the floor under them.

    Parameters
    ----------
    P : the `Slalom`.
    ns : the sample sizes, each up to 10¹⁵.
    average : whether to average the risks over all choices of the islands' signs. No average is
        below the floor, whereas the risk on one member may be.

    Returns
    -------
    A table with a row for each n, and these columns.

    n, K : the sample size, and P's number of islands along an axis.
    floor : the lower bound on every rule's risk, averaged over the signs.
    histogram, s : the histogram rule's risk, at the cell side up to 2 that is best on average.
    window, h : the moving window's risk in the sup-norm, at the radius 3ρ. That is the gap between
        islands, and is not tuned.
    window_shores : the part of the window's risk that lies on the shores.
    window_empty : the part of that which comes from empty windows.

    Examples
    --------
    >>> risks = slalom_risks(Slalom(K=6), [2000], average=True)
    >>> bool(risks.histogram[0] >= risks.floor[0])
    True
    """
    if not isinstance(P, Slalom):
        raise InputError(f"P must be a Slalom; got {P!r}.")
    rows = []
    for n in _checks.sample_sizes(ns):
        s = best_side(P, n)
        window = window_risk_on_slalom(P, n, average=average)
        rows.append(
            {
                "n": n,
                "K": P.K,
                "floor": slalom_floor(P, n),
                "histogram": histogram_risk(P, n, s, average=average),
                "s": s,
                "window": window.total,
                "h": window.h,
                "window_shores": window.on_shores,
                "window_empty": window.from_empty_windows,
            }
        )
    return pd.DataFrame(rows)
