"""The sentence and the details of the exact view.

The sentence gives one finding, and then the slopes and their guarantees. Causes and qualifications
are in the details.
"""

import math
from collections.abc import Iterable

from ..model.words import figure, power_of_ten
from .exact import SIZES, SLOPE_DECADES, Curves, RuleSummary, declared_curves
from .exact_causes import ZERO_RISK

_CLEAR_LEAD = 1.02
"""A rule wins only if the others' risks are this many times its own, as each risk has an error."""

_ALIGNED_GAIN = 3
"""A grid is said to line up with the boundary from this ``alignment_gain`` on. It is a judgement:
grids that are 5% apart differ by far less where the boundary runs across their cells."""

_FEW_CELLS = 10
"""With no more cells than this along an axis, a curve is far from its limit."""

_ROUNDING = 1e-9
"""Exponents that differ by less are equal."""


def describe(report: Curves) -> str:
    """The sentence under the charts."""
    if report.one_class:
        sentence = "η never crosses ½, so there is no boundary to learn: a constant label is best."
        if (report.curves["excess_risk"] > 0).any():
            return sentence
        return f"{sentence} No risk is large enough to measure and draw."
    parts = [_finding(report), _slopes(report), _guarantees(report)]
    if waiting := [rule for rule in declared_curves() if rule not in report.by_rule]:
        parts.append(f"Still computing {_joined(map(_phrase, waiting))}…")
    elif _rules_below_guarantee(report):
        parts.append("Details explains a slope below its guarantee.")
    return " ".join(filter(None, parts))


def details(report: Curves) -> str:
    """The paragraphs under Details."""
    paragraphs = [
        _about_guarantees(report),
        _below_guarantee(report),
        _risks_compared(report),
        _why_the_window_wins(report),
        _histogram_grid(report),
        _capped_side(report),
        _limits(report),
        *(_end_of_curve(report, rule) for rule in report.by_rule),
        "A slope b means that the risk falls like n to the power −b. Neighbours and the window "
        "are plug-in rules: they estimate η by the mean label in a ball, and each n gets its best "
        "k or h.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _phrase(rule: str) -> str:
    return declared_curves()[rule].phrase


def _joined(items: Iterable[str]) -> str:
    """The items as "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _as_power_of_ten(n: float) -> str:
    return power_of_ten(round(math.log10(n)))


def _two_places(slope: float) -> str:
    rounded = round(slope, 2) + 0.0  # Adding 0 turns −0 into 0.
    return f"{rounded:.2f}".replace("-", "−")


def _ready_summaries(report: Curves) -> list[RuleSummary]:
    """The summaries of the rules whose curves are ready."""
    return [row for row in report.summaries.values() if row.rule in report.by_rule]


def _risk_at(report: Curves, rule: str, n: int) -> float:
    return report.curve(rule)["excess_risk"].iloc[SIZES.index(n)]


def _risk_in_words(risk: float) -> str:
    return figure(risk) if risk else "too small to measure"


def _finding(report: Curves) -> str:
    """What limits the histogram's curve, where that was found, or else which rule wins."""
    if report.fitting_s is not None:
        return f"The grid with s = {report.fitting_s:.3g} fits the boundary: no cell is cut."
    if report.fixed_s is not None and report.approximation is not None:
        return (
            f"With s fixed at {report.fixed_s:g}, no n takes the histogram below its "
            f"approximation error, {figure(report.approximation)}."
        )
    if report.schedule == "theorem":
        return "The theorem's s suits its bound, not this distribution."
    return _winner(report)


def _winner(report: Curves) -> str:
    """The family of rules, or else the one rule, that is clearly best at the last common n."""
    if report.compared_n is None:
        return ""
    rows = _ready_summaries(report)
    n = report.compared_n
    risks = {row.rule: max(_risk_at(report, row.rule, n), ZERO_RISK) for row in rows}
    best = min(rows, key=lambda row: risks[row.rule])
    at_n = f"at n = {_as_power_of_ten(n)}"
    for winners in ([row for row in rows if row.family == best.family], [best]):
        others = [row for row in rows if row not in winners]
        highest = max(risks[row.rule] for row in winners)
        if not others or any(risks[row.rule] < _CLEAR_LEAD * highest for row in others):
            continue
        if len(winners) > 1:
            claim = f"The {best.family} rules win {at_n}"
        else:
            claim = f"The risk {at_n} is lowest for {_phrase(best.rule)}"
        if all(best.guarantee < row.guarantee - _ROUNDING for row in others):  # False at a NaN.
            kind = "guarantee" if math.isnan(best.dense_guarantee) else "general guarantee"
            return f"{claim}, despite the lower {kind}."
        return f"{claim}."
    return ""


def _slopes(report: Curves) -> str:
    slopes = []
    for row in _ready_summaries(report):
        if math.isnan(row.slope):
            slopes.append(f"none for {_phrase(row.rule)}")
            continue
        slope = f"**{_two_places(row.slope)}** for {_phrase(row.rule)}"
        slopes.append(slope if row.last_n == SIZES[-1] else f"{slope} ({_span(row.last_n)})")
    return f"Slopes from n = {_span(SIZES[-1])}: {_joined(slopes)}."


def _span(last_n: float) -> str:
    """The sizes over which a slope is averaged."""
    return f"{_as_power_of_ten(last_n / 10**SLOPE_DECADES)} to {_as_power_of_ten(last_n)}"


def _guarantees(report: Curves) -> str:
    if report.P.level_set is None:
        return "A typed η comes with no guarantee."
    if all(math.isnan(row.guarantee) for row in report.summaries.values()):
        return "No guarantee applies."
    exponents = [
        f"{row.family} none" if math.isnan(row.guarantee) else f"{row.family} {row.guarantee:.3f}"
        for row in report.summaries.values()
    ]
    return f"Guaranteed: {', '.join(dict.fromkeys(exponents))}."


def _about_guarantees(report: Curves) -> str:
    """What a guarantee means, why one does not apply, and the better ones for dense data."""
    if report.P.level_set is None:
        return ""
    sentences = [
        "A guarantee covers the worst distribution with these exponents, up to a constant. It does "
        "not say which rule is better on this one."
    ]
    for row in report.summaries.values():
        if math.isnan(row.guarantee) and row.why_no_guarantee:
            sentences.append(f"The {row.family} guarantee does not apply: {row.why_no_guarantee}.")
        if not math.isnan(row.dense_guarantee):
            sentences.append(
                f"For dense data, as here, the {row.family} guarantee is {row.dense_guarantee:.3f}."
            )
    return " ".join(dict.fromkeys(sentences))


def _rules_below_guarantee(report: Curves) -> dict[str, tuple[float, float]]:
    """The slope and the best guarantee of each rule whose slope is the lower of the two."""
    below = {}
    for row in _ready_summaries(report):
        unmet = [one for one in (row.guarantee, row.dense_guarantee) if one > 0 and row.slope < one]
        if unmet:
            below[row.rule] = (row.slope, max(unmet))
    return below


def _below_guarantee(report: Curves) -> str:
    """Name each rule whose slope is below its guarantee, with the slope of its whole curve."""
    names, whole_slopes = [], []
    for rule, (slope, guarantee) in _rules_below_guarantee(report).items():
        rounding_hides_gap = round(slope, 2) >= round(guarantee, 3)
        names.append(f"{_phrase(rule)} ({slope:.4f})" if rounding_hides_gap else _phrase(rule))
        whole_slopes.append(_two_places(report.curve(rule)["slope"].mean()))
    if not names:
        return ""
    first_n = _as_power_of_ten(SIZES[0])
    if len(names) == 1:
        return (
            f"The slope for {names[0]} is below its guarantee, which bounds the risk only up to a "
            f"constant. From n = {first_n} it averages {whole_slopes[0]}."
        )
    return (
        f"The slopes for {_joined(names)} are below their guarantees, which bound the risk only up "
        f"to a constant. From n = {first_n} they average {_joined(whole_slopes)}."
    )


def _risks_compared(report: Curves) -> str:
    if report.compared_n is None:
        return ""
    risks = [
        f"{_risk_in_words(_risk_at(report, rule, report.compared_n))} for {_phrase(rule)}"
        for rule in report.by_rule
    ]
    return f"At n = {_as_power_of_ten(report.compared_n)} the risk is {_joined(risks)}."


def _why_the_window_wins(report: Curves) -> str:
    """The bias of a window and of a cell, and its consequence where the window's is the lower."""
    widening = report.window_widening
    window_bias = report.window_approximation
    cell_bias = report.wide_cell_approximation
    if widening is None or window_bias is None or cell_bias is None:
        return ""
    biases = (
        f"With infinitely many points that window's risk would be about {figure(window_bias, 2)}, "
        f"and that of cells as wide {figure(cell_bias, 2)}."
    )
    width = f"{figure(widening, 2)} times as wide as the best cell"
    if cell_bias <= window_bias:
        return f"The best window is {width}. {biases}"
    has_larger_area = report.P.d == 2 and math.pi / 4 * widening**2 > 1
    gain = f"{width} and average over more points" if has_larger_area else width
    return f"A centred window has less bias than a cell, so it can be {gain}. {biases}"


def _histogram_grid(report: Curves) -> str:
    if report.schedule == "theorem":
        return "The theorem's s is capped at 1."
    if report.fitting_s is not None or report.fixed_s is not None:
        return ""
    if report.alignment_gain is not None and report.alignment_gain >= _ALIGNED_GAIN:
        return (
            "The histogram's last grid lines up well with the boundary: grids that are 5% finer "
            f"or coarser have at least {figure(report.alignment_gain, 2)} times its approximation "
            "error."
        )
    if report.P.d > 2 and report.cells_across is not None and report.cells_across <= _FEW_CELLS:
        return (
            f"In {report.P.d} dimensions the best grid still has only {report.cells_across} cells "
            "along an axis."
        )
    return ""


def _capped_side(report: Curves) -> str:
    if report.capped_n is None or report.uncapped_s is None or report.uncapped_risk is None:
        return ""
    at_one = _risk_in_words(_risk_at(report, "histogram", report.capped_n))
    return (
        f"At n = {_as_power_of_ten(report.capped_n)} the best s is 1 only because [BS] stops "
        f"there: s = {report.uncapped_s:.3g} would give {figure(report.uncapped_risk)}, "
        f"against {at_one}."
    )


def _limits(report: Curves) -> str:
    rules_by_limit: dict[str, list[str]] = {}
    for row in report.summaries.values():
        if not math.isnan(row.limit_slope):
            rules_by_limit.setdefault(f"{row.limit_slope:.3f}", []).append(_phrase(row.rule))
    if not rules_by_limit:
        return ""
    limits = [f"{limit} for {_joined(rules)}" for limit, rules in rules_by_limit.items()]
    return f"Derived here: in this family the slope tends to {', and to '.join(limits)}."


def _end_of_curve(report: Curves, rule: str) -> str:
    """Why the curve stops before the last n, if it does."""
    table = report.curve(rule)
    sentences = []
    risks = table["excess_risk"].tolist()
    if 0 in risks:
        first_n = _as_power_of_ten(SIZES[risks.index(0)])
        sentences.append(f"The risk for {_phrase(rule)} is too small to measure at n = {first_n}.")
    if reason := next(filter(None, table.get("why_not", [])), ""):
        sentences.append(f"The exact curve of {_phrase(rule)} ends: {reason.rstrip('.')}.")
    return " ".join(sentences)
