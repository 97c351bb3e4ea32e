"""Where the nodes of a tree go, and which branches are folded so that the rest can be read.

Lengths are pixels at a type size of 14, in a chart as narrow as a phone's.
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
from .tree_words import Questions

TYPE_SIZE = 14
WIDTH, HEIGHT = 330, 340
LINE, PAD, BAR = 17, 3, 7
"""The height of a line of text, the room above and below the text, and the bar of class shares."""

DROP = 24
"""The least distance between two rows of nodes."""

_GAP = 5
_MOST_TRIES = 24


@dataclass(eq=False)
class Card:
    """A drawn node. ``path`` leads to it from the root, and ``rows`` of X reach it."""

    node: int
    path: str
    rows: Ints
    lines: list[str]
    children: tuple["Card", ...] = ()
    x: float = 0.0
    row: int = 0
    width: float = field(init=False)

    def __post_init__(self) -> None:
        self.write(self.lines)

    def write(self, lines: list[str]) -> None:
        self.lines, self.width = lines, 10 + max(28, *map(_text_width, lines))

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + 2 * PAD + BAR

    def walk(self) -> Iterator["Card"]:
        """This card and all under it, each before its children."""
        yield self
        for child in self.children:
            yield from child.walk()


@lru_cache(maxsize=1024)
def _text_width(text: str) -> float:
    """A generous guess, since the font is the page's."""
    return sum(_letter_width(letter) for letter in text)


def _letter_width(letter: str) -> float:
    if letter in " .,/:iljtfr₀₁₂₃₄₅₆₇₈₉":
        return 5
    if letter in "MWmw…%@" or unicodedata.east_asian_width(letter) in "WF":
        return 13
    return 9.5 if letter.isupper() or letter in "≤−+" else 8


def find_branch(nodes: TreeNodes, branch: str, X: Floats) -> tuple[int, str, Ints]:
    """The last split on a path of L and R, the path to it, and the rows of X that reach it."""
    if not isinstance(branch, str) or set(branch.upper()) - set("LR"):
        got = reprlib.repr(branch)
        raise InputError(f"branch must be a path of the letters L and R, such as LRL; got {got}.")
    node, steps, rows = 0, 0, np.arange(len(X))
    for letter in branch.upper():
        child = int(nodes.left[node]) + (letter == "R")
        if nodes.left[node] < 0 or nodes.left[child] < 0:
            break
        rows = rows[(X[rows, nodes.column[node]] > nodes.threshold[node]) == (letter == "R")]
        node, steps = child, steps + 1
    return node, branch.upper()[:steps], rows


def arrange(questions: Questions, classes: Sequence[str], branch: str, X: Floats) -> Card:
    """The top card of a branch, with as many splits open as fit, the fullest first."""
    nodes = questions.nodes
    totals, errors, label = nodes.positives + nodes.negatives, nodes.errors, nodes.label
    leaves = summed_upwards(nodes, np.ones((len(nodes) + 1) // 2))

    def closed(node: int, path: str, rows: Ints) -> Card:
        if nodes.left[node] >= 0:
            return Card(node, path, rows, [f"{leaves[node]:,.0f}", "leaves"])
        agree = f"{totals[node] - errors[node]}/{totals[node]}"
        return Card(node, path, rows, [classes[int(label[node] > 0)], agree])

    top = closed(*find_branch(nodes, branch, X))
    waiting = [(0, top.node, top)]
    for _ in range(_MOST_TRIES):
        while waiting and nodes.left[waiting[0][1]] < 0:
            heapq.heappop(waiting)
        if not waiting:
            break
        _, node, card = heapq.heappop(waiting)
        folded, values = card.lines, X[card.rows, nodes.column[node]]
        above = values > nodes.threshold[node]
        card.write(questions.lines(node, values))
        card.children = tuple(
            closed(child, card.path + "LR"[right], card.rows[above == right])
            for child in questions.answers(node)
            for right in [bool(child > nodes.left[node])]
        )
        width, height = size(top)
        if card is top or (width <= WIDTH and height <= HEIGHT):
            for child in card.children:
                heapq.heappush(waiting, (-totals[child.node], child.node, child))
        else:
            card.write(folded)
            card.children = ()
    return top


def size(top: Card) -> tuple[float, float]:
    """The drawing's width and height. This also places its cards, about x = 0."""
    lefts, rights = _pack(top)
    top.x = -(min(lefts) + max(rights)) / 2
    for card in top.walk():
        for child in card.children:
            child.x, child.row = child.x + card.x, card.row + 1
    heights = row_heights(top)
    return max(rights) - min(lefts), sum(heights) + DROP * (len(heights) - 1)


def row_heights(top: Card) -> list[float]:
    heights: dict[int, float] = {}
    for card in top.walk():
        heights[card.row] = max(heights.get(card.row, 0), card.height)
    return list(heights.values())


def _pack(card: Card) -> tuple[list[float], list[float]]:
    """Push each pair of branches together until they touch, as Reingold and Tilford do.

    It sets each child's x from its parent's, and gives each row's left and right ends.
    """
    lefts, rights = [-card.width / 2], [card.width / 2]
    if card.children:
        first, second = card.children
        (first_lefts, first_rights), (second_lefts, second_rights) = _pack(first), _pack(second)
        half = (_GAP + max(a - b for a, b in zip(first_rights, second_lefts, strict=False))) / 2
        half = max(half, 32)
        first.x, second.x = -half, half
        lefts += [x - half for x in first_lefts]
        lefts += [x + half for x in second_lefts[len(first_lefts) :]]
        rights += [x + half for x in second_rights]
        rights += [x - half for x in first_rights[len(second_rights) :]]
    return lefts, rights
