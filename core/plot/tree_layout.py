"""Where the nodes of a tree go, and which branches are folded so that the rest can be read.

Splits are expanded greedily, those with the most points first, as long as the drawing fits. The
nodes are placed by the algorithm of Reingold and Tilford. Lengths are pixels at a font size of 14,
in a chart as narrow as a phone's, and were chosen by eye.
"""

import heapq
import reprlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from .._arrays import Floats, Ints
from .._errors import InputError
from ..rules.tree.nodes import TreeNodes, summed_upwards
from ..rules.tree.printing import amount
from .tree_labels import Questions

FONT_SIZE = 14
MAX_WIDTH = 330
MAX_HEIGHT = 340
SHARE_BAR_HEIGHT = 7
MIN_LEVEL_GAP = 24

_LINE_HEIGHT = 17
_VERTICAL_PADDING = 3
_HORIZONTAL_PADDING = 5
_MIN_TEXT_WIDTH = 28
_MIN_SUBTREE_GAP = 5
_MIN_CHILD_OFFSET = 32

_MAX_EXPANSIONS = 24
"""Each attempt to expand a split lays the tree out again, so their number is limited."""


@dataclass(eq=False)
class DrawnNode:
    """A node of the drawing: a split with its children, a leaf, or a folded branch."""

    node: int  # Its index in the tree's arrays.
    path: str  # The way to it from the root, in the letters L and R.
    rows: Ints  # The indices of the rows of X that reach it.
    lines: list[str]
    children: tuple["DrawnNode", ...] = ()
    x: float = 0.0  # Its centre. `place_nodes` sets this and the level.
    level: int = 0
    width: float = field(init=False)

    def __post_init__(self) -> None:
        self.set_text(self.lines)

    def set_text(self, lines: list[str]) -> None:
        self.lines = lines
        self.width = 2 * _HORIZONTAL_PADDING + max(_MIN_TEXT_WIDTH, *map(_text_width, lines))

    @property
    def height(self) -> float:
        return _LINE_HEIGHT * len(self.lines) + 2 * _VERTICAL_PADDING + SHARE_BAR_HEIGHT

    def preorder(self) -> Iterator["DrawnNode"]:
        """This node and all under it, each before its children."""
        yield self
        for child in self.children:
            yield from child.preorder()


@lru_cache(maxsize=1024)
def _text_width(text: str) -> float:
    """A generous estimate, since the font is the page's."""
    return sum(_character_width(character) for character in text)


def _character_width(character: str) -> float:
    if character in " .,/:iljtfr₀₁₂₃₄₅₆₇₈₉":
        return 5
    if character in "MWmw…%@" or unicodedata.east_asian_width(character) in "WF":
        return 13
    return 9.5 if character.isupper() or character in "≤−+" else 8


def _find_branch(nodes: TreeNodes, branch: str, X: Floats) -> tuple[int, str, Ints]:
    """The last split on a path of L and R, the path to it, and the rows of X that reach it."""
    if not isinstance(branch, str) or set(branch.upper()) - set("LR"):
        got = reprlib.repr(branch)
        raise InputError(f"branch must be a path of the letters L and R, such as LRL; got {got}.")
    node, path, rows = 0, "", np.arange(len(X))
    for letter in branch.upper():
        goes_right = letter == "R"
        child = int(nodes.left[node]) + goes_right
        if nodes.left[node] < 0 or nodes.left[child] < 0:
            break
        rows = rows[(X[rows, nodes.column[node]] > nodes.threshold[node]) == goes_right]
        node = child
        path += letter
    return node, path, rows


def expand(questions: Questions, classes: Sequence[str], branch: str, X: Floats) -> DrawnNode:
    """The top node of a branch, with as many splits expanded as fit. Its own always is.

    ``classes`` name the labels −1 and +1. The printed thresholds split the rows of ``X``, of shape
    (n, d), just as the exact ones do.
    """
    nodes = questions.nodes
    sizes, errors, label = nodes.positives + nodes.negatives, nodes.errors, nodes.label
    leaf_counts = summed_upwards(nodes, np.ones((len(nodes) + 1) // 2))

    def childless(node: int, path: str, rows: Ints) -> DrawnNode:
        if nodes.left[node] >= 0:
            lines = [f"{leaf_counts[node]:,.0f}", "leaves"]
        else:
            share = f"{amount(sizes[node] - errors[node])}/{amount(sizes[node])}"
            lines = [classes[int(label[node] > 0)], share.replace(",", "")]
        return DrawnNode(node=node, path=path, rows=rows, lines=lines)

    top = childless(*_find_branch(nodes, branch, X))
    folded = [(0, top.node, top)] if nodes.left[top.node] >= 0 else []  # A heap, largest first.
    for _ in range(_MAX_EXPANSIONS):
        if not folded:
            break
        _, node, drawn = heapq.heappop(folded)
        folded_text = drawn.lines
        values = X[drawn.rows, nodes.column[node]]
        goes_right = values > nodes.threshold[node]
        left = int(nodes.left[node])
        children = {
            left: childless(left, drawn.path + "L", drawn.rows[~goes_right]),
            left + 1: childless(left + 1, drawn.path + "R", drawn.rows[goes_right]),
        }
        drawn.set_text(questions.short_lines(node, values))
        drawn.children = tuple(children[child] for child in questions.yes_and_no(node))
        width, height = place_nodes(top)
        if drawn is top or (width <= MAX_WIDTH and height <= MAX_HEIGHT):
            for child in drawn.children:
                if nodes.left[child.node] >= 0:
                    heapq.heappush(folded, (-sizes[child.node], child.node, child))
        else:
            drawn.set_text(folded_text)
            drawn.children = ()
    return top


def place_nodes(top: DrawnNode) -> tuple[float, float]:
    """Set each node's x and level, centred on x = 0, and return the drawing's width and height."""
    lefts, rights = _pack_subtrees(top)
    top.x = -(min(lefts) + max(rights)) / 2
    for parent in top.preorder():
        for child in parent.children:
            child.x += parent.x
            child.level = parent.level + 1
    heights = level_heights(top)
    return max(rights) - min(lefts), sum(heights) + MIN_LEVEL_GAP * (len(heights) - 1)


def level_heights(top: DrawnNode) -> list[float]:
    """The height of the tallest node on each level, from the top down."""
    heights: dict[int, float] = {}
    for drawn in top.preorder():
        heights[drawn.level] = max(heights.get(drawn.level, 0), drawn.height)
    return list(heights.values())


def _pack_subtrees(parent: DrawnNode) -> tuple[list[float], list[float]]:
    """Push each pair of subtrees together until they nearly touch on some level.

    It sets each child's x relative to its parent. It returns the left and the right end of each
    level of the subtree, relative to ``parent``.
    """
    lefts, rights = [-parent.width / 2], [parent.width / 2]
    if parent.children:
        first, second = parent.children
        first_lefts, first_rights = _pack_subtrees(first)
        second_lefts, second_rights = _pack_subtrees(second)
        overlap = max(a - b for a, b in zip(first_rights, second_lefts, strict=False))
        offset = max((overlap + _MIN_SUBTREE_GAP) / 2, _MIN_CHILD_OFFSET)
        first.x, second.x = -offset, offset
        # Below the end of one subtree, the other gives both ends of a level.
        lefts += [x - offset for x in first_lefts]
        lefts += [x + offset for x in second_lefts[len(first_lefts) :]]
        rights += [x + offset for x in second_rights]
        rights += [x - offset for x in first_rights[len(second_rights) :]]
    return lefts, rights
