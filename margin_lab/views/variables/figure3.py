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
    name="figure3_size",
    label="samples for each point",
    help="The quick setting takes seconds. The paper's takes minutes, with six values of p.",
    default="quick",
    options={"quick": f"{core.FIGURE3_QUICK.repetitions} (quick)", "full": "400 to 1,000 (paper)"},
)


_SMALLEST_N, *_, _LARGEST_N = core.FIGURE3_FULL.ns
_GROWTH_OF_LOG_2N = math.log(2 * _LARGEST_N) / math.log(2 * _SMALLEST_N)
PENALTY_EXPONENTS = (1 - math.log(_GROWTH_OF_LOG_2N) / math.log(_LARGEST_N / _SMALLEST_N), 1.0)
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


@dataclass(frozen=True, kw_only=True)
class Figure3Report:
    means: pd.DataFrame
    lines: pd.DataFrame  # The slope in log p, for each design and n.
    decays: pd.DataFrame  # The exponent of the fall with n, for each design.
    rising_lines: int  # Those whose slope is over two standard errors.
    all_lines: int
    root_share_in_design_1: float  # Of the samples, in which the bare root is selected.
    mean_slope_of_designs_1_to_3: float  # At the largest n.


def summarise(rows: pd.DataFrame) -> Figure3Report:
    lines = core.figure3_lines(rows)
    at_largest_n = lines[lines["n"] == lines["n"].max()]
    return Figure3Report(
        means=core.figure3_means(rows),
        lines=lines,
        decays=core.figure3_decay(rows),
        rising_lines=int((lines["slope"] > 2 * lines["std_error"]).sum()),
        all_lines=len(lines),
        root_share_in_design_1=rows.loc[rows["design"] == 1, "root"].mean(),
        mean_slope_of_designs_1_to_3=at_largest_n.loc[at_largest_n["design"] < 4, "slope"].mean(),
    )


def penalty_lines(report: Figure3Report) -> core.plot.Figure:
    return core.plot.figure3_lines(report.means, report.lines)


def fall_with_n(report: Figure3Report) -> core.plot.Figure:
    return core.plot.figure3_decay(report.decays, PENALTY_EXPONENTS)


def _has_enough_samples(report: Figure3Report) -> bool:
    """Every point gets a sample before any gets another, so none is missing by then."""
    return bool(report.means["samples"].min() >= shared.MIN_SAMPLES)


def _describe_design_1(report: Figure3Report) -> str:
    decay = report.decays.set_index("design").loc[1]
    if math.isnan(decay.exponent):
        return "is too often 0 to show a fall with n"
    measured = f"goes like $1/n^{{{round(decay.exponent, 2) + 0.0:.2f}}}$"
    if decay.exponent + 2 * decay.std_error < PENALTY_EXPONENTS[0]:
        return f"{measured}, **a slower fall** than the margin penalty's"
    if decay.exponent - 2 * decay.std_error > PENALTY_EXPONENTS[1]:
        return f"{measured}, **a faster fall** than the margin penalty's"
    return f"{measured}, not clearly different from the margin penalty"


def _describe_design_4(report: Figure3Report) -> str:
    """It counts as nearly flat if its slope is clearly under a third of the others' mean."""
    line = report.lines.set_index(["design", "n"]).loc[4, _LARGEST_N]
    others = report.mean_slope_of_designs_1_to_3
    is_flat = abs(line.slope) + 2 * line.std_error < others / 3
    verdict = "is **nearly flat**: slope" if is_flat else "has slope"
    return (
        f"At n = {_LARGEST_N} design 4 {verdict} {figure(line.slope, digits=2)}, against "
        f"{figure(others, digits=2)} for the others' mean."
    )


def _describe(report: Figure3Report) -> str:
    if not _has_enough_samples(report):
        return "Some points have too few samples so far to judge the lines by."
    return (
        f"The penalty clearly rises with log p on **{report.rising_lines} of {report.all_lines} "
        f"lines**. In design 1 it {_describe_design_1(report)}, and the bare root is kept in "
        f"**{report.root_share_in_design_1:.0%}** of samples. {_describe_design_4(report)}"
    )


_COMPARISON_WITH_PAPER = (
    "[GM] reports a penalty that is linear in log p and falls with n, in every design. Its "
    "Figure 3 shows design 4 at n = 100 only. The margin penalty is linear in log p under the "
    "strong margin assumption MA(2), which says that η keeps away from ½. That holds in design 1 "
    "and fails in 2 and 3.\n\n"
    "**On design 4 we disagree with [GM]**, which says that MA(2) fails there. Its label is a "
    "function of x, so η is 0 or 1 everywhere, and MA(2) holds (derived here).\n\n"
    "Where the bare root is selected, every larger penalty selects it too, and the smallest is "
    "recorded. “Clearly” means by over two standard errors."
)


def _details(report: Figure3Report) -> str:
    if not _has_enough_samples(report):
        return _COMPARISON_WITH_PAPER
    rows = "".join(
        f"\n| {line.design} | {line.n} | {figure(line.slope, digits=2)} ± "
        f"{figure(line.std_error, digits=1)} | {line.root_share:.0%} |"
        for line in report.lines.itertuples()
    )
    heading = "| design | n | slope in log p ± standard error | bare roots |\n| - | - | - | - |"
    return f"{_COMPARISON_WITH_PAPER}\n\n{heading}{rows}"


_PAPER_NOISE = {control.name: control.default for control in shared.NOISE_LEVELS}

FIGURE3 = View(
    key="figure3",
    title="Tuned penalty",
    question="Does the tuned penalty grow like log p?",
    compute=summarise,
    plots=(penalty_lines, fall_with_n),
    sentence=_describe,
    formula=r"Figure 3 of [GM]. Where η keeps away from ½, the margin penalty for a leaf is "
    r"$(C'\log 2n+C''\log p)/n$: a line in $\log p$, and nearly $1/n$. Does cross-validation, "
    "which knows no theory, choose the same?",
    controls=(SIZE, *shared.NOISE_LEVELS, controls.SEED),
    study=simulate,
    repeats=Repeats(SIZE, lambda report: report.means["samples"].max()),
    other_runs=(Preset("The paper's full setting", _PAPER_NOISE | {SIZE.name: "full"}),),
    details=_details,
    details_title="Slopes, and where we differ from the paper",
)
