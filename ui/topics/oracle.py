"""The oracle inequality of [GM], along one tree's pruning sequence."""

import pandas as pd

import core
from core.plot import sketches
from core.plot.penalties import oracle
from core.plot.style import Figure

from ..model.view import Result, Values, View
from ..model.words import figure, leaf_count
from . import designs


def weigh(tree: core.PrunedTree, report: pd.DataFrame) -> Values:
    price = tree.penalty_ if tree.penalty is None else tree.penalty
    table = core.oracle_report(report, tree, price)
    best = tree.at_step(int(table["best"].argmax()))
    return locals()


def _both_trees(result: Result) -> Figure:
    trees = {"Selected": result.tree, "Best": result.best}
    titles = [f"<b>{name}: {leaf_count(tree.n_leaves_)}</b>" for name, tree in trees.items()]
    drawn = [sketches.of_tree(tree.nodes_, result.source) for tree in trees.values()]
    return sketches.gallery(drawn, 1, titles)


def _describe(result: Result) -> str:
    table = result.table
    chosen, best, ideal = (table[table[flag]].iloc[0] for flag in ("selected", "best", "oracle"))
    text = (
        f"{designs.selector(result)} selects **{leaf_count(chosen.leaves)}**, with true excess "
        f"risk **{figure(chosen.excess_risk)}**"
    )
    if chosen.excess_risk <= best.excess_risk + 1e-12:
        text += ", and no tree of the sequence does better."
    else:
        text += f". The best of the sequence has **{leaf_count(best.leaves)}** "
        text += f"({figure(best.excess_risk)})."
    text += f" Approximation + penalty is least at {leaf_count(ideal.leaves)}."
    if designs.is_estimated(result):
        error = figure(table["std_error"].max(), 1)
        text += f" Risks are Monte Carlo estimates, with standard errors up to {error}."
    return text


ORACLE = View(
    "oracle",
    "Oracle",
    (*designs.FIT, weigh),
    (lambda r: oracle(r.table), _both_trees),
    _describe,
    r"[GM] (3.5): mean excess risk $\le C\,\inf\,(\text{approximation}+\text{penalty})$ + a "
    r"remainder. The sum drawn is the bound's shape, **not the bound**.",
    designs.CONTROLS,
    more=designs.MORE,
    details=lambda r: (
        "The bound is for penalty (3.4) with large enough constants. Its $C$ is not stated, and "
        "its infimum runs over all trees, not only this pruning sequence. Here the approximation "
        "is the excess risk left if each leaf took its truly best label. Cross-validation is "
        "drawn with the linear penalty that it chose."
    ),
)
