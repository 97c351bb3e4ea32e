"""The guarantees that apply to one distribution, side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core
from core.theory.rates import RATES

from ...model import controls, presets
from ...model.view import Headline, View

PUBLISHED = tuple(key for key in RATES if key != "staircase_tree")
RATE_FORMULA = r"Excess risk $\lesssim n^{-\text{exponent}}$. "

TIE_TOLERANCE = 1e-9
"""Exponents that differ by less than this are equal but for rounding."""


@dataclass(frozen=True, kw_only=True)
class RankingReport:
    table: pd.DataFrame  # A row for each guarantee.
    curves: pd.DataFrame  # Each method's best guarantee against γ.
    gamma: float
    beta: float
    q: float | None
    histogram_guarantee: float | None
    gain_from_tenfold_n: float | None  # The factor by which the histogram's bound falls.
    floor: float | None  # The floor's exponent, if lower control holds.
    # If it fails: the exponent that the histogram loses, and the one that [BS] gives it instead.
    guarantee_with_lower_control: float | None
    minimax_plug_in_guarantee: float | None


def rank_guarantees(P: core.MarginDistribution) -> RankingReport:
    table = core.guarantees(P)
    keys = table["key"].tolist()
    exponents = dict(zip(keys, table["exponent"].tolist(), strict=True))
    applying = {key: exponents[key] for key in np.compress(table["applies"], keys)}
    histogram = applying.get("histogram", applying.get("histogram_no_control"))
    gammas = (np.arange(41) / 10).tolist()
    curves = core.guarantee_grid(P, [P.alpha], gammas, PUBLISHED)
    floor = with_lower_control = minimax_plug_in = None
    if P.has_lower_control:
        floor = core.floor_exponent(P.alpha, P.gamma, P.d)
        curves["floor"] = [core.floor_exponent(P.alpha, gamma, P.d) for gamma in gammas]
    else:
        with_lower_control = exponents["histogram"]
        minimax_plug_in = applying.get("plug_in_minimax")
    return RankingReport(
        table=table,
        curves=curves,
        gamma=P.gamma,
        beta=P.beta,
        q=P.q,
        histogram_guarantee=histogram,
        gain_from_tenfold_n=None if histogram is None else 10**histogram,
        floor=floor,
        guarantee_with_lower_control=with_lower_control,
        minimax_plug_in_guarantee=minimax_plug_in,
    )


def ranked_bars(report: RankingReport) -> core.plot.Figure:
    return core.plot.ranking(report.table, report.floor)


def against_gamma(report: RankingReport) -> core.plot.Figure:
    return core.plot.best_guarantees(report.curves, report.gamma)


def _describe_bars_past_the_floor(report: RankingReport) -> str:
    """What the guarantees that pass the floor's exponent assume, if there are any."""
    table = report.table
    passing = table[table["applies"] & (table["exponent"] - TIE_TOLERANCE > report.floor)]
    restrictions = " or that ".join(RATES[key].restriction for key in passing["key"])
    if not restrictions:
        return ""
    if len(passing) == 1:
        return f" The longer bar also assumes that {restrictions}."
    return f" Longer bars also assume that {restrictions}."


def _describe_without_lower_control(report: RankingReport) -> str:
    lost = (
        "Critical noise breaks lower control, so the histogram's "
        f"{report.guarantee_with_lower_control:.3f} is lost."
    )
    fallback = report.table.set_index("key").loc["histogram_no_control"]
    if report.histogram_guarantee is None:
        return f"{lost} No other row applies either, because {fallback['why_not']}."
    text = f"{lost} Without it, **{report.histogram_guarantee:.3f}** is guaranteed"
    minimax = report.minimax_plug_in_guarantee
    if not fallback["derived"]:
        return text + (", which matches the minimax plug-in rate." if minimax else ".")
    return (
        f"{text} (derived here), since our family keeps β = {report.beta:.3g} while q falls to "
        f"{report.q:.3g}."
    )


def _describe(report: RankingReport) -> str:
    if report.guarantee_with_lower_control is not None:
        return _describe_without_lower_control(report)
    return (
        f"The histogram is guaranteed the exponent **{report.histogram_guarantee:.3f}**: ten "
        f"times the data divides its bound by {report.gain_from_tenfold_n:.2f}. Under its "
        f"assumptions no rule can be guaranteed more than {report.floor:.3f} (derived here)."
        f"{_describe_bars_past_the_floor(report)}"
    )


def _sources_table(report: RankingReport) -> str:
    rows = [
        f"| {row.name} | {row.formula} | {row.assumptions} | {row.why_not or 'yes'} | "
        f"{row.source}{'; this value is derived here' if row.derived else ''} |"
        for row in report.table.itertuples()
    ]
    return "\n".join(["| rule | exponent | needs | applies? | source |", "|---" * 5 + "|", *rows])


def _details(report: RankingReport) -> str:
    minimax = report.minimax_plug_in_guarantee
    is_derived = report.table.set_index("key").loc["histogram_no_control", "derived"]
    if report.guarantee_with_lower_control is None or minimax is None or not is_derived:
        return _sources_table(report)
    return (
        f"In [BS], the histogram without lower control only matches the minimax plug-in rate, "
        f"{minimax:.3f}, because there β falls with q.\n\n{_sources_table(report)}"
    )


RANKING = View(
    key="ranking",
    title="Ranking",
    question="Which rate is each rule guaranteed?",
    compute=rank_guarantees,
    plots=(ranked_bars, against_gamma),
    sentence=_describe,
    formula=RATE_FORMULA + r"Here $\beta=\alpha+\gamma$, $\kappa=(1+\gamma)\beta$, and "
    r"$q=\alpha/\gamma$ unless critical noise lowers it. A better guarantee need not mean a "
    "better classifier.",
    controls=(controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    presets=presets.NOISE[:3],
    headline=Headline("histogram's guarantee", lambda report: report.histogram_guarantee),
    details=_details,
    details_title="Formulas, assumptions and sources",
)
