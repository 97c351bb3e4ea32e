"""The distribution itself."""

import numpy as np
import pandas as pd

import core
from core.plot import maps

from ..model import controls, presets
from ..model.control_types import Number
from ..model.view import Result, Sweep, Topic, Values, View
from ..model.words import percent
from .common import draw_sample, growing_n

CUT = Number("cut", "x₁ of the cross-section", "Where the map is cut open.", -0.55, -1.0, 1.0, 0.01)


def cross_section(P: core.MarginDistribution, cut: float) -> Values:
    line = np.zeros((801, P.d))
    line[:, 0], line[:, 1] = cut, np.linspace(-1, 1, 801)
    table = pd.DataFrame({"x2": line[:, 1], "eta": P.eta(line), "bayes_risk": P.bayes_risk()})
    return locals()


def _describe(result: Result) -> str:
    P = result.P
    sentence = (
        f"The best possible rule gets **{percent(P.bayes_risk())}** of new points wrong: the "
        "Bayes risk."
    )
    if not P.has_lower_control:
        return sentence + " A critical region takes η all the way to ½, so lower control fails."
    if any(region.depth > 0 for region in P.noise):
        return sentence + " No noise region takes η all the way to ½, so lower control holds."
    if P.gamma == 0:
        return sentence + " At γ = 0, η jumps over ½ at the boundary."
    return sentence + " Where the map is white, a label is a coin toss."


ETA = View(
    "eta",
    "η and a sample",
    (draw_sample, cross_section),
    (lambda r: maps.eta_map(r.P, r.X, r.y, r.cut), lambda r: maps.cross_section(r.table, r.cut)),
    _describe,
    r"$\eta(x)=P(y=+1\mid x)$. At a small distance $\Delta$ from the other class, "
    r"$|2\eta-1|$ grows like $\Delta^{\gamma}$, and the share of points within it like "
    r"$\Delta^{\alpha}$.",
    (controls.GAMMA, controls.ALPHA, controls.BOUNDARY, controls.NOISE, controls.SEED),
    more=(controls.N, CUT),
    presets=presets.NOISE,
    sweeps=(Sweep(controls.N, growing_n, lambda r: f"n = {r.n:,}"),),
)

TOPIC = Topic("margins", "Margins", "Shape η, the chance of +1, and add regions of noise.", (ETA,))
