"""True risks along a tree's pruning sequence.

Predicting −1 on a leaf costs a₊ in excess risk, and predicting +1 costs a₋ (see `node_report`).
These are found once for the leaves of the full tree, and summed for every subtree. They are
integrals to the tolerance of `tree_costs`, or else sampled estimates with a standard error.
"""

import numpy as np
import pandas as pd

from ..._arrays import Floats
from ..._errors import InputError
from ...distributions.base import Distribution, IntegratesBoxes
from ...integrals.summed_area import ROUNDING
from ...theory.penalties import LinearPenalty, Penalty
from ..fitted import labels_of
from ..leaf_costs import tree_costs
from ..risk import check_dimension, check_points, is_positive, replicates, std_error
from .full_tree import grown_tree
from .nodes import TreeNodes, leaves_of, summed_upwards, total_weight
from .path import sum_over_leaves
from .pruned import PrunedTree


def pruning_report(
    P: Distribution, tree: PrunedTree, *, points: int = 2**16, seed: int = 0
) -> pd.DataFrame:
    """The training error and the true excess risk of each subtree in a pruning sequence.

    Parameters
    ----------
    P : the distribution under which risks are taken.
    tree : a `PrunedTree`, fitted on ``P.d`` columns.
    points, seed : where ``P`` has no exact integrals, the number of random points and their seed.
        They are the points that `excess_risk` would use.

    Returns
    -------
    A DataFrame with a row for each step, the root first, and these columns.

    step, leaves : the step's number and the size of its subtree.
    penalty : the lower end of the step's interval of penalties.
    training_error, cv_error, cv_std_error : rates. The last two are NaN without cross-validation.
    excess_risk, std_error : the true excess risk. Its standard error is 0 if it was integrated.
    approximation : the excess risk of the best labelling of the subtree's leaves.
    selected : whether the step is ``tree.step_``.
    """
    if not isinstance(tree, PrunedTree):
        raise InputError(f"tree must be a fitted PrunedTree; got {tree!r}.")
    points, seed = check_points(points, seed)
    check_dimension(P, tree)
    grown, split_steps = grown_tree(tree)
    path = tree.path_

    def along_path(node_costs: Floats) -> Floats:
        sums = sum_over_leaves(grown, split_steps, node_costs)
        return np.where(sums < ROUNDING, 0, sums)  # Cumulated changes may miss an exact 0.

    at_leaves, mean_weight = _leaf_cost_estimates(P, grown, points, seed)
    a_plus, a_minus = summed_upwards(grown, at_leaves).swapaxes(0, 1)  # (nodes, estimates)
    predicts_positive = is_positive(tree, labels_of(tree, grown.label > 0))
    costs_as_leaf = np.where(predicts_positive, a_minus.T, a_plus.T)  # (estimates, nodes)
    estimates = np.array([along_path(costs) for costs in costs_as_leaf])
    risk = estimates.mean(axis=0)
    approximation = along_path(np.minimum(a_plus.mean(axis=1), a_minus.mean(axis=1)))
    approximation = np.minimum(approximation, risk)  # Only rounding can put it above the risk.
    steps = np.arange(len(path))
    return pd.DataFrame(
        {
            "step": steps,
            "leaves": path.leaves,
            "penalty": path.penalties,
            "training_error": path.errors / total_weight(grown),
            "cv_error": np.nan if path.cv_error is None else path.cv_error,
            "cv_std_error": np.nan if path.cv_std_error is None else path.cv_std_error,
            "excess_risk": risk,
            "std_error": std_error(estimates, mean_weight) if len(estimates) > 1 else 0.0,
            "approximation": approximation,
            "selected": steps == tree.step_,
        }
    )


def oracle_report(report: pd.DataFrame, tree: PrunedTree, penalty: float | Penalty) -> pd.DataFrame:
    """The terms of the oracle inequality (3.5) of [GM], along a pruning sequence.

    The paper's infimum runs over all trees and is multiplied by an unstated constant, so
    ``tradeoff`` shows the shape of the bound and is not itself one.

    Parameters
    ----------
    report : the `pruning_report` of ``tree``.
    tree : a fitted `PrunedTree`.
    penalty : the price of one leaf, or a `Penalty`.

    Returns
    -------
    A DataFrame with a row for each step, and these columns.

    step, leaves, training_error, approximation, excess_risk, std_error : as in ``report``.
    penalty_term : the penalty of the step's subtree.
    criterion : training_error + penalty_term.
    tradeoff : approximation + penalty_term.
    selected, oracle, best : whether the step has the least criterion, tradeoff and excess risk.
    """
    selected = tree.with_penalty(penalty).step_
    if not np.array_equal(report.get("leaves", ()), tree.path_.leaves):
        raise InputError(
            f"report must be this tree's pruning_report, of {len(tree.path_)} steps; "
            f"got another table, of {len(report)} rows."
        )
    if not isinstance(penalty, Penalty):
        penalty = LinearPenalty(per_leaf=penalty)
    kept = ["step", "leaves", "training_error", "approximation", "excess_risk", "std_error"]
    rows = report[kept].copy()
    rows["penalty_term"] = penalty(
        leaves=tree.path_.leaves, n=tree.effective_n_, p=tree.n_features_in_
    )
    rows["criterion"] = rows["training_error"] + rows["penalty_term"]
    rows["tradeoff"] = rows["approximation"] + rows["penalty_term"]
    rows["selected"] = rows["step"] == selected
    rows["oracle"] = rows["step"] == rows["tradeoff"].argmin()
    rows["best"] = rows["step"] == rows["excess_risk"].argmin()
    return rows


def _leaf_cost_estimates(
    P: Distribution, nodes: TreeNodes, points: int, seed: int
) -> tuple[Floats, float]:
    """(a₊, a₋) of each leaf, with shape (leaves, 2, estimates), and the mean weight of a point.

    Where ``P`` integrates boxes there is one estimate, and the weight is 0. Otherwise there is one
    for each independent set of points, whose weights have the sign of 2η − 1.
    """
    if isinstance(P, IntegratesBoxes):
        return tree_costs(P, nodes)[:, :, None], 0.0
    estimates = []
    mean_weights = []
    for X, weight in replicates(P.weighted_points, points, seed):
        leaf_and_sign = 2 * leaves_of(nodes, X) + (weight < 0)
        sums = np.bincount(leaf_and_sign, weights=np.abs(weight), minlength=2 * len(nodes))
        estimates.append(sums.reshape(-1, 2))
        mean_weights.append(np.abs(weight).mean())
    at_nodes = np.stack(estimates, axis=2, dtype=np.float64)
    return at_nodes[nodes.is_leaf], float(np.mean(mean_weights))
