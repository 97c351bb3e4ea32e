"""Learning curves."""

import math

import numpy as np

import core
from core.plot import curves
from core.theory.rates import RATES, family_slope

from ..model import controls, presets
from ..model.control_types import Choice
from ..model.view import Result, Topic, Values, View
from ..model.words import figure
from .race import RACE, REGIONS
from .theorems import TAU, needs_positive_gamma

SCHEDULE = Choice(
    "schedule",
    "s for each n",
    "The best s, the slider's s throughout, or the s of Theorem 3.6 with its real constants.",
    "best",
    {"best": "the best s", "fixed": "a fixed s", "theorem": "the theorem's s"},
)


def exact_curve(P: core.MarginDistribution, schedule: str, s: float, tau: float) -> Values:
    ns = [10**power for power in range(2, 10)]
    table = core.exact_learning_curve(P, ns, s=s if schedule == "fixed" else schedule, tau=tau)
    table["slope"] = [np.nan, *core.local_slopes(table)]
    return locals()


def guarantee(result: Result) -> float | None:
    """The histogram's best exponent that applies."""
    rates = (RATES["histogram"], RATES["histogram_no_control"])
    return next((rate.exponent(result.P) for rate in rates if not rate.why_not(result.P)), None)


def _limit(result: Result) -> float | None:
    return family_slope(result.P) if result.schedule == "best" else None


def late_slope(result: Result) -> float:
    """The slope from n = 10⁶ to 10⁹. NaN if the risk is too small to measure by then."""
    return float(result.table["slope"][-3:].mean(skipna=False))


def _describe(result: Result) -> str:
    slope, promised, P = late_slope(result), guarantee(result), result.P
    if math.isnan(slope):
        return (
            "The risk falls below 10⁻⁸, too small to measure a slope: this grid fits the boundary."
        )
    measured = f"From n = 10⁶ to 10⁹ the slope is **{round(slope, 3) + 0.0:.3f}**"
    if result.schedule == "fixed":
        floor = figure(core.approximation_error(P, result.s))
        return (
            f"{measured}. With s fixed, no n takes the risk below the approximation error, {floor}."
        )
    if promised is None:
        return f"{measured}. No guarantee applies to these critical regions."
    if result.schedule == "theorem":
        why = "The theorem's s suits its huge constants, not this distribution, and is capped at 1."
    elif P.boundary.is_tree:
        why = "This boundary runs along the axes, so some grids are lucky and the curve is jagged."
    elif slope > promised:
        why = (
            "A guarantee covers the worst distribution with these exponents, and this one is "
            "kinder."
        )
    else:
        why = (
            "A guarantee is about the limit, up to a constant, so a stretch of the curve may be "
            "flatter."
        )
    return f"{measured}, and the guarantee is **{promised:.3f}**. {why}"


EXACT = View(
    "exact",
    "Exact curve",
    (exact_curve,),
    (
        lambda r: curves.learning_curve(r.table, guarantee(r)),
        lambda r: curves.local_slope(r.table, guarantee(r), _limit(r)),
    ),
    _describe,
    r"No sampling: the histogram's mean excess risk is $\sum a_+P(N_+<N_-)+a_-P(N_+\ge N_-)$ over "
    r"the cells, with costs $a_\pm$ and label counts $N_\pm$.",
    (SCHEDULE, controls.GAMMA, controls.ALPHA, controls.D),
    more=(controls.S, TAU),
    presets=presets.NOISE[:3],
    unavailable=lambda r: needs_positive_gamma(r) if r.schedule == "theorem" else "",
)

TOPIC = Topic(
    "curves",
    "Curves",
    "Exact risks to n = 10⁹, and a race of seven methods.",
    (EXACT, RACE, REGIONS),
)
