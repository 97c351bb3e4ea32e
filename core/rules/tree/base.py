"""What every tree classifier does once it has its nodes: predict, and print its rules."""

import html
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._arrays import Floats, Ints
from ..._boxes import LabelledBoxes
from ...distributions.base import IntegratesBoxes
from ..binary import BinaryClassifier
from .nodes import TreeNodes, leaf_boxes, leaves_of, row_count
from .printing import counted, rule_lines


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
        errors = counted(nodes.errors[nodes.is_leaf].sum(), "error")
        summary = f"{leaves}, {errors} on {counted(row_count(nodes), 'training row')}"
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
