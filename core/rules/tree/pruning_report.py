"""True risks along a tree's pruning sequence."""

from typing import Any

import numpy as np
import pandas as pd

from ..._arrays import Floats
from ..._errors import InputError
from ...distributions.base import Distribution, IntegratesBoxes
from ...integrals.summed_area import ROUNDING
from ...theory.penalties import LinearPenalty, Penalty
from ..fitted import grown_tree, labels_of
from ..leaf_costs import tree_costs
from ..risk import check_dimension, check_points, is_positive, replicates, std_error
from .nodes import TreeNodes, leaves_of, row_count, summed_upwards
from .path import sum_over_leaves
from .pruned import PrunedTree


def pruning_report(
    P: Distribution, tree: PrunedTree, *, points: int = 2**16, seed: int = 0
) -> pd.DataFrame:
    """One row for each step of ``tree``'s pruning sequence, the root first, with risks under ``P``.

    Columns: step, leaves, penalty (the lower end of the step's interval), training_error (a
    rate), cv_error and cv_std_error (NaN without cross-validation), excess_risk and std_error,
    approximation (the excess risk of the best labelling of the step's leaves), and selected.

    The full tree's leaves are integrated once. Where P has no exact integrals, they share the
    ``points`` random points that `excess_risk` would use with this ``seed``.
    """
    if not isinstance(tree, PrunedTree):
        raise InputError(f"tree must be a fitted PrunedTree; got {tree!r}.")
    points, seed = check_points(points, seed)
    check_dimension(P, tree)
    (grown, split_steps), path = grown_tree(tree), tree.path_

    def along_path(values: Floats) -> Floats:
        sums = sum_over_leaves(grown, split_steps, values)
        return np.where(sums < ROUNDING, 0, sums)

    at_leaves, grain = _estimates(P, grown, points, seed)
    positive, negative = summed_upwards(grown, at_leaves).swapaxes(0, 1)
    says_positive = is_positive(tree, labels_of(tree, grown.label > 0))
    risks = np.array([along_path(cost) for cost in np.where(says_positive, negative.T, positive.T)])
    risk = risks.mean(axis=0)
    approximation = along_path(np.minimum(positive.mean(axis=1), negative.mean(axis=1)))
    steps = np.arange(len(path))
    return pd.DataFrame(
        {
            "step": steps,
            "leaves": path.leaves,
            "penalty": path.penalties,
            "training_error": path.errors / row_count(grown),
            "cv_error": np.nan if path.cv_error is None else path.cv_error,
            "cv_std_error": np.nan if path.cv_std_error is None else path.cv_std_error,
            "excess_risk": risk,
            "std_error": std_error(risks, grain) if len(risks) > 1 else 0.0,
            "approximation": np.minimum(approximation, risk),
            "selected": steps == tree.step_,
        }
    )


def oracle_report(report: pd.DataFrame, tree: PrunedTree, penalty: float | Penalty) -> pd.DataFrame:
    """The terms of the oracle inequality (3.5) of [GM], from the tree's `pruning_report`.

    Columns: step, leaves, training_error, approximation, excess_risk and std_error as there;
    penalty_term; criterion = training_error + penalty_term; tradeoff = approximation +
    penalty_term. The flags mark the least criterion (selected), the least tradeoff (oracle) and
    the least excess risk (best).

    The paper's infimum runs over all trees and is multiplied by an unstated constant, so
    ``tradeoff`` shows the shape of the bound and is not itself one.
    """
    selected = tree.with_penalty(penalty).step_
    if not np.array_equal(report.get("leaves", ()), tree.path_.leaves):
        raise InputError(
            f"report must be this tree's pruning_report, of {len(tree.path_)} steps; "
            f"got another table, of {len(report)} rows."
        )
    price = penalty if isinstance(penalty, Penalty) else LinearPenalty(penalty)
    kept = ["step", "leaves", "training_error", "approximation", "excess_risk", "std_error"]
    rows = report[kept].copy()
    rows["penalty_term"] = price(tree.path_.leaves, row_count(tree.nodes_), tree.n_features_in_)
    rows["criterion"] = rows["training_error"] + rows["penalty_term"]
    rows["tradeoff"] = rows["approximation"] + rows["penalty_term"]
    rows["selected"] = rows["step"] == selected
    rows["oracle"] = rows["step"] == rows["tradeoff"].argmin()
    rows["best"] = rows["step"] == rows["excess_risk"].argmin()
    return rows


def _estimates(P: Distribution, nodes: TreeNodes, points: int, seed: int) -> tuple[Floats, float]:
    """(a₊, a₋) of each leaf, with shape (leaves, 2, estimates), and the mean weight of a point.

    Where the integrals are exact there is one estimate.
    """
    if isinstance(P, IntegratesBoxes):
        return tree_costs(P, nodes)[:, :, None], 0.0
    costs: list[Any] = []
    grains = []
    for X, weight in replicates(P.weighted_points, points, seed):
        bins = 2 * leaves_of(nodes, X) + (weight < 0)
        costs.append(np.bincount(bins, np.abs(weight), 2 * len(nodes)).reshape(-1, 2))
        grains.append(np.abs(weight).mean())
    return np.stack(costs, axis=2)[nodes.is_leaf], float(np.mean(grains))
