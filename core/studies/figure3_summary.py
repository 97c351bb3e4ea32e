"""Summaries of Figure 3's rows. They take a run that is not finished: what is unknown is NaN."""

import numpy as np
import pandas as pd

from .._columns import check_columns
from .._slopes import fit_line, fit_power

_DESIGN = ["design", "noise"]


def figure3_means(rows: pd.DataFrame) -> pd.DataFrame:
    """The points of the figure.

    Columns: design, noise, n, p, samples, penalty (the mean), std_error, leaves (the mean),
    root_share, and log_p (the natural logarithm).
    """
    check_columns("rows", rows, [*_DESIGN, "n", "p", "penalty", "leaves", "root"])
    means = rows.groupby([*_DESIGN, "n", "p"], as_index=False).agg(
        samples=("penalty", "size"),
        penalty=("penalty", "mean"),
        std_error=("penalty", "sem"),
        leaves=("leaves", "mean"),
        root_share=("root", "mean"),
    )
    return means.assign(log_p=np.log(means["p"].astype(float)))


def figure3_lines(rows: pd.DataFrame) -> pd.DataFrame:
    """The least-squares line of mean penalty on log p, for each design and n.

    Columns: design, noise, n, intercept, slope, std_error (of the slope, from the errors of the
    means), r_squared, and root_share.
    """
    lines = []
    for key, points in figure3_means(rows).groupby([*_DESIGN, "n"]):
        x, y, errors = points[["log_p", "penalty", "std_error"]].to_numpy().T
        slope, intercept, error = fit_line(x, y, errors)
        r_squared = slope**2 * x.var() / y.var() if np.ptp(y) > 0 else np.nan
        roots = np.average(points["root_share"], weights=points["samples"])
        lines.append((*key, intercept, slope, error, r_squared, roots))
    columns = [*_DESIGN, "n", "intercept", "slope", "std_error", "r_squared", "root_share"]
    return pd.DataFrame(lines, columns=columns)


def figure3_decay(rows: pd.DataFrame) -> pd.DataFrame:
    """How the mean penalty falls with n: like n^(−exponent). Under MA(2), (3.4) has nearly 1.

    Columns: design, noise, exponent, std_error. The exponent is fitted at each p and averaged.
    """
    decays = []
    for key, points in figure3_means(rows).groupby(_DESIGN):
        slopes = []
        for _, at_p in points[points["penalty"] > 0].groupby("p"):
            n, mean, errors = at_p[["n", "penalty", "std_error"]].to_numpy().T
            if len(n) > 1:
                slopes.append(fit_power(n, mean, errors))
        slope, _, error = np.array(slopes or [fit_line([], [])]).T
        decays.append((*key, -slope.mean(), np.linalg.norm(error) / len(error)))
    return pd.DataFrame(decays, columns=[*_DESIGN, "exponent", "std_error"])
