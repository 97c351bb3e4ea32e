"""Which assumptions hold, and where the others fail."""

import numpy as np
import pandas as pd

from ..distributions.planar import PlanarDistribution, check_planar
from . import maps, style
from .eta_plots import eta_images, eta_readings
from .style import Figure

_CROSS_SIZE = 42
"""In pixels: large enough to show around the drag handle of a noise region."""


def failure_map(P: PlanarDistribution, checks: pd.DataFrame) -> Figure:
    """Draw a map of η, and mark the places where assumptions fail.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    checks : the table of `core.check_assumptions`, or some of its rows.
    """
    check_planar(P)
    failed = checks[~checks["holds"]]
    fails_on_boundary = failed["fails_on_boundary"].any()
    points = sorted({point for points in failed["fails_at"] for point in points})
    traces = []
    if fails_on_boundary:
        colour = style.translucent(style.ALERT, opacity=0.55)
        traces.append(style.line(*P.outline(), "fails along here", colour, width=12))
    traces += maps.boundary(P)
    if points:
        x1, x2 = np.array(points).T
        traces.append(
            style.markers(x1, x2, "fails here", style.ALERT, symbol="x", size=_CROSS_SIZE)
        )
    is_marked = points or fails_on_boundary
    title = "Where the assumption fails" if is_marked else "η, with no place to mark"
    meta = {"map": "eta"} | maps.readings({"η": eta_readings(P)})
    return maps.square_map(traces, eta_images(P), title=title, meta=meta)


def checklist(checks: pd.DataFrame) -> Figure:
    """List the assumptions, each marked by its verdict. Those that can fail come first.

    Parameters
    ----------
    checks : the table of `core.check_assumptions`.
    """
    checks = checks.sort_values("by_construction", kind="stable").reset_index(drop=True)
    by_construction = checks["by_construction"]
    verdicts = (
        (checks[checks["holds"] & ~by_construction], "holds", style.GREEN, "circle"),
        (checks[~checks["holds"]], "fails", style.ALERT, "x"),
        (checks[by_construction], "holds by construction", style.GREY, "square"),
    )
    traces = [
        style.markers(
            np.zeros(len(rows)),
            rows.index,
            verdict,
            colour,
            symbol=symbol,
            mode="markers+text",
            text=(" " + rows["plain_name"]).tolist(),
            textposition="middle right",
            hovertext=(rows["source"] + ": " + rows["detail"]).tolist(),
            hovertemplate="%{hovertext}<extra></extra>",
        )
        for rows, verdict, colour, symbol in verdicts
    ]
    return style.fixed_margin_figure(
        traces,
        style.hidden_axis(start=-0.6, end=10),
        style.hidden_axis(start=len(checks) - 0.5, end=-0.5),
        title="The papers' assumptions",
        margins=style.Margins(left=24, right=8, bottom=4),
    )
