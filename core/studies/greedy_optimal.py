"""CART's greedy tree beside the best tree of the same depth, which [GM]'s theory is about."""

from collections.abc import Iterable

import pandas as pd

from .. import _checks
from ..distributions.base import Distribution, check_distribution
from ..rules.risk import excess_risk
from ..rules.tree.optimal import MAX_DEPTH, OPTIMAL_TREE_HINT, OptimalTree, optimal_tree_available
from ..rules.tree.pruned import PrunedTree
from ._tree_tasks import distinct_integers
from .parallel import study_of
from .study import Study


def greedy_optimal_study(
    P: Distribution,
    n: int = 300,
    depths: Iterable[int] = (1, 2, 3),
    *,
    seed: int = 0,
    time_limit: float = 60.0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit the greedy tree and the tree with the fewest training errors, at several depths.

    The greedy tree is ``PrunedTree(0, max_depth=depth)``, and the other is an `OptimalTree`.

    Parameters
    ----------
    P : the distribution.
    n, seed : every tree is fitted on the one sample ``P.sample(n, seed)``.
    depths : the largest depths to allow.
    time_limit : the seconds that the search for one optimal tree may take.
    n_jobs, scheduler : as in `race`.

    Returns
    -------
    A `Study` with a chunk for each depth. The columns are depth, method ("greedy" or "optimal"),
    leaves, errors (a count), training_error (a fraction), excess_risk and its std_error.
    """
    check_distribution(P)
    n = _checks.integer("n", n, low=1)
    _checks.fits_in_memory("The sample", n * P.d, "Lower n or the dimension.")
    sorted_depths = distinct_integers("depths", depths, low=0)
    _checks.integer("Each of depths", sorted_depths[-1], low=0, high=MAX_DEPTH)
    seed = _checks.integer("seed", seed, low=0)
    _checks.number("time_limit", time_limit, low=0, ends="()")
    if not optimal_tree_available():
        raise ImportError(OPTIMAL_TREE_HINT)
    tasks = [(P, n, depth, seed, time_limit) for depth in sorted_depths]
    description = f"greedy and optimal trees at n = {n:,}, to depth {sorted_depths[-1]}"
    return study_of(_rows_of_one_depth, tasks, n_jobs, scheduler, description)


def _rows_of_one_depth(
    P: Distribution, n: int, depth: int, seed: int, time_limit: float
) -> pd.DataFrame:
    X, y = P.sample(n, seed)
    trees = {
        "greedy": PrunedTree(penalty=0, max_depth=depth).fit(X, y),
        "optimal": OptimalTree(depth, time_limit=time_limit).fit(X, y),
    }
    rows = []
    for method, tree in trees.items():
        errors = int((tree.predict(X) != y).sum())
        risk = excess_risk(P, tree)
        rows.append(
            {
                "depth": depth,
                "method": method,
                "leaves": tree.n_leaves_,
                "errors": errors,
                "training_error": errors / n,
                "excess_risk": risk.value,
                "std_error": risk.std_error,
            }
        )
    return pd.DataFrame(rows)
