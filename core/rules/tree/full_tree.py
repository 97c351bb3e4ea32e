"""How a fitted `PrunedTree` relates to the full tree from which it was pruned.

Reports, plots and studies use these functions, and not the estimator's private attributes.
"""

import copy
from dataclasses import replace

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..._arrays import Bools, Ints
from .nodes import TreeNodes, kept_nodes
from .pruned import PrunedTree


def grown_tree(tree: PrunedTree) -> tuple[TreeNodes, Ints]:
    """The tree before pruning, and the step of ``path_`` at which each node is first split."""
    check_is_fitted(tree)
    return tree._grown, tree._split_steps


def grown_ids(tree: PrunedTree) -> Ints:
    """The index of each of ``tree.nodes_`` in `grown_tree`, which is the same at every step."""
    grown, split_steps = grown_tree(tree)
    return np.flatnonzero(kept_nodes(grown, is_split=split_steps <= tree.step_))


def next_cuts(tree: PrunedTree) -> Bools:
    """Which of ``tree.nodes_`` lose their split at the next step of pruning."""
    return tree._split_steps[grown_ids(tree)] == tree.step_


def with_columns(tree: PrunedTree, order: Ints) -> PrunedTree:
    """Given a tree that was fitted on ``X[:, order]``, a copy that reads X itself."""
    new_column = np.append(order, -1)  # A leaf's column stays −1.
    result = copy.copy(tree)
    result._grown = replace(tree._grown, column=new_column[tree._grown.column])
    result.nodes_ = replace(tree.nodes_, column=new_column[tree.nodes_.column])
    return result
