"""Guarantees side by side, and the floor under them all."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core
from core.theory.rates import RATES, families

from ..model import controls, presets
from ..model.control_types import Several
from ..model.presets import Preset
from ..model.view import Headline, Topic, View
from .floor import FLOOR

PUBLISHED = tuple(key for key in RATES if key != "staircase_tree")
COMPARED = Several(
    "rates",
    "guarantees compared",
    "The ideal tree is left out at first: it is in neither paper.",
    PUBLISHED,
    {key: rate.name for key, rate in RATES.items()},
)
_BOUND = r"Excess risk $\lesssim n^{-\text{exponent}}$. "


@dataclass(frozen=True)
class Ranking:
    """``lost`` is the histogram's exponent under lower control, where that fails. ``matched`` is
    what [BS] gives it without lower control, where our β makes it more.
    """

    table: pd.DataFrame
    curves: pd.DataFrame
    gamma: float
    beta: float
    q: float | None
    histogram_guarantee: float | None
    tenfold: float | None
    floor: float | None
    lost: float | None
    matched: float | None


def rank(P: core.MarginDistribution) -> Ranking:
    table = core.guarantees(P)
    exponents = dict(zip(table["key"].tolist(), table["exponent"].tolist(), strict=True))
    applying = table["key"].to_numpy()[table["applies"].to_numpy()].tolist()
    own = next(
        (exponents[key] for key in ("histogram", "histogram_no_control") if key in applying), None
    )
    gammas = (np.arange(41) / 10).tolist()
    curves = core.guarantee_grid(P, [P.alpha], gammas, PUBLISHED)
    floor = lost = matched = None
    if P.has_lower_control:
        floor = core.floor_exponent(P.alpha, P.gamma, P.d)
        curves["floor"] = [core.floor_exponent(P.alpha, gamma, P.d) for gamma in gammas]
    else:
        lost = exponents["histogram"]
        matched = exponents["plug_in_minimax"] if "plug_in_minimax" in applying else None
    return Ranking(table, curves, P.gamma, P.beta, P.q, own, own and 10**own, floor, lost, matched)


def ranked_bars(report: Ranking) -> core.plot.Figure:
    return core.plot.ranking(report.table, report.floor)


def against_gamma(report: Ranking) -> core.plot.Figure:
    return core.plot.best_guarantees(report.curves, report.gamma)


def _describe_ranking(report: Ranking) -> str:
    own = report.histogram_guarantee
    if report.lost is None:
        return (
            f"The histogram rule is guaranteed the exponent **{own:.3f}**: ten times the data "
            f"divides its bound by {report.tenfold:.2f}. No rule can be guaranteed more than "
            f"{report.floor:.3f} without assuming more (derived here). A longer bar is a better "
            "guarantee, and need not be a better classifier."
        )
    lost = f"Critical noise breaks lower control, so the histogram's {report.lost:.3f} is lost."
    rows = report.table.set_index("key")
    if own is None:
        return (
            f"{lost} No other row applies either, because {rows.why_not['histogram_no_control']}."
        )
    left = f"{lost} Without it, **{own:.3f}** is guaranteed"
    if not rows.derived["histogram_no_control"]:
        return left + (", which matches the minimax plug-in rate." if report.matched else ".")
    kept = f"our family keeps β = {report.beta:.3g} while q falls to {report.q:.3g}"
    if report.matched is None:
        return f"{left}. That is derived here, from a bound of [BS]: {kept}."
    return (
        f"{left} (derived here). In [BS] it only matches the minimax plug-in rate, "
        f"{report.matched:.3f}, because there β falls with q. It is higher here because {kept}."
    )


def _sources(report: Ranking) -> str:
    rows = [
        f"| {row.name} | {row.formula} | {row.assumptions} | {row.why_not or 'yes'} | "
        f"{row.source}{'; this value is derived here' * row.derived} |"
        for row in report.table.itertuples()
    ]
    return "\n".join(["| rule | exponent | needs | applies? | source |", "|---" * 5 + "|", *rows])


RANKING = View(
    "ranking",
    "Ranking",
    rank,
    (ranked_bars, against_gamma),
    _describe_ranking,
    _BOUND + r"Here $\beta=\alpha+\gamma$, $\kappa=(1+\gamma)\beta$, and $q=\alpha/\gamma$ unless "
    "critical noise lowers it.",
    (controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    presets=presets.NOISE[:3],
    headline=Headline("histogram's guarantee", lambda report: report.histogram_guarantee),
    details=_sources,
    details_title="Formulas, assumptions and sources",
)


@dataclass(frozen=True)
class Winners:
    """``here`` is the grid's row at the user's α and γ, and ``chosen`` has the rates there."""

    table: pd.DataFrame
    here: pd.DataFrame
    chosen: pd.DataFrame
    alpha: float
    gamma: float
    d: int
    lead: float | None
    lower_control: bool


def compare(P: core.MarginDistribution, rates: tuple[str, ...]) -> Winners:
    table = core.guarantee_grid(P, np.arange(2, 41) / 10, np.arange(41) / 10, rates)
    here = core.guarantee_grid(P, [P.alpha], [P.gamma], rates)
    chosen = core.guarantees(P)
    chosen = chosen[chosen["key"].isin(rates)]
    lead = float(here["lead"].iloc[0]) if here["compared"].iloc[0] > 1 else None
    return Winners(table, here, chosen, P.alpha, P.gamma, P.d, lead, P.has_lower_control)


def winner_map(report: Winners) -> core.plot.Figure:
    return core.plot.winners(report.table, report.alpha, report.gamma)


def _describe_winner(report: Winners) -> str:
    place = f"At α = {report.alpha:g}, γ = {report.gamma:g} and d = {report.d}"
    place += "," if report.lower_control else ", with critical noise,"
    names, best, missing = families(), dict[str, Any](), dict[str, str]()
    for row in report.chosen.itertuples():  # Best first, and those that apply before the others.
        if row.applies:
            best.setdefault(row.method, row)
        elif row.method not in best:
            missing.setdefault(row.method, row.why_not.split(";")[0])
    scores = ", ".join(
        f"{names[key]} {row.exponent:.3f}{' (derived here)' * row.derived}"
        for key, row in best.items()
    )
    if report.lead is None:
        only = f"only {scores} applies" if best else "none of the chosen guarantees applies"
        reasons = "".join(f" {names[key]} has none: {why}." for key, why in missing.items())
        return f"{place} there is **no comparison**: {only}.{reasons}"
    first = next(iter(best.values()))
    if not report.lead:
        return f"{place} first place is **shared**: {scores}."
    lead = f"{report.lead:.3f}" if report.lead >= 0.0005 else "a hair"
    sentence = f"{place} **{names[first.method]}** leads by {lead}: {scores}."
    if first.derived and first.key == "histogram_no_control":
        sentence += (
            " In [BS] it only matches the minimax plug-in rate, because there β falls with q. "
            "Our family keeps β while q falls."
        )
    return sentence


def _duel(name: str, rival: str) -> Preset:
    return Preset(name, {"rates": ("histogram", rival)})


COMPARISONS = (
    Preset("All published", {"rates": PUBLISHED}),
    _duel("vs SVM", "svm"),
    _duel("vs plug-in", "plug_in"),
    _duel("vs dense plug-in", "plug_in_dense"),
    _duel("vs uniform tree", "adaptive_tree_uniform"),
    _duel("vs adaptive tree", "adaptive_tree"),
    _duel("vs minimax", "plug_in_minimax"),
    Preset(
        "no lower control (sets critical noise)",
        {"rates": ("histogram_no_control", "plug_in_minimax"), "noise": (presets.CRITICAL,)},
    ),
    Preset("Remove the noise", {"noise": ()}),
)
"""The comparisons of [BS], section 4. One that changes the distribution says so in its name."""

WINNERS = View(
    "winners",
    "Who wins where",
    compare,
    (winner_map,),
    _describe_winner,
    _BOUND + "The lead is the best exponent less the next method's, where two or more apply.",
    (controls.GAMMA, controls.ALPHA, controls.D),
    more=(COMPARED,),
    presets=COMPARISONS,
    headline=Headline("lead", lambda report: report.lead),
    slow=True,
)

TOPIC = Topic(
    "rates",
    "Rates",
    "Which rule has the best guarantee, and can it be beaten?",
    (RANKING, WINNERS, FLOOR),
)
