"""The tree's best penalty at each n, and the grid that it needs. See docs/methods.md."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..._arrays import Floats
from ..._checks import MAX_N
from ...distributions.counts import label_probabilities
from ...integrals.derived_tables import derived_table
from ...integrals.rectangles import Rectangles
from ...integrals.summed_area import ROUNDING, SummedAreaTable
from ..simulated_curve import DrawSample, SimulatedCurve, Tuning, grid_runs_out
from .grid_tree import GridTree, fit_grid_tree


class _Grid(NamedTuple):
    """The sizes that a grid serves, and the numbers of samples that are drawn on it."""

    enough_up_to: int
    largest_n: int
    tuning_samples: int
    averaged_samples: int


_GRIDS = {
    128: _Grid(enough_up_to=1000, largest_n=1000, tuning_samples=32, averaged_samples=32),
    256: _Grid(enough_up_to=30_000, largest_n=30_000, tuning_samples=16, averaged_samples=16),
    512: _Grid(enough_up_to=300_000, largest_n=MAX_N, tuning_samples=4, averaged_samples=12),
    1024: _Grid(enough_up_to=MAX_N, largest_n=MAX_N, tuning_samples=2, averaged_samples=6),
}
"""The grids, by their cells along a side.

Fewer thresholds give a tree less noise to fit, so even a grid that resolves the boundary lowers the
risk. Halving the cells' side was measured to raise it by about 5%. Up to ``enough_up_to``, that is
within the standard error. From there to ``largest_n``, a grid is used only if the risks have a
`_WIDE_SPREAD`, so that the time is better spent on more samples than on finer cells.
"""

_WIDE_SPREAD = 0.25
"""Risks whose standard deviation is this share of their mean give 12 samples an error of 7%."""

_NEGLIGIBLE_ROUNDING = 0.05
"""A finer grid is tried if `rounding_error` is over this share of the risk."""

_FINEST = max(_GRIDS)

_LEAF_PRICES = np.append(0, 2 ** np.arange(-2.25, 50, 0.5))
"""The values of n·penalty that are tried, in errors per leaf. They end above `MAX_N`/2, where only
the root is left. None but 0 is rational, so rounding error never decides whether a split stays."""

_FIRST_PRICE = 1.5
"""Lower prices keep splits that isolate single points. Those trees are large, and rarely the best,
so they are grown only if the risk is still falling here."""

_SMOOTHING = 1.2
"""The standard deviation, in steps of `_LEAF_PRICES`, of the Gaussian that smooths log mean risk.

A few samples' mean is jagged. By trial, this halves what the chosen penalty loses against the best.
"""

_HOPELESS_ROUNDING = 0.5
"""If the finest grid's error is over this share of the risk, the curve ends with no averaging."""

_LEAST_RATIO = 1.05
"""Doubling the cells' side multiplies the rounding error by 2^β. This is for β = 0.07."""


def tune(P: Any, n: int, draw: DrawSample) -> Tuning:
    """The penalty with the least mean risk, on the coarsest grid that is fine enough."""
    for cells, grid in _GRIDS.items():
        if n > grid.largest_n:
            continue
        penalty, risks = _best_penalty(P, n, draw, cells)
        risk, rounding = risks.mean(), rounding_error(P, cells)
        is_enough = n <= grid.enough_up_to or risks.std(ddof=1) >= _WIDE_SPREAD * risk
        if is_enough and rounding <= _NEGLIGIBLE_ROUNDING * risk:
            break
    if rounding > _HOPELESS_ROUNDING * risk:
        return Tuning(cells=cells, why_not=grid_runs_out(cells))
    return Tuning(parameters={"penalty": penalty}, cells=cells)


def _best_penalty(P: Any, n: int, draw: DrawSample, cells: int) -> tuple[float, Floats]:
    """The best penalty, and its risk on each sample, with `rounding_error` for the cut cells."""
    signal = _signal(P, cells)
    edges = np.linspace(-1, 1, cells + 1)
    table = SummedAreaTable.from_cells((edges, edges), signal[None])
    samples = [draw(index, cells) for index in range(_GRIDS[cells].tuning_samples)]
    best_agreement = np.abs(signal).sum()
    # A penalty of ½ leaves only the root, so none far above that is offered.
    prices = _LEAF_PRICES[: _LEAF_PRICES.searchsorted(n) + 2]
    for least_price in (_FIRST_PRICE, 0):
        penalties = prices[prices >= least_price] / n
        trees = (fit_grid_tree(sample, penalties[0]) for sample in samples)
        agreements = np.array([_agreement(tree, table, penalties) for tree in trees])
        risks = (best_agreement - agreements) / 2 + rounding_error(P, cells)
        log_means = np.log(risks.mean(axis=0).clip(min=ROUNDING))
        smoothed = gaussian_filter1d(log_means, sigma=_SMOOTHING, mode="nearest")
        ties = np.flatnonzero(smoothed == smoothed.min())
        if ties[0] > 0:
            break
    # Of several penalties that give the same trees, the middle one is the safest on a new sample.
    best = ties[len(ties) // 2]
    return float(penalties[best]), risks[:, best]


def _agreement(tree: GridTree, signal: SummedAreaTable, penalties: Floats) -> Floats:
    """∫ f·(2η − 1) dP_X for the subtree f at each penalty. The risk is (1 − this)/2."""
    nodes = tree.nodes_
    boxes, _ = Rectangles.under(*nodes.bounds(axes=2))
    as_leaf = nodes.label * signal.over(boxes)[0]
    splits = np.flatnonzero(~nodes.is_leaf)
    gains = as_leaf[nodes.left[splits]] + as_leaf[nodes.right[splits]] - as_leaf[splits]
    # A split adds its gain at each penalty that is below its strength.
    penalties_outlasted = np.searchsorted(penalties, tree.strengths_[splits])
    gains_by_strength = np.bincount(
        penalties_outlasted, weights=gains, minlength=len(penalties) + 1
    )
    return as_leaf[0] + gains_by_strength[::-1].cumsum()[::-1][1:]


def _signal(P: Any, cells: int) -> Floats:
    """The integral of (2η − 1) dP_X over each cell."""
    positive, negative = label_probabilities(P, cells)
    return positive - negative


def rounding_error(P: Any, cells: int) -> float:
    """The least excess risk of a rule that is constant on the cells, averaged over grid positions.

    The average matters. A boundary along a line of the grid has no such risk, but there rounding
    gives the tree the exact threshold, and its risk comes out too low by about as much.
    """
    errors = _kept_rounding_errors if isinstance(P, Hashable) else _rounding_errors
    return errors(P)[cells]


def _rounding_errors(P: Any) -> dict[int, float]:
    """`rounding_error` for each of `_GRIDS`.

    Blocks of 2, 4 and 8 of the finest cells, at every position, give what each coarser grid adds.
    These additions form a geometric series, whose earlier terms sum to the finest grid's own error.
    """
    signal = _signal(P, _FINEST)
    # Single precision is enough, since nothing is subtracted from these, and it is twice as quick.
    costs = np.array([signal, -signal], np.float32).clip(min=0)
    costs = np.pad(costs, [(0, 0), (7, 7), (7, 7)])  # A block of 8 may overhang the square by 7.
    added = {_FINEST: 0.0}
    for side in (2, 4, 8):
        half = side // 2
        costs = costs[:, half:] + costs[:, :-half]
        costs = costs[:, :, half:] + costs[:, :, :-half]
        added[_FINEST // side] = float(costs.min(axis=0).sum()) / side**2
    # The first addition is left out, as it depends on where the boundary lies within its cells.
    second, third = np.diff(list(added.values()))[1:]
    ratio = max(third / second, _LEAST_RATIO) if second > 0 else np.inf
    finest = float(second / (ratio * (ratio - 1)))
    return {cells: finest + more for cells, more in added.items()}


_kept_rounding_errors = derived_table(keep=16)(_rounding_errors)


def _repeats(cells: int) -> int:
    return _GRIDS[cells].averaged_samples


TREE_CURVE = SimulatedCurve(
    tune=tune,
    fit=fit_grid_tree,
    phrase="the tree",
    parameters=("penalty",),
    repeats=_repeats,
    rounding_error=rounding_error,
    max_cells=_FINEST,
)
