"""Lemma 2 of [GM]: the count from which log p comes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import limits
from ...model.control_types import GridNumber
from ...model.presets import Preset
from ...model.view import Headline, View
from ...model.words import count, figure
from . import shared

P = GridNumber(
    name="count_p",
    label=shared.P.label,
    help="Each split takes any of the p variables, whether it was used before or not.",
    default=2,
    grid=(2, 3, 5, 10, 30, 100, 300, limits.MAX_P),
)


_MAX_EXACT_COUNT = 10**9
"""From here on, the sentence gives a count as a power, or rounded."""


@dataclass(frozen=True, kw_only=True)
class CountsReport:
    log_counts: pd.DataFrame  # The natural logarithms of the three counts, against p.
    leaves: int
    splits: int
    p: int
    shapes: int
    variable_lists: int
    classes: int


def count_classes(leaves: int, count_p: int) -> CountsReport:
    ps = sorted({2, 3, 5, 10, 30, 100, 300, 1000, count_p})
    shapes = core.count_shapes(leaves)
    lists = {p: core.count_variable_lists(leaves, p) for p in ps}
    classes = {p: core.count_tree_classes(leaves, p) for p in ps}
    table = pd.DataFrame({"p": ps, "log_shapes": np.log(shapes)})
    table["log_lists"] = np.log([float(lists[p]) for p in ps])
    table["log_classes"] = np.log([float(classes[p]) for p in ps])
    return CountsReport(
        log_counts=table,
        leaves=leaves,
        splits=leaves - 1,
        p=count_p,
        shapes=shapes,
        variable_lists=lists[count_p],
        classes=classes[count_p],
    )


def drawn_classes(report: CountsReport) -> core.plot.Figure:
    return core.plot.tree_classes(report.leaves, report.p)


def counts_against_p(report: CountsReport) -> core.plot.Figure:
    return core.plot.class_counts(report.log_counts, report.p)


def _describe(report: CountsReport) -> str:
    if report.leaves == 1:
        return "A single leaf has no split and no variable, so there is **1 class** whatever p is."
    lists, classes, splits = report.variable_lists, report.classes, report.splits
    shown_lists = f"{lists:,}" if lists < _MAX_EXACT_COUNT else f"${report.p}^{{{splits}}}$"
    shown_classes = f"{classes:,}" if classes < _MAX_EXACT_COUNT else f"about {figure(classes)}"
    return (
        f"With {report.leaves} leaves, {count(report.shapes, 'shape')} × {shown_lists} lists of "
        f"variables make **{shown_classes} classes**. The penalty pays for the log of that count, "
        f"a straight line in log p with slope **{splits}**: one for each split."
    )


COUNTING = View(
    key="counting",
    title="Counting trees",
    question="Why does log p appear in the penalty?",
    compute=count_classes,
    plots=(drawn_classes, counts_against_p),
    sentence=_describe,
    formula=r"[GM] Lemma 2: a class is a shape with a variable at each split, its thresholds and "
    r"labels left free. With $k$ leaves there are $\frac1k\binom{2k-2}{k-1}\times p^{k-1}$.",
    controls=(shared.LEAVES, P),
    headline=Headline("classes", lambda report: float(report.classes)),
    presets=(
        Preset("Every class", {"leaves": 3, "count_p": 2}),
        Preset("Every shape", {"leaves": 5, "count_p": 10}),
        Preset("Many variables", {"leaves": 4, "count_p": 1000}),
    ),
)
