"""A fitted tree node by node, with the true excess risk of each branch.

For a box B, a₊ is the integral of |2η − 1| dP_X over the part of B where η > ½, and a₋ is that over
the rest. Predicting −1 on B costs a₊ in excess risk, and predicting +1 costs a₋. The integrals and
their tolerance are those of `leaf_costs`.
"""

import reprlib

import numpy as np
import pandas as pd

from ..._arrays import Floats
from ..._errors import InputError
from ...distributions.planar import PlanarDistribution, check_planar
from ..fitted import labels_of
from ..leaf_costs import leaf_costs, tree_costs
from ..risk import check_dimension, is_positive
from .full_tree import grown_ids, grown_tree, next_cuts
from .nodes import leaf_boxes, summed_upwards
from .optimal import OptimalTree
from .pruned import PrunedTree

FittedTree = PrunedTree | OptimalTree

_LARGE_TREE_NODES = 1000
_MOST_GROWN_NODES_PER_NODE = 8
"""A tree with more nodes than the first of these, and pruned by less than the second as a factor,
reuses the cached integrals of its full tree. Both values are empirical, and trade the cost of new
integrals against that of the full tree's."""

_COST_RTOL = 1e-9
"""A leaf's two labels cost the same if their costs are relatively this close."""


def check_tree(tree: object) -> None:
    """Refuse anything but a fitted tree of this package."""
    if not isinstance(tree, FittedTree) or not hasattr(tree, "nodes_"):
        got = reprlib.repr(tree)
        raise InputError(f"tree must be a fitted PrunedTree or OptimalTree; got {got}.")


def _leaf_costs(P: PlanarDistribution, tree: FittedTree) -> Floats:
    """The columns a₊ and a₋, with a row for each leaf of ``tree.nodes_``."""
    nodes = tree.nodes_
    if isinstance(tree, PrunedTree) and len(nodes) > _LARGE_TREE_NODES:
        grown, _ = grown_tree(tree)
        if len(grown) < _MOST_GROWN_NODES_PER_NODE * len(nodes):
            grown_costs = summed_upwards(grown, tree_costs(P, grown))
            return grown_costs[grown_ids(tree)[nodes.is_leaf]]
    boxes = leaf_boxes(nodes, P.d)
    return leaf_costs(P, boxes.lower, boxes.upper).T


def node_report(P: PlanarDistribution, tree: FittedTree) -> pd.DataFrame:
    """The training counts, label and true excess risk of each node of a fitted tree.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    tree : a `PrunedTree` or an `OptimalTree`, fitted on ``P.d`` columns.

    Returns
    -------
    A DataFrame with a row for each of ``tree.nodes_``, and these columns.

    node, left, right, column, threshold : as in `TreeNodes`.
    positives, negatives, label : the node's training rows or their weight, and their majority, ±1.
    wrong : whether it is a leaf at which the other label would cost less.
    cost : the excess risk of the leaves below it. The root's is that of the tree.
    cut_next : whether the next step of pruning removes its split.
    """
    check_planar(P)
    check_tree(tree)
    check_dimension(P, tree)
    nodes = tree.nodes_
    positives, negatives = nodes.positives, nodes.negatives
    label = np.where(is_positive(tree, labels_of(tree, nodes.label > 0)), 1, -1)
    if label[0] != nodes.label[0]:  # The tree saw only a label such as 0, and counted it as +1.
        positives, negatives = negatives, positives

    a_plus, a_minus = _leaf_costs(P, tree).T
    leaf_label = label[nodes.is_leaf]
    leaf_cost = np.where(leaf_label > 0, a_minus, a_plus)
    gain_from_other_label = leaf_label * (a_minus - a_plus)
    wrong = np.zeros(len(nodes), bool)
    wrong[nodes.is_leaf] = gain_from_other_label > _COST_RTOL * (a_plus + a_minus)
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
            "cost": summed_upwards(nodes, leaf_cost),
            "cut_next": next_cuts(tree) if isinstance(tree, PrunedTree) else False,
        }
    )
