"""The four designs of [GM]: which variables a tree uses, and what its true risk is."""

import numpy as np
import pandas as pd

import core
from core.distributions.designs import Design
from core.plot import trees, variables
from core.theory.penalties import Penalty

from ..model import controls
from ..model.view import Result, Values, View
from ..model.words import count, figure
from . import variable_controls as shared
from .penalties import PEN_V, set_penalties


def choose_design(
    design: str, p: int, flip: float, variance: float, copy_variance: float
) -> Values:
    source = {
        "1": core.QuadrantDesign(p, flip),
        "2": core.OneShiftDesign(p, variance),
        "3": core.TwoShiftDesign(p, variance),
        "4": core.SphereDesign(p, copy_variance),
    }[design]
    return locals()


def grow(source: Design, design_n: int, seed: int) -> Values:
    validated = core.PrunedTree(cv=10, random_state=0).fit(*source.sample(design_n, seed))
    report = core.pruning_report(source, validated, points=2**14)
    return locals()


def select(validated: core.PrunedTree, penalties: dict[str, Penalty], selection: str) -> Values:
    tree = validated if selection == "cv" else validated.with_penalty(penalties[selection])
    return locals()


def count_splits(source: Design, tree: core.PrunedTree, report: pd.DataFrame) -> Values:
    columns = np.union1d(source.signal, tree.variables_)
    table = pd.DataFrame({"variable": columns + 1, "signal": np.isin(columns, source.signal)})
    table["splits"] = [(tree.nodes_.column == column).sum() for column in columns]
    table["bayes_risk"] = source.bayes_risk()
    table["tree_risk"] = source.bayes_risk() + report["excess_risk"][tree.step_]
    table["std_error"] = report["std_error"][tree.step_]
    return locals()


FIT = (choose_design, grow, set_penalties, select)
CONTROLS = (shared.DESIGN, shared.P, shared.N, shared.SELECTION, controls.SEED)
MORE = (*shared.NOISE_LEVELS, *shared.CONSTANTS)

_SELECTORS = {
    "cv": "Cross-validation",
    "linear": "The linear penalty",
    "margin": "Penalty (3.4)",
    "vapnik": PEN_V,
    "minimum": f"The minimum of (3.4) and {PEN_V}",
}


def selector(result: Result) -> str:
    """What chose the tree, to open a sentence."""
    return _SELECTORS[result.selection]


def is_estimated(result: Result) -> bool:
    """Whether the risks are Monte Carlo estimates."""
    return isinstance(result.source, core.SphereDesign)


def _variables_used(result: Result) -> str:
    source, table = result.source, result.table
    if result.tree.n_leaves_ == 1:
        return "keeps **the bare root**, which uses no variable"
    used = table[table["splits"] > 0]
    found, others = used["signal"].sum(), (~used["signal"]).sum()
    text = (
        f"keeps **{result.tree.n_leaves_} leaves**, using "
        f"**{found} of {count(len(source.signal), 'signal variable')}**"
    )
    if not (spare := source.p - len(source.signal)):
        return text
    kind = ("noisy copy", "noisy copies") if source.copies else ("irrelevant one",)
    return f"{text} and **{others} of {count(spare, *kind)}**"


def _describe(result: Result) -> str:
    row = result.table.iloc[0]
    risk = f"**{row.tree_risk:.3f}**"
    if is_estimated(result):
        risk = f"about {risk} (Monte Carlo, standard error {figure(row.std_error, 1)})"
    return (
        f"{selector(result)} {_variables_used(result)}. Its true risk is {risk}, and the Bayes "
        f"risk, the least possible, is **{row.bayes_risk:.3f}**."
    )


_RULES = {
    "1": r"Design 1: the label is $-1$ where $x_1>0$ and $x_2>0$, else $+1$, and is then flipped "
    "with chance {flip:g}. The Bayes rule is a tree with 3 leaves.",
    "2": r"Design 2: $x_1$ is normal, with variance {variance:g} and mean 0 in class $-1$ or 1 in "
    "class $+1$. The Bayes rule is a tree with 2 leaves.",
    "3": r"Design 3: $x_1$ and $x_2$ are normal, with variance {variance:g} and mean 0 in class "
    "$-1$ or 1 in class $+1$. The Bayes boundary $x_1+x_2=1$ is slanted, so no tree matches it.",
    "4": r"Design 4: the label is $+1$ where $x_1^2+x_2^2+x_3^2>2.5$. Any other variable is "
    r"$(x_1+x_2+x_3)/\sqrt3$ plus noise of variance {copy_variance:g}. No tree matches the sphere.",
}


def _details(result: Result) -> str:
    return (
        _RULES[result.design].format(**vars(result))
        + " Tied splits go to the lowest variable, which favours the signal here. "
        "Figure 3 shuffles the variables to avoid that."
    )


DESIGNS = View(
    "designs",
    "Designs",
    (*FIT, count_splits),
    (lambda r: variables.usage(r.source, r.table), lambda r: trees.tree_drawing(r.tree.nodes_)),
    _describe,
    r"The tree is grown on all $p$ variables, then pruned to the least "
    r"$\text{errors}/n+\text{penalty}$.",
    CONTROLS,
    more=MORE,
    details=_details,
)
