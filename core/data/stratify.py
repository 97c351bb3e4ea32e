"""Random splits of a sample that keep the proportions of its two classes."""

import numpy as np

from .._arrays import Bools, Ints


def stratified_test_rows(signs: Ints, share: float, seed: int) -> Bools:
    """Which rows to hold out: about this ``share`` of each class, given the labels ±1.

    Unlike scikit-learn's split, this puts at least one row of each class in both parts.
    """
    is_test = np.zeros(len(signs), bool)
    for rows in _shuffled_classes(signs, seed):
        count = min(max(round(share * len(rows)), 1), len(rows) - 1)
        is_test[rows[:count]] = True
    return is_test


def stratified_folds(signs: Ints, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """The (training, held-out) rows of up to ``count`` folds, given the labels ±1.

    Each class is assigned to the folds in turn, starting from the first. So two classes of equal
    size are equal in every fold. scikit-learn evens out the folds' sizes instead. A fold with more
    of one class then leaves more of the other to train on, and a single leaf can be wrong on two
    held-out rows in three.
    """
    folds = np.empty(len(signs), np.int64)
    for rows in _shuffled_classes(signs, seed):
        folds[rows] = np.arange(len(rows)) % count
    return [
        (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        for fold in range(folds.max() + 1)
    ]


def stratified_order(signs: Ints, seed: int) -> Ints:
    """The rows in a random order whose every start, from two rows on, has both classes in share."""
    position = np.empty(len(signs))
    for rows in _shuffled_classes(signs, seed):
        position[rows] = np.arange(len(rows)) / len(rows)
    return np.argsort(position, kind="stable")


def _shuffled_classes(signs: Ints, seed: int) -> list[Ints]:
    """The rows of each class, in random order."""
    order = np.random.default_rng(seed).permutation(len(signs))
    return [order[signs[order] == sign] for sign in (-1, 1)]
