"""The exponents α, β and q on one map, and the control of the noise by the distance."""

import numpy as np

import core
from core.plot import style

from ...model import controls, presets
from ...model.control_types import Choice, Number
from ...model.presets import Preset
from ...model.view import Sweep, View
from .exponents_report import ExponentsReport, measure
from .exponents_text import describe, details

T = Number(
    name="t",
    label="t, reach of the band",
    help="The band holds the points whose distance Δ to the other class is below t. Its handle on "
    "the map sets t too.",
    default=0.25,
    low=0.01,
    high=1.0,
    step=0.01,
)
EPSILON = Number(
    name="epsilon",
    label="ε, the level of |2η − 1|",
    help="The green set holds the points where |2η − 1| is below ε, whose labels are nearly coin "
    "tosses. Its handle on the map sets ε too.",
    default=0.2,
    low=0.01,
    high=1.0,
    step=0.01,
)
PROFILE = Choice(
    name="profile",
    label="chart",
    help="On log-log axes a power is a straight line, and its exponent is the slope.",
    default="tails",
    options={"tails": "Power laws: α, β and q", "control": "Noise against distance: γ"},
)


def both_sets(report: ExponentsReport) -> core.plot.Figure:
    return core.plot.margin_sets(report.P, report.t, report.epsilon)


def legend_name(report: ExponentsReport, words: str, symbol: str) -> str:
    """Such as "mass: α ≈ 1.00, declared 1". A typed η declares nothing."""
    measured, declared = report.exponents.set_index("symbol").loc[symbol, ["measured", "declared"]]
    if np.isnan(measured):
        return f"{words}: no {symbol} found"
    if np.isinf(measured):
        return f"{words}: q = ∞ (Massart)"
    name = f"{words}: {symbol} ≈ {measured:.2f}"
    return name if np.isnan(declared) else f"{name}, declared {declared:.3g}"


def power_laws(report: ExponentsReport) -> core.plot.Figure:
    """Each curve is bold up to the level that is on the map, where it has a marker."""
    levels = report.masses["level"].to_numpy()
    masses = report.masses.drop(columns="level").mask(lambda table: table == 0)
    traces = []
    for column, words, symbol, reached, colour, dash, marker in (
        ("margin", "band's mass", "α", report.t, style.VIOLET, "solid", "circle"),
        ("margin_noise", "weighted mass", "β", report.t, style.PINK, "dash", "diamond"),
        ("noise", "mass below ε", "q", report.epsilon, style.GREEN, "dot", "square"),
    ):
        mass = masses[column].to_numpy()
        inside, at = levels <= reached, levels == reached
        name = legend_name(report, words, symbol)
        bold = style.line(levels[inside], mass[inside], name, colour, dash=dash, width=5)
        end = style.markers(levels[at], mass[at], "", colour, symbol=marker, size=14)
        traces += [
            style.tabulated(style.line(levels, mass, "", colour, width=1.5), name),
            style.tabulated(bold, ""),  # It repeats a part of the thin line.
            style.tabulated(end, f"{words} on the map"),
        ]
    return style.fixed_margin_figure(
        traces,
        style.log_axis("t, a distance, or ε, a level", levels),
        style.log_axis("mass inside the set", np.append(masses, 1)),
        title="Each slope is an exponent",
    )


def power_laws_or_control(report: ExponentsReport) -> core.plot.Figure:
    if report.constants:
        return core.plot.control_envelope(report.envelope, report.constants)
    if report.profile == "control" and report.on_grid:
        return core.plot.measured_tail(report.on_grid, "gamma")
    return power_laws(report)


_RISING_LEVELS = np.unique(np.geomspace(start=1, stop=100, num=20).round() / 100).tolist()

EXPONENTS = View(
    key="exponents",
    title="The exponents",
    question="What are the exponents α, β and q?",
    more_questions=(
        Preset("What is Tsybakov's condition?", {"epsilon": 0.4}),
        Preset("What is Massart's condition?", {"gamma": 0.0}),
        Preset("Why does critical noise lower q?", {"noise": (presets.CRITICAL,)}),
        Preset(
            "What are lower and upper control?",
            {"profile": "control", "noise": (presets.HARMLESS,)},
        ),
    ),
    compute=measure,
    plots=(both_sets, power_laws_or_control),
    sentence=describe,
    formula=r"The band's mass $P(\Delta<t)\sim t^{\alpha}$, and weighted by $|2\eta-1|$ it is "
    r"$\sim t^{\beta}$. Tsybakov's condition: $P(|2\eta-1|<\varepsilon)\lesssim\varepsilon^{q}$. "
    r"Massart's condition: $|2\eta-1|$ stays away from 0, so $q=\infty$.",
    controls=(T, EPSILON, controls.GAMMA, controls.ALPHA, PROFILE, controls.BOUNDARY),
    presets=presets.NOISE[:3],
    sweeps=(Sweep(T, _RISING_LEVELS), Sweep(EPSILON, _RISING_LEVELS)),
    slow=True,
    details=details,
)
