"""Summaries of the rows of `figure3_study`: the mean penalties, and their trends in p and in n.

They accept a run that is not finished. What cannot be computed yet is NaN.
"""

import numpy as np
import pandas as pd

from .._columns import check_columns
from .._slopes import fit_line, fit_power

_DESIGN_COLUMNS = ["design", "noise"]


def figure3_means(rows: pd.DataFrame) -> pd.DataFrame:
    """The points of the figure: the mean selected penalty for each design, n and p.

    Parameters
    ----------
    rows : the rows of `figure3_study`.

    Returns
    -------
    A DataFrame with the columns design, noise, n, p, samples, penalty (the mean), its std_error,
    leaves (the mean), root_share (the fraction of trees pruned to their root), and log_p (the
    natural logarithm).
    """
    check_columns("rows", rows, [*_DESIGN_COLUMNS, "n", "p", "penalty", "leaves", "root"])
    means = rows.groupby([*_DESIGN_COLUMNS, "n", "p"], as_index=False).agg(
        samples=("penalty", "size"),
        penalty=("penalty", "mean"),
        std_error=("penalty", "sem"),
        leaves=("leaves", "mean"),
        root_share=("root", "mean"),
    )
    return means.assign(log_p=np.log(means["p"].astype(float)))


def figure3_lines(rows: pd.DataFrame) -> pd.DataFrame:
    """The least-squares line of the mean penalty on log p, for each design and n.

    Parameters
    ----------
    rows : the rows of `figure3_study`.

    Returns
    -------
    A DataFrame with the columns design, noise, n, intercept, slope, std_error (of the slope, from
    the errors of the means), r_squared, root_share, and the range of the fit, p_min and p_max.
    """
    lines = []
    for key, means in figure3_means(rows).groupby([*_DESIGN_COLUMNS, "n"]):
        log_p, penalty, errors = means[["log_p", "penalty", "std_error"]].to_numpy().T
        fit = fit_line(log_p, penalty, errors)
        r_squared = fit.slope**2 * log_p.var() / penalty.var() if np.ptp(penalty) > 0 else np.nan
        root_share = np.average(means["root_share"], weights=means["samples"])
        line = (fit.intercept, fit.slope, fit.std_error, r_squared)
        lines.append((*key, *line, root_share, means["p"].min(), means["p"].max()))
    line_columns = ["intercept", "slope", "std_error", "r_squared"]
    columns = [*_DESIGN_COLUMNS, "n", *line_columns, "root_share", "p_min", "p_max"]
    return pd.DataFrame(lines, columns=columns)


def figure3_decay(rows: pd.DataFrame) -> pd.DataFrame:
    """How the mean penalty falls with n, for each design: like n^(−exponent).

    The exponent is fitted at each p, and averaged. Under the margin assumption MA(2) of [GM], the
    penalty (3.4) has an exponent of nearly 1.

    Parameters
    ----------
    rows : the rows of `figure3_study`.

    Returns
    -------
    A DataFrame with the columns design, noise, exponent and std_error.
    """
    decays = []
    for key, means in figure3_means(rows).groupby(_DESIGN_COLUMNS):
        fits = [
            fit_power(at_p["n"], at_p["penalty"], errors=at_p["std_error"])
            for _, at_p in means[means["penalty"] > 0].groupby("p")
            if len(at_p) > 1
        ]
        exponent = std_error = np.nan
        if fits:  # They rest on different samples, so their errors are independent.
            exponent = -np.mean([fit.slope for fit in fits])
            std_error = np.linalg.norm([fit.std_error for fit in fits]) / len(fits)
        decays.append((*key, exponent, std_error))
    return pd.DataFrame(decays, columns=[*_DESIGN_COLUMNS, "exponent", "std_error"])
