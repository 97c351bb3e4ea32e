"""The distribution itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ..model import controls, presets
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import percent
from .common import GROWING_N


@dataclass(frozen=True)
class Truth:
    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    cross_section: pd.DataFrame
    cut: float
    bayes_risk: float


def truth(P: core.PlanarDistribution, n: int, seed: int, cut: float) -> Truth:
    X, y = P.sample(n, seed=seed)
    line = np.zeros((801, P.d))
    line[:, 0], line[:, 1] = cut, np.linspace(-1, 1, 801)
    bayes_risk = P.bayes_risk()
    table = pd.DataFrame({"x2": line[:, 1], "eta": P.eta(line), "bayes_risk": bayes_risk})
    return Truth(P, X, y, table, cut, bayes_risk)


def eta_map(report: Truth) -> core.plot.Figure:
    return core.plot.eta(report.P, report.X, report.y, cut=report.cut)


def eta_along_the_cut(report: Truth) -> core.plot.Figure:
    return core.plot.cross_section(report.P, report.cut)


def describe(report: Truth) -> str:
    wrong = f"**{percent(report.bayes_risk)}** of new points"
    if report.bayes_risk < 5e-4:
        wrong = f"**{'almost ' * bool(report.bayes_risk > 1e-12)}no** new point"
    sentence = f"The best possible rule gets {wrong} wrong: the Bayes risk."
    return f"{sentence} {_where_labels_are_unsure(report.P)}"


def _where_labels_are_unsure(P: core.Distribution) -> str:
    if isinstance(P, core.MarginDistribution):
        if not P.has_lower_control:
            return "A critical region takes η all the way to ½, so lower control fails."
        if any(region.depth > 0 for region in P.noise):
            return "No noise region takes η all the way to ½, so lower control holds."
        if P.gamma == 0:
            return "At γ = 0, η jumps over ½ at the boundary."
    return "The paler the map, the nearer a label is to a coin toss."


ETA = View(
    "eta",
    "η and a sample",
    truth,
    (eta_map, eta_along_the_cut),
    describe,
    r"$\eta(x)=P(y=+1\mid x)$. Unless you type your own, $|2\eta-1|$ grows like $\Delta^{\gamma}$ "
    r"at a small distance $\Delta$ from the other class, and the share of points within it like "
    r"$\Delta^{\alpha}$.",
    (controls.GAMMA, controls.ALPHA, controls.BOUNDARY, controls.NOISE, controls.SEED),
    more=(controls.N, controls.CUT),
    presets=presets.NOISE_CUT_OPEN,
    sweeps=(Sweep(controls.N, [n for n in GROWING_N.values if n <= 5000]),),
    headline=Headline("Bayes risk", lambda report: report.bayes_risk),
    slow=lambda n, d: n * (d + 8) > 200_000,
)

TOPIC = Topic("margins", "Margins", "Shape η, the chance of +1, and add regions of noise.", (ETA,))
