"""Learning curves: exact ones, with what may be said of them, and the race."""

import math
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

import core

from ..model import controls, presets
from ..model.control_types import Choice
from ..model.view import Headline, Topic, View
from ..model.words import figure, power_of_ten
from .exact import RULES, Curves, exact_curves, risk_chart, slope_chart
from .race import RACE
from .regions import REGIONS

SCHEDULE = Choice(
    "schedule",
    "the histogram's s",
    "The best s for each n, the slider's s throughout, or the s that the theorem prescribes, with "
    "its real constants.",
    "best",
    {"best": "the best s", "fixed": "a fixed s", "theorem": "the theorem's s"},
)

_NAMES = {"histogram": "the histogram", "neighbours": "neighbours", "window": "the window"}

_LUCKY = 3
"""A grid is called lucky if those beside it have this many times its approximation error."""

_FEW_CELLS = 10
"""With no more cells than this along an axis, a curve is far from its limit."""


def _power(n: float) -> str:
    return power_of_ten(round(math.log10(n)))


def _two_places(slope: float) -> str:
    return f"{round(slope, 2) + 0.0:.2f}".replace("-", "−")


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _risk_at(table: pd.DataFrame, n: int) -> str:
    risk = table["excess_risk"][table["n"] == n].iloc[0]
    return figure(risk) if risk else "too small to measure"


def _slope(report: Curves, rule: str) -> str:
    slope, last = getattr(report, f"{rule}_slope"), getattr(report, f"{rule}_last_n")
    name, table = _NAMES[rule], report.ready()[rule]
    if len(gone := table["n"][table["excess_risk"] == 0]):
        return f"none for {name}, whose risk is too small to measure at n = {_power(gone.min())}"
    if slope is None:
        return f"none for {name}, whose exact curve ends too soon"
    said = f"**{_two_places(slope)}** for {name}"
    if last == table["n"].max():
        return said
    return f"{said} (from {_power(last / 1000)} to {_power(last)}, where its exact curve ends)"


def _guarantees(report: Curves) -> str:
    if not isinstance(report.P, core.MarginDistribution):
        return "A typed η comes with no guarantee."
    ours, theirs, dense = (
        report.histogram_guarantee,
        report.plug_in_guarantee,
        report.dense_guarantee,
    )
    if ours is None and theirs is None:
        return "No guarantee applies."
    histogram, plug_in = ("none" if one is None else f"{one:.3f}" for one in (ours, theirs))
    more = "" if dense is None else f" ({dense:.3f} for dense data, as here)"
    return f"Guaranteed: histogram {histogram}, plug-in {plug_in}{more}."


def _contest(report: Curves) -> str:
    """Why the plug-in rules win, where they do and where the cause was found."""
    if report.compared_n is None or not report.plug_in_wins:
        return ""
    ours, theirs = report.histogram_guarantee, report.plug_in_guarantee
    despite = ""
    if ours and theirs and theirs < ours - 1e-9:
        despite = f", despite the lower {'general ' * bool(report.dense_guarantee)}guarantee"
    wins = f"The plug-in rules win at n = {_power(report.compared_n)}{despite}"
    cell, window = report.wide_cell_approximation, report.window_approximation
    if cell is None or window is None or report.window_widening is None or cell <= window:
        return wins + "."
    larger_area = report.P.d == 2 and math.pi / 4 * report.window_widening**2 > 1
    votes = " and average over more points" * bool(larger_area)
    return (
        f"{wins}: a centred window has less bias than a cell as wide, so it can be "
        f"{figure(report.window_widening, 2)} times as wide as the best cell{votes}."
    )


def _histogram(report: Curves) -> str:
    """What was found to shape the histogram's curve."""
    if report.fitting_s is not None:
        return f"The grid with s = {report.fitting_s:.3g} fits the boundary: no cell is cut."
    if report.fixed_s is not None and report.approximation is not None:
        floor = f"its approximation error, {figure(report.approximation)}"
        return f"With s fixed at {report.fixed_s:g}, no n takes the histogram below {floor}."
    if report.schedule == "theorem":
        return "The theorem's s suits its bound, not this distribution. It is capped at 1."
    if report.luck is not None and report.luck >= _LUCKY:
        return (
            f"The histogram's last grid is lucky: those beside it have at least "
            f"{figure(report.luck, 2)} times its approximation error."
        )
    if report.P.d > 2 and report.cells_across is not None and report.cells_across <= _FEW_CELLS:
        return (
            f"In {report.P.d} dimensions the best grid still has only {report.cells_across} cells "
            "along an axis."
        )
    return ""


def _below_guarantee(report: Curves) -> str:
    """Names each rule whose slope is below its guarantee, with the slope of its whole curve."""
    plug_in = max(report.plug_in_guarantee or 0, report.dense_guarantee or 0)
    whole = {}
    for rule, table in report.ready().items():
        slope = getattr(report, f"{rule}_slope")
        guarantee = report.histogram_guarantee if rule == "histogram" else plug_in
        if slope is not None and guarantee and slope < guarantee:
            hidden = round(slope, 2) >= round(guarantee, 3)  # Two places do not show the gap.
            name = f"{_NAMES[rule]} ({slope:.4f})" if hidden else _NAMES[rule]
            whole[name] = _two_places(table["slope"].mean())
    if not whole:
        return ""
    rules, slopes, first = _listed(whole), _listed(whole.values()), _power(report.histogram["n"][0])
    if len(whole) == 1:
        return (
            f"The slope for {rules} is below its guarantee, which bounds the risk only up to a "
            f"constant. From n = {first} it averages {slopes}."
        )
    return (
        f"The slopes for {rules} are below their guarantees, which bound the risk only up to a "
        f"constant. From n = {first} they average {slopes}."
    )


def _capped(report: Curves) -> str:
    if report.capped_n is None or report.uncapped_s is None or report.uncapped_risk is None:
        return ""
    at_one = _risk_at(report.histogram, report.capped_n)
    return (
        f"At n = {_power(report.capped_n)} the best s is 1 only because [BS] stops there: "
        f"s = {report.uncapped_s:.3g} would give {figure(report.uncapped_risk)}, "
        f"against {at_one}."
    )


def describe(report: Curves) -> str:
    if report.one_class:
        said = "η never crosses ½, so there is no boundary to learn: a constant label is best."
        drawn = any((table["excess_risk"] > 0).any() for table in report.ready().values())
        return said if drawn else f"{said} No risk is large enough to measure and draw."
    ready = report.ready()
    slopes = "; ".join(_slope(report, rule) for rule in ready)
    waiting = " and ".join(_NAMES[rule] for rule in RULES if rule not in ready)
    parts = (
        f"Slopes from n = 10⁶ to 10⁹: {slopes}.",
        _guarantees(report),
        _below_guarantee(report) or _contest(report),
        _histogram(report),
        f"Still computing {waiting}…" * bool(waiting),
    )
    return " ".join(filter(None, parts))


def details(report: Curves) -> str:
    lines = [
        "A guarantee covers the worst distribution with these exponents, up to a constant. It does "
        "not say which rule is better on this one. Neighbours and the window are plug-in rules: "
        "they estimate η by the mean label in a ball, and each n gets its best k or h."
    ]
    if isinstance(report.P, core.MarginDistribution) and report.plug_in_guarantee is None:
        why = core.guarantees(report.P).set_index("key").loc["plug_in", "why_not"]
        lines.append(f"The plug-in rules have no guarantee here: {why}.")
    limits = (("the histogram", report.histogram_limit), ("plug-in rules", report.plug_in_limit))
    if known := [f"{limit:.3f} for {name}" for name, limit in limits if limit is not None]:
        lines.append(f"Derived here: in this family the slope tends to {' and '.join(known)}.")
    lines.append(_capped(report))
    if _below_guarantee(report):  # It has taken the contest's place in the sentence.
        lines.append(_contest(report))
    if report.compared_n is not None:
        risks = [
            f"{_risk_at(table, report.compared_n)} for {_NAMES[rule]}"
            for rule, table in report.ready().items()
        ]
        lines.append(f"At n = {_power(report.compared_n)} the risk is {_listed(risks)}.")
    if report.wide_cell_approximation is not None and report.window_approximation is not None:
        lines.append(
            f"With endless data the last window would cost about "
            f"{figure(report.window_approximation, 2)}, and cells as wide "
            f"{figure(report.wide_cell_approximation, 2)}."
        )
    for rule, table in report.ready().items():
        if reason := next(filter(None, table.get("why_not", [])), ""):
            lines.append(f"The exact curve of {_NAMES[rule]} ends: {reason.rstrip('.')}.")
    return "\n\n".join(filter(None, lines))


def no_theorem(P: core.PlanarDistribution, schedule: str) -> str:
    if schedule != "theorem":
        return ""
    if not isinstance(P, core.MarginDistribution):
        reason = "declared exponents, and a typed η has none"
    elif not P.has_lower_control:
        reason = "lower control, and a critical noise region breaks it"
    elif P.gamma == 0:
        reason = "γ above 0: at γ = 0 its conditions never hold"
    else:
        return ""
    return f"The theorem's s needs {reason}. Choose the best s or a fixed s."


EXACT = View(
    "exact",
    "Exact curves",
    exact_curves,
    (risk_chart, slope_chart),
    describe,
    r"No sampling: a rule's mean excess risk is $\int|2\eta-1|\,P(\text{the vote at }x"
    r"\text{ is wrong})\,dP_X$.",
    (
        controls.GAMMA,
        controls.ALPHA,
        controls.D,
        SCHEDULE,
        replace(controls.S, when={"schedule": ("fixed",)}),
    ),
    more=(replace(controls.TAU, when={"schedule": ("theorem",)}),),
    presets=presets.NOISE[:3],
    headline=Headline(
        "the histogram's excess risk at n = 10⁹",
        lambda report: report.histogram["excess_risk"].iloc[-1],
    ),
    drafts=({"rules": 1}, {"rules": 2}),
    slow=True,
    together=True,
    unavailable=no_theorem,
    details=details,
)

TOPIC = Topic(
    "curves",
    "Curves",
    "Exact risks to n = 10⁹, and a race of seven methods.",
    (EXACT, RACE, REGIONS),
)
