"""The tree of a given depth with the fewest training errors, found by ``pycontree``."""

import warnings
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ... import _checks
from ..._arrays import Bools, Floats
from ._midpoint import midpoint
from .base import TreeClassifier
from .nodes import TreeNodes

OPTIMAL_TREE_HINT = 'Optimal trees need pycontree. In a clone, run: pip install ".[optimal]"'
MAX_DEPTH = 6

_MAX_ROWS = 2**22
"""Up to here float32 holds every rank, and the midpoint of any two."""


def optimal_tree_available() -> bool:
    """Whether `OptimalTree` can be fitted here. If not, `OPTIMAL_TREE_HINT` says what to do."""
    return find_spec("pycontree") is not None


class OptimalTree(TreeClassifier):
    """The empirical risk minimiser among the trees of depth at most ``max_depth``.

    Thresholds and labels follow `PrunedTree`, and so do ``nodes_``, ``n_leaves_`` and
    ``variables_``. Of several optimal trees the solver returns any one, not the smallest.

    The time rises steeply with the depth, and the solver holds Python's global lock throughout.
    A search that needs more than ``time_limit`` seconds raises TimeoutError.

    Parameters
    ----------
    max_depth : the most splits from the root to a leaf, from 0 to 6.
    time_limit : the seconds that the search may take.
    """

    def __init__(self, max_depth: int = 2, *, time_limit: float = 60.0) -> None:
        self.max_depth = max_depth
        self.time_limit = time_limit

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Search all the trees."""
        depth = _checks.integer("max_depth", self.max_depth, 0, MAX_DEPTH)
        time_limit = _checks.number("time_limit", self.time_limit, 0, ends="()")
        if not optimal_tree_available():
            raise ImportError(OPTIMAL_TREE_HINT)
        points, positive = self._training_data(X, y)
        _checks.integer("The number of rows", len(points), 1, _MAX_ROWS)
        # The solver rounds to float32 and merges close values. Ranks come through unharmed.
        ranks = np.column_stack([np.unique(x, return_inverse=True)[1] * 1.0 for x in points.T])
        splittable = depth > 0 and ranks.any() and 0 < positive.sum() < len(positive)
        solution = _solve(ranks, positive, depth, time_limit) if splittable else None
        self.nodes_ = _read_nodes(solution, points, ranks, positive)
        return self


def _solve(ranks: Floats, positive: Bools, depth: int, time_limit: float) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*invalid escape sequence")  # In its own source.
        from pycontree.ccontree import Config, solve

    config = Config()
    config.max_depth, config.complexity_cost, config.max_gap, config.max_gap_decay = depth, 0, 0, 0
    config.use_upper_bound, config.sort_gini, config.verbose = True, True, False
    solution = solve(ranks, positive.astype(np.intc), config, time_limit)
    if not config.is_within_time_limit():
        raise TimeoutError(
            f"No tree of depth {depth} was proved optimal within time_limit = {time_limit:g} s. "
            "Lower the depth, or the number of rows or columns."
        )
    return solution


def _read_nodes(solution: Any, X: Floats, ranks: Floats, positive: Bools) -> TreeNodes:
    """Replay the solver's splits on the sample, leaving out those that do nothing."""
    pending = [(solution, np.arange(len(X)), 0)]
    records = []
    for node, rows, depth in pending:
        positives = int(positive[rows].sum())
        split = (-1, -1, np.nan)
        while node is not None and node.is_branching_node() and 0 < positives < len(rows):
            column = node.get_split_feature()
            right = ranks[rows, column] > node.get_split_threshold()
            if right.all() or not right.any():
                node = node.get_right() if right.all() else node.get_left()
                continue
            low, high = X[rows[~right], column].max(), X[rows[right], column].min()
            split = (len(pending), column, midpoint(low, high))
            pending.append((node.get_left(), rows[~right], depth + 1))
            pending.append((node.get_right(), rows[right], depth + 1))
            break
        records.append((*split, len(rows) - positives, positives, depth))
    return TreeNodes(*(np.array(field) for field in zip(*records, strict=True)))
