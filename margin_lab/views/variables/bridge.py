"""The bridge between the papers: irrelevant variables, added to one distribution."""

from dataclasses import dataclass

import pandas as pd

import core

from ...model import controls, limits
from ...model.control_types import Ladder
from ...model.presets import Preset
from ...model.view import Repeats, View
from ...model.words import figure
from .shared import FEWEST_SAMPLES

N = Ladder("bridge_n", controls.N.label, controls.N.help, 500, (50, 100, 200, 500, 1000, 2000))
LARGEST_D = Ladder(
    "bridge_d",
    "largest dimension d",
    "The study runs from d = 2 up to this. Only x₁ and x₂ matter.",
    limits.MAX_P, (10, 30, 100, 300, limits.MAX_P),
)  # fmt: skip
REPEATS = Ladder(
    "bridge_repeats",
    "samples for each d",
    "More samples shorten the tree's error bars. The histogram's risk is exact, and needs none.",
    20, (5, 10, 20, 40, 80, 160),
)  # fmt: skip


@dataclass(frozen=True)
class Costs:
    means: pd.DataFrame
    trends: pd.DataFrame
    largest_d: int
    # Excess risks as multiples of that at d = 2, or None until known: at d = 10, and the largest.
    histogram_growth: float | None
    tree_growth: float | None
    tree_last_growth: float | None


def simulate(
    P: core.PlanarDistribution, bridge_n: int, bridge_d: int, bridge_repeats: int, seed: int
) -> core.Study:
    ds = [d for d in (2, 3, 5, 10, 30, 100, 300) if d < bridge_d] + [bridge_d]
    return core.bridge_study(P, bridge_n, ds, bridge_repeats, seed=seed)


def costs(rows: pd.DataFrame, bridge_d: int) -> Costs:
    means = core.bridge_means(rows)
    means["wasted_share"] = means["noise_splits"] / (means["leaves"] - 1)
    risk = means.set_index(["method", "d"])["excess_risk"]

    def growth(method: str, d: int) -> float | None:
        known = (method, d) in risk and risk[method, 2] > 0
        return risk[method, d] / risk[method, 2] if known else None

    growths = growth("histogram", 10), growth("tree", 10), growth("tree", bridge_d)
    return Costs(means, core.bridge_trends(rows), bridge_d, *growths)


def risks(report: Costs) -> core.plot.Figure:
    return core.plot.bridge_risks(report.means, largest_d=report.largest_d)


def penalties(report: Costs) -> core.plot.Figure:
    return core.plot.bridge_penalties(report.means, largest_d=report.largest_d)


def _trend(trends: pd.DataFrame) -> str:
    risk, penalty = trends["low"] > 1e-12
    if risk == penalty:
        both = "Its risk and its penalty both clearly rise with log d."
        return both if risk else "These samples show no clear rise in its risk or its penalty."
    rising, other = ("risk", "penalty") if risk else ("penalty", "risk")
    return (
        f"Its {rising} clearly rises with log d; these samples show no clear rise in its {other}."
    )


def _describe(report: Costs) -> str:
    histogram, tree = (
        report.means[report.means["method"] == method].set_index("d")
        for method in ("histogram", "tree")
    )
    if tree.empty or tree["samples"].min() < FEWEST_SAMPLES:
        return (
            "The histogram's exact risks come first. The tree has too few samples so far to "
            "compare."
        )
    d, last = histogram.index[-1], tree.iloc[-1]

    def change(table: pd.DataFrame) -> str:
        return f"**{figure(table['excess_risk'][2], 2)} to {figure(table['excess_risk'][d], 2)}**"

    text = (
        f"From d = 2 to {d}, the histogram's excess risk goes from {change(histogram)}, and the "
        f"tree's from {change(tree)}. At d = {tree.index[-1]:,} the tree"
    )
    if tree.index[-1] > d:
        text += f" is at **{figure(last.excess_risk, 2)}**, and"
    if last.leaves == 1:
        text += " is always the bare root."
    else:
        text += f" spends {last.wasted_share:.0%} of its splits on irrelevant variables."
    return f"{text} {_trend(report.trends)}"


def _line(slope: float) -> dict[str, object]:
    return {"boundary": "line", "line_slope": slope, "line_offset": core.Line().offset}


BRIDGE = View(
    "bridge",
    "Extra variables",
    costs,
    (risks, penalties),
    _describe,
    r"Each irrelevant variable multiplies the histogram's cells by about $2/s$, so $d$ enters its "
    r"rate [BS]. The best tree pays only $\log d$ in its penalty [GM].",
    (N, LARGEST_D, REPEATS, controls.SEED),
    presets=(
        Preset("Level", _line(0.0)),
        Preset("Slanted", _line(core.Line().slope)),
        Preset("Diagonal", _line(1.0)),
        Preset("Checker", {"boundary": "checker"}),
    ),
    ignores=(controls.D,),
    study=simulate,
    repeats=Repeats(REPEATS, lambda report: report.means["samples"].max()),
    details=lambda report: (
        "The tree has weaknesses of its own. One split fits a level line, but a diagonal needs a "
        "staircase of them. On a checker the first split gains little, so greedy growth can lose "
        "x₁ and x₂ among the irrelevant variables. The histogram is given its truly best s ≤ 1, "
        "while the tree tunes itself by cross-validation. “Clearly” means that a 95% interval "
        "for the slope in log d lies above 0."
    ),
)
