"""Which variables a tree used, and which of them carry signal."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from .._errors import InputError
from ..distributions.designs import Design
from ..rules.risk import check_dimension
from ..rules.tree.base import TreeClassifier
from . import style
from .style import Figure

_MAX_NAMED_VARIABLES = 10


@dataclass(frozen=True, kw_only=True)
class RoleStyle:
    colour: str
    symbol: str
    hatch: str


ROLE_STYLES = {
    "carries signal": RoleStyle(colour=style.VIOLET, symbol="square", hatch=""),
    "noisy copy": RoleStyle(colour=style.GOLD, symbol="diamond", hatch="."),
    "irrelevant": RoleStyle(colour=style.ALERT, symbol="square-open", hatch="/"),
}


class _Bar(NamedTuple):
    label: str
    splits: int
    role: str


def role(design: Design, column: int) -> str:
    """A variable's role in the design, as a key of `ROLE_STYLES`."""
    if column in design.signal:
        return "carries signal"
    return "noisy copy" if column in design.copies else "irrelevant"


def variable_name(column: int) -> str:
    return f"x<sub>{column + 1}</sub>"


def check_fitted_on(design: Design, tree: TreeClassifier) -> None:
    """Refuse anything but a design and one of our trees, fitted on as many variables as it has."""
    if not isinstance(design, Design):
        raise InputError(f"design must be a design such as QuadrantDesign(); got {design!r}.")
    if not isinstance(tree, TreeClassifier):
        raise InputError(f"tree must be a fitted PrunedTree or OptimalTree; got {tree!r}.")
    check_dimension(design, tree)


def variable_use(design: Design, tree: TreeClassifier) -> Figure:
    """Draw how often a tree splits on each variable.

    The signal variables and the most used of the others are named, and the rest are pooled.

    Parameters
    ----------
    design : one of the four designs of [GM].
    tree : a tree that was fitted on it.
    """
    check_fitted_on(design, tree)
    bars = _bars(design, tree)
    traces = []
    for name, role_style in ROLE_STYLES.items():
        rows = [row for row, bar in enumerate(bars) if bar.role == name]
        if not rows:
            continue
        lengths = [bars[row].splits for row in rows]
        hatched = style.legend_fill(
            name, role_style.colour, hatch=role_style.hatch, hatch_colour=style.WHITE
        )
        traces.append(hatched | {"x": lengths, "y": rows, "orientation": "h", "hoverinfo": "skip"})
        counts = [f" {length or 'not used'}" for length in lengths]
        font = {"size": style.FONT_SIZE + 1}
        traces.append(style.text(lengths, rows, counts, textposition="middle right", textfont=font))
    longest = max(2, *(bar.splits for bar in bars))
    x_axis = style.axis("splits on the variable", range=[0, 1.15 * longest], dtick=1 + longest // 6)
    y_axis = style.axis(
        "",
        tickvals=list(range(len(bars))),
        ticktext=[f"{bar.label} " for bar in bars],
        tickfont={"size": style.FONT_SIZE + 3},
        range=[max(len(bars), 4) - 0.5, -0.5],
        showgrid=False,
    )
    title = "Variables that the tree uses"
    return style.figure(traces, x_axis, y_axis, title=title, barmode="overlay")


def _bars(design: Design, tree: TreeClassifier) -> list[_Bar]:
    """A bar for each named variable, then one for the other used ones and one for the unused."""
    splits = Counter(sorted(tree.nodes_.column[~tree.nodes_.is_leaf].tolist()))
    others = [column for column, _ in splits.most_common() if column not in design.signal]
    ranked = [*design.signal, *others]
    named, pooled = ranked[:_MAX_NAMED_VARIABLES], ranked[_MAX_NAMED_VARIABLES:]
    bars = [_Bar(variable_name(column), splits[column], role(design, column)) for column in named]
    role_of_rest = role(design, design.p - 1)
    if pooled:
        total = sum(splits[column] for column in pooled)
        bars.append(_Bar(f"{len(pooled)} more", total, role_of_rest))
    if unused := design.p - len(ranked):
        label = f"{unused:,} {'others' if unused > 1 else 'other'}"
        bars.append(_Bar(label, splits=0, role=role_of_rest))
    return bars
