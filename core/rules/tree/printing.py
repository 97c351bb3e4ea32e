"""A fitted tree as indented rules in plain text, of bounded length."""

import heapq
from collections.abc import Sequence
from typing import Any

import numpy as np

from .nodes import TreeNodes, summed_upwards

_MAX_SPLITS = 12
"""A split takes two lines, so the rules fit on one screen."""

_LARGEST_IN_FULL = 1e16
"""A larger weight has more digits than a float holds, and is printed with an exponent."""

_MAX_TEXT_LENGTH = 40
_INDENT = "|   "

_SHORT_DECIMAL_DIGITS = 12
"""A threshold that this many significant digits give exactly is printed in full."""

_ROUNDED_DIGITS = 4
"""The fewest significant digits of any other threshold."""

_FLOAT_DIGITS = 17
"""This many significant digits tell any two floats apart."""


def rule_lines(
    nodes: TreeNodes,
    *,
    features: Sequence[Any] | None,
    classes: Sequence[Any],
    max_splits: int = _MAX_SPLITS,
) -> list[str]:
    """Two lines for each split, indented by depth, with each leaf's prediction.

    ``features`` names the columns, which are otherwise x1, x2 and so on. ``classes`` are the labels
    that stand for −1 and +1. In a tree with more than ``max_splits`` splits, those that hold the
    most training rows are shown, and each remaining branch takes one line.
    """
    sizes = nodes.negatives + nodes.positives
    shown = _largest_splits(nodes, sizes, max_splits)
    thresholds = _threshold_texts(nodes, shown)
    leaves_below = summed_upwards(nodes, np.ones(nodes.is_leaf.sum(), np.int64))
    labels = nodes.label
    correct = sizes - nodes.errors

    def outcome(node: int) -> str:
        rows = counted(sizes[node], "row")
        if nodes.is_weighted:
            rows = f"{amount(sizes[node])} by weight"
        if nodes.left[node] >= 0:
            return f"... {leaves_below[node]:,} leaves not shown ({rows})"
        label = printable(classes[int(labels[node] > 0)])
        return f"predict {label} (right on {amount(correct[node])} of {rows})"

    def branches(node: int, indent: str) -> list[str]:
        name = _feature_name(features, int(nodes.column[node]))
        left = int(nodes.left[node])
        lines = []
        for child, comparison in ((left, "<="), (left + 1, ">")):
            condition = f"{indent}{name} {comparison} {thresholds[node]}"
            if child in shown:
                lines += [condition, *branches(child, indent + _INDENT)]
            else:
                lines.append(f"{condition}: {outcome(child)}")
        return lines

    return branches(node=0, indent="") if shown else [f"always {outcome(node=0)}"]


def amount(value: float) -> str:
    """A count in full, or a weight to at least three significant digits."""
    return f"{value:,.0f}" if 100 <= value < _LARGEST_IN_FULL else f"{value:.3g}"


def counted(count: float, singular: str, plural: str | None = None) -> str:
    """A count with its noun, such as "1 row" or "2,000 rows"."""
    return f"{amount(count)} {singular if count == 1 else plural or singular + 's'}"


def printable(value: object) -> str:
    """A user's name or label on one short line. Control characters are written as escapes."""
    text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(value))
    if len(text) <= _MAX_TEXT_LENGTH:
        return text
    kept = (_MAX_TEXT_LENGTH - len("...")) // 2
    return f"{text[:kept]}...{text[-kept:]}"


def _feature_name(features: Sequence[Any] | None, column: int) -> str:
    """A name that `printable` changed may no longer be unique, so it gets its column's number."""
    if features is None:
        return f"x{column + 1}"
    name = printable(features[column])
    return name if name == str(features[column]) else f"{name} (column {column + 1})"


def _largest_splits(nodes: TreeNodes, sizes: np.ndarray, count: int) -> set[int]:
    """Up to ``count`` split nodes with the most rows. Each one's parent is among them."""
    chosen: set[int] = set()
    frontier = [(-sizes[0], 0)]
    while frontier and len(chosen) < count:
        _, node = heapq.heappop(frontier)
        left = int(nodes.left[node])
        if left >= 0:
            chosen.add(node)
            heapq.heappush(frontier, (-sizes[left], left))
            heapq.heappush(frontier, (-sizes[left + 1], left + 1))
    return chosen


def _threshold_texts(nodes: TreeNodes, splits: set[int]) -> dict[int, str]:
    """Each split's threshold, with enough digits to tell it from the others in its column."""
    texts = {}
    for node in splits:
        threshold = float(nodes.threshold[node])
        text = f"{threshold:.{_SHORT_DECIMAL_DIGITS}g}"
        if float(text) != threshold:
            column = nodes.column[node]
            others = {nodes.threshold[other] for other in splits if nodes.column[other] == column}
            text = _rounded(threshold, distinct_from=others - {threshold})
        texts[node] = text
    return texts


def _rounded(value: float, distinct_from: set[float]) -> str:
    """``value`` with all its whole digits, and enough more to differ from the other values."""
    whole_digits = len(f"{abs(value):.0f}")
    for digits in range(max(_ROUNDED_DIGITS, whole_digits + 1), _FLOAT_DIGITS):
        text = f"{value:.{digits}g}"
        if all(f"{other:.{digits}g}" != text for other in distinct_from):
            return text
    return repr(value)
