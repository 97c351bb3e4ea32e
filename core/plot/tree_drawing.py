"""A tree from the top down, with the class shares of each node. Lengths are as in `tree_layout`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from ..rules.fitted import labels_of
from ..rules.tree.full_tree import next_cuts
from ..rules.tree.node_report import FittedTree, check_tree
from ..rules.tree.nodes import TreeNodes
from ..rules.tree.pruned import PrunedTree
from . import style, tree_labels, tree_layout
from .style import Figure, Trace
from .svg import Rectangle
from .tree_labels import NODE_CLASS_LENGTH, TOOLTIP_NAME_LENGTH, Questions, shorten_distinctly
from .tree_layout import MAX_HEIGHT, MAX_WIDTH, MIN_LEVEL_GAP, SHARE_BAR_HEIGHT, DrawnNode

Point = tuple[float, float]
Boxes = dict[DrawnNode, Rectangle]

PRUNED_NEXT_LEGEND = style.legend_line("cut next", style.VIOLET, dash="dot", width=4)

_SPLIT_FILL = "#e9edf3"
_MAX_FONT_SIZE = 19
_BUTTON_WIDTH = 100
_BUTTON_ROW_HEIGHT = 30

# Two short lines under a node show that its branch is folded.
_STUB_HEIGHT = 9
_STUB_WIDTH = 14


def node_key(node: int) -> str:
    """A node's key in ``layout.meta["spots"]``. A page highlights all areas with the same key."""
    return f"node{node}"


def tree(
    fitted: FittedTree,
    X: ArrayLike | None = None,
    *,
    features: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    statements: Mapping[int, str] | None = None,
    branch: str = "",
    title: str | None = None,
) -> Figure:
    """Draw a tree's questions and leaves from the top down. The answer yes goes left.

    A bar in each node gives its class shares, and a leaf shows its vote and how many of its points
    agree. Branches that do not fit are folded, and the one that pruning cuts next is dotted.

    Parameters
    ----------
    fitted : a `PrunedTree` or an `OptimalTree`.
    X : rows that each printed threshold must send the way that the tree does. Without them, a
        threshold of over seven digits is rounded to about three.
    features : the columns' names. By default they are those seen in fitting, or x₁, x₂, ….
    classes : names for the lesser and the greater label. By default they are the labels.
    statements : for columns of 0 and 1, what a 1 means, as in ``{2: "sex is female"}``.
    branch : the path from the root to the branch to draw, with L for ≤ and R for >, as in "LRL".
        A path that runs past a leaf stops at its last split.
    title : the drawing's title.
    """
    top, questions, classes = lay_out(
        fitted, X, features=features, classes=classes, statements=statements, branch=branch
    )
    nodes = fitted.nodes_
    is_cut = next_cuts(fitted) if isinstance(fitted, PrunedTree) else np.zeros(len(nodes), bool)
    contains_cut = _with_ancestors(nodes, is_cut)
    boxes, scale, height = _node_boxes(top)
    font_size = round(tree_layout.FONT_SIZE * scale)

    long_names = shorten_distinctly(classes, TOOLTIP_NAME_LENGTH)
    tooltips = [_tooltip(drawn, questions, long_names, is_cut, contains_cut) for drawn in boxes]
    places = dict(_places(top))
    hit_areas = []
    for (drawn, box), tooltip in zip(boxes.items(), tooltips, strict=True):
        area = {"key": node_key(drawn.node), "box": tuple(box), "text": tooltip}
        area["place"] = places[drawn]
        can_be_opened = drawn is not top and nodes.left[drawn.node] >= 0
        hit_areas.append(area | {"value": drawn.path} if can_be_opened else area)
    if top.path:
        hit_areas += _back_buttons(top.path, height)

    traces = [
        *_edges(boxes, nodes, is_cut, contains_cut),
        *_node_backgrounds(boxes, nodes),
        *_share_bars(boxes, nodes, shorten_distinctly(classes, NODE_CLASS_LENGTH)),
        _node_texts(boxes, font_size),
        *([_yes_and_no(boxes[top], font_size)] if top.children else []),
        hover_trace(_centres(boxes.values()), tooltips),
    ]
    if title is None:
        title = "One branch of the tree" if top.path else "The tree"
    half_width = MAX_WIDTH / scale / 2
    return style.fixed_margin_figure(
        traces,
        style.hidden_axis(start=-half_width, end=half_width),
        style.hidden_axis(start=0, end=height),
        title=title,
        margins=style.Margins(left=4, right=4, bottom=4),
        meta={"spots": hit_areas},
    )


def lay_out(
    fitted: FittedTree,
    X: ArrayLike | None,
    *,
    features: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    statements: Mapping[int, str] | None = None,
    branch: str = "",
) -> tuple[DrawnNode, Questions, list[str]]:
    """Check the arguments of `tree`. Return the top node, the questions and the classes' names."""
    check_tree(fitted)
    d = fitted.n_features_in_
    points = np.empty((0, d)) if X is None else _checks.points(X, d)
    if features is None:
        features = getattr(fitted, "feature_names_in_", None)
    elif isinstance(features, str) or len(features) != d:
        raise InputError(f"features must be a list of {d} names, one for each column.")
    if classes is None:
        labels = labels_of(fitted, np.array([False, True])).tolist()
        classes = ("−1", "+1") if {*labels} <= {-1, 1} else labels
        if classes[0] == classes[1]:  # The tree saw only one label.
            classes = ("other", classes[1])
    elif isinstance(classes, str) or len(classes) != 2:
        raise InputError("classes must be a list of two names, the earlier label's first.")
    names = [str(name) for name in classes]
    features = None if features is None else list(features)
    questions = Questions(fitted.nodes_, features, statements or {})
    short_names = shorten_distinctly(names, NODE_CLASS_LENGTH)
    return tree_layout.expand(questions, short_names, branch, points), questions, names


def hover_trace(centres: Floats, tooltips: Sequence[str]) -> Trace:
    """Invisible markers, which give the dashboard's tooltips in a notebook."""
    texts = [style.escape(tooltip).replace("\n", "<br>") for tooltip in tooltips]
    hidden = style.markers(centres[:, 0], centres[:, 1], "", style.GREY, meta="hover", opacity=0)
    return hidden | {"hovertext": texts, "hovertemplate": "%{hovertext}<extra></extra>"}


def _node_boxes(top: DrawnNode) -> tuple[Boxes, float, float]:
    """Each node's box, the factor by which a small tree is enlarged, and the chart's height."""
    width, height = tree_layout.place_nodes(top)
    base_size = tree_layout.FONT_SIZE
    scale = min(MAX_WIDTH / width, MAX_HEIGHT / height, _MAX_FONT_SIZE / base_size)
    scale = max(1, int(scale * base_size)) / base_size  # The font size stays a whole number.
    available = MAX_HEIGHT / scale
    level_heights = tree_layout.level_heights(top)
    spare_per_gap = (available - height) / max(len(level_heights) - 1, 1)
    gap = MIN_LEVEL_GAP + min(spare_per_gap, 1.2 * MIN_LEVEL_GAP)
    offsets = [0, *accumulate(level_height + gap for level_height in level_heights)]
    boxes = {}
    for drawn in top.preorder():
        upper = available + _STUB_HEIGHT + 2 - offsets[drawn.level]
        boxes[drawn] = Rectangle(
            left=round(drawn.x - drawn.width / 2, 1),
            right=round(drawn.x + drawn.width / 2, 1),
            bottom=round(upper - drawn.height, 1),
            top=round(upper, 1),
        )
    return boxes, scale, available + _STUB_HEIGHT + 6 + (_BUTTON_ROW_HEIGHT if top.path else 0)


def _with_ancestors(nodes: TreeNodes, selected: Bools) -> Bools:
    """Which nodes are selected, or lie above one that is."""
    splits = np.flatnonzero(~nodes.is_leaf)
    parent = np.zeros(len(nodes), np.int64)
    parent[nodes.left[splits]] = parent[nodes.left[splits] + 1] = splits
    marked = selected.copy()
    frontier = np.flatnonzero(selected)
    while len(frontier):
        parents = parent[frontier]
        frontier = np.unique(parents[~marked[parents]])
        marked[frontier] = True
    return marked


def _tooltip(
    drawn: DrawnNode, questions: Questions, classes: list[str], is_cut: Bools, contains_cut: Bools
) -> str:
    nodes, node = questions.nodes, drawn.node
    counts = tree_labels.class_counts(
        nodes.positives[node], nodes.negatives[node], classes, is_weighted=nodes.is_weighted
    )
    if nodes.left[node] < 0:
        lines = [counts, f"vote: {classes[int(nodes.label[node] > 0)]}"]
    else:
        lines = [questions.in_full(node), counts]
    if is_cut[node]:
        lines.append("Pruning cuts this branch next.")
    elif contains_cut[node] and not drawn.children:
        lines.append("Pruning cuts a part of this branch next.")
    return "\n".join(lines)


def _places(drawn: DrawnNode, answers: tuple[str, ...] = ()) -> Iterator[tuple[DrawnNode, str]]:
    """Each node from this one down, with the answers that lead to it from the drawing's top."""
    yield drawn, f"after {', '.join(answers)}" if answers else "at the top"
    for child, answer in zip(drawn.children, ("yes", "no"), strict=False):
        yield from _places(child, (*answers, answer))


def _back_buttons(path: str, chart_height: float) -> list[dict[str, Any]]:
    """The buttons that lead up from a branch. The figure leaves space, and a page draws them."""
    bottom, top = chart_height - _BUTTON_ROW_HEIGHT + 4, chart_height - 1

    def button(label: str, tooltip: str, *, branch: str, left: int) -> dict[str, Any]:
        box = (left, left + _BUTTON_WIDTH, bottom, top)
        return {"key": label, "label": label, "box": box, "text": tooltip, "value": branch}

    return [
        button("↑ one up", "Show the split above", branch=path[:-1], left=-_BUTTON_WIDTH - 4),
        button("↑ whole tree", "Show the tree from its root", branch="", left=4),
    ]


def _edges(boxes: Boxes, nodes: TreeNodes, is_cut: Bools, contains_cut: Bools) -> list[Trace]:
    """Lines to each node's children, or two stubs under a folded one. Dotted ones are cut next."""
    solid: list[list[Point]] = []
    dotted: list[list[Point]] = []
    for drawn, box in boxes.items():
        if nodes.left[drawn.node] < 0:
            continue
        if drawn.children:
            ends = [(child.x, boxes[child].top) for child in drawn.children]
        else:
            ends = [(drawn.x + dx, box.bottom - _STUB_HEIGHT) for dx in (-_STUB_WIDTH, _STUB_WIDTH)]
        is_dotted = is_cut[drawn.node] if drawn.children else contains_cut[drawn.node]
        (dotted if is_dotted else solid).append([ends[0], (drawn.x, box.bottom), ends[1]])
    x, y = _join_polylines(solid)
    traces = [style.line(x, y, "", style.GREY, width=2, **style.NO_HOVER)]
    if dotted:
        x, y = _join_polylines(dotted)
        traces.append(PRUNED_NEXT_LEGEND | {"x": x, "y": y, "legendrank": 2000, **style.NO_HOVER})
    return traces


def _node_backgrounds(boxes: Boxes, nodes: TreeNodes) -> list[Trace]:
    """Grey boxes for splits, and for leaves, boxes in the colour of their vote."""
    colours = (_SPLIT_FILL, style.NEGATIVE_FILL, style.POSITIVE_FILL)
    groups: dict[str, list[Rectangle]] = {colour: [] for colour in colours}
    for drawn, box in boxes.items():
        vote_colour = style.POSITIVE_FILL if nodes.label[drawn.node] > 0 else style.NEGATIVE_FILL
        groups[vote_colour if nodes.left[drawn.node] < 0 else _SPLIT_FILL].append(box)
    return [_filled(group, "", colour) for colour, group in groups.items() if group]


def _share_bars(boxes: Boxes, nodes: TreeNodes, classes: list[str]) -> list[Trace]:
    """A bar along the bottom of each box, divided in the ratio of the node's two classes."""
    negative, positive = [], []
    for drawn, (left, right, bottom, _) in boxes.items():
        negatives, positives = nodes.negatives[drawn.node], nodes.positives[drawn.node]
        division = left + (right - left) * negatives / (negatives + positives)
        negative.append(Rectangle(left, division, bottom, bottom + SHARE_BAR_HEIGHT))
        positive.append(Rectangle(division, right, bottom, bottom + SHARE_BAR_HEIGHT))
    return [
        _filled(negative, f"{style.escape(classes[0])} share", style.NEGATIVE),
        _filled(positive, f"{style.escape(classes[1])} share", style.POSITIVE),
    ]


def _node_texts(boxes: Boxes, font_size: int) -> Trace:
    """Each node's text, above its bar. The first line is bold in a node without children."""
    texts = []
    for drawn in boxes:
        first, *rest = map(style.escape, drawn.lines)
        texts.append("<br>".join([first if drawn.children else f"<b>{first}</b>", *rest]))
    above_bars = [box._replace(bottom=box.bottom + SHARE_BAR_HEIGHT) for box in boxes.values()]
    x, y = _centres(above_bars).T.round(1)
    font = {"size": font_size, "color": style.INK}
    return style.text(x, y, texts, textfont=font, cliponaxis=False)


def _yes_and_no(box: Rectangle, font_size: int) -> Trace:
    """The words yes and no, on either side of the first question's box."""
    x = np.round([box.left - 17, box.right + 15], 1)
    y = np.round([box.bottom + 4] * 2, 1)
    return style.text(x, y, ["yes", "no"], textfont={"size": font_size}, cliponaxis=False)


def _centres(boxes: Iterable[Rectangle]) -> Floats:
    """The boxes' centres, of shape (boxes, 2)."""
    return np.reshape(list(boxes), (-1, 2, 2)).mean(axis=2)


def _join_polylines(polylines: Iterable[Sequence[Point]]) -> Floats:
    """The rows x and y of one trace, with NaN after each polyline."""
    points = [point for polyline in polylines for point in (*polyline, (np.nan, np.nan))]
    return np.reshape(points, (-1, 2)).T.round(1)


def _filled(boxes: Iterable[Rectangle], name: str, colour: str) -> Trace:
    x, y = _join_polylines([(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in boxes)
    return style.polygon(x, y, name, colour)
