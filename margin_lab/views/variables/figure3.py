"""Figure 3 of [GM], live, and where it departs from the paper's account."""

import math
from dataclasses import dataclass

import pandas as pd

import core

from ...model import controls
from ...model.control_types import Choice
from ...model.presets import Preset
from ...model.view import Repeats, View
from ...model.words import figure
from . import shared

SIZE = Choice(
    "figure3_size",
    "samples for each point",
    "The quick setting takes seconds. The paper's takes minutes, with six values of p.",
    "quick",
    {"quick": f"{core.FIGURE3_QUICK.repetitions} (quick)", "full": "400 to 1,000 (paper)"},
)


_SMALLEST_N, *_, _LARGEST_N = core.FIGURE3_FULL.ns
THEORY = (
    1 - math.log(math.log(2 * _LARGEST_N, 2 * _SMALLEST_N), _LARGEST_N / _SMALLEST_N),
    1.0,
)
"""Over these n, (C′ log 2n + C″ log p)/n falls with an exponent in this range, for any C′, C″."""


def simulate(
    figure3_size: str, flip: float, variance: float, copy_variance: float, seed: int
) -> core.Study:
    designs = (
        core.QuadrantDesign(flip=flip),
        core.OneShiftDesign(variance=variance),
        core.TwoShiftDesign(variance=variance),
        core.SphereDesign(variance=copy_variance),
    )
    size = core.FIGURE3_FULL if figure3_size == "full" else core.FIGURE3_QUICK
    setting = core.Figure3Setting(designs, size.ns, size.ps, size.repetitions)
    return core.figure3_study(setting, seed=seed)


@dataclass(frozen=True)
class Figure3:
    means: pd.DataFrame
    lines: pd.DataFrame  # The slope in log p of each design and n.
    decays: pd.DataFrame
    rising_lines: int
    all_lines: int
    design_1_roots: float
    other_slopes: float  # The mean of designs 1 to 3, at the largest n.


def summarise(rows: pd.DataFrame) -> Figure3:
    lines = core.figure3_lines(rows)
    return Figure3(
        core.figure3_means(rows),
        lines,
        core.figure3_decay(rows),
        int((lines["slope"] > 2 * lines["std_error"]).sum()),
        len(lines),
        rows.loc[rows["design"] == 1, "root"].mean(),
        lines.loc[(lines["n"] == lines["n"].max()) & (lines["design"] < 4), "slope"].mean(),
    )


def penalty_lines(report: Figure3) -> core.plot.Figure:
    return core.plot.figure3_lines(report.means, report.lines)


def fall_with_n(report: Figure3) -> core.plot.Figure:
    return core.plot.figure3_decay(report.decays, THEORY)


def _ready(report: Figure3) -> bool:
    """Every point gets a sample before any gets another, so none is missing by then."""
    return bool(report.means["samples"].min() >= shared.FEWEST_SAMPLES)


def _design_one(report: Figure3) -> str:
    decay = report.decays.set_index("design").loc[1]
    if math.isnan(decay.exponent):
        return "is too often 0 to show a fall with n"
    measured = f"goes like $1/n^{{{round(decay.exponent, 2) + 0.0:.2f}}}$"
    if decay.exponent + 2 * decay.std_error < THEORY[0]:
        return f"{measured}, **a slower fall** than the margin penalty's"
    if decay.exponent - 2 * decay.std_error > THEORY[1]:
        return f"{measured}, **a faster fall** than the margin penalty's"
    return f"{measured}, not clearly apart from the margin penalty"


def _design_four(report: Figure3) -> str:
    fourth = report.lines.set_index(["design", "n"]).loc[4, _LARGEST_N]
    flat = abs(fourth.slope) + 2 * fourth.std_error < report.other_slopes / 3
    verdict = "is **nearly flat**: slope" if flat else "has slope"
    return (
        f"At n = {_LARGEST_N} design 4 {verdict} {figure(fourth.slope, 2)}, against "
        f"{figure(report.other_slopes, 2)} for the others' mean."
    )


def _describe(report: Figure3) -> str:
    if not _ready(report):
        return "Some points have too few samples so far to judge the lines by."
    return (
        f"The penalty clearly rises with log p on **{report.rising_lines} of {report.all_lines} "
        f"lines**. In design 1 it {_design_one(report)}, and the bare root is kept in "
        f"**{report.design_1_roots:.0%}** of samples. {_design_four(report)}"
    )


_ACCOUNT = (
    "[GM] reports a penalty that is linear in log p and falls with n, in every design. Its "
    "Figure 3 shows design 4 at n = 100 only. The margin penalty is linear in log p under the "
    "strong margin assumption MA(2), which says that η keeps away from ½. That holds in design 1 "
    "and fails in 2 and 3.\n\n"
    "**On design 4 we disagree with [GM]**, which says that MA(2) fails there. Its label is a "
    "function of x, so η is 0 or 1 everywhere, and MA(2) holds (derived here).\n\n"
    "Where the bare root is selected, every larger penalty selects it too, and the smallest is "
    "recorded. “Clearly” means by over two standard errors."
)


def _details(report: Figure3) -> str:
    if not _ready(report):
        return _ACCOUNT
    rows = "".join(
        f"\n| {line.design} | {line.n} | {figure(line.slope, 2)} ± {figure(line.std_error, 1)} "
        f"| {line.root_share:.0%} |"
        for line in report.lines.itertuples()
    )
    heading = "| design | n | slope in log p ± standard error | bare roots |\n| - | - | - | - |"
    return f"{_ACCOUNT}\n\n{heading}{rows}"


_PAPER_NOISE = {control.name: control.default for control in shared.NOISE_LEVELS}

FIGURE3 = View(
    "figure3",
    "Tuned penalty",
    summarise,
    (penalty_lines, fall_with_n),
    _describe,
    r"Figure 3 of [GM]. Where η keeps away from ½, the margin penalty prices a leaf at "
    r"$(C'\log 2n+C''\log p)/n$: a line in $\log p$, and nearly $1/n$. Does cross-validation, "
    "which knows no theory, choose the same?",
    (SIZE, *shared.NOISE_LEVELS, controls.SEED),
    study=simulate,
    repeats=Repeats(SIZE, lambda report: report.means["samples"].max()),
    other_runs=(Preset("The paper's full setting", _PAPER_NOISE | {SIZE.name: "full"}),),
    details=_details,
    details_title="Slopes, and where we differ from the paper",
)
