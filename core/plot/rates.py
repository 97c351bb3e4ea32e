"""Guaranteed exponents: ranked, against γ, and as a map of who wins where."""

from itertools import cycle

import numpy as np
import pandas as pd

from ..theory.rates import RATES
from . import style
from .style import Figure

_STROKES = (("solid", 4), ("dash", 4), ("solid", 9), ("dot", 4))
"""Guarantees often coincide, so one line must show through another."""


def ranked_rates(table: pd.DataFrame) -> Figure:
    """From `guarantees`: a bar for each rate under its name; greyed ones give the reason."""
    applies, place = table["applies"].to_numpy(), np.arange(len(table))
    colours = [style.method_colour(method) for method in table["method"]]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": table["exponent"].to_numpy(),
        "y": place,
        "width": 0.3,
        "marker": {
            "color": np.where(applies, colours, style.translucent(style.GREY, 0.3)).tolist()
        },
        "hovertext": (table["formula"] + "<br>needs: " + table["assumptions"]).tolist(),
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
    words = [
        f"<b>{row.exponent:.3f}</b>  {row.name}"
        if row.applies
        else f"✗ {row.name}: <i>{row.why_not.split(';')[0]}</i>"
        for row in table.itertuples()
    ]
    names = [
        style.line(np.zeros(rows.sum()), place[rows] - 0.44, "", style.GREY)
        | {
            "mode": "text",
            "text": np.array(words)[rows].tolist(),
            "textposition": "middle right",
            "textfont": font,
            "cliponaxis": False,
            "hovertemplate": None,
            "hoverinfo": "skip",
        }
        for rows, font in (
            (applies, {"size": style.FONT_SIZE + 1}),
            (~applies, {"size": style.FONT_SIZE - 2, "color": style.translucent(style.INK, 0.6)}),
        )
    ]
    x = style.axis("guaranteed exponent", range=[0, 1.05 * max(table["exponent"].max(), 0.5)])
    y = {"visible": False, "range": [len(table) - 0.6, -0.8]}
    return style.quick_figure([bars, *names], x, y, room=(8, 16, 52), showlegend=False)


def rates_against_gamma(curves: pd.DataFrame, gamma: float) -> Figure:
    """From `guarantee_grid` at one α: each method's best guarantee, where it has one."""
    traces = [
        style.line(curves["gamma"], curves[method], name, style.method_colour(method), *stroke)
        for (method, name), stroke in zip(_methods().items(), cycle(_STROKES))
    ]
    return style.quick_figure(
        traces,
        style.axis("γ, how fast noise fades"),
        style.axis("best exponent that applies", rangemode="tozero"),
        [style.upright(gamma, f"γ = {gamma:g}")],
    )


def _methods() -> dict[str, str]:
    return {
        rate.method: style.METHOD_NAMES.get(rate.method, rate.method) for rate in RATES.values()
    }


def winner_map(grid: pd.DataFrame, alpha: float, gamma: float) -> Figure:
    """From `guarantee_grid`: the method with the best guarantee, stronger for a larger lead."""
    most = max(grid["lead"].max(), 1e-3)
    names = _methods() | {"tie": "a tie"}
    traces, labels = [], []
    for winner, cells in grid.groupby("winner"):
        if winner not in names:
            continue
        lead = grid.assign(lead=cells["lead"]).pivot(index="gamma", columns="alpha", values="lead")
        colour = style.method_colour(str(winner))
        scale = [[0, style.translucent(colour, 0.3)], [1, style.translucent(colour, 1)]]
        traces += [
            style.swatch(names[winner], colour),
            {
                "type": "heatmap",
                "x": lead.columns.to_numpy(),
                "y": lead.index.to_numpy(),
                "z": lead.to_numpy(),
                "zmin": 0,
                "zmax": most,
                "colorscale": scale,
                "showscale": False,
                "hoverongaps": False,
                "hovertemplate": f"α = %{{x}}, γ = %{{y}}<br>{names[winner]}, lead %{{z:.3f}}"
                "<extra></extra>",
            },
        ]
        if len(cells) > 30 and winner != "tie":
            offset = cells[["alpha", "gamma"]] - cells[["alpha", "gamma"]].median()
            spot = cells.loc[(offset**2).sum(axis=1).idxmin()]
            text = f"<b>{names[winner]}</b>"
            labels.append(
                {"x": spot["alpha"], "y": spot["gamma"], "text": text, "showarrow": False}
            )
    traces.append(style.marks([alpha], [gamma], "your α and γ", style.ALERT, "star", 20))
    traces.append(style.swatch(f"pale to full: a lead of 0 to {most:.2f}", "rgba(0,0,0,0)"))
    x = style.axis("α, how few points lie near the boundary", showgrid=False)
    return style.figure(traces, x, style.axis("γ, how fast noise fades", showgrid=False), labels)
