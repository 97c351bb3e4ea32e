"""A tree from the top down, with the class shares of each node."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from ..rules.fitted import labels_of, next_cuts
from ..rules.tree.node_report import FittedTree, check_tree
from ..rules.tree.nodes import TreeNodes
from ..rules.tree.pruned import PrunedTree
from . import style, tree_layout, tree_words
from .style import Extent, Figure, Trace
from .tree_layout import BAR, DROP, HEIGHT, TYPE_SIZE, WIDTH, Card
from .tree_words import Questions

Point = tuple[float, float]

CUT_NEXT = style.line_key("cut next", style.VIOLET, "dot", 4)
"""The legend's entry for the branch that pruning removes next."""

_SPLIT_FILL = "#e9edf3"
_LARGEST_TYPE = 19
_STUB = 9
_BUTTON_ROW = 30


def node_key(node: int) -> str:
    """Spots with one key light up together, in any chart."""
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
    """A tree's questions and leaves from the top down. The answer yes goes left.

    A bar in each node gives its class shares, and a leaf shows its vote and how many of its points
    agree. Branches that do not fit are folded, and the one that pruning cuts next is dotted.

    Parameters
    ----------
    fitted : a `PrunedTree` or an `OptimalTree`.
    X : rows that each printed threshold must send the way that the tree does. Without them, a
        threshold of over seven digits is rounded to about three. Hovering gives it exactly.
    features : the columns' names. By default they are those seen in fitting, or x₁, x₂, ….
    classes : names for the earlier and the later label. By default they are the labels.
    statements : for columns of 0 and 1, what a 1 means, as in ``{2: "sex is female"}``.
    branch : the path from the root to the branch to draw, with L for ≤ and R for >, as in "LRL".
        A path that runs past a leaf stops at its last split.
    title : the words over the drawing.
    """
    top, questions, names = laid_out(fitted, X, features, classes, statements, branch)
    nodes = fitted.nodes_
    cut = next_cuts(fitted) if isinstance(fitted, PrunedTree) else np.zeros(len(nodes), bool)
    boxes, scale, height = _boxes(top)
    cards, size = list(boxes), round(TYPE_SIZE * scale)
    holds_cut = _holds(nodes, cut)
    long_names = tree_words.distinct(names, 60)
    notes = [_note(card, questions, long_names, cut, holds_cut) for card in cards]
    spots = [
        {"key": node_key(card.node), "box": boxes[card], "text": note}
        | ({"value": card.path} if card is not top and nodes.left[card.node] >= 0 else {})
        for card, note in zip(cards, notes, strict=True)
    ]
    buttons = _buttons(top.path, height) if top.path else []
    fills: dict[str, list[Extent]] = {
        _SPLIT_FILL: [],
        style.NEGATIVE_FILL: [],
        style.POSITIVE_FILL: [],
    }
    words = []
    for card, (left, right, bottom, upper) in boxes.items():
        says = style.POSITIVE_FILL if nodes.label[card.node] > 0 else style.NEGATIVE_FILL
        is_leaf = nodes.left[card.node] < 0
        fills[says if is_leaf else _SPLIT_FILL].append(boxes[card])
        first, *rest = map(style.plain, card.lines)
        text = "<br>".join([first if card.children else f"<b>{first}</b>", *rest])
        words.append(((left, right, bottom + BAR, upper), text))
    traces = [
        *_branches(boxes, nodes, cut, holds_cut),
        *(_filled(members, "", colour) for colour, members in fills.items() if members),
        *_shares(boxes, nodes, tree_words.distinct(names, 14)),
        _text(words, {"size": size, "color": style.INK}),
        *_answers(top, boxes, size),
        hover_marks(np.reshape([*boxes.values()], (-1, 2, 2)).mean(axis=2), notes),
    ]
    x = {"visible": False, "range": [-WIDTH / scale / 2, WIDTH / scale / 2]}
    y = {"visible": False, "range": [0, height]}
    if title is None:
        title = "One branch of the tree" if top.path else "The tree"
    meta = {"spots": spots + buttons}
    return style.quick_figure(traces, x, y, room=(4, 4, 4), title=title, meta=meta)


def laid_out(
    fitted: FittedTree,
    X: ArrayLike | None,
    features: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    statements: Mapping[int, str] | None = None,
    branch: str = "",
) -> tuple[Card, Questions, list[str]]:
    """The top card, the questions and the classes' names, from the arguments of `tree`."""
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
        classes = ("other", classes[1]) if classes[0] == classes[1] else classes
    elif isinstance(classes, str) or len(classes) != 2:
        raise InputError("classes must be a list of two names, the earlier label's first.")
    names = [str(name) for name in classes]
    questions = Questions(
        fitted.nodes_, None if features is None else [*features], statements or {}
    )
    top = tree_layout.arrange(questions, tree_words.distinct(names, 14), branch, points)
    return top, questions, names


def _boxes(top: Card) -> tuple[dict[Card, Extent], float, float]:
    """Each card's box, the factor by which the type can grow, and the height of the chart."""
    width, height = tree_layout.size(top)
    scale = min(WIDTH / width, HEIGHT / height, _LARGEST_TYPE / TYPE_SIZE)
    scale = max(1, int(scale * TYPE_SIZE)) / TYPE_SIZE
    heights = tree_layout.row_heights(top)
    room = HEIGHT / scale
    drop = DROP + min((room - height) / max(len(heights) - 1, 1), 1.2 * DROP)
    depths = [0, *accumulate(one + drop for one in heights)]
    boxes = {}
    for card in top.walk():
        upper = room + _STUB + 2 - depths[card.row]
        sides = card.x - card.width / 2, card.x + card.width / 2, upper - card.height, upper
        left, right, bottom, upper = (round(side, 1) for side in sides)
        boxes[card] = left, right, bottom, upper
    return boxes, scale, room + _STUB + 6 + _BUTTON_ROW * bool(top.path)


def _holds(nodes: TreeNodes, chosen: Bools) -> Bools:
    """Which nodes are chosen, or lie above one that is."""
    splits = np.flatnonzero(~nodes.is_leaf)
    parent = np.zeros(len(nodes), np.int64)
    parent[nodes.left[splits]] = parent[nodes.left[splits] + 1] = splits
    holds, level = chosen.copy(), np.flatnonzero(chosen)
    while len(level := np.unique(parent[level][~holds[parent[level]]])):
        holds[level] = True
    return holds


def _note(card: Card, questions: Questions, names: list[str], cut: Bools, holds: Bools) -> str:
    nodes, node = questions.nodes, card.node
    lines = [tree_words.counts(nodes.positives[node], nodes.negatives[node], names)]
    if nodes.left[node] < 0:
        lines.append(f"vote: {names[int(nodes.label[node] > 0)]}")
    else:
        lines.insert(0, questions.whole(node))
    if cut[node]:
        lines.append("Pruning cuts this branch next.")
    elif holds[node] and not card.children:
        lines.append("Pruning cuts a part of this branch next.")
    return "\n".join(lines)


def _buttons(path: str, height: float) -> list[dict[str, Any]]:
    """The ways up from a branch. The figure leaves room for them, and a page draws them."""
    ways = [("↑ one up", path[:-1], -104, "Show the split above"), ("↑ whole tree", "", 4, "")]
    return [
        {
            "key": label,
            "label": label,
            "box": (left, left + 100, height - _BUTTON_ROW + 4, height - 1),
            "text": text or "Show the tree from its root",
            "value": value,
        }
        for label, value, left, text in ways
    ]


def _joined(pieces: Iterable[Sequence[Point]]) -> Floats:
    """Rows x and y of polylines, with NaN between them."""
    points = [point for piece in pieces for point in (*piece, (np.nan, np.nan))]
    return np.reshape(points, (-1, 2)).T.round(1)


def _filled(boxes: Iterable[Extent], name: str, colour: str) -> Trace:
    rings = ([(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in boxes)
    x, y = _joined(rings)
    return style.line(x, y, name, colour, width=0, fill="toself", fillcolor=colour, **style.QUIET)


def _branches(boxes: dict[Card, Extent], nodes: TreeNodes, cut: Bools, holds: Bools) -> list[Trace]:
    """Lines to each card's children, or two stubs under a folded one."""
    kept: list[list[Point]] = []
    going: list[list[Point]] = []
    for card, (_, _, bottom, _) in boxes.items():
        ends = [(child.x, boxes[child][3]) for child in card.children]
        if not ends and nodes.left[card.node] >= 0:
            ends = [(card.x - 14, bottom - _STUB), (card.x + 14, bottom - _STUB)]
        if ends:
            marked = (cut if card.children else holds)[card.node]
            (going if marked else kept).append([ends[0], (card.x, bottom), ends[1]])
    x, y = _joined(kept)
    traces = [style.line(x, y, "", style.GREY, width=2, **style.QUIET)]
    if going:
        x, y = _joined(going)
        traces.append(CUT_NEXT | {"x": x, "y": y, "legendrank": 2000, **style.QUIET})
    return traces


def _shares(boxes: dict[Card, Extent], nodes: TreeNodes, names: list[str]) -> list[Trace]:
    negative, positive = [], []
    for card, (left, right, bottom, _) in boxes.items():
        minus, plus = nodes.negatives[card.node], nodes.positives[card.node]
        between = left + (right - left) * minus / (minus + plus)
        negative.append((left, between, bottom, bottom + BAR))
        positive.append((between, right, bottom, bottom + BAR))
    return [
        _filled(negative, f"{style.plain(names[0])} share", style.NEGATIVE),
        _filled(positive, f"{style.plain(names[1])} share", style.POSITIVE),
    ]


def _text(words: Sequence[tuple[Extent, str]], font: dict[str, Any]) -> Trace:
    """Each text in the middle of its box."""
    boxes, texts = zip(*words, strict=True)
    x, y = np.reshape(boxes, (-1, 2, 2)).mean(axis=2).T.round(1)
    look = {"mode": "text", "text": list(texts), "textfont": font, "cliponaxis": False}
    return style.line(x, y, "", style.GREY, **style.QUIET) | look


def _answers(top: Card, boxes: dict[Card, Extent], size: int) -> list[Trace]:
    """The words yes and no, on either side of the first question."""
    left, right, bottom, _ = boxes[top]
    sides = [((left - 34, left, bottom, bottom + 8), "yes")]
    sides += [((right, right + 30, bottom, bottom + 8), "no")]
    return [_text(sides, {"size": size})] if top.children else []


def hover_marks(places: Floats, notes: Sequence[str]) -> Trace:
    """The spots' tooltips for a notebook, where Plotly gives them."""
    texts = [style.plain(note).replace("\n", "<br>") for note in notes]
    hidden = style.marks(places[:, 0], places[:, 1], "", style.GREY, meta="hover", opacity=0)
    return hidden | {"hovertext": texts, "hovertemplate": "%{hovertext}<extra></extra>"}
