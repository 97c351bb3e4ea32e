"""The pruned tree of a sample that is given as label counts on a grid."""

from typing import Self

import numpy as np

from ... import _checks
from ..._arrays import Floats
from ..grid_sample import GridSample
from .base import TreeClassifier
from .nodes import TreeNodes, kept_nodes, subtree


class GridTree(TreeClassifier):
    """The tree that ``PrunedTree(penalty)`` fits to the rounded points of a `GridSample`.

    Attributes
    ----------
    nodes_ : the pruned tree's `TreeNodes`.
    strengths_ : for each node, the least penalty that prunes its split away, or 0 at a leaf.
    """

    strengths_: Floats

    def __init__(self, penalty: float) -> None:
        self.penalty = penalty

    def fit(self, sample: GridSample) -> Self:
        """Grow as much of the tree as can outlast the penalty, and prune it."""
        penalty = _checks.number("penalty", self.penalty, low=0)
        grown, strengths = _grow(sample, penalty)
        is_split = strengths > penalty
        self.nodes_ = subtree(grown, is_split)
        self.strengths_ = np.where(is_split, strengths, 0)[kept_nodes(grown, is_split)]
        self.classes_ = np.array([-1, 1])
        self.n_features_in_ = 2
        return self


def fit_grid_tree(sample: GridSample, penalty: float) -> GridTree:
    """The tree of the sample, pruned at this price of one leaf."""
    return GridTree(penalty).fit(sample)


def _grow(sample: GridSample, penalty: float) -> tuple[TreeNodes, Floats]:
    """The tree before pruning, and the strength of each node's split (see `_pruning`)."""
    # Importing numba is slow, so it waits until first use.
    from . import _grid_growth, _node_table, _pruning

    cells, n = len(sample.centres), sample.n
    sums = np.zeros((cells + 1, cells + 1, len(_grid_growth.SUMS)), np.int64)
    _grid_growth.cumulate(*map(np.ascontiguousarray, (sample.positives, sample.negatives)), sums)

    most_nodes = 2 * min(n, cells**2)
    table = np.empty((most_nodes, len(_node_table.FIELDS)), np.int64)
    thresholds = np.empty(most_nodes)
    blocks = np.empty((most_nodes, 4), np.int64)
    node_count = _grid_growth.grow(sums, sample.centres, n * penalty, table, thresholds, blocks)

    strengths = np.empty(node_count)
    groups = np.empty((node_count, len(_pruning.GROUP_FIELDS)), np.int64)
    _pruning.find_strengths(table, node_count, strengths, groups)
    fields = table[:node_count].T
    nodes = TreeNodes(
        left=fields[_node_table.LEFT],
        column=fields[_node_table.COLUMN],
        threshold=thresholds[:node_count],
        negatives=fields[_node_table.SIZE] - fields[_node_table.POSITIVES],
        positives=fields[_node_table.POSITIVES],
        depth=fields[_node_table.DEPTH],
    )
    return nodes, strengths
