"""What every tree does once it has its nodes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._arrays import Floats, Ints
from ..binary import BinaryClassifier
from .nodes import TreeNodes, leaves_of


class TreeClassifier(BinaryClassifier):
    """Base class. ``fit`` sets ``nodes_``."""

    nodes_: TreeNodes

    @property
    def n_leaves_(self) -> int:
        return (len(self.nodes_) + 1) // 2

    @property
    def variables_(self) -> Ints:
        """The columns that the tree splits on, in rising order, counted from 0."""
        return np.unique(self.nodes_.column[~self.nodes_.is_leaf])

    def apply(self, X: ArrayLike) -> Ints:
        """The index in ``nodes_`` of the leaf that each row reaches."""
        points = self._query_points(X)
        return leaves_of(self.nodes_, points)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The majority label of each row's leaf."""
        leaves = self.apply(X)
        return self._labels((self.nodes_.label > 0)[leaves])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of each of ``classes_`` among the training rows in each row's leaf."""
        leaves = self.apply(X)
        return self._shares(self.nodes_.positives, self.nodes_.negatives)[leaves]
