"""The distribution itself: η, a sample, and the Bayes risk."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls, presets
from ...model.view import Headline, Sweep, View
from ...model.words import percent
from ..common import GROWING_N

_SMALLEST_PERCENTAGE = 5e-4
"""A smaller risk would be printed as 0.0%."""

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, kw_only=True)
class DistributionReport:
    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    cross_section: pd.DataFrame  # η along the line x₁ = cut.
    cut: float
    bayes_risk: float


def sample_and_cut(P: core.PlanarDistribution, n: int, seed: int, cut: float) -> DistributionReport:
    X, y = P.sample(n, seed=seed)
    x2 = np.linspace(-1, 1, num=801)
    on_the_line = np.zeros((len(x2), P.d))
    on_the_line[:, 0] = cut
    on_the_line[:, 1] = x2
    bayes_risk = P.bayes_risk()
    table = pd.DataFrame({"x2": x2, "eta": P.eta(on_the_line), "bayes_risk": bayes_risk})
    return DistributionReport(P=P, X=X, y=y, cross_section=table, cut=cut, bayes_risk=bayes_risk)


def eta_map(report: DistributionReport) -> core.plot.Figure:
    return core.plot.eta(report.P, report.X, report.y, cut=report.cut)


def eta_along_the_cut(report: DistributionReport) -> core.plot.Figure:
    return core.plot.cross_section(report.P, report.cut)


def describe(report: DistributionReport) -> str:
    if report.bayes_risk >= _SMALLEST_PERCENTAGE:
        wrong = f"**{percent(report.bayes_risk)}** of new points"
    elif report.bayes_risk > _ROUNDING_ERROR:
        wrong = "**almost no** new point"
    else:
        wrong = "**no** new point"
    return f"The best possible rule gets {wrong} wrong: the Bayes risk. {_describe_noise(report.P)}"


def _describe_noise(P: core.Distribution) -> str:
    model = P.level_set
    if model is not None:
        if model.critical_regions:
            return "A critical region takes η all the way to ½, so lower control fails."
        if any(region.depth > 0 for region in model.noise):
            return "No noise region takes η all the way to ½, so lower control holds."
        if model.gamma == 0:
            return "At γ = 0, η jumps over ½ at the boundary."
    return "The paler the map, the nearer a label is to a coin toss."


def _is_slow(n: int, d: int) -> bool:
    """Whether sampling may take over about 50 ms, by a rough threshold."""
    return n * (d + 8) > 200_000


ETA = View(
    key="eta",
    title="η and a sample",
    question="What are η and the Bayes risk?",
    compute=sample_and_cut,
    plots=(eta_map, eta_along_the_cut),
    given_plots=(eta_map, eta_along_the_cut),
    sentence=describe,
    formula=r"$\eta(x)=P(y=+1\mid x)$. Unless you type your own, $|2\eta-1|$ grows like "
    r"$\Delta^{\gamma}$ at a small distance $\Delta$ from the other class, and the share of points "
    r"within it like $\Delta^{\alpha}$.",
    controls=(controls.GAMMA, controls.ALPHA, controls.BOUNDARY, controls.NOISE, controls.SEED),
    more_controls=(controls.N, controls.CUT),
    presets=presets.NOISE_WITH_CROSS_SECTION,
    sweeps=(Sweep(controls.N, [n for n in GROWING_N.values if n <= 5000]),),  # No more are drawn.
    headline=Headline("Bayes risk", lambda report: report.bayes_risk),
    slow=_is_slow,
)
