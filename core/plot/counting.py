"""Lemma 2 of [GM]: classes of trees, drawn and counted."""

import itertools
import math

import numpy as np
import pandas as pd

from .. import _checks
from .._columns import check_columns
from ..theory import symbols
from ..theory.counting import count_shapes, count_tree_classes, tree_shapes
from . import style, tree_gallery
from .style import Figure

# How much a gallery can show and stay legible.
_MAX_CLASSES = 12
_MAX_LEAVES_WITH_VARIABLES = 4
_MAX_SHAPES = 16
_EXAMPLE_SHAPES = 9
_MAX_TREES_PER_ROW = 4


def tree_classes(leaves: int, p: int) -> Figure:
    """Draw the classes of trees that Lemma 2 counts: shapes, with a variable at each split.

    Every class is drawn if there are few. Otherwise the shapes are, or some of them.

    Parameters
    ----------
    leaves : the number of leaves, at most 12.
    p : the number of variables.
    """
    shapes = tree_shapes(leaves)
    class_count = count_tree_classes(leaves, p)
    splits = _checks.integer("leaves", leaves, low=1) - 1
    p = _checks.integer("p", p, low=1)
    if class_count <= _MAX_CLASSES:
        title = f"All {class_count} classes" if class_count > 1 else "The only class"
        classes = list(itertools.product(shapes, itertools.product(range(p), repeat=splits)))
    elif leaves <= _MAX_LEAVES_WITH_VARIABLES:
        title = "Every shape, with one of its lists"
        variable_lists = np.random.default_rng(seed=0).integers(p, size=(len(shapes), splits))
        classes = list(zip(shapes, variable_lists.tolist(), strict=True))
    elif len(shapes) <= _MAX_SHAPES:
        title = f"All {len(shapes)} shapes"
        classes = [(shape, ()) for shape in shapes]
    else:
        title = f"{_EXAMPLE_SHAPES} of the {count_shapes(leaves):,} shapes"
        indices = np.linspace(0, len(shapes) - 1, _EXAMPLE_SHAPES).astype(int)
        classes = [(shapes[index], ()) for index in indices]
    roots = [tree_gallery.from_shape(shape, iter(variables)) for shape, variables in classes]
    per_row = min(math.ceil(math.sqrt(len(roots))), _MAX_TREES_PER_ROW)
    return tree_gallery.gallery(roots, per_row=per_row, title=title)


def class_counts(table: pd.DataFrame, p: int | None = None) -> Figure:
    """Draw the logarithm of the number of tree classes against log p.

    Parameters
    ----------
    table : has the columns p, log_shapes, log_lists and log_classes: the natural logarithms of
        `core.count_shapes`, `core.count_variable_lists` and `core.count_tree_classes`.
    p : a value to mark.
    """
    check_columns("table", table, ["p", "log_shapes", "log_lists", "log_classes"])
    ps = table["p"]
    traces = [
        style.line(ps, table["log_classes"], "classes", style.VIOLET, width=4),
        style.line(ps, table["log_lists"], "lists of variables", style.GOLD, dash="dash"),
        style.line(ps, table["log_shapes"], "shapes", style.PINK, dash="dot"),
    ]
    top = 1.05 * max(table["log_classes"].max(), 1)
    return style.fixed_margin_figure(
        traces,
        style.log_axis(f"{symbols.P} (log scale)", ps),
        style.axis("natural log of the count", range=[-0.03 * top, top]),
        title="Counts against p",
        annotations=[style.vertical_line(p, f"{p:,.0f}", log=True)] if p else [],
    )
