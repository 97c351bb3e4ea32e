"""Which method has the best guarantee, at each α and γ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core
from core.theory.rates import RATES, families

from ...model import controls, presets
from ...model.control_types import Several
from ...model.presets import Preset
from ...model.view import Headline, View
from ...model.words import listed
from .ranking import PUBLISHED, RATE_FORMULA, TIE_TOLERANCE

COMPARED = Several(
    name="rates",
    label="guarantees compared",
    help="The ideal tree is left out at first: it is in neither paper.",
    default=PUBLISHED,
    options={key: rate.name for key, rate in RATES.items()},
)


@dataclass(frozen=True, kw_only=True)
class WinnersReport:
    table: pd.DataFrame  # A row for each α and γ of the map.
    here: pd.DataFrame  # The same columns, at the chosen α and γ.
    chosen: pd.DataFrame  # A row for each guarantee that is compared, at that α and γ.
    alpha: float
    gamma: float
    d: int
    lead: float | None  # The best exponent less the next method's. None if fewer than two apply.
    lower_control: bool
    boundary: str


def compare_guarantees(P: core.MarginDistribution, rates: tuple[str, ...]) -> WinnersReport:
    alphas = np.arange(2, 41) / 10
    gammas = np.arange(41) / 10
    here = core.guarantee_grid(P, [P.alpha], [P.gamma], rates)
    guarantees = core.guarantees(P)
    return WinnersReport(
        table=core.guarantee_grid(P, alphas, gammas, rates),
        here=here,
        chosen=guarantees[guarantees["key"].isin(rates)],
        alpha=P.alpha,
        gamma=P.gamma,
        d=P.d,
        lead=float(here["lead"].iloc[0]) if here["compared"].iloc[0] > 1 else None,
        lower_control=P.has_lower_control,
        boundary=P.boundary.noun,
    )


def winner_map(report: WinnersReport) -> core.plot.Figure:
    return core.plot.winners(report.table, report.alpha, report.gamma, report.boundary)


def _best_of_each_method(guarantees: pd.DataFrame) -> tuple[dict[str, Any], dict[str, str]]:
    """Each method's best row that applies, best first, and for the other methods, a reason."""
    best: dict[str, Any] = {}
    reasons: dict[str, str] = {}
    for row in guarantees.itertuples():  # Best first, and those that apply before the others.
        if row.applies:
            best.setdefault(row.method, row)
        elif row.method not in best:
            reasons.setdefault(row.method, row.why_not.split(";")[0])
    return best, reasons


def _describe(report: WinnersReport) -> str:
    setting = (
        f"On the {report.boundary}, at α = {report.alpha:g}, γ = {report.gamma:g} and "
        f"d = {report.d},{'' if report.lower_control else ' with critical noise,'}"
    )
    names = families()
    best, reasons = _best_of_each_method(report.chosen)
    scores = ", ".join(
        f"{names[key]} {row.exponent:.3f}{' (derived here)' if row.derived else ''}"
        for key, row in best.items()
    )
    if report.lead is None:
        only = f"only {scores} applies" if best else "none of the chosen guarantees applies"
        why = "".join(f" {names[key]} has none: {reason}." for key, reason in reasons.items())
        return f"{setting} there is **no comparison**: {only}.{why}"
    first = next(iter(best.values()))
    if not report.lead:
        tied = [names[key] for key in best if best[key].exponent > first.exponent - TIE_TOLERANCE]
        return f"{setting} {listed(tied)} **tie** for first: {scores}."
    lead = f"{report.lead:.3f}" if report.lead >= 0.0005 else "less than a thousandth"
    sentence = f"{setting} **{names[first.method]}** leads by {lead}: {scores}."
    if restriction := RATES[first.key].restriction:
        sentence += f" The leader's guarantee assumes that {restriction}, which holds here."
    if first.derived and first.key == "histogram_no_control":
        sentence += " Unlike [BS], our family keeps β while q falls."
    return sentence


def _histogram_against(name: str, rival: str) -> Preset:
    return Preset(name, {"rates": ("histogram", rival)})


COMPARISONS = (
    Preset("All published", {"rates": PUBLISHED}),
    _histogram_against("vs SVM", "svm"),
    _histogram_against("vs plug-in", "plug_in"),
    _histogram_against("vs dense plug-in", "plug_in_dense"),
    _histogram_against("vs uniform tree", "adaptive_tree_uniform"),
    _histogram_against("vs adaptive tree", "adaptive_tree"),
    _histogram_against("vs minimax", "plug_in_minimax"),
    Preset(
        "No lower control (adds critical noise)",
        {"rates": ("histogram_no_control", "plug_in_minimax"), "noise": (presets.CRITICAL,)},
    ),
    Preset("Remove the noise", {"noise": ()}),
)
"""The comparisons of [BS], section 4. One that changes the distribution says so in its name."""

WINNERS = View(
    key="winners",
    title="Who wins where",
    question="For which α and γ is each guarantee the best?",
    compute=compare_guarantees,
    plots=(winner_map,),
    sentence=_describe,
    formula=RATE_FORMULA
    + "The lead is the best exponent less the next method's, where two or more "
    "apply. Each square of the map has the result at its centre.",
    controls=(controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    more_controls=(COMPARED,),
    presets=COMPARISONS,
    headline=Headline("lead", lambda report: report.lead),
    slow=True,
)
