"""The one vote that every rule takes. A tie, and so an empty cell, says +1: [BS] (1)."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Bools, Ints


def plus_wins(positives: ArrayLike, negatives: ArrayLike = 0) -> Bools:
    """Where +1 wins, given the weight of each label, or one score that is positive for +1."""
    return np.greater_equal(positives, negatives)


def vote(positives: ArrayLike, negatives: ArrayLike = 0) -> Ints:
    """`plus_wins` as ±1."""
    return np.where(plus_wins(positives, negatives), 1, -1)
