"""Cross-validation on the user's own splits of the rows."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator, check_cv

from .._arrays import Bools, Floats, Ints
from .._errors import InputError

Splits: TypeAlias = BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]


def are_splits(cv: object) -> bool:
    """Whether ``cv`` is a splitter or a list of splits, and not meant as a number of folds."""
    return not isinstance(cv, str) and (hasattr(cv, "split") or isinstance(cv, Iterable))


def listed_splits(cv: Splits, X: Floats, y: Any) -> list[tuple[Ints, Ints]]:
    """The indices of the training rows and of the held-out rows, for each split of ``cv``.

    A split may give its rows as indices or as a mask. Anything else is refused.
    """
    rows = np.arange(len(X))
    try:
        splits = [
            (rows[np.asarray(train)], rows[np.asarray(held_out)])
            for train, held_out in check_cv(cv).split(X, y)
        ]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(
            f"cv must give pairs of training and held-out rows among the {len(X)} rows of X: "
            f"{str(error).rstrip('.')}. For groups, pass list(splitter.split(X, y, groups))."
        ) from None
    parts = [part for split in splits for part in split]
    if not parts or any(part.ndim != 1 or len(part) == 0 for part in parts):
        raise InputError(
            "cv must give at least one split, with a list of rows in both parts. "
            "A generator is used up by one fit, so pass a list."
        )
    return splits


def on_kept_rows(splits: list[tuple[Ints, Ints]], is_kept: Bools) -> list[tuple[Ints, Ints]]:
    """The splits of the kept rows alone, numbered anew. A split that loses a whole part goes."""
    new_index = is_kept.cumsum() - 1
    kept_splits = [
        (new_index[train[is_kept[train]]], new_index[held_out[is_kept[held_out]]])
        for train, held_out in splits
        if is_kept[train].any() and is_kept[held_out].any()
    ]
    if not kept_splits:
        raise InputError(
            "cv must give at least one split with rows of positive weight in both parts."
        )
    return kept_splits


def as_folds(splits: list[tuple[Ints, Ints]], n: int) -> Ints | None:
    """The fold of each of n rows, if the splits are those of k-fold cross-validation, else None.

    They are if every row is held out once, and is trained on in all the other splits.
    """

    def is_partition(parts: Iterable[Ints]) -> bool:
        return bool((np.bincount(np.concatenate(list(parts)), minlength=n) == 1).all())

    held_out_parts = [held_out for _, held_out in splits]
    if not is_partition(held_out_parts) or not all(is_partition(split) for split in splits):
        return None
    fold_of_row = np.empty(n, np.int64)
    for fold, held_out in enumerate(held_out_parts):
        fold_of_row[held_out] = fold
    return fold_of_row
