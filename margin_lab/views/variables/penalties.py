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
    name="against",
    label="the second chart varies",
    help="The first chart varies the leaves. The second varies this, at k leaves.",
    default="p",
    options={"p": symbols.P, "n": symbols.N},
)


def make_penalties(
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float
) -> dict[str, Any]:
    """The four penalties with these constants, by their keys in links."""
    margin = core.MarginPenalty(c_n, c_p, kappa)
    vapnik = core.VapnikPenalty(c_root, c_linear)
    return {
        "linear": core.LinearPenalty(per_leaf),
        "margin": margin,
        "vapnik": vapnik,
        "minimum": core.MinimumPenalty(margin, vapnik),
    }


@dataclass(frozen=True, kw_only=True)
class PenaltiesReport:
    curves: pd.DataFrame  # The column `along` says which of leaves, p and n varies in a row.
    against: str
    leaves: int
    n: int
    p: int
    margin_penalty: float
    no_margin_penalty: float
    # The ratio of the largest value on the second chart to the smallest.
    margin_ratio: float
    no_margin_ratio: float


def evaluate_penalties(
    against: str, leaves: int, design_n: int, p: int,
    per_leaf: float, kappa: float, c_n: float, c_p: float, c_root: float, c_linear: float,
) -> PenaltiesReport:  # fmt: skip
    penalties = make_penalties(per_leaf, kappa, c_n, c_p, c_root, c_linear)
    chosen = {"leaves": leaves, "n": design_n, "p": p}
    ranges = {"leaves": (1, design_n), "p": (3, 1000), "n": (10, 2000)}
    grids = [np.unique(np.geomspace(*ends, num=60).round().astype(int)) for ends in ranges.values()]
    # In each row one argument takes a value of its grid, and the other two are as chosen.
    along = np.repeat(list(ranges), [len(grid) for grid in grids])
    varied = np.concatenate(grids)
    arguments = {name: np.where(along == name, varied, value) for name, value in chosen.items()}
    values = {name: penalty(**arguments) for name, penalty in penalties.items()}
    margin_curve = values["margin"][along == against]
    no_margin_curve = values["vapnik"][along == against]
    return PenaltiesReport(
        curves=pd.DataFrame({"along": along, **arguments, **values}),
        against=against,
        leaves=leaves,
        n=design_n,
        p=p,
        margin_penalty=float(penalties["margin"](**chosen)),
        no_margin_penalty=float(penalties["vapnik"](**chosen)),
        margin_ratio=margin_curve.max() / margin_curve.min(),
        no_margin_ratio=no_margin_curve.max() / no_margin_curve.min(),
    )


def against_leaves(report: PenaltiesReport) -> core.plot.Figure:
    rows = report.curves[report.curves["along"] == "leaves"]
    return core.plot.penalty_growth(rows, "leaves", report.leaves)


def against_size(report: PenaltiesReport) -> core.plot.Figure:
    rows = report.curves[report.curves["along"] == report.against]
    return core.plot.penalty_growth(rows, report.against, getattr(report, report.against))


def _describe(report: PenaltiesReport) -> str:
    values = (
        f"For {leaf_count(report.leaves)}, the margin penalty is "
        f"**{figure(report.margin_penalty)}** and the no-margin penalty "
        f"**{figure(report.no_margin_penalty)}**."
    )
    sizes = report.curves.loc[report.curves["along"] == report.against, report.against]
    span = f"From {report.against} = {sizes.min():,} to {sizes.max():,}"
    if report.against == "n":
        return (
            f"{values} {span}, the first is divided by **{figure(report.margin_ratio)}** and the "
            f"second by **{figure(report.no_margin_ratio)}**. A fixed linear penalty ignores n."
        )
    if report.margin_ratio == 1:
        return f"{values} With C″ = 0, none of these penalties depends on p."
    return (
        f"{values} {span}, the first is multiplied by only **{figure(report.margin_ratio)}**, "
        "since p enters through log p. The second, and a fixed linear penalty, ignore p."
    )


PENALTIES = View(
    key="penalties",
    title="Penalties",
    question="How does the margin change a tree's penalty?",
    compute=evaluate_penalties,
    plots=(against_leaves, against_size),
    sentence=_describe,
    formula=r"For $k$ leaves, the margin penalty, [GM] (3.4), is "
    r"$C'(k\log(2n)/n)^e+C''(k\log(p)/n)^e$ "
    r"with $e=\kappa/(2\kappa-1)$. With no margin assumption it is "
    r"$C_1\sqrt{k\log(n)/n}+C_2k/n$.",
    controls=(AGAINST, shared.LEAVES, shared.P, shared.N, shared.KAPPA),
    more_controls=shared.CONSTANTS,
    headline=Headline("margin penalty", lambda report: report.margin_penalty),
)
