"""The classification tree of [GM]: grown greedily, and pruned at a cross-validated penalty."""

from ..method import Method, fixed_factory
from .pruned import PrunedTree
from .simulation import TREE_CURVE

RECORDS = (
    Method(
        key="tree",
        name="Pruned tree",
        factory=fixed_factory(PrunedTree(cv=10, random_state=0)),
        largest_n=50_000,
        guarantee="penalized_tree",
        simulated_curve=TREE_CURVE,
        tuning="Picks the penalty by 10-fold cross-validated errors, and prunes the whole "
        "sample's tree.",
        colour="#50a064",
        position=30,
    ),
)
