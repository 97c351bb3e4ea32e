"""The histogram rule's excess risk where many points fall in uncertain cells, at a fixed cost.

Call it a flip when a cell casts its less likely vote. The risk is a constant plus the costs of the
flips. Cells of like cost are pooled, and a pool's flips are drawn as one binomial count, which has
the mean and the variance of their sum. That treats the cells as independent. Their counts add up to
n, however, which lowers the variance by a share that does not vanish as n grows. So the deviations
from the mean are scaled to the variance of the dependent cells. docs/methods.md has the equations.
"""

import math

import numpy as np

from ..._arrays import Floats
from ...theory.majority import chance_of_negative
from .uncertain_cells import UncertainCells

_POOL_RATIO = 1.1
"""The costs within a pool differ by at most this factor."""

_SMALL_COST = 0.01
"""Costs below this share of the standard deviation share a pool. Their sum is nearly normal, or
else too small to matter."""

_LEAST_CHANCE, _MOST_FLIPS = 1e-6, 1e6
"""A binomial count is at its Poisson limit below this chance, and at its normal limit above this
mean. Stopping there keeps the number of trials within an integer."""

_LOG_N_STEP = 0.05
"""For the central difference in log n. It is far above the 0.1% to which a chance is computed."""


def draw_pooled(cells: UncertainCells, repeats: int, rng: np.random.Generator) -> Floats:
    """Draw so many excess risks. There must be an uncertain cell that costs something."""
    usually_negative = cells.chance > 0.5
    chance = np.where(usually_negative, 1 - cells.chance, cells.chance)
    cost = np.where(usually_negative, -cells.cost, cells.cost)
    usual_risk = cells.risk_if_all_positive + np.sum((cells.count * cells.cost)[usually_negative])
    mean_cost = cells.count * chance * cost
    mean_square = mean_cost * cost
    variance = float(np.sum(mean_square * (1 - chance)))

    size = np.log(np.maximum(np.abs(cost) / (_SMALL_COST * math.sqrt(variance)), 1))
    pool = 2 * np.ceil(size / math.log(_POOL_RATIO)).astype(np.int64) + (cost < 0)
    sums = np.array([np.bincount(pool, w) for w in (mean_cost, mean_square, mean_square * chance)])
    pool_mean, pool_square, weighted_chance = sums[:, sums[1] > 0]
    flips = np.minimum(pool_mean**2 / pool_square, _MOST_FLIPS)
    trials = np.rint(flips / np.maximum(weighted_chance / pool_square, _LEAST_CHANCE)).clip(min=1)
    flip_cost = np.sign(pool_mean) * np.sqrt(pool_square / flips)

    deviation, has_flip = np.zeros(repeats), np.zeros(repeats, dtype=bool)
    for pool_trials, mean_flips, each_costs in zip(trials, flips, flip_cost, strict=True):
        count = rng.binomial(int(pool_trials), mean_flips / pool_trials, size=repeats)
        deviation += each_costs * (count - mean_flips)
        has_flip |= count > 0
    drawn_variance = np.sum(pool_square * (1 - flips / trials))
    scale = math.sqrt(max(variance + _covariance(cells), 0) / drawn_variance)
    # Scaling must not move the risk of a sample with no flip, which may be exactly 0.
    return usual_risk + np.where(has_flip, mean_cost.sum() + scale * deviation, 0)


def _covariance(cells: UncertainCells) -> float:
    """The sum of the covariances of the cells' costs, over all ordered pairs of different cells.

    To first order that of a pair is −u·u′/n, where u is the derivative of a cell's mean cost with
    respect to log n.
    """
    more, fewer = (
        chance_of_negative(cells.n, cells.mass * math.exp(step), cells.mean_label)
        for step in (_LOG_N_STEP, -_LOG_N_STEP)
    )
    slope = cells.cost * (more - fewer) / (2 * _LOG_N_STEP)
    return float(np.sum(cells.count * slope * slope) - np.sum(cells.count * slope) ** 2) / cells.n
