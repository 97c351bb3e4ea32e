"""The oracle inequality of [GM], along one tree's pruning sequence."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ...model.view import Headline, View
from ...model.words import figure, leaf_count
from .designs import CONTROLS, MORE, SELECTORS, choose_design, grow, is_slow, list_nodes
from .penalties import set_penalties


@dataclass(frozen=True)
class Oracle:
    source: Any
    trees: dict[str, core.PrunedTree]
    steps: pd.DataFrame
    nodes: pd.DataFrame
    selection: str
    excess_risk: float


def weigh(
    design: str, p: int, design_n: int, selection: str, seed: int,
    flip: float, variance: float, copy_variance: float,
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float,
) -> Oracle:  # fmt: skip
    source = choose_design(design, p, flip, variance, copy_variance)
    tree, path = grow(source, design_n, seed)
    penalties = set_penalties(per_leaf, kappa, c_n, c_p, c_root, c_linear) | {"cv": tree.penalty_}
    steps = core.oracle_report(path, tree, penalties[selection])
    selected, best = (int(steps[flag].argmax()) for flag in ("selected", "best"))
    trees = {"Selected": tree.at_step(selected), "Best": tree.at_step(best)}
    nodes = pd.concat([list_nodes(one).assign(tree=name) for name, one in trees.items()])
    return Oracle(source, trees, steps, nodes, selection, steps["excess_risk"][selected])


def terms(report: Oracle) -> core.plot.Figure:
    return core.plot.oracle(report.steps)


def both_trees(report: Oracle) -> core.plot.Figure:
    return core.plot.tree_sketches(report.source, report.trees, title="Two trees of the sequence")


def _describe(report: Oracle) -> str:
    steps = report.steps
    chosen, best, ideal = (steps[steps[flag]].iloc[0] for flag in ("selected", "best", "oracle"))
    text = (
        f"{SELECTORS[report.selection]} selects **{leaf_count(chosen.leaves)}**, with true excess "
        f"risk **{figure(chosen.excess_risk)}**"
    )
    if chosen.excess_risk <= best.excess_risk + 1e-12:
        text += ", and no tree of the sequence does better."
    else:
        text += f". The best of the sequence has **{leaf_count(best.leaves)}** "
        text += f"({figure(best.excess_risk)})."
    text += f" Approximation + penalty is least at {leaf_count(ideal.leaves)}."
    if error := steps["std_error"].max():
        text += f" Risks are Monte Carlo estimates, with standard errors up to {figure(error, 1)}."
    return text


ORACLE = View(
    "oracle",
    "Best subtree",
    weigh,
    (terms, both_trees),
    _describe,
    r"[GM] (3.5): mean excess risk $\le C\,\min_{\text{trees}}(\text{approximation}+"
    r"\text{penalty})$ + a remainder. The sum drawn is the bound's shape, **not the bound**.",
    CONTROLS,
    more=MORE,
    headline=Headline("excess risk", lambda report: report.excess_risk),
    slow=is_slow,
    details=lambda report: (
        "The bound is for the margin penalty with large enough constants. Its $C$ is not stated, "
        "and its minimum runs over all trees, not only this pruning sequence. Here the "
        "approximation is the excess risk left if each leaf took its truly best label. "
        "Cross-validation is drawn with the linear penalty that it chose."
    ),
)
