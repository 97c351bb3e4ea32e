"""The tree of a given depth with the fewest training errors, found exactly by ``pycontree``."""

import warnings
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ._midpoint import midpoint
from .base import TreeClassifier
from .nodes import TreeNodes

OPTIMAL_TREE_HINT = 'Optimal trees need pycontree. In a clone, run: pip install ".[optimal]"'
MAX_DEPTH = 6

_MAX_ROWS = 2**22
"""The solver works in float32, which up to here holds every rank and the midpoint of any two."""


def optimal_tree_available() -> bool:
    """Whether `OptimalTree` can be fitted here. If not, `OPTIMAL_TREE_HINT` says what to do."""
    return find_spec("pycontree") is not None


class OptimalTree(TreeClassifier):
    """The empirical risk minimiser among the trees of depth at most ``max_depth``.

    Thresholds and labels are chosen as in `PrunedTree`. Of several optimal trees the solver returns
    any one, which need not be the smallest. The time rises steeply with the depth, and the solver
    holds Python's global lock throughout.

    Parameters
    ----------
    max_depth : the most splits from the root to a leaf, from 0 to 6.
    time_limit : the seconds that the search may take. A longer search raises TimeoutError.

    Attributes
    ----------
    nodes_, n_leaves_, variables_ : the tree's `TreeNodes`, size and split columns.
    feature_importances_ : each column's share of the tree's fall in Gini impurity.
    """

    def __init__(self, max_depth: int = 2, *, time_limit: float = 60.0) -> None:
        self.max_depth = max_depth
        self.time_limit = time_limit

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the tree with the fewest errors on X, of shape (n, p), and its n labels y."""
        depth = _checks.integer("max_depth", self.max_depth, low=0, high=MAX_DEPTH)
        time_limit = _checks.number("time_limit", self.time_limit, low=0, ends="()")
        if not optimal_tree_available():
            raise ImportError(OPTIMAL_TREE_HINT)
        points, positive = self._training_data(X, y)
        _checks.integer("The number of rows", len(points), low=1, high=_MAX_ROWS)
        # The solver rounds to float32 and merges close values, so it is given their ranks.
        column_ranks = [np.unique(values, return_inverse=True)[1] for values in points.T]
        ranks = np.column_stack(column_ranks).astype(np.float64)
        can_split = depth > 0 and ranks.any() and 0 < positive.sum() < len(positive)
        solution = _solve(ranks, positive, depth, time_limit) if can_split else None
        self.nodes_ = _read_nodes(solution, points, ranks, positive)
        return self


def _solve(ranks: Floats, positive: Bools, depth: int, time_limit: float) -> Any:
    """The root node of the solver's optimal tree."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*invalid escape sequence")  # In its own source.
        from pycontree.ccontree import Config, solve

    config = Config()
    config.max_depth = depth
    config.complexity_cost = 0  # Leaves are free.
    config.max_gap = 0  # Only a proven optimum is accepted.
    config.max_gap_decay = 0
    config.use_upper_bound = True
    config.sort_gini = True
    config.verbose = False
    solution = solve(ranks, positive.astype(np.intc), config, time_limit)
    if not config.is_within_time_limit():
        raise TimeoutError(
            f"No tree of depth {depth} was proved optimal within time_limit = {time_limit:g} s. "
            "Lower the depth, or the number of rows or columns."
        )
    return solution


def _read_nodes(solution: Any, X: Floats, ranks: Floats, positive: Bools) -> TreeNodes:
    """Apply the solver's tree to the sample, breadth first, with thresholds in the units of X.

    A ``solution`` of None gives a single leaf. Splits of pure nodes are left out.
    """
    queue = [(solution, np.arange(len(X)), 0)]
    records = []
    for solver_node, rows, depth in queue:  # The queue grows as it is read.
        positives = int(positive[rows].sum())
        record = {
            "left": -1,
            "column": -1,
            "threshold": np.nan,
            "negatives": len(rows) - positives,
            "positives": positives,
            "depth": depth,
        }
        split = _dividing_split(solver_node, ranks, rows) if 0 < positives < len(rows) else None
        if split is not None:
            column = split.get_split_feature()
            goes_right = ranks[rows, column] > split.get_split_threshold()
            left_rows, right_rows = rows[~goes_right], rows[goes_right]
            threshold = midpoint(X[left_rows, column].max(), X[right_rows, column].min())
            record.update(left=len(queue), column=column, threshold=threshold)
            queue.append((split.get_left(), left_rows, depth + 1))
            queue.append((split.get_right(), right_rows, depth + 1))
        records.append(record)
    fields = {name: np.array([record[name] for record in records]) for name in records[0]}
    return TreeNodes(**fields, is_weighted=False)


def _dividing_split(solver_node: Any, ranks: Floats, rows: Ints) -> Any:
    """The first node from ``solver_node`` down that sends some ``rows`` each way, or None."""
    while solver_node is not None and solver_node.is_branching_node():
        column = solver_node.get_split_feature()
        goes_right = ranks[rows, column] > solver_node.get_split_threshold()
        if goes_right.any() and not goes_right.all():
            return solver_node
        solver_node = solver_node.get_right() if goes_right.all() else solver_node.get_left()
    return None
