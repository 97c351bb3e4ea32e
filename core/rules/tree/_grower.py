"""One sample, sorted once, from which the whole tree and every fold's tree are grown."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import numpy as np

from ..._arrays import Bools, Floats, Ints
from . import _growth, _pruning, _search, _wide
from ._table import COLUMN, DEPTH, FIELDS, LEFT, POSITIVES, SIZE
from .nodes import TreeNodes

_NO_FOLD = -1


class Grower:
    """Owns the kernels' memory: about 16 bytes for each value of X, and 200 for each row."""

    def __init__(self, X: Floats, positive: Bools, gini: bool, max_depth: int) -> None:
        n, p = X.shape
        self._values = np.require(X.T, requirements=["C", "A", "W"])
        self._positive = np.array(positive)
        self._entries = np.empty((p, n), np.uint32)
        self._tied = np.empty(p, np.bool_)
        _growth.encode(self._values, self._order(), self._positive, self._entries, self._tied)
        self._gini, self._max_depth = gini, max_depth
        self._make_room()

    def _make_room(self) -> None:
        """Everything that growing a tree writes to."""
        (p, n), gini, max_depth = self._entries.shape, self._gini, self._max_depth
        self._table = np.empty((2 * n, len(FIELDS)), np.int64)
        self._thresholds, self._strengths = np.empty(2 * n), np.empty(2 * n)
        self._links = np.empty((2 * n, len(_pruning.LINKS)), np.int64)
        wide = gini and _wide.suits(n, p) and not self._tied.any()
        self._grow_tree = self._by_ranks(max_depth) if wide else self._by_scans(gini, max_depth)

    def whole_tree(self) -> tuple[TreeNodes, Floats]:
        """The tree grown on every row, and the strength of each node's split."""
        count = self._grow(np.zeros(len(self._positive), np.int64), _NO_FOLD)
        table = self._table[:count].T
        nodes = TreeNodes(
            left=table[LEFT].copy(),
            column=table[COLUMN].copy(),
            threshold=np.where(table[LEFT] < 0, np.nan, self._thresholds[:count]),
            negatives=table[SIZE] - table[POSITIVES],
            positives=table[POSITIVES].copy(),
            depth=table[DEPTH].copy(),
        )
        return nodes, self._strengths[:count].copy()

    def held_out_errors(self, folds: Ints, penalties: Floats, threads: int) -> Ints:
        """Errors on each fold of the tree grown without it, summed, for penalties from ∞ down."""
        every = range(folds.max() + 1)
        if threads == 1:
            return self._errors_on(every, folds, penalties)

        def share(first: int) -> Ints:
            twin = copy(self)
            twin._make_room()
            return twin._errors_on(every[first::threads], folds, penalties)

        with ThreadPoolExecutor(threads) as pool:
            return np.asarray(sum(pool.map(share, every[:threads])))

    def _errors_on(self, chosen: range, folds: Ints, penalties: Floats) -> Ints:
        changes = np.zeros(len(penalties) + 1, np.int64)
        sample = self._values, self._positive, folds
        walkers = np.empty((len(folds), 2), np.uint32)
        tree = self._table, self._thresholds, self._strengths
        for fold in chosen:
            tallies = np.zeros((self._grow(folds, fold), 2), np.int64)
            _pruning.score_fold(*sample, fold, *tree, penalties, tallies, walkers, changes)
        return changes[:-1].cumsum()

    def _order(self) -> Ints:
        """Each column's rows by value. Sorting keys that hold the row beats `argsort` threefold."""
        if len(self._positive) > 256:
            return self._values.argsort(axis=1).astype(np.int64, copy=False)
        keys = np.empty(self._values.shape, np.int64)
        _growth.sort_keys(self._values.view(np.int64), keys)
        keys.sort(axis=1)
        keys &= 255
        return keys

    def _grow(self, folds: Ints, held_out: int) -> int:
        count = self._grow_tree(folds, held_out)
        _pruning.find_strengths(self._table, count, self._strengths, self._links)
        return count

    def _by_scans(self, gini: bool, max_depth: int) -> Callable[[Ints, int], int]:
        p, n = self._entries.shape
        sample = self._values, self._entries, self._tied
        rest = (
            *(gini, max_depth, self._table, self._thresholds),
            np.empty((p, n), np.uint32),
            np.empty(n, np.uint32),
            np.zeros(2 * n, np.uint8),
            np.empty(n + 2, np.int64),
            np.empty(n // _search.BLOCK + 1, np.int64),
            np.empty(_search.SMALL_NODE),
        )
        return lambda folds, held_out: _growth.grow(*sample, folds, held_out, *rest)

    def _by_ranks(self, max_depth: int) -> Callable[[Ints, int], int]:
        p, n = self._entries.shape
        padded = p + -p % _wide.LANES
        ranks, below = np.zeros((n + 1, padded), np.uint8), np.zeros((2, n, padded), np.uint8)
        _wide.count_sample(self._entries, below, ranks)
        sample, tree = (self._values, self._entries), (max_depth, self._table, self._thresholds)
        work = (
            np.empty(n, np.int64),
            np.empty(n + 2, np.int64),
            np.empty((2, 2, n + 3), np.uint8),
            np.empty((2, 2), np.int64),
            np.empty(padded, np.float32),
        )
        return lambda folds, held_out: _wide.grow(
            *sample, folds, held_out, *tree, ranks, below.copy(), *work
        )
