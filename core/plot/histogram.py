"""The learned cells, and the risk against their side."""

import numpy as np
import pandas as pd

from .._arrays import Floats, Ints
from ..analysis.histogram_report import CellReport
from ..distributions.margin import MarginDistribution
from . import maps, raster, style
from .style import Figure, Trace

_EMPTY, _TIED = "#e9edf3", "#cfe0f3"
_DOTS = "#7f93b0"
_PALETTE = (
    style.NEGATIVE_FILL, style.POSITIVE_FILL, _EMPTY, _TIED,
    _DOTS, style.ALERT, "#ffffff", *raster.SAMPLE_PALETTE,
)  # fmt: skip
_MOST_POINTS_ON_CELLS = 3000


def cell_map(P: MarginDistribution, report: CellReport, X: Floats, y: Ints) -> Figure:
    """Each cell's vote, with wrong, empty and tied cells told apart."""
    table, edges = report.table, report.edges
    shape = (len(edges) - 1,) * 2
    positives, negatives = table["positives"].to_numpy(), table["negatives"].to_numpy()
    kind = np.where(positives == negatives, 2 + (positives > 0), positives > negatives)
    pixels = raster.cell_pixels(kind.reshape(shape), edges)
    wrong = raster.cell_pixels(table["wrong"].to_numpy().reshape(shape), edges).view(bool)
    shaded = (pixels == 2) & raster.pattern(".") | (pixels == 3) & raster.pattern("-")
    np.putmask(pixels, shaded, 4)
    np.putmask(pixels, wrong & raster.pattern("/"), 5)
    raster.rule_lines(pixels, edges, 6)
    traces = [
        style.swatch("says +1", style.POSITIVE_FILL),
        style.swatch("says −1", style.NEGATIVE_FILL),
        style.swatch("wrong", "#ffffff", "/", style.ALERT),
        style.swatch("empty: +1", _EMPTY, ".", _DOTS),
        style.swatch("tied: +1", _TIED, "-", _DOTS),
    ]
    if P.d == 2 and len(y) <= _MOST_POINTS_ON_CELLS:
        raster.stamp_sample(pixels, X, y, 7)
        traces += raster.sample_keys(len(y))
    traces += [*maps.boundary(P), _hover(report, shape, whole_column=P.d > 2)]
    return maps.square(traces, [raster.layer(pixels, _PALETTE)])


def _hover(report: CellReport, shape: tuple[int, ...], whole_column: bool) -> Trace:
    def grid(column: str) -> Floats:
        return report.table[column].to_numpy(np.float32).reshape(shape).T

    cost = "cost of all cells above and below it" if whole_column else "cost"
    return {
        "type": "heatmap",
        "x": report.edges,
        "y": report.edges,
        "z": grid("cost"),
        "customdata": np.dstack([grid("positives"), grid("negatives")]),
        "opacity": 0,
        "showscale": False,
        "hovertemplate": "points labelled +1: %{customdata[0]}<br>"
        f"points labelled −1: %{{customdata[1]}}<br>{cost}: %{{z:.2~g}}<extra></extra>",
    }


def risk_against_s(curve: pd.DataFrame, s: float, sample_risk: float) -> Figure:
    """The expected excess risk and its two parts, with this sample's risk at the current s."""
    sides, risk = curve["s"], curve["excess_risk"]
    traces = [
        style.line(sides, risk, "mean over samples", style.TEAL, width=4),
        style.line(sides, curve["approximation"], "approximation", style.GOLD, "dash"),
        style.line(sides, curve["estimation"], "estimation", style.VIOLET, "dot"),
        style.marks([s], [sample_risk], "this sample", style.ALERT, "diamond", 15),
    ]
    span = [risk.max(), max(risk.min() / 8, 1e-7), sample_risk]
    return style.quick_figure(
        traces,
        style.log_axis("s, the side of a cell", [*sides, s]),
        style.log_axis("true excess risk", span, floor=1e-8),
        [style.upright(s, f"s = {s:g}", log=True)],
    )
