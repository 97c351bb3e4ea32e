"""CART's greedy tree beside the best tree of the same depth."""

import pandas as pd

import core
from core._arrays import Floats, Ints
from core.classifiers.tree import optimal as optimal_tree
from core.plot import trees
from core.plot.captions import with_caption
from core.plot.style import Figure

from ..model import controls
from ..model.control_types import Ladder, Number
from ..model.view import Result, Values, View
from ..model.words import count, figure, leaf_count
from .common import slice_note

# The solver holds Python's global lock, and so stalls every user: hence the low caps.
DEPTH = Number(
    "depth",
    "depth of both trees",
    "The most splits between the root and a leaf. Depth 3 allows 8 leaves.",
    2, 1, 3, 1,
)  # fmt: skip
N = Ladder("greedy_n", controls.N.label, controls.N.help, 200, (10, 20, 50, 100, 200, 300, 500))


def draw_sample(P: core.MarginDistribution, greedy_n: int, seed: int) -> Values:
    X, y = P.sample(greedy_n, seed=seed)
    return locals()


def fit_both(X: Floats, y: Ints, depth: int) -> Values:
    fitted: dict = {"greedy": core.PrunedTree(penalty=0, max_depth=depth).fit(X, y)}
    try:
        fitted["optimal"] = core.OptimalTree(depth, time_limit=2).fit(X, y)
    except TimeoutError:
        raise ValueError("The search for the optimal tree took too long. Lower n.") from None
    return locals()


def score(P: core.MarginDistribution, X: Floats, y: Ints, fitted: dict) -> Values:
    table = pd.DataFrame({"method": list(fitted)})
    table["leaves"] = [tree.n_leaves_ for tree in fitted.values()]
    table["errors"] = [(tree.predict(X) != y).sum() for tree in fitted.values()]
    table["excess_risk"] = [core.excess_risk(P, tree).value for tree in fitted.values()]
    return locals()


def _unavailable(result: Result) -> str:
    if not optimal_tree.optimal_tree_available():
        return optimal_tree.OPTIMAL_TREE_HINT
    if result.depth == 3 and result.d > 2:
        return (
            "At depth 3 the search over all trees is quick only for d = 2. Lower the depth, or "
            "set d to 2 under More settings."
        )
    return ""


def _map(result: Result, method: str) -> Figure:
    row = result.table.set_index("method").loc[method]
    return with_caption(
        trees.leaf_map(result.P, result.fitted[method].nodes_, result.X, result.y),
        f"{method.capitalize()}: {leaf_count(row.leaves)}",
        f"{count(row.errors, 'training error')}, excess risk {figure(row.excess_risk)}",
    )


def _describe(result: Result) -> str:
    greedy, optimal = result.table.itertuples()
    text = (
        f"Greedy growth gets **{greedy.errors} of {result.greedy_n}** training points wrong, and "
    )
    if greedy.errors == optimal.errors:
        text += "no tree of this depth gets fewer."
    else:
        text += f"the optimal tree only **{optimal.errors}**."
    first, second = figure(greedy.excess_risk), figure(optimal.excess_risk)
    if first == second:
        text += f" Both have a true excess risk of **{first}**."
    elif optimal.excess_risk < greedy.excess_risk:
        text += f" The optimal tree has the lower true excess risk: **{second}** against {first}."
    else:
        opening = "Yet the" if optimal.errors < greedy.errors else "The"
        text += f" {opening} greedy tree has the lower true excess risk: **{first}** "
        text += f"against {second}."
    return text + slice_note(result)


GREEDY = View(
    "greedy",
    "Greedy",
    (draw_sample, fit_both, score),
    (lambda r: _map(r, "greedy"), lambda r: _map(r, "optimal")),
    _describe,
    "[GM]'s bound is about trees with the fewest training errors. CART is greedy: it takes the "
    "split that looks best now, and never goes back.",
    (DEPTH, N, controls.BOUNDARY, controls.GAMMA, controls.SEED),
    unavailable=_unavailable,
)
