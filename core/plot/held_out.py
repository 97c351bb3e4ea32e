"""The results of `held_out`, in the data's own names and units. Names stay plain text."""

import numpy as np

from ..data.held_out import HeldOut
from ..data.held_out_plane import check_held_out
from . import style, tree_drawing, tree_labels
from .style import Figure, Trace

_MAX_BARS = 8

_NAMES_AND_SYMBOLS = {
    "majority": ("Always the commoner class", "circle"),
    "histogram": ("Histogram rule", "square"),
    "tree": ("Pruned tree", "triangle-up"),
}


def feature_titles(fit: HeldOut) -> list[str]:
    """Each feature's name, with its unit if the table gave one."""
    units = fit.X.attrs.get("units", {})
    return [f"{name} ({units[name]})" if name in units else name for name in fit.features]


def held_out_tree(fit: HeldOut, branch: str = "") -> Figure:
    """Draw the tree with the data's own names, and with questions such as "sex is female".

    Parameters
    ----------
    fit : the result of `core.held_out`.
    branch : the path from the root to the branch to draw, as for `tree`.
    """
    check_held_out(fit)
    indicator_columns = {
        column: name
        for column, name in zip(fit.tree.variables_.tolist(), fit.variables, strict=True)
        if " is " in name and fit.X[name].isin((0, 1)).all()
    }
    return tree_drawing.tree(
        fit.tree,
        fit.X,
        features=feature_titles(fit),
        classes=[*map(str, fit.classes)],
        statements=indicator_columns,
        branch=branch,
    )


def held_out_variables(fit: HeldOut) -> Figure:
    """Draw a bar for each of the eight features whose splits remove the most training errors.

    Parameters
    ----------
    fit : the result of `core.held_out`.
    """
    check_held_out(fit)
    variables = fit.importance[:_MAX_BARS]
    removed = variables["errors_removed"].to_numpy()
    bars: Trace = {
        "type": "bar",
        "orientation": "h",
        "x": removed,
        "y": np.arange(len(variables)),
        "width": 0.3,
        "name": "the pruned tree",
        "marker": {"color": style.method_colour("tree")},
        "hovertemplate": "%{x:,} errors removed<extra></extra>",
    }
    names = tree_labels.shorten_distinctly(variables["feature"].tolist(), max_length=24)
    labels = []
    for name, row in zip(names, variables.itertuples(), strict=True):
        splits = f"{row.splits:,} {'split' if row.splits == 1 else 'splits'}"
        effect = f"{row.errors_removed:,}, by {splits}" if row.splits else "not used"
        labels.append(f"<b>{style.escape(name)}</b>: {effect}")
    longest = max(int(removed.max()), 1)
    errors = "weighted errors" if fit.tree.class_weight else "training errors"
    x_axis = style.axis(f"{errors} that its splits remove", range=[0, 1.05 * longest])
    if longest < 8:  # Plotly would put ticks between whole numbers.
        x_axis["dtick"] = 1
    return _labelled_rows([bars], x_axis, labels, title="What each feature does", label_gap=7)


def held_out_errors(fit: HeldOut) -> Figure:
    """Draw each rule's error rate on the held-out rows, with its 95% interval.

    Parameters
    ----------
    fit : the result of `core.held_out`.
    """
    check_held_out(fit)
    traces = [style.legend_line("95% interval", style.GREY, width=5)]
    labels = []
    for y, row in enumerate(fit.errors.itertuples()):
        name, symbol = _NAMES_AND_SYMBOLS[row.method]
        colour = style.method_colour(row.method)
        tooltip = {
            "hovertemplate": f"{row.error:.1%} ({row.low:.1%} to {row.high:.1%})<extra></extra>"
        }
        interval = style.line([row.low, row.high], [y, y], "", colour, width=5)
        estimate = style.markers(
            [row.error], [y], name, colour, symbol=symbol, size=20, cliponaxis=False
        )
        traces += [
            style.tabulated(interval | tooltip, "end of the 95% interval"),
            style.tabulated(estimate | tooltip, "error rate"),
        ]
        labels.append(f"<b>{name}</b>: {row.errors:,} of {row.rows:,}")
    x_axis = style.axis(
        "share of held-out rows misclassified",
        range=[0, 1.05 * fit.errors["high"].max()],
        tickformat=".3~%",
    )
    return _labelled_rows(traces, x_axis, labels, title="Errors on held-out rows", label_gap=12)


def _labelled_rows(
    traces: list[Trace], x_axis: style.Axis, labels: list[str], *, title: str, label_gap: int
) -> Figure:
    """A chart whose rows y = 0, 1, … run downwards, each ``label_gap`` pixels under its label."""
    return style.fixed_margin_figure(
        traces,
        x_axis,
        style.hidden_axis(start=max(len(labels), 3) - 0.5, end=-0.7),
        title=title,
        annotations=[
            style.row_label(label, row, font_size=style.FONT_SIZE + 1, gap=label_gap)
            for row, label in enumerate(labels)
        ],
        margins=style.Margins(left=20, right=20),
    )
