"""Drive the tree kernels: sort a sample once, then grow its whole tree and each fold's tree."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import numpy as np

from ..._arrays import Bools, Floats, Ints
from . import _growth, _prediction, _pruning, _rank_counts, _search, _weighted_growth, _wide_growth
from ._node_table import COLUMN, DEPTH, FIELDS, LEFT, POSITIVES, SIZE
from ._sorting import sorted_entries
from .nodes import TreeNodes

_NO_FOLD = -1
"""Holding out this fold leaves every row to train on."""

GrowthKernel = Callable[[Ints, int], int]
"""Takes each row's fold and the fold to leave out, grows a tree, and returns its node count."""


class Grower:
    """A sorted sample, with the memory that the kernels need, since they cannot allocate.

    That is about 16 bytes for each value of X, and 200 for each row.

    Parameters
    ----------
    X : finite features, with shape (n, p).
    positive : whether each row's label is +1.
    weights : each row's weight, a positive integer. The nodes count these.
    gini : whether splits are chosen by Gini impurity, and not by misclassification.
    max_depth : the depth at which nodes are no longer split.
    """

    def __init__(
        self, X: Floats, positive: Bools, weights: Ints, *, gini: bool, max_depth: int
    ) -> None:
        self._values = np.require(X.T, requirements=["C_CONTIGUOUS", "ALIGNED", "WRITEABLE"])
        self._positive = np.array(positive)
        self._weights = weights
        self._entries, self._has_ties = sorted_entries(self._values, self._positive)
        self._gini = gini
        self._max_depth = max_depth
        self._allocate()

    def whole_tree(self) -> tuple[TreeNodes, Floats]:
        """The tree grown on every row, and the strength of each node's split (see `_pruning`)."""
        one_fold = np.zeros(len(self._positive), np.int64)
        node_count = self._grow(one_fold, held_out=_NO_FOLD)
        fields = self._table[:node_count].T
        nodes = TreeNodes(
            left=fields[LEFT].copy(),
            column=fields[COLUMN].copy(),
            threshold=np.where(fields[LEFT] < 0, np.nan, self._thresholds[:node_count]),
            negatives=fields[SIZE] - fields[POSITIVES],
            positives=fields[POSITIVES].copy(),
            depth=fields[DEPTH].copy(),
        )
        return nodes, self._strengths[:node_count].copy()

    def held_out_errors(self, folds: Ints, penalties: Floats, threads: int) -> Ints:
        """For each penalty, the errors on each fold of the tree grown without it, summed.

        ``folds`` gives each row's fold, counted from 0. ``penalties`` must fall from ∞.
        """
        all_folds = range(folds.max() + 1)
        if threads == 1:
            return self._errors_on(all_folds, folds, penalties)

        def errors_in_thread(thread: int) -> Ints:
            worker = copy(self)  # It shares the sorted sample, which no kernel writes to.
            worker._allocate()
            return worker._errors_on(all_folds[thread::threads], folds, penalties)

        with ThreadPoolExecutor(threads) as pool:
            return np.asarray(sum(pool.map(errors_in_thread, all_folds[:threads])))

    def _allocate(self) -> None:
        """Allocate everything that growing a tree writes to, and choose the growth kernel."""
        p, n = self._entries.shape
        most_nodes = 2 * n
        self._table = np.empty((most_nodes, len(FIELDS)), np.int64)
        self._thresholds = np.empty(most_nodes)
        self._strengths = np.empty(most_nodes)
        self._groups = np.empty((most_nodes, len(_pruning.GROUP_FIELDS)), np.int64)
        is_wide = self._gini and _wide_growth.is_suitable(n, p) and not self._has_ties.any()
        if self._weights.max() > 1:
            self._growth_kernel = self._weighted_kernel()
        else:
            self._growth_kernel = self._wide_kernel() if is_wide else self._general_kernel()

    def _grow(self, folds: Ints, held_out: int) -> int:
        """Grow a tree without one fold, find its strengths, and return its number of nodes."""
        node_count = self._growth_kernel(folds, held_out)
        _pruning.find_strengths(self._table, node_count, self._strengths, self._groups)
        return node_count

    def _errors_on(self, chosen_folds: range, folds: Ints, penalties: Floats) -> Ints:
        """As `held_out_errors`, summed over the chosen folds only."""
        error_changes = np.zeros(len(penalties) + 1, np.int64)
        queue = np.empty((len(folds), 2), np.uint32)
        sample = self._values, self._positive, self._weights, folds
        tree = self._table, self._thresholds, self._strengths
        for fold in chosen_folds:
            node_count = self._grow(folds, held_out=fold)
            label_counts = np.zeros((node_count, 2), np.int64)
            _prediction.add_fold_errors(
                *sample, fold, *tree, penalties, label_counts, queue, error_changes
            )
        return error_changes[:-1].cumsum()

    # The closures below must not refer to self. The reference cycle would keep these large
    # arrays alive until the next garbage collection.

    def _general_kernel(self) -> GrowthKernel:
        """`_growth.grow`, bound to this sample and to new work space."""
        n = len(self._positive)
        sample = self._values, self._entries, self._has_ties
        settings = self._gini, self._max_depth
        tree = self._table, self._thresholds
        block_positives = np.empty(n // _search.BLOCK_SIZE + 1, np.int64)
        size_weights = np.empty(_search.SMALL_NODE)
        work_space = *self._partitioning_space(), block_positives, size_weights

        def grow(folds: Ints, held_out: int) -> int:
            return _growth.grow(*sample, folds, held_out, *settings, *tree, *work_space)

        return grow

    def _weighted_kernel(self) -> GrowthKernel:
        """`_weighted_growth.grow`, bound to this sample and to new work space."""
        sample = self._values, self._entries, self._weights
        settings = self._gini, self._max_depth
        tree = self._table, self._thresholds
        stops = np.empty(len(self._table), np.int64)
        work_space = *self._partitioning_space(), stops

        def grow(folds: Ints, held_out: int) -> int:
            return _weighted_growth.grow(*sample, folds, held_out, *settings, *tree, *work_space)

        return grow

    def _partitioning_space(self) -> tuple[np.ndarray, ...]:
        """The work space that the two kernels above have in common."""
        p, n = self._entries.shape
        columns = np.empty((p, n), np.uint32)
        buffer = np.empty(n, np.uint32)
        is_marked = np.zeros(2 * n, np.uint8)
        stack = np.empty(n + 2, np.int64)
        return columns, buffer, is_marked, stack

    def _wide_kernel(self) -> GrowthKernel:
        """`_wide_growth.grow`, bound to this sample and to new work space."""
        p, n = self._entries.shape
        padded_columns = p + -p % _rank_counts.SIMD_WIDTH
        ranks = np.zeros((n + 1, padded_columns), np.uint8)
        preceding = np.zeros((2, n, padded_columns), np.uint8)
        _rank_counts.count_whole_sample(self._entries, preceding, ranks)

        sample = self._values, self._entries
        max_depth = self._max_depth
        tree = self._table, self._thresholds
        node_of_row = np.empty(n, np.int64)
        stack = np.empty(n + 2, np.int64)
        child_rows = np.empty((2, 2, n + _rank_counts.UNROLL - 1), np.uint8)
        child_counts = np.empty((2, 2), np.int64)
        column_scores = np.empty(padded_columns, np.float32)
        work_space = node_of_row, stack, child_rows, child_counts, column_scores

        def grow(folds: Ints, held_out: int) -> int:
            return _wide_growth.grow(
                *sample, folds, held_out, max_depth, *tree, ranks, preceding.copy(), *work_space
            )

        return grow
