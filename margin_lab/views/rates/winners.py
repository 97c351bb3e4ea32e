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
from .ranking import BOUND, PUBLISHED

COMPARED = Several(
    "rates",
    "guarantees compared",
    "The ideal tree is left out at first: it is in neither paper.",
    PUBLISHED,
    {key: rate.name for key, rate in RATES.items()},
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
    boundary: str


def compare(P: core.MarginDistribution, rates: tuple[str, ...]) -> Winners:
    table = core.guarantee_grid(P, np.arange(2, 41) / 10, np.arange(41) / 10, rates)
    here = core.guarantee_grid(P, [P.alpha], [P.gamma], rates)
    chosen = core.guarantees(P)
    chosen = chosen[chosen["key"].isin(rates)]
    lead = float(here["lead"].iloc[0]) if here["compared"].iloc[0] > 1 else None
    boundary = "curve" if isinstance(P.boundary, core.Spline) else type(P.boundary).__name__.lower()
    return Winners(
        table=table,
        here=here,
        chosen=chosen,
        alpha=P.alpha,
        gamma=P.gamma,
        d=P.d,
        lead=lead,
        lower_control=P.has_lower_control,
        boundary=boundary,
    )


def winner_map(report: Winners) -> core.plot.Figure:
    return core.plot.winners(report.table, report.alpha, report.gamma, report.boundary)


def _describe_winner(report: Winners) -> str:
    place = f"On the {report.boundary}, at α = {report.alpha:g}, γ = {report.gamma:g}"
    place += f" and d = {report.d}"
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
        level = (key for key, row in best.items() if row.exponent > first.exponent - 1e-9)
        return f"{place} {' and '.join(names[key] for key in level)} **tie** for first: {scores}."
    lead = f"{report.lead:.3f}" if report.lead >= 0.0005 else "a hair"
    sentence = f"{place} **{names[first.method]}** leads by {lead}: {scores}."
    if restriction := RATES[first.key].restriction:
        sentence += f" The leader's guarantee assumes that {restriction}, which holds here."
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
    BOUND + "The lead is the best exponent less the next method's, where two or more apply. "
    "Each square of the map has the result at its centre.",
    (controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    more=(COMPARED,),
    presets=COMPARISONS,
    headline=Headline("lead", lambda report: report.lead),
    slow=True,
)
