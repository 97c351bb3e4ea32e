"""The page's views. Each takes the rules that `core.held_out` fitted to the user's table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ..model.view import View
from ..model.words import as_code, count, figure, leaf_count, percent

_UNKNOWN = "**η and the true risk are unknown here**: held-out errors only estimate the risk. "


def _names(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(as_code(name, 40) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


@dataclass(frozen=True)
class Tree:
    plane: core.HeldOutPlane
    branch: str
    nodes: pd.DataFrame
    boxes: pd.DataFrame
    leaves: int
    errors: int
    held_out: int


def tree(fit: core.HeldOut, branch: str) -> Tree:
    plane, nodes = core.held_out_plane(fit, "tree"), fit.nodes.reset_index(names="node")
    errors, rows = fit.errors.set_index("method").loc["tree", ["errors", "rows"]].astype(int)
    return Tree(plane, branch, nodes, plane.boxes, fit.tree.n_leaves_, errors, rows)


def leaf_map(report: Tree) -> core.plot.Figure:
    return core.plot.held_out_map(report.plane)


def drawing(report: Tree) -> core.plot.Figure:
    return core.plot.held_out_tree(report.plane.fit, report.branch)


def _tree_sentence(report: Tree) -> str:
    sentence = (
        f"The pruned tree has {leaf_count(report.leaves)}, and gets "
        f"**{report.errors:,} of {report.held_out:,}** held-out rows wrong."
    )
    if others := report.plane.others:
        sentence += f" The map holds {_names(others, 1)} at the median."
    return sentence


@dataclass(frozen=True)
class Cells:
    plane: core.HeldOutPlane
    cells: pd.DataFrame
    s: float
    across: int
    rows_in_slice: int
    errors: int
    held_out: int


def cells(fit: core.HeldOut) -> Cells:
    plane, histogram = core.held_out_plane(fit, "histogram"), fit.histogram
    assert histogram
    across = max(map(len, histogram.edges.values())) - 1
    errors, rows = fit.errors.set_index("method").loc["histogram", ["errors", "rows"]].astype(int)
    return Cells(plane, plane.boxes, histogram.s, across, int(plane.rows.sum()), errors, rows)


def cell_map(report: Cells) -> core.plot.Figure:
    return core.plot.held_out_map(report.plane)


def _cell_sentence(report: Cells) -> str:
    sentence = (
        f"With {count(report.across, 'cell')} across a feature's range (s = {figure(report.s)}), "
        f"the histogram gets **{report.errors:,} of {report.held_out:,}** held-out rows wrong."
    )
    if others := report.plane.others:
        rows = count(report.rows_in_slice, "training row")
        sentence += f" This is its fullest slice along {_names(others, 2)}, with {rows}."
    return sentence


@dataclass(frozen=True)
class Pruning:
    sequence: pd.DataFrame
    trees: int
    most_leaves: int
    leaves: int
    cv_error: float


def pruning(fit: core.HeldOut) -> Pruning:
    steps = fit.pruning
    error = steps["cv_error"][fit.tree.step_]
    return Pruning(steps, len(steps), steps["leaves"].max(), fit.tree.n_leaves_, error)


def pruning_curves(report: Pruning) -> core.plot.Figure:
    return core.plot.pruning_errors(report.sequence)


def _pruning_sentence(report: Pruning) -> str:
    error = f"cross-validated error, **{percent(report.cv_error)}**."
    if report.trees == 1:
        return f"No split lowers the training error, so there is a single leaf, with its {error}"
    return (
        f"Of {report.trees:,} trees, with 1 to {report.most_leaves:,} leaves, the one with "
        f"**{leaf_count(report.leaves)}** has the lowest {error}"
    )


@dataclass(frozen=True)
class Variables:
    fit: core.HeldOut
    importance: pd.DataFrame
    used: int
    features: int


def variables(fit: core.HeldOut) -> Variables:
    return Variables(fit, fit.importance, len(fit.variables), len(fit.features))


def variable_bars(report: Variables) -> core.plot.Figure:
    return core.plot.held_out_variables(report.fit)


def _variable_sentence(report: Variables) -> str:
    if not report.used:
        return "The tree uses **no feature**: it is a single leaf."
    names = _names(report.importance["feature"][: report.used].tolist())
    return f"The tree uses **{report.used:,} of {count(report.features, 'feature')}**: {names}."


@dataclass(frozen=True)
class Errors:
    fit: core.HeldOut
    errors: pd.DataFrame
    held_out: int
    tree_features: int
    histogram_features: int
    tree_error: float
    histogram_error: float


def errors(fit: core.HeldOut) -> Errors:
    assert fit.histogram
    given = len(fit.features), len(fit.histogram.features)
    error = fit.errors.set_index("method")["error"]
    return Errors(fit, fit.errors, fit.is_test.sum(), *given, error["tree"], error["histogram"])


def error_intervals(report: Errors) -> core.plot.Figure:
    return core.plot.held_out_errors(report.fit)


def _error_sentence(report: Errors) -> str:
    return (
        f"On {report.held_out:,} held-out rows the tree, given "
        f"{count(report.tree_features, 'feature')}, errs on **{percent(report.tree_error)}**. The "
        f"histogram, given {report.histogram_features}, errs on "
        f"**{percent(report.histogram_error)}**."
    )


def _view(title: str, compute: Any, plots: tuple[Any, ...], says: Any, note: str) -> View[Any]:
    return View(compute.__name__, title, compute, plots, says, _UNKNOWN + note, controls=())


_VIEWS = (
    _view(
        "Tree", tree, (leaf_map, drawing), _tree_sentence,
        "Each leaf takes a vote of its training rows. The map shows the rows in its own leaves.",
    ),
    _view(
        "Cells", cells, (cell_map,), _cell_sentence,
        "A feature's training range counts as 2 long, and each cell takes a vote of its training "
        "rows. A value on an edge is in the cell after it, and one out of range in the nearest.",
    ),
    _view(
        "Pruning", pruning, (pruning_curves,), _pruning_sentence,
        "Each tree minimises errors/n + penalty × leaves for some penalty. Both curves use only "
        "the training rows, and each fold has its share of each class.",
    ),
    _view(
        "Variables", variables, (variable_bars,), _variable_sentence,
        "Up to eight features are drawn. An unused one may still carry signal, and a used one may "
        "not: a new split of the rows can change the list.",
    ),
    _view(
        "Errors", errors, (error_intervals,), _error_sentence,
        "The intervals are Wilson's, approximate, and for independent rows. If you pick settings "
        "by looking at these errors, they come out too low.",
    ),
)  # fmt: skip
VIEWS = {view.key: view for view in _VIEWS}
