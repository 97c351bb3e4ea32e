"""How the penalties of [GM] grow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core
from core.theory import symbols

from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure, leaf_count
from . import shared

AGAINST = Choice(
    "against",
    "second chart against",
    "The first chart varies the leaves. The second varies this, at k leaves.",
    "p",
    {"p": symbols.P, "n": symbols.N},
)


def set_penalties(
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float
) -> dict[str, Any]:
    margin, vapnik = core.MarginPenalty(c_n, c_p, kappa), core.VapnikPenalty(c_root, c_linear)
    return {
        "linear": core.LinearPenalty(per_leaf),
        "margin": margin,
        "vapnik": vapnik,
        "minimum": core.MinimumPenalty(margin, vapnik),
    }


@dataclass(frozen=True)
class Prices:
    curves: pd.DataFrame
    against: str
    leaves: int
    n: int
    p: int
    margin: float
    vapnik: float
    margin_ratio: float  # Of the largest to the smallest value on the second chart.
    vapnik_ratio: float


def prices(
    against: str, leaves: int, design_n: int, p: int,
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float,
) -> Prices:  # fmt: skip
    penalties = set_penalties(per_leaf, kappa, c_n, c_p, c_root, c_linear)
    here = {"leaves": leaves, "n": design_n, "p": p}
    ends = {"leaves": (1, design_n), "p": (3, 1000), "n": (10, 2000)}
    grids = {name: np.unique(np.geomspace(*ends[name], 60).round().astype(int)) for name in ends}
    along = np.repeat(list(grids), [len(grid) for grid in grids.values()])
    moving = np.concatenate(list(grids.values()))
    sizes = {name: np.where(along == name, moving, here[name]) for name in here}
    values = {name: price(**sizes) for name, price in penalties.items()}
    curves = pd.DataFrame({"along": along, **sizes, **values})
    charges = (float(penalties[name](**here)) for name in ("margin", "vapnik"))
    second = (values[name][along == against] for name in ("margin", "vapnik"))
    ratios = (one.max() / one.min() for one in second)
    return Prices(curves, against, leaves, design_n, p, *charges, *ratios)


def against_leaves(report: Prices) -> core.plot.Figure:
    rows = report.curves[report.curves["along"] == "leaves"]
    return core.plot.penalty_growth(rows, "leaves", report.leaves)


def against_size(report: Prices) -> core.plot.Figure:
    rows = report.curves[report.curves["along"] == report.against]
    return core.plot.penalty_growth(rows, report.against, getattr(report, report.against))


def _describe(report: Prices) -> str:
    charges = (
        f"For {leaf_count(report.leaves)}, the margin penalty charges **{figure(report.margin)}** "
        f"and the no-margin penalty **{figure(report.vapnik)}**."
    )
    sizes = report.curves.loc[report.curves["along"] == report.against, report.against]
    span = f"From {report.against} = {sizes.min():,} to {sizes.max():,}"
    if report.against == "n":
        return (
            f"{charges} {span}, the first is divided by **{figure(report.margin_ratio)}** and the "
            f"second by **{figure(report.vapnik_ratio)}**. A fixed linear penalty ignores n."
        )
    if report.margin_ratio == 1:
        return f"{charges} With C″ = 0, none of these penalties depends on p."
    return (
        f"{charges} {span}, the first is multiplied by only **{figure(report.margin_ratio)}**, "
        "since p enters through log p. The second, and a fixed linear penalty, ignore p."
    )


PENALTIES = View(
    "penalties",
    "Penalties",
    prices,
    (against_leaves, against_size),
    _describe,
    r"For $k$ leaves, the margin penalty, [GM] (3.4), is $C'(k\log(2n)/n)^e+C''(k\log(p)/n)^e$ "
    r"with $e=\kappa/(2\kappa-1)$. With no margin assumption it is "
    r"$C_1\sqrt{k\log(n)/n}+C_2k/n$.",
    (AGAINST, shared.LEAVES, shared.P, shared.N, shared.KAPPA),
    more=shared.CONSTANTS,
    headline=Headline("margin penalty", lambda report: report.margin),
)
