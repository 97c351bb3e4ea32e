"""Lemma 2 of [GM]: classes of trees, drawn and counted."""

import itertools
import math

import numpy as np
import pandas as pd

from .._columns import check_columns
from ..theory import symbols
from ..theory.counting import count_shapes, count_tree_classes, tree_shapes
from . import sketches, style
from .style import Figure

_MOST_CLASSES = 12
_MOST_LABELLED_LEAVES = 4
_MOST_SHAPES = 16


def tree_classes(leaves: int, p: int) -> Figure:
    """The classes of trees with up to 12 ``leaves`` on ``p`` variables, as Lemma 2 counts them.

    Every class is drawn if there are few. Otherwise the shapes are, or some of them.
    """
    shapes, splits, total = tree_shapes(leaves), leaves - 1, count_tree_classes(leaves, p)
    if total <= _MOST_CLASSES:
        title = f"All {total} classes" if total > 1 else "The only class"
        pairs = list(itertools.product(shapes, itertools.product(range(p), repeat=splits)))
    elif leaves <= _MOST_LABELLED_LEAVES:
        title = "Every shape, with one of its lists"
        lists = np.random.default_rng(0).integers(p, size=(len(shapes), splits)).tolist()
        pairs = list(zip(shapes, lists, strict=True))
    elif len(shapes) <= _MOST_SHAPES:
        title, pairs = f"All {len(shapes)} shapes", [(shape, ()) for shape in shapes]
    else:
        title = f"9 of the {count_shapes(leaves):,} shapes"
        pairs = [(shapes[at], ()) for at in np.linspace(0, len(shapes) - 1, 9).astype(int)]
    drawn = [sketches.of_shape(shape, iter(columns)) for shape, columns in pairs]
    across = min(math.ceil(math.sqrt(len(drawn))), 4)
    return sketches.gallery(drawn, across, title)


def class_counts(table: pd.DataFrame, p: int | None = None) -> Figure:
    """The log of the number of tree classes against log p, with a mark at ``p`` if it is given.

    ``table`` has the columns p, log_shapes, log_lists and log_classes: the natural logarithms of
    `core.count_shapes`, `core.count_variable_lists` and `core.count_tree_classes`.
    """
    check_columns("table", table, ["p", "log_shapes", "log_lists", "log_classes"])
    x = table["p"]
    traces = [
        style.line(x, table["log_classes"], "classes", style.VIOLET, width=4),
        style.line(x, table["log_lists"], "lists of variables", style.GOLD, "dash"),
        style.line(x, table["log_shapes"], "shapes", style.PINK, "dot"),
    ]
    top = 1.05 * max(table["log_classes"].max(), 1)
    return style.quick_figure(
        traces,
        style.log_axis(f"{symbols.P} (log scale)", x),
        style.axis("natural log of the count", range=[-0.03 * top, top]),
        [style.upright(p, f"{p:,}", log=True)] if p else [],
        title="Counts against p",
    )
