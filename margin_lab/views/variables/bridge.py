"""Irrelevant variables, added to one distribution: the histogram of [BS] and the tree of [GM]."""

from dataclasses import dataclass

import pandas as pd

import core

from ...model import controls, limits
from ...model.control_types import GridNumber
from ...model.presets import Preset
from ...model.view import Repeats, View
from ...model.words import figure
from .shared import MIN_SAMPLES

N = GridNumber(
    name="bridge_n",
    label=controls.N.label,
    help=controls.N.help,
    default=500,
    grid=(50, 100, 200, 500, 1000, 2000),
)
LARGEST_D = GridNumber(
    name="bridge_d",
    label="largest dimension d",
    help="The study runs from d = 2 up to this. Only x₁ and x₂ matter.",
    default=limits.MAX_P,
    grid=(10, 30, 100, 300, limits.MAX_P),
)
REPEATS = GridNumber(
    name="bridge_repeats",
    label="samples for each d",
    help="More samples shorten the tree's error bars. The histogram's risk is exact, and needs "
    "none.",
    default=20,
    grid=(5, 10, 20, 40, 80, 160),
)


DIMENSIONS = (2, 3, 5, 10, 30, 100, 300)

_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, kw_only=True)
class BridgeReport:
    means: pd.DataFrame  # A row for each method and d.
    trends: pd.DataFrame  # The slopes in log d of the tree's risk and of its penalty.
    largest_d: int
    # Excess risks as multiples of that at d = 2, or None until they are known.
    histogram_growth: float | None  # At d = 10.
    tree_growth: float | None  # At d = 10.
    tree_last_growth: float | None  # At the largest d.


def simulate(
    P: core.PlanarDistribution, bridge_n: int, bridge_d: int, bridge_repeats: int, seed: int
) -> core.Study:
    dimensions = [d for d in DIMENSIONS if d < bridge_d] + [bridge_d]
    return core.bridge_study(P, bridge_n, dimensions, bridge_repeats, seed=seed)


def summarise(rows: pd.DataFrame, bridge_d: int) -> BridgeReport:
    means = core.bridge_means(rows)
    means["irrelevant_split_share"] = means["noise_splits"] / (means["leaves"] - 1)
    risk = means.set_index(["method", "d"])["excess_risk"]

    def growth(method: str, d: int) -> float | None:
        is_known = (method, d) in risk and risk[method, 2] > 0
        return risk[method, d] / risk[method, 2] if is_known else None

    return BridgeReport(
        means=means,
        trends=core.bridge_trends(rows),
        largest_d=bridge_d,
        histogram_growth=growth("histogram", d=10),
        tree_growth=growth("tree", d=10),
        tree_last_growth=growth("tree", d=bridge_d),
    )


def risks(report: BridgeReport) -> core.plot.Figure:
    return core.plot.bridge_risks(report.means, largest_d=report.largest_d)


def penalties(report: BridgeReport) -> core.plot.Figure:
    return core.plot.bridge_penalties(report.means, largest_d=report.largest_d)


def _describe_trends(trends: pd.DataFrame) -> str:
    risk_rises, penalty_rises = trends["low"] > _ROUNDING_ERROR
    if risk_rises and penalty_rises:
        return "Its risk and its penalty both clearly rise with log d."
    if not (risk_rises or penalty_rises):
        return "These samples show no clear rise in its risk or its penalty."
    rising, other = ("risk", "penalty") if risk_rises else ("penalty", "risk")
    return (
        f"Its {rising} clearly rises with log d; these samples show no clear rise in its {other}."
    )


def _describe(report: BridgeReport) -> str:
    means = report.means.set_index("d")
    histogram = means[means["method"] == "histogram"]
    tree = means[means["method"] == "tree"]
    if tree.empty or tree["samples"].min() < MIN_SAMPLES:
        return (
            "The histogram's exact risks come first. The tree has too few samples so far to "
            "compare."
        )
    common_d, last_d = histogram.index[-1], tree.index[-1]
    last = tree.iloc[-1]

    def change(table: pd.DataFrame) -> str:
        start, end = (figure(table["excess_risk"][d], digits=2) for d in (2, common_d))
        return f"**{start} to {end}**"

    text = (
        f"From d = 2 to {common_d}, the histogram's excess risk goes from {change(histogram)}, and "
        f"the tree's from {change(tree)}. At d = {last_d:,} the tree"
    )
    if last_d > common_d:
        text += f" is at **{figure(last.excess_risk, digits=2)}**, and"
    if last.leaves == 1:
        text += " is always the bare root."
    else:
        text += f" spends {last.irrelevant_split_share:.0%} of its splits on irrelevant variables."
    return f"{text} {_describe_trends(report.trends)}"


def _details(report: BridgeReport) -> str:
    return (
        "The tree has weaknesses of its own. One split fits a level line, but a diagonal needs a "
        "staircase of them. On a checker the first split gains little, so greedy growth can lose "
        "x₁ and x₂ among the irrelevant variables. The histogram is given its truly best s ≤ 1, "
        "while the tree tunes itself by cross-validation. “Clearly” means that a 95% interval "
        "for the slope in log d lies above 0."
    )


def _line(slope: float) -> dict[str, object]:
    return {"boundary": "line", "line_slope": slope, "line_offset": core.Line().offset}


BRIDGE = View(
    key="bridge",
    title="Extra variables",
    question="What do irrelevant variables cost?",
    compute=summarise,
    plots=(risks, penalties),
    sentence=_describe,
    formula=r"Each irrelevant variable multiplies the histogram's cells by about $2/s$, so $d$ "
    r"enters its rate [BS]. The best tree pays only $\log d$ in its penalty [GM].",
    controls=(N, LARGEST_D, REPEATS, controls.SEED),
    presets=(
        Preset("Level", _line(slope=0.0)),
        Preset("Slanted", _line(slope=core.Line().slope)),
        Preset("Diagonal", _line(slope=1.0)),
        Preset("Checker", {"boundary": "checker"}),
    ),
    ignores=(controls.D,),
    study=simulate,
    repeats=Repeats(REPEATS, lambda report: report.means["samples"].max()),
    details=_details,
)
