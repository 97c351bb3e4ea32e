"""Which variables a tree used, and which of them carry signal."""

from collections import Counter
from dataclasses import dataclass

from .._errors import InputError
from ..distributions.designs import Design
from ..rules.risk import check_dimension
from ..rules.tree.base import TreeClassifier
from . import style
from .style import Figure

_MOST_NAMED = 10


@dataclass(frozen=True)
class Look:
    colour: str
    symbol: str
    pattern: str


SIGNAL, COPY, IRRELEVANT = "carries signal", "noisy copy", "irrelevant"
ROLES = {
    SIGNAL: Look(style.VIOLET, "square", ""),
    COPY: Look(style.GOLD, "diamond", "."),
    IRRELEVANT: Look(style.ALERT, "square-open", "/"),
}


def role(design: Design, column: int) -> str:
    return SIGNAL if column in design.signal else COPY if column in design.copies else IRRELEVANT


def variable_name(column: int) -> str:
    return f"x<sub>{column + 1}</sub>"


def check_fitted_on(design: Design, tree: TreeClassifier) -> None:
    if not isinstance(design, Design):
        raise InputError(f"design must be a design such as QuadrantDesign(); got {design!r}.")
    if not isinstance(tree, TreeClassifier):
        raise InputError(f"tree must be a fitted PrunedTree or OptimalTree; got {tree!r}.")
    check_dimension(design, tree)


def variable_use(design: Design, tree: TreeClassifier) -> Figure:
    """How often a fitted ``tree`` splits on each variable of one of the four designs.

    The signal and the most used of the others are named, and the rest are pooled.
    """
    check_fitted_on(design, tree)
    splits = Counter(sorted(tree.nodes_.column[~tree.nodes_.is_leaf].tolist()))
    used = sorted((c for c in splits if c not in design.signal), key=lambda c: -splits[c])
    ranked = [*design.signal, *used]
    named, pooled = ranked[:_MOST_NAMED], ranked[_MOST_NAMED:]
    bars = [(variable_name(c), splits[c], role(design, c)) for c in named]
    rest = role(design, design.p - 1)
    if pooled:
        bars.append((f"{len(pooled)} more", sum(splits[c] for c in pooled), rest))
    if unused := design.p - len(named) - len(pooled):
        bars.append((f"{unused:,} other{'s' * (unused > 1)}", 0, rest))

    traces = []
    for name, look in ROLES.items():
        if rows := [row for row, bar in enumerate(bars) if bar[2] == name]:
            lengths = [int(bars[row][1]) for row in rows]
            words = [str(length or "not used") for length in lengths]
            hatch = style.swatch(name, look.colour, look.pattern, "#ffffff")
            traces += [
                hatch | {"x": lengths, "y": rows, "orientation": "h", "hoverinfo": "skip"},
                style.line(lengths, rows, "", look.colour, **style.QUIET)
                | {"mode": "text", "text": [f" {word}" for word in words]}
                | {"textposition": "middle right", "textfont": {"size": style.FONT_SIZE + 1}},
            ]
    longest = max(2, *(int(bar[1]) for bar in bars))
    x = style.axis("splits on the variable", range=[0, 1.15 * longest], dtick=1 + longest // 6)
    y = style.axis(
        "",
        tickvals=list(range(len(bars))),
        ticktext=[f"{bar[0]} " for bar in bars],
        tickfont={"size": style.FONT_SIZE + 3},
        range=[max(len(bars), 4) - 0.5, -0.5],
        showgrid=False,
    )
    return style.figure(traces, x, y, title="Variables that the tree uses", barmode="overlay")
