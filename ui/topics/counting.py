"""Lemma 2 of [GM]: the count from which log p comes."""

import numpy as np
import pandas as pd

import core
from core.plot import counting

from ..model import limits
from ..model.control_types import Ladder
from ..model.presets import Preset
from ..model.view import Result, Values, View
from ..model.words import count, figure
from . import variable_controls as shared

P = Ladder(
    "count_p",
    shared.P.label,
    "Each split takes any of the p variables, whether it was used before or not.",
    2, (2, 3, 5, 10, 30, 100, 300, limits.MAX_P),
)  # fmt: skip


def count_classes(leaves: int, count_p: int) -> Values:
    ps = sorted({2, 3, 5, 10, 30, 100, 300, 1000, count_p})
    table = pd.DataFrame({"p": ps, "log_shapes": np.log(core.count_shapes(leaves))})
    table["log_lists"] = np.log([float(core.count_variable_lists(leaves, p)) for p in ps])
    table["log_classes"] = np.log([float(core.count_tree_classes(leaves, p)) for p in ps])
    return locals()


def _describe(result: Result) -> str:
    k, p = result.leaves, result.count_p
    if k == 1:
        return "A single leaf has no split and no variable, so there is **1 class** whatever p is."
    lists, classes = core.count_variable_lists(k, p), core.count_tree_classes(k, p)
    shown_lists = f"{lists:,}" if lists < 10**9 else f"${p}^{{{k - 1}}}$"
    shown_classes = f"{classes:,}" if classes < 10**9 else f"about {figure(classes)}"
    return (
        f"With {k} leaves, {count(core.count_shapes(k), 'shape')} × "
        f"{shown_lists} lists of variables make "
        f"**{shown_classes} classes**. The penalty pays for the "
        f"log of that count, a straight line in log p with slope **{k - 1}**: one for each split."
    )


COUNTING = View(
    "counting",
    "Counting",
    (count_classes,),
    (
        lambda r: counting.classes(r.leaves, r.count_p),
        lambda r: counting.log_count(r.table, r.count_p),
    ),
    _describe,
    r"[GM] Lemma 2: a class is a shape with a variable at each split, its thresholds and labels "
    r"left free. With $k$ leaves there are $\frac1k\binom{2k-2}{k-1}\times p^{k-1}$.",
    (shared.LEAVES, P),
    presets=(
        Preset("Every class", {"leaves": 3, "count_p": 2}),
        Preset("Every shape", {"leaves": 5, "count_p": 10}),
        Preset("Many variables", {"leaves": 4, "count_p": 1000}),
    ),
)
