"""The guarantees that apply to one distribution, side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core
from core.theory.rates import RATES

from ...model import controls, presets
from ...model.view import Headline, View

PUBLISHED = tuple(key for key in RATES if key != "staircase_tree")
BOUND = r"Excess risk $\lesssim n^{-\text{exponent}}$. "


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


def _past_the_floor(report: Ranking) -> str:
    """What the bars that pass the floor's exponent assume, if there are any."""
    table = report.table
    passing = table[table["applies"] & (table["exponent"] - 1e-9 > report.floor)]
    restrictions = " or that ".join(RATES[key].restriction for key in passing["key"])
    if not restrictions:
        return "A longer bar is a better guarantee, and need not be a better classifier."
    bars = (
        "The bar beyond that limit assumes"
        if len(passing) == 1
        else "The bars beyond that limit assume"
    )
    return f"{bars} more: that {restrictions}."


def _describe_ranking(report: Ranking) -> str:
    own = report.histogram_guarantee
    if report.lost is None:
        return (
            f"The histogram rule is guaranteed the exponent **{own:.3f}**: ten times the data "
            f"divides its bound by {report.tenfold:.2f}. Under its assumptions no rule can be "
            f"guaranteed more than {report.floor:.3f} (derived here). {_past_the_floor(report)}"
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
    BOUND + r"Here $\beta=\alpha+\gamma$, $\kappa=(1+\gamma)\beta$, and $q=\alpha/\gamma$ unless "
    "critical noise lowers it.",
    (controls.GAMMA, controls.ALPHA, controls.D, controls.BOUNDARY),
    presets=presets.NOISE[:3],
    headline=Headline("histogram's guarantee", lambda report: report.histogram_guarantee),
    details=_sources,
    details_title="Formulas, assumptions and sources",
)
