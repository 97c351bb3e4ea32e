"""Which assumptions hold, and where the others fail."""

import numpy as np
import pandas as pd

from ..distributions.planar import PlanarDistribution, check_planar
from . import maps, style, truth
from .style import Figure


def failure_map(P: PlanarDistribution, checks: pd.DataFrame) -> Figure:
    """η of ``P``, with the places where any of these rows of `check_assumptions` fail."""
    check_planar(P)
    failed = checks[~checks["holds"]]
    traces = []
    if failed["fails_on_boundary"].any():
        wide = style.translucent(style.ALERT, 0.55)
        traces.append(style.line(*P.outline(), "fails along here", wide, width=12))
    traces += maps.boundary(P)
    if spots := sorted({spot for places in failed["fails_at"] for spot in places}):
        x1, x2 = np.array(spots).T
        traces.append(style.marks(x1, x2, "fails here", style.ALERT, "x", 42))  # Clears a handle.
    marked = spots or failed["fails_on_boundary"].any()
    title = "Where the assumption fails" if marked else "η, with no place to mark"
    return maps.square(traces, truth.eta_layers(P), title, {"map": "eta"})


def checklist(checks: pd.DataFrame) -> Figure:
    """A row for each assumption in ``checks``, from `check_assumptions`, marked by its verdict.

    Those that a setting can break come first.
    """
    checks = checks.sort_values("by_construction", kind="stable").reset_index(drop=True)
    built_in = checks["by_construction"]
    traces = []
    for rows, name, colour, symbol in (
        (checks[checks["holds"] & ~built_in], "holds", style.GREEN, "circle"),
        (checks[~checks["holds"]], "fails", style.ALERT, "x"),
        (checks[built_in], "holds by construction", style.GREY, "square"),
    ):
        words = {
            "mode": "markers+text",
            "text": (" " + rows["plain_name"]).tolist(),
            "textposition": "middle right",
            "hovertext": (rows["source"] + ": " + rows["detail"]).tolist(),
            "hovertemplate": "%{hovertext}<extra></extra>",
        }
        traces.append(style.marks(np.zeros(len(rows)), rows.index, name, colour, symbol) | words)
    x = {"range": [-0.6, 10], "visible": False}
    y = {"range": [len(checks) - 0.5, -0.5], "visible": False}
    return style.quick_figure(traces, x, y, room=(24, 8, 4), title="The papers' assumptions")
