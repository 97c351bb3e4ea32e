"""The words of a tree's drawing: its questions, and names that stay distinct when shortened."""

import os
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .._arrays import Floats
from ..rules.tree.nodes import TreeNodes
from . import style

_LINE = 16
"""The letters in one line of a node."""


def distinct(names: Sequence[str], longest: int) -> list[str]:
    """The names, shortened. Where that would make two alike, each keeps the part that differs."""
    short = [style.shorten(name, longest) for name in names]
    for alike in [text for text, times in Counter(short).items() if times > 1]:
        places = [place for place, text in enumerate(short) if text == alike]
        start = len(os.path.commonprefix([names[place] for place in places]))  # noqa: RUF071
        if start > longest // 3:
            for place in places:
                rest = names[place][start - longest // 6 :][: longest - longest // 3 - 2]
                short[place] = style.shorten(f"{names[place][: longest // 3]}…{rest}…", longest)
    times = Counter(short)
    return [f"{text} [{k}]" if times[text] > 1 else text for k, text in enumerate(short, 1)]


def printed(threshold: float, values: Floats) -> str:
    """A threshold in few digits, but enough to send each of these values the way it does."""
    exact = float(f"{threshold:.12g}")
    # A short one is given whole: year ≤ 2019.5 is another rule than year ≤ 2020.
    fewest = 7 if float(f"{exact:.7g}") == exact else 3
    if abs(threshold) >= 100:
        fewest = max(fewest, min(len(f"{abs(threshold):.0f}"), 7))
    for digits in range(fewest, 18):
        text = f"{threshold:.{digits}g}"
        if np.array_equal(values > float(text), values > threshold):
            break
    return text.replace("-", "−")


@dataclass(frozen=True, eq=False)
class Questions:
    """What each split asks. ``statements`` are true of a row where their column is 1."""

    nodes: TreeNodes
    features: Sequence[str] | None = None
    statements: Mapping[int, str] = field(default_factory=dict)
    _short: dict[int, str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        used = np.unique(self.nodes.column[~self.nodes.is_leaf]).tolist()
        names = distinct([self._name(column) for column in used], 2 * _LINE - 2)
        self._short.update(zip(used, names, strict=True))

    def _name(self, column: int) -> str:
        if column in self.statements:
            return str(self.statements[column])
        if self.features is None:
            return "x" + style.subscript(column + 1)
        return str(self.features[column])

    def answers(self, node: int) -> tuple[int, int]:
        """The children for yes and for no."""
        left = int(self.nodes.left[node])
        return (left + 1, left) if self.nodes.column[node] in self.statements else (left, left + 1)

    def lines(self, node: int, values: Floats) -> list[str]:
        """The question in short lines. ``values`` are its column's, in the rows that reach it."""
        column = int(self.nodes.column[node])
        name = self._short[column]
        lines = [name] if len(name) <= _LINE else textwrap.wrap(name, _LINE)
        if column in self.statements:
            return lines
        test = "≤ " + printed(float(self.nodes.threshold[node]), values)
        if len(lines[-1]) + len(test) < _LINE:
            return [*lines[:-1], f"{lines[-1]} {test}"]
        return [*lines, test]

    def whole(self, node: int) -> str:
        """The question with its full name and its exact threshold."""
        column = int(self.nodes.column[node])
        name = style.shorten(self._name(column), 200)
        test = f" ≤ {self.nodes.threshold[node]}".replace("-", "−")
        return name if column in self.statements else name + test


def counts(positives: int, negatives: int, classes: Sequence[str] = ("−1", "+1")) -> str:
    """Two lines of a tooltip."""
    minus, plus = classes
    return f"points labelled {plus}: {positives:,}\npoints labelled {minus}: {negatives:,}"
