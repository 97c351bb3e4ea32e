"""Computed causes of the shape of the exact curves. The page names no cause but these.

Each function returns fields of the report `Curves` by name, and leaves out those that do not apply.
"""

from functools import lru_cache

import numpy as np
import pandas as pd

import core

MAX_EDGES = 400
"""A grid with more edges along an axis is not examined cell by cell, which would slow the frame."""

ZERO_RISK = 1e-12
"""The histogram's risks below this are given as 0."""

EDGE_TOLERANCE = 1e-9
"""A boundary or a wall that is this close to a cell's edge is taken to lie on it."""

NEARBY_SIDES = (0.95, 1.05)
"""The grids with which the best one is compared, as multiples of its s."""


@lru_cache(maxsize=16)
def grid_findings(P: core.PlanarDistribution, s: float, is_best: bool) -> dict[str, float]:
    """How the grid of side s lies against the boundary. ``is_best`` says that a search chose s.

    - cells_across: the number of cells along an axis.
    - approximation: its approximation error.
    - fitting_s: s itself, if the boundary cuts no cell.
    - alignment_gain: for a best s, the smaller approximation error of the grids that are 5% finer
      and coarser, over its own. It is near 1 unless the grid lines up with the boundary.
    """
    edges = np.append(np.arange(-1, 1 - EDGE_TOLERANCE, s), 1)
    findings: dict[str, float] = {"cells_across": len(edges) - 1}
    is_coarse = len(edges) <= MAX_EDGES
    if is_best and not is_coarse:
        return findings
    error = core.approximation_error(P, s)
    findings["approximation"] = error
    if error < ZERO_RISK and is_coarse:
        interiors = core.Rectangles.grid(edges, edges).grown(-EDGE_TOLERANCE)
        if not P.meets(interiors).any():
            findings["fitting_s"] = s
    elif is_best and error > 0:
        nearby_error = min(core.approximation_error(P, s * factor) for factor in NEARBY_SIDES)
        findings["alignment_gain"] = nearby_error / error
    return findings


def better_side_beyond_cap(P: core.PlanarDistribution, histogram: pd.DataFrame) -> dict[str, float]:
    """The last n at which the best s is 1 only because no larger s is allowed.

    That n is capped_n. A side above 1 that does better is uncapped_s, and its risk uncapped_risk.
    """
    for n in sorted(histogram["n"][histogram["s"] == 1], reverse=True):
        if better := core.better_side_above_one(P, int(n)):
            side, risk = better
            return {"capped_n": int(n), "uncapped_s": side, "uncapped_risk": risk}
    return {}


def window_against_cell(
    P: core.PlanarDistribution, histogram: pd.Series, window: pd.Series
) -> dict[str, float]:
    """Compare the bias of a window with that of a cell, where the wider window has the lower risk.

    ``histogram`` and ``window`` are the rows of the two curves at one n.

    - window_widening: the window's diameter over the best cell's side.
    - window_approximation: the window's risk with infinitely many points.
    - wide_cell_approximation: the same for cells as wide as the window.
    """
    diameter = 2 * window["h"]
    cube_side = 2
    if window["excess_risk"] < histogram["excess_risk"] and histogram["s"] < diameter <= cube_side:
        return {
            "window_widening": diameter / histogram["s"],
            "window_approximation": window["approximation"],
            "wide_cell_approximation": core.approximation_error(P, diameter),
        }
    return {}
