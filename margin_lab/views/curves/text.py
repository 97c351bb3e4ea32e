"""The sentence and the details of the learning curves.

The sentence gives one finding. Causes and qualifications are in the details.
"""

import math
from collections.abc import Iterable

from ...model.words import figure, listed
from .charts import LARGEST_BOUND_DRAWN, as_power_of_ten, short_name, two_places
from .report import Curves
from .rules import SIZES, declared_curves, exact_rules, simulated_rules
from .summary import SLOPE_DECADES, RuleSummary, rows_at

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
    if waiting := [rule for rule in exact_rules() if rule not in report.by_rule]:
        note = f"Still computing {joined_phrases(waiting)}…"
    elif any(table["excess_risk"].isna().any() for table in report.by_rule.values()):
        note = "Details says why a curve ends early."
    elif _rules_below_guarantee(report):
        note = "Details explains a slope below its guarantee."
    else:
        return _finding(report)
    return f"{_finding(report)} {note}"


def details(report: Curves) -> str:
    """The paragraphs under Details."""
    paragraphs = [
        *(_end_of_curve(report, rule) for rule in report.by_rule),
        _about_the_map(report),
        _about_bands(report),
        _about_the_bound(report),
        _about_guarantees(report),
        _below_guarantee(report),
        _risks_compared(report),
        _common_slopes(report),
        _why_the_window_wins(report),
        _histogram_grid(report),
        _capped_side(report),
        _limits(report),
        "A slope b means that the risk falls like n to the power −b. Neighbours and the window "
        "are plug-in rules: they estimate η by the mean label in a ball, and each n gets its best "
        "k or h.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _phrase(rule: str) -> str:
    return declared_curves()[rule].phrase


def joined_phrases(rules: Iterable[str]) -> str:
    """The rules as "the tree and the SVM"."""
    return listed(map(_phrase, rules))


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
    return _bound_against_quantile(report) or _lowest_curve(report) or _first_slope(report)


def _bound_against_quantile(report: Curves) -> str:
    if report.share_of_samples is None:
        return ""
    last = report.curve("histogram").iloc[-1]
    at_n, share = f"At n = {as_power_of_ten(last['n'])}", f"{100 * report.share_of_samples:g}%"
    quantile = last["bounded_quantile"]
    risk = f"at most about **{figure(quantile, 2)}**" if quantile else "too small to measure"
    fact = f"{at_n} the histogram's risk is {risk} on {share} of samples."
    if not last["is_proved"]:
        return f"{fact} The theorem proves no bound on this quantile, as its conditions fail there."
    return f"{fact} The theorem bounds this quantile by **{figure(last['bound'])}**."


def _lowest_curve(report: Curves) -> str:
    """Which curve is lowest at the last n that all reach, and how far above it the highest is."""
    if report.ranking is None or report.compared_n is None:
        return ""
    lowest, highest, ratio = report.ranking
    has_every_rule = len(rows_at(report.by_rule, report.compared_n)) == len(report.summaries)
    opening = "At" if has_every_rule else "Of the rules drawn, at"
    at_n = f"{opening} n = {as_power_of_ten(report.compared_n)}"
    if not highest:
        return f"{at_n} the risks are too close to tell apart."
    tie = ", too close to call" if len(lowest) > 1 else ""
    gap = f"at least **{figure(ratio, 2)} times** as large" if ratio else "larger"
    claim = (
        f"{at_n} the risk is lowest for **{joined_phrases(lowest)}**{tie}. "
        f"It is {gap} for {_phrase(highest)}"
    )
    rows = [report.summaries[rule] for rule in lowest]
    # A comparison with NaN is false, so a guarantee that does not apply is never the lower one.
    if not all(row.guarantee < report.summaries[highest].guarantee - _ROUNDING for row in rows):
        return f"{claim}."
    is_general = any(not math.isnan(row.dense_guarantee) for row in rows)
    return f"{claim}, despite its better {'general ' if is_general else ''}guarantee."


def _first_slope(report: Curves) -> str:
    """The finding while the curves cannot be compared."""
    row = _ready_summaries(report)[0]
    if math.isnan(row.slope):
        return f"No slope can be measured for {_phrase(row.rule)}."
    span = f"{as_power_of_ten(row.first_n)} to {as_power_of_ten(row.last_n)}"
    return f"From n = {span} the slope is **{two_places(row.slope)}** for {_phrase(row.rule)}."


def _about_the_map(report: Curves) -> str:
    if report.tapped is None or report.tapped.learnt is None:
        return ""
    text = (
        "The map shows what the rule learnt from one sample, while the curve is a mean over "
        "samples. The magnified part is chosen without looking at the sample."
    )
    if report.P.d > 2:
        return f"{text} The map is the slice where the other coordinates are 0."
    return f"{text} The sample is drawn as label counts in small cells."


def _about_bands(report: Curves) -> str:
    sentences = []
    if rules := [rule for rule, table in report.by_rule.items() if "risk_q05" in table]:
        sentences.append(
            f"The hatched band shows how samples differ for {joined_phrases(rules)}: it runs from "
            "the 5% to the 95% quantile of the risk. The curve is the exact mean, which rare large "
            "risks can lift above the band."
        )
    if rules := [rule for rule in simulated_rules() if rule in report.by_rule]:
        sentences.append(
            f"For {joined_phrases(rules)} the mean is simulated, with each n at its best tuning, "
            "chosen on other samples. A plain band shows how well that mean is known: two standard "
            "errors each way. A slope's ± is its 95% interval."
        )
    return " ".join(sentences)


def _about_the_bound(report: Curves) -> str:
    if report.share_of_samples is None:
        return ""
    return (
        "Theorem 3.5 of [BS] bounds the histogram's risk on all but a share 2·exp(−τ) of samples, "
        f"so it bounds the {100 * report.share_of_samples:g}% quantile. It is proved only where "
        f"conditions (9) and (10) hold, and is not drawn above {LARGEST_BOUND_DRAWN:,}."
    )


def _about_guarantees(report: Curves) -> str:
    """What a guarantee means, why one does not apply, and the better ones for dense data."""
    if report.P.level_set is None:
        return "A typed η comes with no guarantee."
    sentences = [
        "A guarantee covers the worst distribution with these exponents, up to a constant. It does "
        "not say which rule is better on this one, and is proved for its theorem's own tuning."
    ]
    families = [row.family for row in report.summaries.values()]
    for row in report.summaries.values():
        if math.isnan(row.guarantee) and row.why_no_guarantee:
            name = row.family if families.count(row.family) > 1 else short_name(row.rule)
            sentences.append(f"The {name} guarantee does not apply: {row.why_no_guarantee}.")
        if not math.isnan(row.dense_guarantee):
            sentences.append(
                f"For dense data, as here, the {row.family} guarantee is {row.dense_guarantee:.3f}."
            )
    return " ".join(dict.fromkeys(sentences))


def _rules_below_guarantee(report: Curves) -> dict[str, tuple[float, float]]:
    """The slope and the best guarantee of each rule whose slope is clearly the lower."""
    below = {}
    for row in _ready_summaries(report):
        guarantees = (row.guarantee, row.dense_guarantee)
        unmet = [one for one in guarantees if one > 0 and row.slope + row.margin < one]
        if unmet:
            below[row.rule] = (row.slope, max(unmet))
    return below


def _below_guarantee(report: Curves) -> str:
    """Name each rule whose slope is below its guarantee, with the slope of its whole curve."""
    sentences = []
    for rule, (slope, guarantee) in _rules_below_guarantee(report).items():
        rounding_hides_gap = round(slope, 2) >= round(guarantee, 3)
        name = f"{_phrase(rule)} ({slope:.4f})" if rounding_hides_gap else _phrase(rule)
        sentences.append(f"The slope for {name} is below its guarantee.")
        if "slope" in report.curve(rule):
            whole_slope = two_places(report.curve(rule)["slope"].mean())
            sentences.append(f"From n = {as_power_of_ten(SIZES[0])} it averages {whole_slope}.")
    if sentences:
        sentences.append("A guarantee bounds the risk only up to a constant, so that can happen.")
    return " ".join(sentences)


def _risks_compared(report: Curves) -> str:
    if report.compared_n is None:
        return ""
    risks = []
    for rule, row in rows_at(report.by_rule, report.compared_n).items():
        risk = _risk_in_words(row["excess_risk"])
        if row.get("std_error"):
            risk = f"{figure(row['excess_risk'], 2)} (standard error {figure(row['std_error'], 1)})"
        risks.append(f"{risk} for {_phrase(rule)}")
    return f"At n = {as_power_of_ten(report.compared_n)} the risk is {listed(risks)}."


def _common_slopes(report: Curves) -> str:
    """The slopes over one range of n, where the chart's are over different ones."""
    rows = [row for row in _ready_summaries(report) if not math.isnan(row.common_slope)]
    if report.compared_n is None or len({row.last_n for row in rows}) < 2:
        return ""
    first_n = max(report.compared_n / 10**SLOPE_DECADES, SIZES[0])
    slopes = [
        f"{two_places(row.common_slope, row.common_margin)} for {_phrase(row.rule)}"
        for row in rows
        if first_n in report.curve(row.rule).dropna(subset="excess_risk")["n"].tolist()
    ]
    span = f"{as_power_of_ten(first_n)} to {as_power_of_ten(report.compared_n)}"
    return f"Over one range, n = {span}, the slope is {listed(slopes)}."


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
        f"At n = {as_power_of_ten(report.capped_n)} the best s is 1 only because [BS] stops "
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
    limits = [f"{limit} for {listed(rules)}" for limit, rules in rules_by_limit.items()]
    return f"Derived here: in this family the slope tends to {', and to '.join(limits)}."


def _end_of_curve(report: Curves, rule: str) -> str:
    """Why the curve lacks some of its points, if it does."""
    table = report.curve(rule)
    sentences = []
    risks = table["excess_risk"].tolist()
    if 0 in risks:
        first_n = as_power_of_ten(SIZES[risks.index(0)])
        sentences.append(f"The risk for {_phrase(rule)} is too small to measure at n = {first_n}.")
    reasons: dict[str, int] = {}
    for n, reason in zip(table["n"], table.get("why_not", []), strict=False):
        reasons.setdefault(reason, n)
    reasons.pop("", None)
    for reason, n in reasons.items():
        sentences.append(
            f"The curve of {_phrase(rule)} has no point at n = {as_power_of_ten(n)}. "
            f"{reason[0].upper()}{reason[1:].rstrip('.')}."
        )
    return " ".join(sentences)
