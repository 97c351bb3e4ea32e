"""Small trees, several to a figure: the classes of Lemma 2, or fitted trees side by side."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._errors import InputError
from ..distributions.designs import Design
from ..rules.tree.base import TreeClassifier
from ..rules.tree.nodes import TreeNodes
from ..theory.counting import Shape
from . import style
from .style import Figure, Trace
from .variables import ROLE_STYLES, check_fitted_on, role, variable_name

_MAX_LEAVES = 8
_COLOUR_AND_SYMBOL = {
    "split": (style.VIOLET, "square"),
    "leaf": (style.GREEN, "circle"),
    "says +1": (style.POSITIVE, "circle"),
    "says −1": (style.NEGATIVE, "x"),
    "folded branch": (style.GREY, "triangle-up"),
} | {name: (one.colour, one.symbol) for name, one in ROLE_STYLES.items()}

# Each tree is drawn in a 1 × 1 square, of which it takes this width and reaches this far down.
_TREE_WIDTH = 0.84
_TREE_BOTTOM = 0.92


@dataclass(frozen=True)
class Node:
    """A node to draw, with all below it. ``kind`` is its entry in the legend."""

    kind: str
    text: str = ""
    children: tuple["Node", ...] = ()

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)


class _Marker(NamedTuple):
    x: float
    y: float
    text: str
    text_position: str


def from_shape(shape: Shape, columns: Iterator[int]) -> Node:
    """A tree of this shape. Its splits take ``columns`` in preorder, and are blank after those."""
    if not shape:
        return Node("leaf")
    column = next(columns, None)
    text = "" if column is None else variable_name(column)
    return Node("split", text, tuple(from_shape(child, columns) for child in shape))


def _from_fitted(nodes: TreeNodes, design: Design) -> Node:
    """A fitted tree, with its variables' roles. The small branches of a large tree are folded."""
    splits = np.flatnonzero(~nodes.is_leaf)
    # A parent holds more points than its children, so the largest splits form a subtree.
    largest_first = np.argsort(-(nodes.positives + nodes.negatives)[splits], kind="stable")
    expanded = set(splits[largest_first[: _MAX_LEAVES - 1]].tolist())

    def subtree(node: int) -> Node:
        if nodes.is_leaf[node]:
            return Node("says +1" if nodes.label[node] > 0 else "says −1")
        if node not in expanded:
            return Node("folded branch")
        column, left = int(nodes.column[node]), int(nodes.left[node])
        return Node(role(design, column), variable_name(column), (subtree(left), subtree(left + 1)))

    return subtree(node=0)


def tree_sketches(
    design: Design, trees: Mapping[str, TreeClassifier], *, title: str = "The trees"
) -> Figure:
    """Draw small trees, with a marker at each split that says whether its variable carries signal.

    Parameters
    ----------
    design : one of the four designs of [GM].
    trees : trees that were fitted on it, by name.
    title : the figure's title.
    """
    if not isinstance(trees, Mapping) or not trees:
        raise InputError(f"trees must map at least one name to a fitted tree; got {trees!r}.")
    captions = []
    for name, tree in trees.items():
        check_fitted_on(design, tree)
        size = f"{tree.n_leaves_} {'leaf' if tree.n_leaves_ == 1 else 'leaves'}"
        captions.append(f"<b>{style.escape(name)}: {size}</b>")
    roots = [_from_fitted(tree.nodes_, design) for tree in trees.values()]
    return gallery(roots, per_row=1, title=title, captions=captions)


def gallery(
    roots: Sequence[Node], *, per_row: int, title: str, captions: Sequence[str] = ()
) -> Figure:
    """Trees in a grid, with a ``title`` over all, and if given, a caption over each."""
    row_count = math.ceil(len(roots) / per_row)
    tree_top = 0.3 if captions else 0.24
    level_height = (_TREE_BOTTOM - tree_top) / max(2, *(root.depth for root in roots))
    edge_points: list[tuple[float, float]] = []
    markers_by_kind: dict[str, list[_Marker]] = {}

    def place(node: Node, left: float, leaf_width: float, y: float, text_position: str) -> float:
        """Record the markers and edges of a subtree that starts at ``left``, and return its x."""
        child_xs = []
        for child, position in zip(node.children, ("top left", "top right"), strict=False):
            child_xs.append(place(child, left, leaf_width, y + level_height, position))
            left += leaf_width * child.leaves
        x = float(np.mean(child_xs)) if child_xs else left + leaf_width / 2
        for child_x in child_xs:
            edge_points.extend([(x, y), (child_x, y + level_height), (np.nan, np.nan)])
        markers_by_kind.setdefault(node.kind, []).append(_Marker(x, y, node.text, text_position))
        return x

    for index, root in enumerate(roots):
        row, column = divmod(index, per_row)
        leaf_width = _TREE_WIDTH / max(root.leaves, 3)
        left = column + (1 - leaf_width * root.leaves) / 2
        place(root, left, leaf_width, row + tree_top, "top right")

    marker_size = min(15.0, 170 * level_height / row_count + 2)  # Smaller where levels are close.
    edge_x, edge_y = np.reshape(edge_points, (-1, 2)).T
    traces = [style.line(edge_x, edge_y, "", style.GREY, width=1.5, **style.NO_HOVER)]
    traces += [
        _marker_trace(kind, markers_by_kind[kind], marker_size)
        for kind in _COLOUR_AND_SYMBOL
        if kind in markers_by_kind
    ]
    if captions:
        rows, columns = np.divmod(np.arange(len(captions)), per_row)
        font = {"size": style.FONT_SIZE + 2}
        traces.append(style.text(columns + 0.5, rows + 0.08, captions, textfont=font))
    x_axis = style.hidden_axis(start=0, end=per_row)
    y_axis = style.hidden_axis(start=row_count, end=0)
    return style.figure(traces, x_axis, y_axis, title=title)


def _marker_trace(kind: str, markers: list[_Marker], size: float) -> Trace:
    x, y, texts, text_positions = zip(*markers, strict=True)
    colour, symbol = _COLOUR_AND_SYMBOL[kind]
    return style.markers(x, y, kind, colour, symbol=symbol, size=size) | {
        "mode": "markers+text",
        "text": texts,
        "textposition": text_positions,
        "textfont": {"size": style.FONT_SIZE + 2},
        "cliponaxis": False,
        **style.NO_HOVER,
    }
