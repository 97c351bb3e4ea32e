"""The split of the cells into those near the boundary and those far from it."""

import numpy as np

import core
from core.plot import split

from ..model import controls
from ..model.view import Result, Sweep, Topic, Values, View
from ..model.words import count, figure
from .common import draw_sample, fit_histogram


def split_cells(P: core.MarginDistribution, s: float, r: float) -> Values:
    cells = core.near_far_split(P, s=s, r=r)
    return locals()


def vary_r(P: core.MarginDistribution, rule: core.HistogramRule, s: float, r: float) -> Values:
    radii = sorted({*np.geomspace(0.01, 1, 25).round(4).tolist(), s / 2, s, r})
    table = core.split_risks(P, rule, radii)
    return locals()


def _describe(result: Result) -> str:
    row = result.table.set_index("r").loc[result.r]
    parts = (
        f"Of the excess risk {figure(row['excess_risk'])}, **{figure(row['near'])}** lies on "
        f"{count(row['near_cells'], 'near cell')} and **{figure(row['far'])}** on "
        f"{count(row['far_cells'], 'far cell')}; the two sets share {row['both_cells']:,.0f}."
    )
    if row["neither_cells"]:
        gap = f"{count(row['neither_cells'], 'cell')}, holding {figure(row['neither'])},"
        return f"{parts} With r below s/2 = {result.s / 2:g}, the split leaves {gap} in neither."
    if result.r < result.s / 2:
        return f"{parts} Every cell is covered here, though only r ≥ s/2 guarantees that."
    return f"{parts} Since r ≥ s/2, every cell is in at least one."


SPLIT = View(
    "split",
    "Near and far cells",
    (draw_sample, fit_histogram, split_cells, vary_r),
    (lambda r: split.split_map(r.P, r.cells), lambda r: split.risk_on_parts(r.table, r.s, r.r)),
    _describe,
    r"Near, $N_r$: $\Delta\le 3r$ all over the cell. Far, $F_r$: $\Delta\ge r$ all over it. "
    r"$\Delta$ is the sup-norm distance to the other class.",
    (controls.R, controls.S, controls.GAMMA, controls.N, controls.SEED),
    sweeps=(
        Sweep(
            controls.R,
            lambda r: np.geomspace(0.01, 1, 25).round(4).tolist(),
            lambda r: f"r = {r.r:.3g}, while s/2 = {r.s / 2:g}",
        ),
    ),
)

TOPIC = Topic("near_far", "Near and far", "The split behind the histogram's proof.", (SPLIT,))
