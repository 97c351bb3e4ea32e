"""The two charts of the learning curves: the risks, and the slopes or a tapped point's map."""

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd

import core
from core.plot import style

from ...model.words import figure, power_of_ten
from .report import Curves, Tapped
from .rules import SIZES, declared_curves, simulated_rules
from .summary import RuleSummary, rows_at

LARGEST_BOUND_DRAWN = 1000
"""A risk is at most 1, so a far larger bound would only squash the curves."""

QUANTILE_LABEL_N = 10**5
"""The quantile is named here, since at smaller n the other curves crowd it."""

TAP_HALF_WIDTH, TAP_HALF_HEIGHT = 0.4, 0.06
"""A point answers a tap within so many powers of ten, and this share of the chart's height."""

BUTTON_ROOM = 16
"""The pixels that a map's buttons need beyond its x labels, where its legend takes two rows."""

CHARACTERS_IN_A_LINE = 40
"""So many fit across a chart on a phone."""


def as_power_of_ten(n: float) -> str:
    return power_of_ten(round(math.log10(n)))


def two_places(slope: float, margin: float = 0.0) -> str:
    """A slope, with its margin rounded up if it has one."""
    rounded = round(slope, 2) + 0.0  # Adding 0 turns −0 into 0.
    text = f"{rounded:.2f}".replace("-", "−")
    return f"{text} ± {math.ceil(100 * margin) / 100:.2f}" if margin > 0 else text


def short_name(rule: str) -> str:
    """The rule's key, in capitals if its phrase writes it so."""
    return rule.upper() if rule.upper() in declared_curves()[rule].phrase else rule


def legend_name(report: Curves, rule: str) -> str:
    """The rule's short name, and its schedule for s unless that is the best s."""
    exact = core.RULES[rule].exact_curve
    if report.schedule == "best" or not exact or "s" not in exact.options:
        return short_name(rule)
    if report.schedule == "theorem":
        return f"{rule}, sₙ"
    return f"{rule}, s = {report.fixed_s:g}"


def tuning_in_words(rule: str, row: pd.Series) -> str:
    exact = core.RULES[rule].exact_curve
    names = [exact.parameter] if exact else simulated_rules()[rule].parameters
    return ", ".join(f"{name} = {figure(row[name])}" for name in names if name)


def wrapped(text: str) -> str:
    return "<br>".join(map(style.escape, textwrap.wrap(text, CHARACTERS_IN_A_LINE)))


def bound_parts(table: pd.DataFrame, share: float) -> tuple[list[style.Trace], list[Any]]:
    """The theorem's bound, dotted where it is not proved, and the quantile that it bounds."""
    n, quantile = table["n"], table["bounded_quantile"]
    bound = table["bound"].where(table["bound"] <= LARGEST_BOUND_DRAWN)
    quantile, is_proved = quantile.where(quantile > 0), table["is_proved"]
    quantile_name = f"{100 * share:g}% quantile"
    proved = style.markers(n, bound.where(is_proved), "", style.ALERT, mode="lines+markers")
    traces = [
        style.tabulated(style.line(n, quantile, "", style.ALERT, dash="dash"), quantile_name),
        style.tabulated(style.line(n, bound, "", style.ALERT, dash="dot"), "bound, proved or not"),
        style.tabulated(proved, "bound, where it is proved"),
    ]
    # The lines fall to the right, so there is room to the upper right and to the lower left.
    labels = []
    for text, heights, is_above in (
        ("bound, not proved", bound.where(~is_proved).dropna(), True),
        (quantile_name, quantile[n >= QUANTILE_LABEL_N].dropna(), True),
        ("bound", bound.where(is_proved).dropna().tail(1), False),
    ):
        if len(heights):
            x, y = np.log10([n[heights.index[0]], heights.iloc[0]])
            labels.append({
                "text": text, "font": {"size": style.FONT_SIZE},
                "x": x, "xanchor": "left" if is_above else "right", "showarrow": False,
                "y": y, "yanchor": "bottom" if is_above else "top",
            })  # fmt: skip
    return traces, labels


def tooltip(report: Curves, rule: str, row: pd.Series) -> str:
    lines = [f"{legend_name(report, rule)}, n = {as_power_of_ten(row['n'])}"]
    lines.append(f"mean excess risk {figure(row['excess_risk'])}")
    if "std_error" in row:
        lines.append(f"standard error {figure(row['std_error'], 2)}, {row['repeats']:g} samples")
    if "risk_q05" in row:
        lines.append(
            f"90% of samples: {figure(row['risk_q05'], 2)} to {figure(row['risk_q95'], 2)}"
        )
    return "\n".join(filter(None, [*lines, tuning_in_words(rule, row)]))


def points_at(report: Curves, n: int) -> dict[str, pd.Series]:
    """The rows that are drawn at n, by rule."""
    return {rule: row for rule, row in rows_at(report.by_rule, n).items() if row["excess_risk"]}


def point_key(rule: str, n: int) -> str:
    return f"{rule}_1e{round(math.log10(n))}"


def point_spots(report: Curves, height: float) -> list[dict[str, Any]]:
    """An area about each point, in logarithms. Those of close points meet halfway between them."""
    spots = []
    for n in SIZES:
        rows = points_at(report, n)
        levels = {rule: math.log10(row["excess_risk"]) for rule, row in rows.items()}
        for rule, y in levels.items():
            halfway = [(y + other) / 2 for other in levels.values()]
            bottom = max([y - TAP_HALF_HEIGHT * height, *(one for one in halfway if one < y)])
            top = min([y + TAP_HALF_HEIGHT * height, *(one for one in halfway if one > y)])
            box = np.round([*(math.log10(n) + TAP_HALF_WIDTH * np.array([-1, 1])), bottom, top], 3)
            key, text = point_key(rule, n), tooltip(report, rule, rows[rule])
            spots.append({"key": key, "value": key, "box": box.tolist(), "text": text})
    return spots


def map_buttons(report: Curves, tapped: Tapped) -> list[dict[str, Any]]:
    """The way back, and a way to a point that others crowd. They lie between a map's x labels."""
    buttons = [("← slopes", "Show the slopes in place of the map", "none")]
    rules = list(points_at(report, tapped.n))
    if tapped.rule in rules and len(rules) > 1:
        following = rules[(rules.index(tapped.rule) + 1) % len(rules)]
        buttons.append(("next rule", "Map the next rule at this n", point_key(following, tapped.n)))
    heights = (-1.23, -1.03) if tapped.learnt else (-0.95, -0.8)
    return [
        {"key": label, "label": label, "text": text, "value": value, "box": [*sides, *heights]}
        for (label, text, value), sides in zip(
            buttons, [(-0.84, -0.16), (0.16, 0.84)], strict=False
        )
    ]


def risk_chart(report: Curves) -> core.plot.Figure:
    tables = {legend_name(report, rule): table for rule, table in report.by_rule.items()}
    parts = style.parts(core.plot.curve(tables, guides=report.schedule != "theorem"))
    traces, layout = list(parts["data"]), dict(parts["layout"])
    for table in tables.values():
        if "bound" in table and report.share_of_samples:
            bounds, labels = bound_parts(table, report.share_of_samples)
            traces += bounds
            layout["annotations"] = [*layout["annotations"], *labels]
            y_axis = layout["yaxis"]
            headroom = [10 * one["y"] for one in bounds]  # A power of ten, for the labels.
            risks = np.hstack([10 ** np.array(y_axis["range"]), *headroom])
            layout["yaxis"] = style.log_axis(y_axis["title"]["text"], risks, automargin=False)
    tapped = report.tapped
    if tapped and (row := points_at(report, tapped.n).get(tapped.rule)) is not None:
        colour = style.method_colour(tapped.rule)
        ring = style.markers(
            [tapped.n], [row["excess_risk"]], "", colour, symbol="circle-open", size=22
        )
        traces.append(ring | style.NO_HOVER | {"cliponaxis": False})
    meta = {"curves": True, "spots": point_spots(report, height=np.ptp(layout["yaxis"]["range"]))}
    return style.from_dict({"data": traces, "layout": layout | {"meta": meta}})


def why_no_slope(report: Curves, rule: str) -> str:
    table = report.by_rule.get(rule)
    if table is None:
        return "not simulated" if rule in simulated_rules() else "still computing"
    if (table["excess_risk"] == 0).any():
        return "no slope, as its risk nears 0"
    if table["excess_risk"].isna().all():
        return "no curve, see Details"
    return "one point, so no slope"


def slope_row(summary: RuleSummary, row: int) -> list[style.Trace]:
    """A rule's slope and its guarantee. The lower has its number on the left."""
    slope, margin, guarantee = summary.slope, summary.margin, summary.guarantee
    colour, is_below = style.method_colour(summary.rule), slope < guarantee
    dot = style.markers([slope], [row], short_name(summary.rule), colour, showlegend=False)
    if margin > 0:
        dot["error_x"] = style.error_bars([margin], colour)
    mark = style.markers([guarantee], [row], "", style.GREY, symbol="line-ns-open", size=14)
    traces = [
        style.line([guarantee, slope], [row, row], "", style.GREY, dash="dot", width=1.5),
        style.tabulated(mark, "guarantee"),
        style.tabulated(dot, "slope"),
    ]
    ends = [slope - margin, slope + margin, guarantee]
    labels = [] if math.isnan(slope) else [(f"<b>{two_places(slope, margin)}</b>", is_below)]
    if not math.isnan(guarantee):
        labels.append((f"{guarantee:.3f}", not is_below))
    for label, on_left in labels:
        x, side = (np.nanmin(ends), "left") if on_left else (np.nanmax(ends), "right")
        padded = f"\N{EN SPACE}{label}\N{EN SPACE}"
        traces.append(style.text([x], [row], [padded], textposition=f"middle {side}"))
    return [trace | style.NO_HOVER | {"cliponaxis": False} for trace in traces]


def slope_chart(report: Curves) -> core.plot.Figure:
    traces, labels = [], []
    for row, summary in enumerate(report.summaries.values()):
        traces += slope_row(summary, row)
        if math.isnan(summary.slope):
            note = why_no_slope(report, summary.rule)
        else:
            note = f"n = {as_power_of_ten(summary.first_n)} to {as_power_of_ten(summary.last_n)}"
            note += ", no guarantee" if math.isnan(summary.guarantee) else ""
        label = f"<b>{short_name(summary.rule)}</b>, {note}"
        labels.append(style.row_label(label, row, font_size=style.FONT_SIZE - 1, gap=11))
    traces.append(style.legend_marker("measured", style.GREY, size=12))
    if report.summary["guarantee"].notna().any():
        traces.append(style.legend_marker("guaranteed", style.GREY, symbol="line-ns-open", size=14))
    slope, margin = report.summary["slope"], report.summary["margin"]
    values = pd.concat([slope - margin, slope + margin, report.summary["guarantee"]])
    low, high = np.nanmin([0.25, *values]), np.nanmax([0.6, *values])
    room = 0.55 * (high - low)  # On each side, for the longest number with its margin.
    return style.fixed_margin_figure(
        traces,
        style.axis("slope, higher is faster", range=[low - room, high + room]),
        style.hidden_axis(start=len(labels) - 0.65, end=-0.7),
        title="Each slope and its guarantee",
        annotations=labels,
        margins=style.Margins(left=16),
    )


def slopes_or_map(report: Curves) -> core.plot.Figure:
    """The slopes, or what a rule learnt at the point that was tapped."""
    tapped = report.tapped
    if tapped is None:
        return slope_chart(report)
    title = (
        f"What {declared_curves()[tapped.rule].phrase} learnt at n = {as_power_of_ten(tapped.n)}"
    )
    if tapped.learnt is None:
        drawn = style.empty_figure(wrapped(tapped.why_not), title=title)
    else:
        notes = ["a slice" if report.P.d > 2 else "", tuning_in_words(tapped.rule, tapped.row)]
        title += f"<br>{', '.join(filter(None, notes))}"
        drawn = core.plot.learnt_boundary(report.P, tapped.learnt, title=title)
    parts = style.parts(drawn)
    meta = parts["layout"].get("meta", {}) | {"spots": map_buttons(report, tapped)}
    layout = parts["layout"] | {"meta": meta}
    layout["margin"] = layout["margin"] | {"b": layout["margin"]["b"] + BUTTON_ROOM}
    return style.from_dict(parts | {"layout": layout})
