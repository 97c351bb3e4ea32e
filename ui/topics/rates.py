"""Published guarantees, side by side."""

import numpy as np

import core
from core.plot import rates
from core.plot.style import METHOD_NAMES
from core.theory.rates import RATES

from ..model import controls, presets
from ..model.control_types import Several
from ..model.presets import PLAIN, Preset
from ..model.view import Result, Topic, Values, View

COMPARED = Several(
    "rates",
    "guarantees compared",
    "The ideal tree is left out at first: it is in neither paper.",
    tuple(key for key in RATES if key != "staircase_tree"),
    {key: rate.name for key, rate in RATES.items()},
)


def rank(P: core.MarginDistribution) -> Values:
    table = core.guarantees(P)
    return locals()


def vary_gamma(P: core.MarginDistribution) -> Values:
    published = [key for key in core.rate_exponents(1, 1, 2) if key != "staircase_tree"]
    curves = core.guarantee_grid(P, [P.alpha], np.arange(81) / 20, published)
    return locals()


def _describe_ranking(result: Result) -> str:
    rows = result.table.set_index("key")
    own, weak = rows.loc["histogram"], rows.loc["histogram_no_control"]
    if own.applies:
        return (
            f"The histogram rule is guaranteed the exponent **{own.exponent:.3f}**: ten times the "
            f"data divides its bound by {10**own.exponent:.2f}. A longer bar is a better "
            "guarantee, and need not be a better classifier."
        )
    left = (
        f"Without it, **{weak.exponent:.3f}** is guaranteed."
        if weak.applies
        else (f"No other row applies either, because {weak.why_not}.")
    )
    return (
        f"Critical noise breaks lower control, so the histogram's {own.exponent:.3f} is lost. "
        f"{left}"
    )


def _sources(result: Result) -> str:
    rows = [
        f"| {row.name} | {row.formula} | {row.assumptions} | {row.why_not or 'yes'} | "
        f"{row.source} |"
        for row in result.table.itertuples()
    ]
    return "\n".join(["| rule | exponent | needs | applies? | source |", "|---" * 5 + "|", *rows])


_BOUND = r"Excess risk $\lesssim n^{-\text{exponent}}$. "

RANKING = View(
    "ranking",
    "Ranking",
    (rank, vary_gamma),
    (lambda r: rates.ranked_rates(r.table), lambda r: rates.rates_against_gamma(r.curves, r.gamma)),
    _describe_ranking,
    _BOUND + r"Here $\beta=\alpha+\gamma$, $\kappa=(1+\gamma)\beta$, and $q=\alpha/\gamma$ unless "
    "critical noise lowers it.",
    (controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    presets=presets.NOISE[:3],
    details=_sources,
    details_title="Formulas, assumptions and sources",
)


def compare(P: core.MarginDistribution, rates: tuple[str, ...]) -> Values:
    table = core.guarantee_grid(P, np.arange(2, 41) / 10, np.arange(41) / 10, rates)
    here = core.guarantee_grid(P, [P.alpha], [P.gamma], rates).iloc[0]
    return locals()


def _describe_winner(result: Result) -> str:
    here = result.here
    place = f"At α = {result.alpha:g}, γ = {result.gamma:g} and d = {result.d}"
    present = {name: here[key] for key, name in METHOD_NAMES.items() if here[key] > 0}
    ranked = sorted(present, key=present.__getitem__, reverse=True)
    scores = ", ".join(f"{name} {present[name]:.3f}" for name in ranked)
    if not present:
        return f"{place}, none of the chosen guarantees applies. The map is blank where that is so."
    if len(present) == 1:
        return f"{place}, only one method has a chosen guarantee that applies: **{scores}**."
    verdict = f"**{ranked[0]}** leads by {here.lead:.3f}"
    if here.winner == "tie":
        verdict = "first place is shared"
    return f"{place}, {verdict}: {scores}. Hölder rates apply only up to γ = 1."


def _duel(name: str, own: str, rival: str, **values: float) -> Preset:
    return Preset(name, PLAIN | {"rates": (own, rival)} | values)


COMPARISONS = (
    Preset("All published", {"rates": COMPARED.default}),
    _duel("vs SVM", "histogram", "svm"),
    _duel("vs plug-in", "histogram", "plug_in"),
    _duel("vs dense plug-in", "histogram", "plug_in_dense", alpha=0.4),
    _duel("vs uniform tree", "histogram", "adaptive_tree_uniform"),
    _duel("vs adaptive tree", "histogram", "adaptive_tree"),
    _duel("vs minimax", "histogram", "plug_in_minimax"),
    _duel("no lower control", "histogram_no_control", "plug_in_minimax"),
)
"""The comparisons of [BS], section 4."""

WINNERS = View(
    "winners",
    "Who wins where",
    (compare,),
    (lambda r: rates.winner_map(r.table, r.alpha, r.gamma),),
    _describe_winner,
    _BOUND + "The lead is the best exponent less the next method's.",
    (controls.GAMMA, controls.ALPHA, controls.D),
    more=(COMPARED,),
    presets=COMPARISONS,
)

TOPIC = Topic("rates", "Rates", "Which rule has the best guarantee, and when?", (RANKING, WINNERS))
