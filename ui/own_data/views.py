"""The page's views. Each turns a fit into one picture, a sentence and a table of numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core._grid import Grid
from core.plot import own_data, trees
from core.plot.style import Figure

from ..words import as_code, count, figure, leaf_count, percent
from . import planes
from .pipeline import Fit

_MOST_BARS = 8


@dataclass(frozen=True, eq=False)
class Shown:
    """``table`` makes the numbers to export."""

    chart: Figure
    sentence: str
    table: Callable[[], pd.DataFrame]


@dataclass(frozen=True, eq=False)
class DataView:
    """``note`` is Markdown for under the sentence."""

    title: str
    show: Callable[[Fit], Shown]
    note: str
    has_histogram: bool = False


def some_names(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(as_code(name, 40) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _score(fit: Fit, method: str) -> str:
    row = fit.result.errors.set_index("method").loc[method]
    return f"**{int(row['errors']):,} of {int(row['rows']):,}** held-out rows"


def _cells(fit: Fit) -> Shown:
    histogram, plane = fit.result.histogram, planes.cell_plane(fit)
    assert histogram
    sentence = (
        f"With {count(Grid(histogram.s).count, 'cell')} across a feature's range "
        f"(s = {figure(histogram.s)}), the histogram gets {_score(fit, 'histogram')} wrong."
    )
    if others := histogram.features[2:]:
        sentence += (
            f" This is its fullest slice along {some_names(others, 2)}, "
            f"with {count(len(plane.signs), 'training row')}."
        )
    return Shown(own_data.plane_map(plane, fit.classes), sentence, lambda: _cell_table(fit))


def _cell_table(fit: Fit) -> pd.DataFrame:
    histogram = fit.result.histogram
    assert histogram
    cells = histogram.cells
    indices, columns = np.array(cells["cell"].tolist()), {}
    for axis, (name, edges) in enumerate(histogram.edges.items()):
        columns[f"{name}: from"] = edges[indices[:, axis]]
        columns[f"{name}: to"] = edges[indices[:, axis] + 1]
    return pd.DataFrame(columns | _votes(fit, cells))


def _votes(fit: Fit, counts: pd.DataFrame) -> dict[str, object]:
    negative, positive = fit.classes
    return {
        f"rows of {negative}": counts["negatives"],
        f"rows of {positive}": counts["positives"],
        "says": np.where(counts["positives"] >= counts["negatives"], positive, negative),
    }


def _node_table(fit: Fit) -> pd.DataFrame:
    nodes = fit.result.nodes
    splits = nodes[["depth", "feature", "threshold", "left", "right"]]
    return splits.assign(**_votes(fit, nodes)).reset_index(names="node")


def _tree_sentence(fit: Fit) -> str:
    leaves = leaf_count(fit.result.tree.n_leaves_)
    return f"The pruned tree has {leaves}, and gets {_score(fit, 'tree')} wrong."


def _leaf_map(fit: Fit) -> Shown:
    plane, sentence = planes.leaf_plane(fit), _tree_sentence(fit)
    if others := [name for name in fit.result.variables if name not in plane.names]:
        sentence += (
            f" This slice holds {some_names(others, 1)} at the median, "
            "and shows only the rows in its leaves."
        )
    return Shown(own_data.plane_map(plane, fit.classes), sentence, lambda: _node_table(fit))


def _drawing(fit: Fit) -> Shown:
    chart = own_data.named_tree(fit.result.tree.nodes_, fit.result.features, fit.classes)
    return Shown(chart, _tree_sentence(fit), lambda: _node_table(fit))


def _pruning(fit: Fit) -> Shown:
    table, tree = fit.result.pruning, fit.result.tree
    error = percent(table["cv_error"][tree.step_])
    if len(table) == 1:
        sentence = "No split lowers the training error, so every penalty gives a single leaf."
    else:
        sentence = (
            f"Of {len(table):,} trees, with 1 to {table['leaves'].max():,} leaves, the one with "
            f"**{leaf_count(tree.n_leaves_)}** has the lowest cross-validated error, **{error}**."
        )
    return Shown(trees.pruning_errors(table, tree.n_leaves_), sentence, lambda: table)


def _variable_table(fit: Fit) -> pd.DataFrame:
    """Every feature, with those whose splits remove the most training errors first."""
    nodes, features = fit.result.tree.nodes_, fit.result.features
    split = ~nodes.is_leaf
    column, left = nodes.column[split], nodes.left[split]
    removed = nodes.errors[split] - nodes.errors[left] - nodes.errors[left + 1]
    table = pd.DataFrame(
        {
            "feature": features,
            "errors_removed": np.bincount(column, removed, len(features)).astype(int),
            "splits": np.bincount(column, minlength=len(features)),
        }
    )
    return table.sort_values(["errors_removed", "splits"], ascending=False, ignore_index=True)


def _variables(fit: Fit) -> Shown:
    table = _variable_table(fit)
    if used := table["feature"][table["splits"] > 0].tolist():
        sentence = (
            f"The tree uses **{len(used):,} of {count(len(table), 'feature')}**: "
            f"{some_names(used)}."
        )
    else:
        sentence = "The tree uses **no feature**: cross-validation chose a single leaf."
    if len(used) > _MOST_BARS:
        sentence += f" The {_MOST_BARS} that remove the most errors are drawn."
    return Shown(own_data.variable_bars(table[:_MOST_BARS]), sentence, lambda: table)


def _errors(fit: Fit) -> Shown:
    result = fit.result
    assert result.histogram
    error = result.errors.set_index("method")["error"].map(percent)
    sentence = (
        f"On {result.is_test.sum():,} held-out rows the tree, given "
        f"{count(len(result.features), 'feature')}, errs on **{error['tree']}**. The histogram, "
        f"given {len(result.histogram.features)}, errs on **{error['histogram']}**."
    )
    return Shown(own_data.error_intervals(result.errors), sentence, lambda: result.errors)


VIEWS = {
    "cells": DataView(
        "Cells",
        _cells,
        "Each feature's training range is scaled to [−1, 1], and each cell takes a vote of the "
        "training rows in it. A value beyond the range goes to the nearest cell.",
        has_histogram=True,
    ),
    "leaves": DataView(
        "Leaves", _leaf_map, "Each leaf is a box, and takes a vote of the training rows in it."
    ),
    "tree": DataView(
        "Tree",
        _drawing,
        "“9 of 10”, beside a leaf or on hover, means that 9 of its 10 training rows have its "
        "class. Export lists every node.",
    ),
    "pruning": DataView(
        "Pruning",
        _pruning,
        "Each tree minimises errors/n + penalty × leaves for some penalty. Both curves use only "
        "the training rows.",
    ),
    "variables": DataView(
        "Chosen variables",
        _variables,
        "An unused feature may still carry signal, and a used one may not: a new split of the "
        "rows can change the list.",
    ),
    "errors": DataView(
        "Errors",
        _errors,
        "The intervals are Wilson's, approximate, and for independent rows. If you pick settings "
        "by looking at these errors, they come out too low.",
        has_histogram=True,
    ),
}
