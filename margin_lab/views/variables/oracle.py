"""The oracle inequality of [GM], along one tree's pruning sequence."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ...model.view import Headline, View
from ...model.words import figure, leaf_count
from .designs import CONTROLS, MORE, SELECTORS, choose_design, grow, is_slow, node_table
from .penalties import make_penalties

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, kw_only=True)
class OracleReport:
    design: Any
    trees: dict[str, core.PrunedTree]  # The selected tree, and the one with the least true risk.
    steps: pd.DataFrame  # A row for each tree of the pruning sequence.
    nodes: pd.DataFrame
    selection: str
    excess_risk: float  # Of the selected tree.


def oracle_terms(
    design: str, p: int, design_n: int, selection: str, seed: int,
    flip: float, variance: float, copy_variance: float,
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float,
) -> OracleReport:  # fmt: skip
    P = choose_design(design, p, flip, variance, copy_variance)
    tree, sequence = grow(P, design_n, seed)
    penalties = make_penalties(per_leaf, kappa, c_n, c_p, c_root, c_linear) | {"cv": tree.penalty_}
    steps = core.oracle_report(sequence, tree, penalties[selection])
    selected_step = int(steps["selected"].argmax())
    best_step = int(steps["best"].argmax())
    trees = {"Selected": tree.at_step(selected_step), "Best": tree.at_step(best_step)}
    return OracleReport(
        design=P,
        trees=trees,
        steps=steps,
        nodes=pd.concat([node_table(one).assign(tree=name) for name, one in trees.items()]),
        selection=selection,
        excess_risk=steps["excess_risk"][selected_step],
    )


def terms(report: OracleReport) -> core.plot.Figure:
    return core.plot.oracle(report.steps)


def both_trees(report: OracleReport) -> core.plot.Figure:
    return core.plot.tree_sketches(report.design, report.trees, title="Two trees of the sequence")


def _describe(report: OracleReport) -> str:
    steps = report.steps
    selected, best, oracle = (steps[steps[flag]].iloc[0] for flag in ("selected", "best", "oracle"))
    text = (
        f"{SELECTORS[report.selection]} selects **{leaf_count(selected.leaves)}**, with true "
        f"excess risk **{figure(selected.excess_risk)}**"
    )
    if selected.excess_risk <= best.excess_risk + _ROUNDING_ERROR:
        text += ", and no tree of the sequence does better."
    else:
        text += f". The best of the sequence has **{leaf_count(best.leaves)}** "
        text += f"({figure(best.excess_risk)})."
    text += f" Approximation + penalty is least at {leaf_count(oracle.leaves)}."
    if largest_error := steps["std_error"].max():
        error = figure(largest_error, digits=1)
        text += f" Risks are Monte Carlo estimates, with standard errors up to {error}."
    return text


def _details(report: OracleReport) -> str:
    return (
        "The bound is for the margin penalty with large enough constants. Its $C$ is not stated, "
        "and its minimum runs over all trees, not only this pruning sequence. Here the "
        "approximation is the excess risk left if each leaf took its truly best label. "
        "Cross-validation is drawn with the linear penalty that it chose."
    )


ORACLE = View(
    key="oracle",
    title="Best subtree",
    question="What does the oracle inequality say?",
    compute=oracle_terms,
    plots=(terms, both_trees),
    sentence=_describe,
    formula=r"[GM] (3.5): mean excess risk $\le C\,\min_{\text{trees}}(\text{approximation}+"
    r"\text{penalty})$ + a remainder. The sum drawn is the bound's shape, **not the bound**.",
    controls=CONTROLS,
    more_controls=MORE,
    headline=Headline("excess risk", lambda report: report.excess_risk),
    slow=is_slow,
    details=_details,
)
