"""The four designs of [GM]: which variables a tree uses, and what its true risk is."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import Headline, View
from ...model.words import count, figure
from ..common import BRANCH
from . import shared
from .penalties import make_penalties

CONTROLS = (shared.DESIGN, shared.P, shared.N, shared.SELECTION, controls.SEED)
MORE = (*shared.NOISE_LEVELS, *shared.CONSTANTS)

SELECTORS = {
    "cv": "Cross-validation",
    "linear": "The linear penalty",
    "margin": "The margin penalty",
    "vapnik": "The no-margin penalty",
    "minimum": "The lesser of the two penalties",
}
"""What selected the tree, as the subject of a sentence."""


def choose_design(design: str, p: int, flip: float, variance: float, copy_variance: float) -> Any:
    """The design with this number, on p variables, with the noise level that belongs to it."""
    return {
        "1": core.QuadrantDesign(p, flip),
        "2": core.OneShiftDesign(p, variance),
        "3": core.TwoShiftDesign(p, variance),
        "4": core.SphereDesign(p, copy_variance),
    }[design]


@lru_cache(maxsize=8)  # Moving a penalty needs no new fit.
def grow(P: core.Distribution, n: int, seed: int) -> tuple[core.PrunedTree, pd.DataFrame]:
    """The cross-validated tree of one sample, and the table of its pruning sequence."""
    validated = core.PrunedTree(cv=10, random_state=0).fit(*P.sample(n, seed))
    return validated, core.pruning_report(P, validated, points=2**14)


def node_table(tree: Any) -> pd.DataFrame:
    """A row for each node of a fitted tree."""
    columns = ("left", "column", "threshold", "negatives", "positives", "label")
    return pd.DataFrame({column: getattr(tree.nodes_, column) for column in columns})


def is_slow(design: str, p: int, design_n: int) -> bool:
    """Whether a frame may take over about 50 ms. Design 4 needs Monte Carlo integration."""
    return design_n * p > 20_000 or design == "4"


@dataclass(frozen=True, kw_only=True)
class VariablesReport:
    design: Any
    tree: core.PrunedTree
    variables: pd.DataFrame  # A row for each signal variable, and for each other that is used.
    nodes: pd.DataFrame
    selection: str
    branch: str
    leaves: int
    signal_used: int
    signal_variables: int
    others_used: int
    other_variables: int


def variables_used(
    design: str, p: int, design_n: int, selection: str, seed: int, branch: str,
    flip: float, variance: float, copy_variance: float,
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float,
) -> VariablesReport:  # fmt: skip
    P = choose_design(design, p, flip, variance, copy_variance)
    tree, sequence = grow(P, design_n, seed)
    if selection != "cv":
        penalties = make_penalties(per_leaf, kappa, c_n, c_p, c_root, c_linear)
        tree = tree.with_penalty(penalties[selection])
    columns = np.union1d(P.signal, tree.variables_)
    variables = pd.DataFrame(
        {
            "variable": columns + 1,
            "signal": np.isin(columns, P.signal),
            "splits": [(tree.nodes_.column == column).sum() for column in columns],
            "bayes_risk": P.bayes_risk(),
            "tree_risk": P.bayes_risk() + sequence["excess_risk"][tree.step_],
            "std_error": sequence["std_error"][tree.step_],
        }
    )
    signal_used = int(np.isin(tree.variables_, P.signal).sum())
    return VariablesReport(
        design=P,
        tree=tree,
        variables=variables,
        nodes=node_table(tree),
        selection=selection,
        branch=branch,
        leaves=tree.n_leaves_,
        signal_used=signal_used,
        signal_variables=len(P.signal),
        others_used=len(tree.variables_) - signal_used,
        other_variables=p - len(P.signal),
    )


def variable_bars(report: VariablesReport) -> core.plot.Figure:
    return core.plot.variable_use(report.design, report.tree)


def tree_drawing(report: VariablesReport) -> core.plot.Figure:
    return core.plot.tree(report.tree, branch=report.branch)


def _describe_variables(report: VariablesReport) -> str:
    if report.leaves == 1:
        return "keeps **the bare root**, which uses no variable"
    text = (
        f"keeps **{report.leaves} leaves**, using "
        f"**{report.signal_used} of {count(report.signal_variables, 'signal variable')}**"
    )
    if not report.other_variables:
        return text
    kind = ("noisy copy", "noisy copies") if report.design.copies else ("irrelevant one",)
    return f"{text} and **{report.others_used} of {count(report.other_variables, *kind)}**"


def _describe(report: VariablesReport) -> str:
    row = report.variables.iloc[0]
    risk = f"**{row.tree_risk:.3f}**"
    if row.std_error:
        risk = f"about {risk} (Monte Carlo, standard error {figure(row.std_error, digits=1)})"
    return (
        f"{SELECTORS[report.selection]} {_describe_variables(report)}. Its true risk is {risk}, "
        f"and the Bayes risk, the least possible, is **{row.bayes_risk:.3f}**."
    )


_DEFINITIONS = {
    1: r"Design 1: the label is $-1$ where $x_1>0$ and $x_2>0$, else $+1$, and is then flipped "
    "with chance {noise:g}. The Bayes rule is a tree with 3 leaves.",
    2: r"Design 2: $x_1$ is normal, with variance {noise:g} and mean 0 in class $-1$ or 1 in "
    "class $+1$. The Bayes rule is a tree with 2 leaves.",
    3: r"Design 3: $x_1$ and $x_2$ are normal, with variance {noise:g} and mean 0 in class "
    "$-1$ or 1 in class $+1$. The Bayes boundary $x_1+x_2=1$ is slanted, so no tree matches it.",
    4: r"Design 4: the label is $+1$ where $x_1^2+x_2^2+x_3^2>2.5$. Any other variable is "
    r"$(x_1+x_2+x_3)/\sqrt3$ plus noise of variance {noise:g}. No tree matches the sphere.",
}


def _details(report: VariablesReport) -> str:
    return (
        _DEFINITIONS[report.design.number].format(noise=report.design.noise_level)
        + " Tied splits go to the lowest variable, which favours the signal here. "
        "The studies on this page shuffle the variables to avoid that."
    )


DESIGNS = View(
    key="designs",
    title="Variables used",
    question="Does a tree find the variables that matter?",
    compute=variables_used,
    plots=(variable_bars, tree_drawing),
    sentence=_describe,
    formula=r"The tree is grown on all $p$ variables, then pruned to the least "
    r"$\text{errors}/n+\text{penalty}$.",
    controls=CONTROLS,
    more_controls=MORE,
    tapped=BRANCH,
    headline=Headline("true risk", lambda report: report.variables["tree_risk"][0]),
    slow=is_slow,
    details=_details,
    details_title="This design",
)
