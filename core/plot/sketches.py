"""Small trees drawn whole, several to a figure: Lemma 2's classes, or fitted trees side by side."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .._errors import InputError
from ..distributions.designs import Design
from ..rules.tree.base import TreeClassifier
from ..rules.tree.nodes import TreeNodes
from ..theory.counting import Shape
from . import style
from .style import Figure, Trace
from .variables import ROLES, check_fitted_on, role, variable_name

_MOST_LEAVES = 8
_LOOKS = {
    "split": (style.VIOLET, "square"),
    "leaf": (style.GREEN, "circle"),
    "says +1": (style.POSITIVE, "circle"),
    "says −1": (style.NEGATIVE, "x"),
    "folded branch": (style.GREY, "triangle-up"),
} | {name: (look.colour, look.symbol) for name, look in ROLES.items()}


@dataclass(frozen=True)
class Sketch:
    """A node and all below it. ``kind`` is its entry in the legend."""

    kind: str
    text: str = ""
    children: tuple["Sketch", ...] = ()

    @property
    def width(self) -> int:
        return sum(child.width for child in self.children) or 1

    @property
    def height(self) -> int:
        return max((1 + child.height for child in self.children), default=0)


def of_shape(shape: Shape, columns: Iterator[int]) -> Sketch:
    """The splits take ``columns`` in turn, root first. They are blank once those run out."""
    if not shape:
        return Sketch("leaf")
    column = next(columns, None)
    text = "" if column is None else variable_name(column)
    return Sketch("split", text, tuple(of_shape(child, columns) for child in shape))


def _of_tree(nodes: TreeNodes, design: Design) -> Sketch:
    """A fitted tree, with its variables' roles. Small branches of a large tree are folded."""
    splits = np.flatnonzero(~nodes.is_leaf)
    # A parent holds more points than its children, so the largest splits form a subtree.
    order = np.argsort(-(nodes.positives + nodes.negatives)[splits], kind="stable")
    opened = set(splits[order[: _MOST_LEAVES - 1]].tolist())

    def below(node: int) -> Sketch:
        if nodes.is_leaf[node]:
            return Sketch("says +1" if nodes.label[node] > 0 else "says −1")
        if node not in opened:
            return Sketch("folded branch")
        column, left = int(nodes.column[node]), int(nodes.left[node])
        return Sketch(role(design, column), variable_name(column), (below(left), below(left + 1)))

    return below(0)


def tree_sketches(
    design: Design, trees: Mapping[str, TreeClassifier], *, title: str = "The trees"
) -> Figure:
    """Small drawings of named ``trees``, fitted on one of the four designs, under a ``title``.

    A split's mark says whether its variable carries signal.
    """
    if not isinstance(trees, Mapping) or not trees:
        raise InputError(f"trees must map at least one name to a fitted tree; got {trees!r}.")
    names = []
    for name, tree in trees.items():
        check_fitted_on(design, tree)
        size = f"{tree.n_leaves_} {'leaf' if tree.n_leaves_ == 1 else 'leaves'}"
        names.append(f"<b>{style.plain(name)}: {size}</b>")
    return gallery([_of_tree(tree.nodes_, design) for tree in trees.values()], 1, title, names)


def gallery(
    sketches: Sequence[Sketch], across: int, heading: str, titles: Sequence[str] = ()
) -> Figure:
    """Trees in a grid, ``across`` to a row, with a ``heading`` over all and a title over each."""
    down = math.ceil(len(sketches) / across)
    levels = max(2, *(sketch.height for sketch in sketches))
    headroom = 0.3 if titles else 0.24
    drop = (0.92 - headroom) / levels
    edges: list[tuple[float, float]] = []
    groups: dict[str, list[tuple[float, float, str, str]]] = {}

    def place(sketch: Sketch, left: float, unit: float, y: float, side: str) -> float:
        tops = []
        for child, clear in zip(sketch.children, ("top left", "top right"), strict=False):
            tops.append(place(child, left, unit, y + drop, clear))
            left += unit * child.width
        x = float(np.mean(tops)) if tops else left + unit / 2
        for top in tops:
            edges.extend([(x, y), (top, y + drop), (np.nan, np.nan)])
        groups.setdefault(sketch.kind, []).append((x, y, sketch.text, side))
        return x

    for number, sketch in enumerate(sketches):
        row, column = divmod(number, across)
        unit = 0.84 / max(sketch.width, 3)
        place(sketch, column + (1 - unit * sketch.width) / 2, unit, row + headroom, "top right")

    size = min(15.0, 170 * drop / down + 2)
    edge_x, edge_y = np.reshape(edges, (-1, 2)).T
    traces = [style.line(edge_x, edge_y, "", style.GREY, width=1.5, **style.QUIET)]
    traces += [_nodes(kind, groups[kind], size) | style.QUIET for kind in _LOOKS if kind in groups]
    if titles:
        rows, columns = np.divmod(np.arange(len(titles)), across)
        words = {"mode": "text", "text": list(titles), "textfont": {"size": style.FONT_SIZE + 2}}
        traces.append(style.line(columns + 0.5, rows + 0.08, "", style.GREY) | words | style.QUIET)
    x, y = {"visible": False, "range": [0, across]}, {"visible": False, "range": [down, 0]}
    return style.figure(traces, x, y, title=heading)


def _nodes(kind: str, members: list[tuple[float, float, str, str]], size: float) -> Trace:
    x, y, texts, sides = zip(*members, strict=True)
    colour, symbol = _LOOKS[kind]
    return style.marks(x, y, kind, colour, symbol, size) | {
        "mode": "markers+text",
        "text": texts,
        "textposition": sides,
        "textfont": {"size": style.FONT_SIZE + 2},
        "cliponaxis": False,
    }
