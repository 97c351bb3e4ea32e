"""The text of a tree's drawing: its questions, and names that stay distinct when shortened."""

import os
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from .._arrays import Floats
from ..rules.tree.nodes import TreeNodes
from ..rules.tree.printing import amount
from . import style

# Lengths of text, in characters.
NODE_CLASS_LENGTH = 14
TOOLTIP_NAME_LENGTH = 60
_LINE_LENGTH = 16
_FULL_NAME_LENGTH = 200

# Significant digits of a threshold.
_ROUNDED_DIGITS = 3
_SHORT_DIGITS = 7
_FLOAT_DIGITS = 17


def shorten_distinctly(names: Sequence[str], max_length: int) -> list[str]:
    """The names, shortened. Where two would become equal, each keeps the part that differs.

    Names that are still equal get their position appended, as in "name [2]".
    """
    short = [style.shorten(name, max_length) for name in names]
    head_length = max_length // 3
    for repeated in [text for text, count in Counter(short).items() if count > 1]:
        indices = [index for index, text in enumerate(short) if text == repeated]
        prefix = os.path.commonprefix([names[index] for index in indices])  # noqa: RUF071
        if len(prefix) <= head_length:
            continue
        start = len(prefix) - max_length // 6  # A little before the first difference.
        for index in indices:
            head = names[index][:head_length]
            middle = names[index][start:][: max_length - head_length - 2]
            short[index] = style.shorten(f"{head}…{middle}…", max_length)
    counts = Counter(short)
    return [f"{text} [{k}]" if counts[text] > 1 else text for k, text in enumerate(short, start=1)]


def format_threshold(threshold: float, values: Floats) -> str:
    """A threshold in few digits, but enough to split these values just as the exact one does."""
    without_noise = float(f"{threshold:.12g}")
    # A short threshold is given in full: year ≤ 2019.5 is another rule than year ≤ 2020.
    is_short = float(f"{without_noise:.{_SHORT_DIGITS}g}") == without_noise
    min_digits = _SHORT_DIGITS if is_short else _ROUNDED_DIGITS
    if abs(threshold) >= 100:  # Keep the whole part, which avoids an exponent.
        min_digits = max(min_digits, min(len(f"{abs(threshold):.0f}"), _SHORT_DIGITS))
    for digits in range(min_digits, _FLOAT_DIGITS + 1):
        text = f"{threshold:.{digits}g}"
        if np.array_equal(values > float(text), values > threshold):
            break
    return text.replace("-", "−")


class Questions:
    """The question that each split of a tree asks.

    ``features`` are the columns' names, or None for x₁, x₂, …. ``statements`` say, for columns of
    0 and 1, what a 1 means. A split on such a column asks its statement, with no threshold.
    """

    def __init__(
        self, nodes: TreeNodes, features: Sequence[str] | None, statements: Mapping[int, str]
    ) -> None:
        self.nodes = nodes
        self._features = features
        self._statements = statements
        used = np.unique(nodes.column[~nodes.is_leaf]).tolist()
        names = shorten_distinctly([*map(self._name, used)], max_length=2 * _LINE_LENGTH - 2)
        self._short_names = dict(zip(used, names, strict=True))

    def _name(self, column: int) -> str:
        if column in self._statements:
            return str(self._statements[column])
        if self._features is None:
            return "x" + style.subscript(column + 1)
        return str(self._features[column])

    def yes_and_no(self, node: int) -> tuple[int, int]:
        """The children for the answers yes and no."""
        left = int(self.nodes.left[node])
        is_statement = self.nodes.column[node] in self._statements
        return (left + 1, left) if is_statement else (left, left + 1)

    def short_lines(self, node: int, values: Floats) -> list[str]:
        """The question in short lines. ``values`` are its column's, in the rows that reach it."""
        column = int(self.nodes.column[node])
        name = self._short_names[column]
        lines = [name] if len(name) <= _LINE_LENGTH else textwrap.wrap(name, _LINE_LENGTH)
        if column in self._statements:
            return lines
        comparison = "≤ " + format_threshold(float(self.nodes.threshold[node]), values)
        if len(lines[-1]) + len(comparison) < _LINE_LENGTH:
            return [*lines[:-1], f"{lines[-1]} {comparison}"]
        return [*lines, comparison]

    def in_full(self, node: int) -> str:
        """The question with its full name, and a threshold that is short enough to read out."""
        column = int(self.nodes.column[node])
        name = style.shorten(self._name(column), _FULL_NAME_LENGTH)
        threshold = format_threshold(float(self.nodes.threshold[node]), values=np.empty(0))
        return name if column in self._statements else f"{name} ≤ {threshold}"


def class_counts(
    positives: float,
    negatives: float,
    classes: Sequence[str] = ("−1", "+1"),
    *,
    is_weighted: bool = False,
) -> str:
    """The two lines of a tooltip that count a box's points, or give their weight."""
    negative, positive = classes
    measure = "weight" if is_weighted else "points"
    return (
        f"{measure} labelled {positive}: {amount(positives)}\n"
        f"{measure} labelled {negative}: {amount(negatives)}"
    )
