"""The bridge between the papers: irrelevant variables, added to one margin distribution."""

import numpy as np
import pandas as pd
from scipy import stats

import core
from core.plot import bridge

from ..model import controls, limits
from ..model.control_types import Ladder
from ..model.presets import Preset
from ..model.view import Result, Values, View
from ..model.words import figure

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
    20, (5, 10, 20, 40),
)  # fmt: skip

_FEWEST_SAMPLES = 5
"""With fewer, a standard error is too rough to judge by."""


def simulate(
    P: core.MarginDistribution, bridge_n: int, bridge_d: int, bridge_repeats: int, seed: int
) -> Values:
    ds = [d for d in (2, 3, 5, 10, 30, 100, 300) if d < bridge_d] + [bridge_d]
    study = core.bridge_study(P, bridge_n, ds, bridge_repeats, seed=seed)
    return locals()


def summarise(rows: pd.DataFrame) -> Values:
    spread = rows.groupby(["method", "d"])["penalty"].sem().rename("penalty_std_error")
    table = core.bridge_means(rows).join(spread, on=["method", "d"])
    return locals()


def _penalty_trend(result: Result) -> str:
    """A repetition keeps its labels at every d, so each whole one gives an independent slope."""
    trees = result.rows[result.rows["method"] == "tree"]
    penalties = trees.pivot(index="repetition", columns="d", values="penalty").dropna()
    log_d = np.log(penalties.columns.to_numpy(float))
    slopes = np.polyfit(log_d, penalties.to_numpy().T, 1)[0]
    if slopes.mean() > stats.t.ppf(0.975, len(slopes) - 1) * stats.sem(slopes) + 1e-12:
        return "Its penalty clearly rises with log d."
    return "These samples show no clear rise in its penalty."


def _describe(result: Result) -> str:
    histogram, tree = (
        result.table[result.table["method"] == method].set_index("d")
        for method in ("histogram", "tree")
    )
    if tree.empty or tree["samples"].min() < _FEWEST_SAMPLES:
        return (
            f"The histogram's exact risks come first. The tree has under {_FEWEST_SAMPLES} samples "
            "at some d so far, too few to compare."
        )
    d, last = histogram.index[-1], tree.iloc[-1]

    def risks(table: pd.DataFrame) -> str:
        return f"**{figure(table['excess_risk'][2], 2)} to {figure(table['excess_risk'][d], 2)}**"

    text = (
        f"From d = 2 to {d}, the histogram's excess risk goes from {risks(histogram)}, and the "
        f"tree's from {risks(tree)}. At d = {tree.index[-1]:,} the tree"
    )
    if tree.index[-1] > d:
        text += f" is at **{figure(last.excess_risk, 2)}**, and"
    if last.leaves == 1:
        text += " is always the bare root."
    else:
        wasted = last.noise_splits / (last.leaves - 1)
        text += f" spends {wasted:.0%} of its splits on irrelevant variables."
    return f"{text} {_penalty_trend(result)}"


def _line(slope: float) -> dict[str, object]:
    return {"boundary": "line", "line_slope": slope, "line_offset": core.Line().offset}


BRIDGE = View(
    "bridge",
    "Bridge",
    (summarise,),
    (lambda r: bridge.risks(r.table, r.bridge_d), lambda r: bridge.penalties(r.table, r.bridge_d)),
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
    details=lambda r: (
        "The tree has weaknesses of its own. One split fits a level line, but a diagonal needs a "
        "staircase of them. On a checker the first split gains little, so greedy growth can lose "
        "x₁ and x₂ among the irrelevant variables. The histogram is given its truly best s ≤ 1, "
        "while the tree tunes itself by cross-validation."
    ),
)
