"""The histogram rule's excess risk as a random variable: draws of it, and its quantiles.

The rule sees only the label counts in its cells, so no coordinates are drawn and nothing is fitted.
`uncertain_cells` finds the cells whose vote varies. `exact_draws` draws their counts, unless both
the cells and the points in them are many, in which case `large_sample_draws` takes over.
"""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ... import _checks
from ..._arrays import Floats
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.planar import PlanarDistribution, check_planar
from ...theory.majority import SMALLEST_RISK
from .cell_table import CellTable
from .exact_draws import draw_by_cell, draw_by_point
from .expected_risk import cell_types, tables_for
from .large_sample_draws import draw_pooled
from .report import cell_integrals
from .uncertain_cells import UncertainCells

_MAX_N = 10**9
_MAX_REPEATS = 10**6

_MAX_LISTED_GROUPS = 2**16
"""Up to this many groups of cells, each cell of the plane is integrated, as for a fitted rule. A
finer grid takes the weighted table of the expected risk."""

_EXACT_DRAWS, _EXACT_DRAWS_FOR_QUANTILES = 1000, 150
"""A sample is drawn exactly if that takes at most this many counts or points. A thousand samples
then take up to about 0.07 s, or 0.01 s for quantiles, which are wanted at many n."""

_LARGE_N = 10**6
"""Above this n the grid alone decides whether samples are exact. Otherwise a larger n, with fewer
uncertain cells, could return to the exact method and take longer."""

_MAX_DRAWS, _MAX_DRAWS_FOR_QUANTILES = 5 * 10**8, 2 * 10**6
"""The most counts or points for one n and s. They take about half a minute, and 0.2 s."""

_BATCH_DRAWS = 2**14
"""Samples are drawn in batches of about this many counts or points, which fit the cache."""

_MIN_REPEATS, _SAMPLES_BEYOND = 1000, 10
"""A quantile is taken from at least 1,000 samples, and from enough to put ten beyond it."""

SMALLEST_TAIL = 1e-5
"""The least share of samples that may lie beyond a quantile. It takes a million samples."""


def sample_risks(
    P: PlanarDistribution, n: int, s: float, repeats: int = 1000, seed: int = 0
) -> Floats:
    """The histogram rule's true excess risk on each of many independent samples of n points.

    Only the label counts in the cells are drawn, so the cost does not grow with n. The risks have
    the distribution of those of `HistogramRule` fitted on ``P.sample(n)``, but a seed does not give
    the same samples. A large-sample approximation with the same mean and variance is drawn instead
    if over 1,000 points fall in over 500 cells with an uncertain vote, or if n is above 10⁶ and
    the grid has over 500 cells.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, in up to 100 dimensions.
    n : the sample size, up to 10⁹.
    s : the side of a cell, up to 2.
    repeats : the number of samples, up to 10⁶. A call that would take over about half a minute is
        refused at once, which cannot happen with 500,000 samples or fewer.
    seed : the same seed gives the same risks.

    Returns
    -------
    An array of ``repeats`` excess risks, each to 0.5%. A risk below 1e-12 is given as 0.

    Examples
    --------
    >>> from core import MarginDistribution, expected_excess_risk
    >>> P = MarginDistribution()
    >>> risks = sample_risks(P, n=500, s=0.25, repeats=1000, seed=0)
    >>> risks.shape, round(float(risks.mean()) / expected_excess_risk(P, n=500, s=0.25), 1)
    ((1000,), 1.0)
    """
    check_planar(P)
    _checks.integer("d", P.d, low=2, high=_checks.MAX_D)
    n = _checks.integer("n", n, low=1, high=_MAX_N)
    repeats = _checks.integer("repeats", repeats, low=1, high=_MAX_REPEATS)
    seed = _checks.integer("seed", seed, low=0)
    grid = Grid(s)
    if grid.count**2 * len(cell_types(grid, P.d)) <= _MAX_LISTED_GROUPS:
        mass, positive, negative = cell_integrals(P, grid)
        table = CellTable(np.ones(len(mass)), mass, positive, negative, is_draft=False)
    else:
        (table,) = tables_for(P, [grid], n)
    cells = UncertainCells.of(table, grid, P.d, n)
    may_be_exact = n <= _LARGE_N or 2 * grid.count**P.d <= _EXACT_DRAWS
    return _draw(cells, repeats, seed, exact_draws=_EXACT_DRAWS if may_be_exact else 0)


def risk_quantiles(
    P: PlanarDistribution,
    curve: pd.DataFrame,
    levels: Iterable[float] = (0.05, 0.95),
    seed: int = 0,
) -> Floats:
    """Quantiles of the histogram rule's excess risk over samples, along a learning curve.

    Each comes from 1,000 samples, or from as many as put ten beyond it. For speed, the large-sample
    approximation of `sample_risks` starts much sooner. At the default levels a row takes about
    10 ms, and a quantile is good to about a tenth of the risk's standard deviation.

    Parameters
    ----------
    P : a distribution that depends on (x₁, x₂) alone, in up to 100 dimensions.
    curve : a table with the columns n (up to 10¹⁵) and s, as from `exact_learning_curve`.
    levels : the shares of samples at or below each quantile, from 0.00001 to 0.99999.
    seed : the same seed gives the same quantiles.

    Returns
    -------
    An array with a row for each level, and a column for each row of ``curve``. It is NaN where s
    is NaN. A quantile below 1e-12 is given as 0.

    Examples
    --------
    >>> from core import MarginDistribution, exact_learning_curve
    >>> P = MarginDistribution()
    >>> curve = exact_learning_curve(P, ns=[10**3, 10**6, 10**9])
    >>> low, high = risk_quantiles(P, curve, levels=[0.05, 0.95])
    >>> curve["excess_risk"].between(low, high).tolist()
    [True, True, True]
    """
    check_planar(P)
    if not isinstance(curve, pd.DataFrame) or not {"n", "s"} <= set(curve.columns):
        got = list(curve.columns) if isinstance(curve, pd.DataFrame) else curve
        raise InputError(f"curve must be a table with the columns n and s; got {got!r}.")
    shares = [
        _checks.number("level", level, low=SMALLEST_TAIL, high=1 - SMALLEST_TAIL)
        for level in _checks.nonempty_list("levels", levels, what="level between 0 and 1")
    ]
    seed = _checks.integer("seed", seed, low=0)
    quantiles = np.full((len(shares), len(curve)), np.nan)
    for row, (size, s) in enumerate(zip(curve["n"], curve["s"], strict=True)):
        if not pd.isna(s):
            n, grid = _checks.sample_size(size), Grid(s)
            (table,) = tables_for(P, [grid], n)
            quantiles[:, row] = quantiles_of(UncertainCells.of(table, grid, P.d, n), shares, seed)
    return quantiles


def quantiles_of(cells: UncertainCells, levels: list[float], seed: int) -> Floats:
    """For each level, the least risk that at least this share of the drawn samples stay within."""
    tail = min(min(levels), 1 - max(levels))
    repeats = max(_MIN_REPEATS, math.ceil(_SAMPLES_BEYOND / tail))
    exact_draws = min(_EXACT_DRAWS_FOR_QUANTILES, _MAX_DRAWS_FOR_QUANTILES // repeats)
    risks = _draw(cells, repeats, seed, exact_draws=exact_draws)
    return np.quantile(risks, levels, method="inverted_cdf")


def _draw(cells: UncertainCells, repeats: int, seed: int, *, exact_draws: int) -> Floats:
    """Draw by the cheaper exact method, unless a sample would take more than ``exact_draws``."""
    rng = np.random.default_rng(seed)
    can_list = cells.n <= _checks.MAX_N and np.allclose(cells.count, np.rint(cells.count))
    counts = 2 * cells.count.sum() if can_list else math.inf
    points = cells.n * cells.total_mass
    draws = min(counts, points)
    if np.sum(cells.count * np.abs(cells.cost)) < SMALLEST_RISK:
        risks = np.full(repeats, cells.risk_if_all_positive)
    elif draws > exact_draws:
        risks = draw_pooled(cells, repeats, rng)
    elif repeats * draws > _MAX_DRAWS:
        raise InputError(
            f"Each sample takes about {draws:,.0f} random draws here, so {repeats:,} samples would "
            f"take too long. Use at most {_MAX_DRAWS // draws:,.0f} repeats in one call."
        )
    else:
        draw = draw_by_cell if counts <= points else draw_by_point
        batch = math.ceil(_BATCH_DRAWS / max(draws, 1))
        sizes = np.diff([*range(0, repeats, batch), repeats])
        risks = np.concatenate([draw(cells, size, rng) for size in sizes])
    return np.where(risks < SMALLEST_RISK, 0, risks)
