"""Lemma 3.4 of [BS]: on the far cells, the excess risk bounds the variance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import Headline, View
from ...model.words import figure
from ..common import slice_note
from ..near_far import SPLIT, SplitCells, split_cells, split_map
from .conditions import needs_lower_control


@dataclass(frozen=True, kw_only=True)
class VarianceReport(SplitCells):
    """Each ratio is a variance on the far cells, divided by the excess risk there."""

    ratios: pd.DataFrame  # Against r.
    limit: float  # The lemma's bound on the ratio.
    worst_ratio: float | None  # Of the worst far cell. None if no cell is far.
    sample_ratio: float | None  # Of this sample's rule. None if it gets every far cell right.


def far_variance(
    P: core.MarginDistribution, n: int, s: float, r: float, seed: int
) -> VarianceReport:
    fitted = split_cells(P, n, s, r, seed)
    theorem = core.HistogramBound(core.margin_constants(P))
    table = core.split_risks(P, fitted.rule, [r, *np.geomspace(start=0.01, stop=1, num=31)])
    limit = table["r"].map(theorem.variance_factor)
    table = table[["r", "far", "far_disagreement", "far_signal"]].assign(
        limit=limit,
        variance_bound=limit * table["far"],
        worst_ratio=1 / table["far_signal"],
        sample_ratio=table["far_disagreement"] / table["far"].where(table["far"] > 0),
    )
    at_r = table.iloc[0]
    return VarianceReport(
        **vars(fitted),
        ratios=table[1:].reset_index(drop=True),
        limit=at_r["limit"],
        worst_ratio=at_r["worst_ratio"] if at_r["worst_ratio"] > 0 else None,
        sample_ratio=at_r["sample_ratio"] if at_r["far"] else None,
    )


def variance_ratio(report: VarianceReport) -> core.plot.Figure:
    return core.plot.variance_ratio(report.ratios, report.r)


def _describe(report: VarianceReport) -> str:
    lemma = (
        "On the far cells, whatever the votes, the variance is at most "
        f"**{figure(report.limit)} times** the excess risk."
    )
    if report.worst_ratio is None:
        return f"{lemma} But no cell is far here. Lower r or s."
    sample = "this sample gets every far cell right"
    if report.sample_ratio is not None:
        sample = f"this sample's wrong cells reach {figure(report.sample_ratio)}"
    return (
        f"{lemma} The worst far cell reaches {figure(report.worst_ratio)}, and {sample}."
        f"{slice_note(report)}"
    )


VARIANCE = View(
    key="variance",
    title="Bound the variance",
    question="Why are the far cells easy to learn?",
    compute=far_variance,
    plots=(split_map, variance_ratio),
    sentence=_describe,
    formula=r"[BS] Lemma 3.4: far cells meet Massart's condition, "
    r"$|2\eta-1|\ge r^\gamma/c_{LC}$. So there the variance $P(f\neq f^*)$ is at most "
    r"$c_{LC}/r^\gamma$ times the excess risk. At fixed $r$ and $s$, that gives the fast rate "
    r"$1/n$.",
    controls=(controls.R, controls.S, controls.GAMMA, controls.N, controls.SEED),
    initial_settings=SPLIT.initial_settings,
    headline=Headline("limit on variance ÷ excess risk", lambda report: report.limit),
    slow=True,
    unavailable=needs_lower_control,
)
