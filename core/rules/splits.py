"""Cross-validation on the user's own splits of the rows."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator, check_cv

from .._arrays import Floats, Ints
from .._errors import InputError

Splits: TypeAlias = BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]


def are_splits(cv: object) -> bool:
    """Whether ``cv`` is a splitter or a list of splits, and not meant as a number of folds."""
    return not isinstance(cv, str) and (hasattr(cv, "split") or isinstance(cv, Iterable))


def listed_splits(cv: Splits, X: Floats, y: Any) -> list[tuple[Ints, Ints]]:
    """The training and held-out rows of each split."""
    rows = np.arange(len(X))
    try:
        splits = [
            (rows[np.asarray(train)], rows[np.asarray(held)])
            for train, held in check_cv(cv).split(X, y)
        ]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(
            f"cv must give pairs of training and held-out rows among the {len(X)} rows of X: "
            f"{str(error).rstrip('.')}. For groups, pass list(splitter.split(X, y, groups))."
        ) from None
    if not splits or not all(part.ndim == 1 and len(part) for split in splits for part in split):
        raise InputError(
            "cv must give at least one split, with a list of rows in both parts. "
            "A generator is used up by one fit, so pass a list."
        )
    return splits


def as_folds(splits: list[tuple[Ints, Ints]], n: int) -> Ints | None:
    """Each row's fold, if every row is held out once and is trained on in all other splits."""

    def each_once(parts: Iterable[Ints]) -> bool:
        return bool((np.bincount(np.concatenate(list(parts)), minlength=n) == 1).all())

    if not (each_once(held for _, held in splits) and all(map(each_once, splits))):
        return None
    folds = np.empty(n, np.int64)
    for fold, (_, held) in enumerate(splits):
        folds[held] = fold
    return folds
