"""A fitted tree, node by node."""

import reprlib

import numpy as np
import pandas as pd

from ..._arrays import Floats
from ..._errors import InputError
from ...distributions.planar import PlanarDistribution, check_planar
from ..fitted import grown_ids, grown_tree, labels_of, next_cuts
from ..leaf_costs import leaf_costs, tree_costs
from ..risk import check_dimension, is_positive
from .nodes import leaf_boxes, summed_upwards
from .optimal import OptimalTree
from .pruned import PrunedTree

FittedTree = PrunedTree | OptimalTree

_LARGE = 1000


def check_tree(tree: object) -> None:
    if not isinstance(tree, FittedTree) or not hasattr(tree, "nodes_"):
        got = reprlib.repr(tree)
        raise InputError(f"tree must be a fitted PrunedTree or OptimalTree; got {got}.")


def _leaf_costs(P: PlanarDistribution, tree: FittedTree) -> Floats:
    """A large tree that is hardly pruned shares the integrals of its `pruning_report`."""
    nodes = tree.nodes_
    if isinstance(tree, PrunedTree) and len(nodes) > _LARGE:
        grown = grown_tree(tree)[0]
        if 8 * len(nodes) > len(grown):
            return summed_upwards(grown, tree_costs(P, grown))[grown_ids(tree)[nodes.is_leaf]]
    boxes = leaf_boxes(nodes, P.d)
    return leaf_costs(P, boxes.lower, boxes.upper).T


def node_report(P: PlanarDistribution, tree: FittedTree) -> pd.DataFrame:
    """What each node of a fitted tree saw, says and costs: one row for each of ``tree.nodes_``.

    Columns: node; its children left and right, its column and its threshold (−1 and NaN at a
    leaf); the counts positives and negatives; its label, ±1; wrong, true of a leaf where the other
    label would cost less; cost, the excess risk of the leaves under it, so that the root's is the
    tree's; and cut_next, true of the splits that the next step of pruning removes.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    tree : a `PrunedTree` or an `OptimalTree`, fitted on d columns.
    """
    check_planar(P)
    check_tree(tree)
    check_dimension(P, tree)
    nodes = tree.nodes_
    positives, negatives = nodes.positives, nodes.negatives
    label = np.where(is_positive(tree, labels_of(tree, nodes.label > 0)), 1, -1)
    if label[0] != nodes.label[0]:  # The tree saw only a label such as 0, and counted it as +1.
        positives, negatives = negatives, positives
    positive, negative = _leaf_costs(P, tree).T
    says = label[nodes.is_leaf]
    wrong = np.zeros(len(nodes), bool)
    wrong[nodes.is_leaf] = says * (positive - negative) < -1e-9 * (positive + negative)
    return pd.DataFrame(
        {
            "node": np.arange(len(nodes)),
            "left": nodes.left,
            "right": nodes.right,
            "column": nodes.column,
            "threshold": nodes.threshold,
            "positives": positives,
            "negatives": negatives,
            "label": label,
            "wrong": wrong,
            "cost": summed_upwards(nodes, np.where(says > 0, negative, positive)),
            "cut_next": next_cuts(tree) if isinstance(tree, PrunedTree) else False,
        }
    )
