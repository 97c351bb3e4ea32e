"""What every tree classifier does once it has its nodes: predict, and print its rules."""

import html
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from ..._arrays import Floats, Ints
from ..._boxes import LabelledBoxes
from ...distributions.base import IntegratesBoxes
from ..binary import BinaryClassifier
from .nodes import TreeNodes, gini_importances, leaf_boxes, leaves_of, total_weight
from .printing import amount, counted, rule_lines


class TreeClassifier(BinaryClassifier):
    """Base class of the trees. A subclass's ``fit`` sets ``nodes_``.

    ``print(tree)`` and a notebook show a fitted tree's rules. ``repr(tree)`` stays the constructor
    call, as scikit-learn expects of an estimator inside a pipeline or a search.
    """

    nodes_: TreeNodes

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return (len(self.nodes_) + 1) // 2

    @property
    def variables_(self) -> Ints:
        """The columns that the tree splits on, in rising order, counted from 0."""
        return np.unique(self.nodes_.column[~self.nodes_.is_leaf])

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the fall in Gini impurity, as in scikit-learn's trees.

        Only the splits in ``nodes_`` count. A tree without any gives zeros.
        """
        check_is_fitted(self)
        return gini_importances(self.nodes_, self.n_features_in_)

    def apply(self, X: ArrayLike) -> Ints:
        """The index in ``nodes_`` of the leaf that each row of X reaches."""
        points = self._query_points(X)
        return leaves_of(self.nodes_, points)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The majority label of the leaf that each row of X reaches."""
        leaves = self.apply(X)
        return self._labels((self.nodes_.label > 0)[leaves])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row of X, the share of each of ``classes_`` among its leaf's training rows."""
        leaves = self.apply(X)
        return self._shares(self.nodes_.positives, self.nodes_.negatives)[leaves]

    def _as_boxes(self, P: IntegratesBoxes) -> LabelledBoxes:
        """The leaves, for exact integration. They do not depend on ``P``."""
        return leaf_boxes(self.nodes_, self.n_features_in_)

    def __str__(self) -> str:
        if not hasattr(self, "nodes_"):
            return repr(self)
        nodes = self.nodes_
        leaves = counted(self.n_leaves_, "leaf", "leaves")
        errors, total = nodes.errors[nodes.is_leaf].sum(), total_weight(nodes)
        if nodes.is_weighted:
            summary = f"{leaves}, wrong on {amount(errors)} of {amount(total)} by weight"
        else:
            summary = f"{leaves}, {counted(errors, 'error')} on {counted(total, 'training row')}"
        rules = rule_lines(
            nodes,
            features=getattr(self, "feature_names_in_", None),
            classes=self._labels(np.array([False, True])).tolist(),
        )
        return "\n".join([repr(self), summary, *rules])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """What a notebook shows: the rules once fitted, and until then scikit-learn's diagram."""
        if not hasattr(self, "nodes_"):
            return super()._repr_mimebundle_(**options)
        text = str(self)
        return {"text/plain": text, "text/html": f"<pre>{html.escape(text)}</pre>"}
