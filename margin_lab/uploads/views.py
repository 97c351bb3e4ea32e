"""The page's views. Each takes what `core.held_out` or `core.held_out_curve` made of the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import core
from core.plot import style

from ..model.view import View
from ..model.words import as_code, count, figure, leaf_count, percent

_UNKNOWN = "**η and the true risk are unknown here**: held-out errors only estimate the risk. "


def _names(names: Sequence[str], *, most: int) -> str:
    """The first few of the user's column names as text, and how many more there are."""
    shown = ", ".join(as_code(name, longest=40) for name in names[:most])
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
    false_negatives: int
    positives: int


def tree(fit: core.HeldOut, branch: str) -> Tree:
    plane = core.held_out_plane(fit, "tree")
    result = fit.errors.set_index("method").loc["tree"]
    return Tree(
        plane=plane,
        branch=branch,
        nodes=fit.nodes.reset_index(names="node"),
        boxes=plane.boxes,
        leaves=fit.tree.n_leaves_,
        errors=int(result["errors"]),
        held_out=int(result["rows"]),
        false_negatives=int(result["errors"] - result["false_positives"]),
        positives=int((fit.y[fit.is_test] > 0).sum()),
    )


def leaf_map(report: Tree) -> core.plot.Figure:
    return core.plot.held_out_map(report.plane)


def drawing(report: Tree) -> core.plot.Figure:
    return core.plot.held_out_tree(report.plane.fit, report.branch)


def _tree_sentence(report: Tree) -> str:
    sentence = (
        f"The pruned tree has {leaf_count(report.leaves)}, and gets "
        f"**{report.errors:,} of {report.held_out:,}** held-out rows wrong."
    )
    if (fit := report.plane.fit).tree.class_weight:
        missed = f"{report.false_negatives:,} of the {report.positives:,}"
        positive = as_code(fit.classes[1], longest=40)
        sentence += f" It misses {missed} that are {positive}. Leaves show weights, not rows."
    if others := report.plane.others:
        sentence += f" The map holds {_names(others, most=1)} at the median."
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
    assert fit.histogram
    plane = core.held_out_plane(fit, "histogram")
    result = fit.errors.set_index("method").loc["histogram"]
    return Cells(
        plane=plane,
        cells=plane.boxes,
        s=fit.histogram.s,
        across=max(map(len, fit.histogram.edges.values())) - 1,
        rows_in_slice=int(plane.rows.sum()),
        errors=int(result["errors"]),
        held_out=int(result["rows"]),
    )


def cell_map(report: Cells) -> core.plot.Figure:
    return core.plot.held_out_map(report.plane)


def _cell_sentence(report: Cells) -> str:
    sentence = (
        f"With {count(report.across, 'cell')} across a feature's range (s = {figure(report.s)}), "
        f"the histogram gets **{report.errors:,} of {report.held_out:,}** held-out rows wrong."
    )
    if others := report.plane.others:
        rows = count(report.rows_in_slice, "training row")
        sentence += f" This is its fullest slice along {_names(others, most=2)}, with {rows}."
    return sentence


@dataclass(frozen=True)
class Pruning:
    sequence: pd.DataFrame
    trees: int
    most_leaves: int
    leaves: int
    cv_error: float
    is_weighted: bool


def pruning(fit: core.HeldOut) -> Pruning:
    steps = fit.pruning
    return Pruning(
        sequence=steps,
        trees=len(steps),
        most_leaves=steps["leaves"].max(),
        leaves=fit.tree.n_leaves_,
        cv_error=steps["cv_error"][fit.tree.step_],
        is_weighted=fit.tree.class_weight is not None,
    )


def pruning_curves(report: Pruning) -> core.plot.Figure:
    return core.plot.pruning_errors(report.sequence)


def _pruning_sentence(report: Pruning) -> str:
    weighted = "class-weighted " if report.is_weighted else ""
    error = f"{weighted}cross-validated error, **{percent(report.cv_error)}**."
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
    return Variables(
        fit=fit, importance=fit.importance, used=len(fit.variables), features=len(fit.features)
    )


def variable_bars(report: Variables) -> core.plot.Figure:
    return core.plot.held_out_variables(report.fit)


def _variable_sentence(report: Variables) -> str:
    if not report.used:
        return "The tree uses **no feature**: it is a single leaf."
    names = _names(report.importance["feature"][: report.used].tolist(), most=3)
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
    error = fit.errors.set_index("method")["error"]
    return Errors(
        fit=fit,
        errors=fit.errors,
        held_out=fit.is_test.sum(),
        tree_features=len(fit.features),
        histogram_features=len(fit.histogram.features),
        tree_error=error["tree"],
        histogram_error=error["histogram"],
    )


def error_intervals(report: Errors) -> core.plot.Figure:
    return core.plot.held_out_errors(report.fit)


def _error_sentence(report: Errors) -> str:
    return (
        f"On {report.held_out:,} held-out rows the tree, given "
        f"{count(report.tree_features, 'feature')}, errs on **{percent(report.tree_error)}**. The "
        f"histogram, given {report.histogram_features}, errs on "
        f"**{percent(report.histogram_error)}**."
        + (" Unlike the fits, these count each row once." if report.fit.tree.class_weight else "")
    )


@dataclass(frozen=True)
class MoreRows:
    curve: core.HeldOutCurve
    errors: pd.DataFrame
    falls: pd.DataFrame
    repeats: int


def more_rows(curve: core.HeldOutCurve) -> MoreRows:
    return MoreRows(curve=curve, errors=curve.errors, falls=curve.falls, repeats=curve.repeats)


def error_curves(report: MoreRows) -> core.plot.Figure:
    rules = {"histogram": ("Histogram rule", "square"), "tree": ("Pruned tree", "triangle-up")}
    bands, lines = [], []
    for method, part in report.errors.groupby("method"):
        name, symbol = rules[str(method)]
        colour = style.method_colour(str(method))
        bands.append(style.band(part["rows"], part["low"], part["high"], "", colour))
        marks = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 11}}
        tooltip = {"hovertemplate": "%{y:.1%} with %{x:,} rows<extra></extra>", "cliponaxis": False}
        lines.append(style.line(part["rows"], part["error"], name, colour) | marks | tooltip)
    sizes = report.errors["rows"].unique()
    ticks = {"tickvals": sizes, "ticktext": [f"{size:,}" for size in sizes]}
    error = "mean of the classes' errors" if report.curve.is_balanced else "held-out error"
    return style.figure(
        [*bands, *lines],
        style.log_axis("training rows", sizes) | ticks,
        style.axis(error, rangemode="tozero", tickformat=".3~%"),
        title="Would more rows help?",
    )


def _more_rows_sentence(report: MoreRows) -> str:
    if report.falls.empty:
        return "There are **too few rows** to tell whether more would help."

    def points(value: float) -> str:
        return figure(float(f"{value:.2g}"))

    def finding(method: str) -> str:
        low, high = 100 * report.falls.set_index("method").loc[method, ["low", "high"]]
        if low == high == 0:
            return "**did not change** in any split"
        if high < 0:
            return f"**rises**, by {points(-high)} to {points(-low)} points"
        if low > 0:
            return f"is **still falling**, by {points(low)} to {points(high)} points"
        return f"shows **no clear fall**, though one of {points(high)} points is not ruled out"

    half, whole = report.errors["rows"].unique()[-2:]
    return (
        f"From {half:,} to {whole:,} training rows, the tree's error {finding('tree')}. "
        f"The histogram's error {finding('histogram')}."
    )


def _more_rows_details(report: MoreRows) -> str:
    return (
        f"Each point is a mean over {report.repeats} random splits. Each fit fills gaps, scales, "
        "tunes and picks features from its own training rows. The splits share rows, so the bands "
        "and the ranges of the fall are 95% intervals with Nadeau and Bengio's correction. They "
        "are approximate, and assume independent rows. A level curve need not be at the Bayes "
        "risk, since another rule or other features may do better."
    )


_VIEWS: tuple[View[Any], ...] = (
    View(
        key="tree",
        title="Tree",
        compute=tree,
        plots=(leaf_map, drawing),
        sentence=_tree_sentence,
        formula=_UNKNOWN
        + (
            "Each leaf takes a vote of its training rows. The map shows the rows in its own leaves."
        ),
        controls=(),
    ),
    View(
        key="cells",
        title="Cells",
        compute=cells,
        plots=(cell_map,),
        sentence=_cell_sentence,
        formula=_UNKNOWN
        + (
            "A feature's training range counts as 2 long, and each cell takes a vote of its "
            "training rows. A value on an edge is in the cell after it, and one out of range in "
            "the nearest."
        ),
        controls=(),
    ),
    View(
        key="pruning",
        title="Pruning",
        compute=pruning,
        plots=(pruning_curves,),
        sentence=_pruning_sentence,
        formula=_UNKNOWN
        + (
            "Each tree minimises errors/n + penalty × leaves for some penalty. Both curves use "
            "only the training rows, and each fold has its share of each class."
        ),
        controls=(),
    ),
    View(
        key="variables",
        title="Variables",
        compute=variables,
        plots=(variable_bars,),
        sentence=_variable_sentence,
        formula=_UNKNOWN
        + (
            "Up to eight features are drawn. An unused one may still carry signal, and a used one "
            "may not: a new split of the rows can change the list."
        ),
        controls=(),
    ),
    View(
        key="errors",
        title="Errors",
        compute=errors,
        plots=(error_intervals,),
        sentence=_error_sentence,
        formula=_UNKNOWN
        + (
            "The intervals are Wilson's, approximate, and for independent rows. If you pick "
            "settings by looking at these errors, they come out too low."
        ),
        controls=(),
    ),
    View(
        key="more_rows",
        title="More rows?",
        compute=more_rows,
        plots=(error_curves,),
        sentence=_more_rows_sentence,
        formula=_UNKNOWN + "The bands are 95% intervals. Changes are in percentage points.",
        details=_more_rows_details,
        controls=(),
    ),
)
VIEWS = {view.key: view for view in _VIEWS}
