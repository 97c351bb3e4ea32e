"""CART's greedy tree beside the best tree of the same depth, which [GM]'s theory is about."""

from collections.abc import Iterable

import pandas as pd

from .. import _checks
from ..distributions.base import Distribution
from ..rules.risk import excess_risk
from ..rules.tree.optimal import MAX_DEPTH, OPTIMAL_TREE_HINT, OptimalTree, optimal_tree_available
from ..rules.tree.pruned import PrunedTree
from ._tree_tasks import integers
from .parallel import study_of
from .study import Study

_COLUMNS = ["depth", "method", "leaves", "errors", "training_error", "excess_risk", "std_error"]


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
    """Both trees at each depth, on the one sample ``P.sample(n, seed)``. A chunk is one depth.

    Columns: depth, method ("greedy" or "optimal"), leaves, errors (a count), training_error,
    excess_risk, std_error. The greedy tree is ``PrunedTree(0, max_depth=depth)``.
    """
    n = _checks.integer("n", n, 1)
    _checks.fits_in_memory("The sample", n * P.d, "Lower n or the dimension.")
    rising = integers("depths", depths, 0)
    _checks.integer("Each of depths", rising[-1], 0, MAX_DEPTH)
    seed = _checks.integer("seed", seed, 0)
    _checks.number("time_limit", time_limit, 0, ends="()")
    if not optimal_tree_available():
        raise ImportError(OPTIMAL_TREE_HINT)
    tasks = [(P, n, depth, seed, time_limit) for depth in rising]
    return study_of(_rows, tasks, n_jobs, scheduler)


def _rows(P: Distribution, n: int, depth: int, seed: int, time_limit: float) -> pd.DataFrame:
    X, y = P.sample(n, seed)
    trees = {
        "greedy": PrunedTree(0, max_depth=depth).fit(X, y),
        "optimal": OptimalTree(depth, time_limit=time_limit).fit(X, y),
    }
    rows = []
    for method, tree in trees.items():
        errors, risk = int((tree.predict(X) != y).sum()), excess_risk(P, tree)
        rows.append((depth, method, tree.n_leaves_, errors, errors / n, risk.value, risk.std_error))
    return pd.DataFrame(rows, columns=_COLUMNS)
