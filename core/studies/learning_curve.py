"""Exact learning curves of the rules that declare one, and the slopes of any curve."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from .._slopes import fit_power
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.methods import RULES


def exact_learning_curve(
    P: PlanarDistribution,
    ns: Iterable[int],
    s: float | str = "best",
    tau: float = 1.0,
    rule: str = "histogram",
    metric: str = "euclidean",
    among: Iterable[float] | None = None,
) -> pd.DataFrame:
    """A rule's expected excess risk at each of several sample sizes, with no sampling.

    Parameters
    ----------
    P : a planar distribution, such as a `MarginDistribution` or a `CustomDistribution`.
    ns : the sample sizes, from 1 to 10¹⁵.
    s : the histogram's cell side. It is a fixed number, "best", or "theorem" for the s_n of
        Theorem 3.6 in [BS], capped at 1. The best s is sought from 1 down to 0.02, or to
        n^(−1/d)/2 if that is less. Finer cells are nearly all empty, and tend to the rule that
        always says +1.
    tau : the confidence parameter τ ≥ 1 of the theorem's s.
    rule : the key of a record in `RULES` that has an exact curve: "histogram", "neighbours" or
        "window". The last two get their best k or h at each n.
    metric : the distance of the neighbours and the window, "euclidean" or "chebyshev".
    among : the only sides that ``s="best"`` tries.

    Returns
    -------
    A DataFrame with a row for each of ``ns``. For the histogram its columns are n, s and
    excess_risk, and a risk below 1e-12 is given as 0. For the neighbours and the window they are
    n, k or h, excess_risk, the ball's radius at the boundary, and approximation, which is the risk
    of that radius with infinitely many points.

    Where a risk cannot be computed it is NaN, and the column why_not gives the reason. The
    histogram's curve in the margin family never ends, and has no such column.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> curve = exact_learning_curve(MarginDistribution(), ns=np.logspace(2, 4, 3), s=0.5)
    >>> curve["n"].tolist(), curve["excess_risk"].is_monotonic_decreasing
    ([100, 1000, 10000], True)
    """
    check_planar(P)
    sizes = _checks.sample_sizes(ns)
    curves = {key: record.exact_curve for key, record in RULES.items() if record.exact_curve}
    _checks.one_of("rule", rule, curves)
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))
    _checks.number("tau", tau, low=1)
    curve = curves[rule]
    sets_cells = not isinstance(s, str) or s != "best" or among is not None
    if sets_cells and "s" not in curve.options:
        raise InputError(
            f"s and among set the histogram's cells, and rule={rule!r} has none. Leave them "
            "out, or call neighbour_risk or window_risk for a fixed k or h."
        )
    options = {"s": s, "tau": tau, "metric": metric, "among": among}
    return curve.compute(P, sizes, **{name: options[name] for name in curve.options})


def local_slopes(curve: pd.DataFrame) -> Floats:
    """The slope of a learning curve on logarithmic axes, between each row and the next.

    Parameters
    ----------
    curve : a table with the columns n and excess_risk.

    Returns
    -------
    −Δ log(excess_risk) / Δ log n, with one value fewer than the table has rows. A risk that falls
    like n^(−b) has the slope b. A slope is NaN if either of its risks is 0 or NaN.

    Examples
    --------
    >>> local_slopes(pd.DataFrame({"n": [1, 100], "excess_risk": [0.3, 0.03]})).round(3)
    array([0.5])
    """
    if not isinstance(curve, pd.DataFrame) or not {"n", "excess_risk"} <= set(curve.columns):
        got = list(curve.columns) if isinstance(curve, pd.DataFrame) else curve
        raise InputError(f"curve must be a table with the columns n and excess_risk; got {got!r}.")
    sizes = curve["n"].to_numpy(dtype=float)
    risks = curve["excess_risk"].to_numpy(dtype=float)
    if not np.diff(sizes).all():
        raise InputError(f"n must differ between neighbouring rows; got {curve['n'].tolist()}.")
    size_pairs = np.column_stack([sizes[:-1], sizes[1:]])
    risk_pairs = np.column_stack([risks[:-1], risks[1:]])
    return -fit_power(size_pairs, risk_pairs).slope
