"""Every method on the same samples: their learning curves, and their decision regions."""

import math

import pandas as pd
from scipy import stats

import core
from core.plot import races as race
from core.plot.style import Figure
from core.studies.methods import METHODS
from core.theory.rates import RATES

from ..model import controls
from ..model.control_types import Ladder, Number, Several
from ..model.view import Result, Values, View
from ..model.words import count, figure
from .common import draw_sample

CHOSEN = Several(
    "methods",
    "methods",
    "Each is fitted and tuned on its training sample only.",
    tuple(METHODS),
    {key: method.name for key, method in METHODS.items()},
)
RACE_N = Ladder(
    "race_n",
    "the largest n",
    "The race runs at this n, at half of it, at a quarter, and so on down to about 30.",
    4000,
    (125, 250, 500, 1000, 2000, 4000, 8000, 16_000),
)
REPEATS = Number(
    "repeats",
    "samples of each size",
    "More samples narrow the bands and the intervals, and take longer.",
    10, 2, 20, 1,
)  # fmt: skip


def start_race(
    P: core.MarginDistribution, race_n: int, repeats: int, methods: tuple[str, ...], seed: int
) -> Values:
    ns = [race_n // 2**halvings for halvings in range(10) if race_n // 2**halvings >= 30]
    study = core.race(P, ns, repeats, methods, seed=seed)
    return locals()


def summarise_race(rows: pd.DataFrame) -> Values:
    means = core.race_means(rows)
    slopes = core.race_slopes(rows)
    table = means.merge(slopes, "left", on="method", suffixes=("", "_slope"))
    return locals()


def start_regions(
    P: core.MarginDistribution, n: int, methods: tuple[str, ...], seed: int
) -> Values:
    study = core.decision_regions(P, n, methods, seed=seed, pixels=180)
    return locals()


def region_risks(rows: pd.DataFrame) -> Values:
    table = rows.drop(columns="labels")
    return locals()


def _cannot_run(methods: tuple[str, ...], n: int, control: str) -> str:
    if not methods:
        return "No method is chosen. Pick at least one under **methods**."
    if n > (reach := max(METHODS[key].largest_n for key in methods)):
        return (
            f"No chosen method runs beyond n = {reach:,} here, because it would take too long. "
            f"Lower **{control}** to {reach:,}, or add a faster method."
        )
    return ""


def _stops(methods: tuple[str, ...], n: int) -> str:
    """Which of these methods do not run as far as n."""
    slow = [METHODS[key] for key in methods if METHODS[key].largest_n < n]
    stops = "; ".join(f"{method.name} at n = {method.largest_n:,}" for method in slow)
    return f" Slow methods stop early: {stops}." if slow else ""


def _guarantees(result: Result) -> dict[str, float | None]:
    rates = {key: RATES[METHODS[key].guarantee] for key in result.methods}
    P = result.P
    return {key: None if rate.why_not(P) else rate.exponent(P) for key, rate in rates.items()}


def _lead_is_clear(rows: pd.DataFrame, first: str, second: str) -> bool:
    """Whether a 95% interval for the mean gap, on the samples that both have seen, is above 0."""
    risks = rows.pivot(index="repeat", columns="method", values="excess_risk")
    gaps = (risks[second] - risks[first]).dropna()
    return len(gaps) > 1 and gaps.mean() > stats.t.ppf(0.975, len(gaps) - 1) * gaps.sem()


def _describe_race(result: Result) -> str:
    means = result.means
    entered = means.groupby("n").size()
    n = entered.index[entered == entered.max()].max()
    best, *others = means[means["n"] == n].sort_values("excess_risk", kind="stable").itertuples()
    name = METHODS[best.method].name
    risk = f"**{figure(best.excess_risk)}** over {count(best.repeats, 'sample')}"
    if not others:
        sentence = f"At n = {n:,}, **{name}** has a mean excess risk of {risk}."
    else:
        second = others[0]
        clear = _lead_is_clear(result.rows[result.rows["n"] == n], best.method, second.method)
        sentence = (
            f"At n = {n:,}, the lowest mean excess risk is {risk}: **{name}**. "
            f"{METHODS[second.method].name} is {'next' if clear else 'too close to call'}, "
            f"at {figure(second.excess_risk)}."
        )
    zeros = " A mean of 0 cannot be drawn on these axes." * bool((means["excess_risk"] <= 0).any())
    return sentence + zeros + _stops(result.methods, result.race_n)


def _tuning(result: Result, with_guarantees: bool) -> str:
    """A line for each method: how it is tuned, where it stops, and what is proved about it."""
    lines = []
    for method in (METHODS[key] for key in result.methods):
        line = f"- **{method.name}.** {method.tuning} Runs up to n = {method.largest_n:,}."
        if with_guarantees:
            rate = RATES[method.guarantee]
            if reason := rate.why_not(result.P):
                line += f" Its guarantee does not apply: {reason}."
            else:
                line += f" Guarantee {rate.exponent(result.P):.3f}: {rate.source}."
        lines.append(line)
    return "\n".join(lines)


RACE = View(
    "race",
    "Race",
    (summarise_race,),
    (
        lambda r: race.race_curves(r.means, r.race_n),
        lambda r: race.slope_intervals(r.slopes, _guarantees(r)),
    ),
    _describe_race,
    r"All methods see the same samples. A slope $b$ fits risk $\approx c\,n^{-b}$ over the $n$ "
    "that were run, not in the limit, and its interval is approximate. A guarantee is a worst "
    "case as $n$ grows, proved for the theorem's own tuning, so a slope may lie on either side.",
    (RACE_N, controls.GAMMA, controls.ALPHA, CHOSEN),
    more=(REPEATS, controls.SEED),
    study=start_race,
    unavailable=lambda r: _cannot_run(r.methods, r.race_n, RACE_N.label),
    details=lambda r: _tuning(r, with_guarantees=True),
)


def _risk(value: float, std_error: float) -> str:
    """An exact risk, or an estimate down to the first digit of its standard error."""
    if std_error == 0:
        return figure(value)
    decimals = min(-math.floor(math.log10(std_error)), 9)
    return f"{value:.{decimals}f} ± {std_error:.{decimals}f}"


def _region_maps(result: Result, half: int) -> Figure:
    """The first or second half of the panels. Two charts can stack on a phone, and one cannot."""
    fitted = {row.method: row for row in result.rows.itertuples()}
    keys = [None, *(key for key in result.methods if result.n <= METHODS[key].largest_n)]
    slots = math.ceil(len(keys) / 2)

    def panel(key: str | None) -> race.Panel:
        if key is None:
            return race.sample_panel(result.X, result.y)
        if (row := fitted.get(key)) is None:
            return race.region_panel(key, "not fitted yet")
        return race.region_panel(key, _risk(row.excess_risk, row.std_error), row.labels)

    return race.panel_grid(result.P, list(map(panel, keys[half * slots :][:slots])), slots)


def _describe_regions(result: Result) -> str:
    best, *others = result.table.sort_values("excess_risk", kind="stable").itertuples()
    name, risk = METHODS[best.method].name, _risk(best.excess_risk, best.std_error)
    if others:
        worst = _risk(others[-1].excess_risk, others[-1].std_error)
        sentence = (
            f"Above each map is its true excess risk, from **{risk}** ({name}) to **{worst}**. "
            "Another sample may give another order."
        )
    else:
        sentence = f"On this sample, {name} has a true excess risk of **{risk}**."
    if result.d > 2:
        sentence += " The rules' maps are slices, where the other coordinates are 0."
    return sentence + _stops(result.methods, result.n)


REGIONS = View(
    "regions",
    "Decision regions",
    (draw_sample, region_risks),
    (lambda r: _region_maps(r, 0), lambda r: _region_maps(r, 1)),
    _describe_regions,
    r"Each map has $x_1$ across and $x_2$ up. Excess risk is $\int|2\eta-1|\,dP_X$ over the points "
    "that a rule puts on the wrong side: exact for rules made of boxes, and otherwise estimated "
    "from the true η, ± one standard error.",
    (controls.N, controls.BOUNDARY, controls.SEED, CHOSEN),
    study=start_regions,
    unavailable=lambda r: _cannot_run(r.methods, r.n, controls.N.label),
    details=lambda r: _tuning(r, with_guarantees=False),
)
