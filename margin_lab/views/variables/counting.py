"""Lemma 2 of [GM]: the count from which log p comes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import limits
from ...model.control_types import Ladder
from ...model.presets import Preset
from ...model.view import Headline, View
from ...model.words import count, figure
from . import shared

P = Ladder(
    "count_p",
    shared.P.label,
    "Each split takes any of the p variables, whether it was used before or not.",
    2, (2, 3, 5, 10, 30, 100, 300, limits.MAX_P),
)  # fmt: skip


@dataclass(frozen=True)
class Counts:
    logs: pd.DataFrame
    leaves: int
    splits: int
    p: int
    shapes: int
    lists: int
    classes: int


def counts(leaves: int, count_p: int) -> Counts:
    shapes, ps = core.count_shapes(leaves), sorted({2, 3, 5, 10, 30, 100, 300, 1000, count_p})
    lists = {p: core.count_variable_lists(leaves, p) for p in ps}
    classes = {p: core.count_tree_classes(leaves, p) for p in ps}
    logs = pd.DataFrame({"p": ps, "log_shapes": np.log(shapes)})
    logs["log_lists"] = np.log([float(lists[p]) for p in ps])
    logs["log_classes"] = np.log([float(classes[p]) for p in ps])
    return Counts(logs, leaves, leaves - 1, count_p, shapes, lists[count_p], classes[count_p])


def drawn_classes(report: Counts) -> core.plot.Figure:
    return core.plot.tree_classes(report.leaves, report.p)


def log_counts(report: Counts) -> core.plot.Figure:
    return core.plot.class_counts(report.logs, report.p)


def _describe(report: Counts) -> str:
    if report.leaves == 1:
        return "A single leaf has no split and no variable, so there is **1 class** whatever p is."
    lists, classes, splits = report.lists, report.classes, report.splits
    shown_lists = f"{lists:,}" if lists < 10**9 else f"${report.p}^{{{splits}}}$"
    shown_classes = f"{classes:,}" if classes < 10**9 else f"about {figure(classes)}"
    return (
        f"With {report.leaves} leaves, {count(report.shapes, 'shape')} × {shown_lists} lists of "
        f"variables make **{shown_classes} classes**. The penalty pays for the log of that count, "
        f"a straight line in log p with slope **{splits}**: one for each split."
    )


COUNTING = View(
    "counting",
    "Counting trees",
    counts,
    (drawn_classes, log_counts),
    _describe,
    r"[GM] Lemma 2: a class is a shape with a variable at each split, its thresholds and labels "
    r"left free. With $k$ leaves there are $\frac1k\binom{2k-2}{k-1}\times p^{k-1}$.",
    (shared.LEAVES, P),
    headline=Headline("classes", lambda report: float(report.classes)),
    presets=(
        Preset("Every class", {"leaves": 3, "count_p": 2}),
        Preset("Every shape", {"leaves": 5, "count_p": 10}),
        Preset("Many variables", {"leaves": 4, "count_p": 1000}),
    ),
)
