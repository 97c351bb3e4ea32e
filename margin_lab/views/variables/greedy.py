"""CART's greedy tree beside the best tree of the same depth."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core
from core.rules.tree import optimal as optimal_tree

from ...model import controls
from ...model.control_types import GridNumber, Number
from ...model.view import Headline, View
from ...model.words import figure
from ..common import slice_note
from .designs import node_table

# The solver's time rises steeply with the depth, n and d: hence the low limits.
DEPTH = Number(
    name="depth",
    label="depth of both trees",
    help="The most splits between the root and a leaf. Depth 3 allows 8 leaves.",
    default=2,
    low=1,
    high=3,
    step=1,
)
N = GridNumber(
    name="greedy_n",
    label=controls.N.label,
    help=controls.N.help,
    default=200,
    grid=(10, 20, 50, 100, 200, 300, 500),
)


TIME_LIMIT_SECONDS = 3


@dataclass(frozen=True, kw_only=True)
class GreedyReport:
    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    trees: dict[str, Any]  # Under "greedy" and "optimal".
    scores: pd.DataFrame  # Each tree's leaves, training errors and excess risk.
    nodes: pd.DataFrame
    n: int


def fit_both_trees(
    P: core.PlanarDistribution, greedy_n: int, depth: int, seed: int
) -> GreedyReport:
    X, y = P.sample(greedy_n, seed=seed)
    trees: dict[str, Any] = {"greedy": core.PrunedTree(penalty=0, max_depth=depth).fit(X, y)}
    try:
        trees["optimal"] = core.OptimalTree(depth, time_limit=TIME_LIMIT_SECONDS).fit(X, y)
    except TimeoutError:
        raise core.InputError("The search for the optimal tree took too long. Lower n.") from None
    scores = pd.DataFrame({"method": list(trees)})
    scores["leaves"] = [tree.n_leaves_ for tree in trees.values()]
    scores["errors"] = [(tree.predict(X) != y).sum() for tree in trees.values()]
    scores["excess_risk"] = [core.excess_risk(P, tree).value for tree in trees.values()]
    nodes = pd.concat([node_table(tree).assign(method=name) for name, tree in trees.items()])
    return GreedyReport(P=P, X=X, y=y, trees=trees, scores=scores, nodes=nodes, n=greedy_n)


def tree_map(report: GreedyReport, method: str) -> core.plot.Figure:
    errors = report.scores.set_index("method")["errors"][method]
    title = f"{method.capitalize()}: {errors} of {report.n} points wrong"
    return core.plot.rule(report.P, report.trees[method], report.X, report.y, title=title)


def greedy_map(report: GreedyReport) -> core.plot.Figure:
    return tree_map(report, "greedy")


def optimal_map(report: GreedyReport) -> core.plot.Figure:
    return tree_map(report, "optimal")


def _unavailable(P: core.PlanarDistribution, depth: int) -> str:
    if not optimal_tree.optimal_tree_available():
        return optimal_tree.OPTIMAL_TREE_HINT
    if depth == 3 and P.d > 2:
        return (
            "At depth 3 the search over all trees is quick only for d = 2. Lower the depth, or "
            "set d to 2 under More settings."
        )
    return ""


def _describe(report: GreedyReport) -> str:
    greedy, optimal = report.scores.itertuples()
    text = f"Greedy growth gets **{greedy.errors} of {report.n}** training points wrong, and "
    if greedy.errors == optimal.errors:
        text += "no tree of this depth gets fewer."
    else:
        text += f"the optimal tree only **{optimal.errors}**."
    greedy_risk, optimal_risk = figure(greedy.excess_risk), figure(optimal.excess_risk)
    if greedy_risk == optimal_risk:
        text += f" Both have a true excess risk of **{greedy_risk}**."
    elif optimal.excess_risk < greedy.excess_risk:
        text += (
            f" The optimal tree has the lower true excess risk: **{optimal_risk}** against "
            f"{greedy_risk}."
        )
    else:
        opening = "Yet the" if optimal.errors < greedy.errors else "The"
        text += (
            f" {opening} greedy tree has the lower true excess risk: **{greedy_risk}** against "
            f"{optimal_risk}."
        )
    return text + slice_note(report)


GREEDY = View(
    key="greedy",
    title="Greedy growth",
    question="Does greedy growth find the best tree?",
    compute=fit_both_trees,
    plots=(greedy_map, optimal_map),
    sentence=_describe,
    formula="[GM]'s bound is about trees with the fewest training errors. CART is greedy: it takes "
    "the split that looks best now, and never goes back.",
    controls=(DEPTH, N, controls.BOUNDARY, controls.GAMMA, controls.SEED),
    needs_all_plots=True,
    headline=Headline("greedy tree's excess risk", lambda report: report.scores["excess_risk"][0]),
    slow=True,
    unavailable=_unavailable,
)
