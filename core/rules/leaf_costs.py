"""a₊ and a₋ of a classifier's boxes: the excess risk of predicting −1, and +1, on each.

Any distribution that integrates boxes gives them through ``box_costs``. One with a level-set model
gets the quicker methods of `core.integrals.partitions`. Sums of the costs are right to 0.5%.
"""

from typing import Any

import numpy as np

from .._arrays import Floats
from ..integrals import partitions
from ..integrals.derived_tables import derived_table
from .tree.nodes import TreeNodes, leaf_boxes


def leaf_costs(P: Any, lower: Floats, upper: Floats) -> Floats:
    """Return the rows a₊ and a₋ of m boxes that do not overlap, with shape (2, m).

    ``P`` is a distribution that has ``box_costs``. The bounds ``lower`` and ``upper`` have shape
    (m, k), and hold for the first k axes.
    """
    if P.level_set is None:
        return np.array(P.box_costs(lower, upper))
    return partitions.costs_within_budget(P, lower, upper, P.level_set.typical_tile_side)


def tree_costs(P: Any, nodes: TreeNodes) -> Floats:
    """Return the columns a₊ and a₋ of a tree's m leaves, with shape (m, 2).

    ``P`` is a distribution that has ``box_costs``.
    """
    if P.level_set is not None:
        return _level_set_tree_costs(P, nodes)
    # Nothing is kept for this distribution, which may be mutable or unhashable.
    boxes = leaf_boxes(nodes, P.d)
    return leaf_costs(P, boxes.lower, boxes.upper).T


@derived_table(keep=2)
def _level_set_tree_costs(P: Any, nodes: TreeNodes) -> Floats:
    """The result is kept, so that a large tree's pruning report and node report share it."""
    boxes = leaf_boxes(nodes, P.d)
    costs = partitions.costs_from_own_grid(P.level_set, boxes.lower, boxes.upper)
    if costs is None:
        costs = leaf_costs(P, boxes.lower, boxes.upper)
    return costs.T
