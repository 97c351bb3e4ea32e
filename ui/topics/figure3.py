"""Figure 3 of [GM], live, and where it departs from the paper's account."""

import math

import pandas as pd

import core
from core.plot import figure3

from ..model import controls
from ..model.control_types import Choice
from ..model.presets import Preset
from ..model.view import Result, Values, View
from ..model.words import figure
from . import variable_controls as shared

SIZE = Choice(
    "figure3_size",
    "samples for each point",
    "The quick setting takes seconds. The paper's takes a few minutes, with six values of p.",
    "quick",
    {"quick": f"{core.FIGURE3_QUICK.repetitions} (quick)", "full": "400 to 1,000 (paper)"},
)

_FEWEST_SAMPLES = 5
"""With fewer samples at a point, its standard error is too rough to judge by."""

_SMALLEST_N, *_, _LARGEST_N = core.FIGURE3_FULL.ns
THEORY = (
    1 - math.log(math.log(2 * _LARGEST_N, 2 * _SMALLEST_N), _LARGEST_N / _SMALLEST_N),
    1.0,
)
"""Over these n, (C′ log 2n + C″ log p)/n falls with an exponent in this range, for any C′, C″."""


def simulate(
    figure3_size: str, flip: float, variance: float, copy_variance: float, seed: int
) -> Values:
    designs = (
        core.QuadrantDesign(flip=flip),
        core.OneShiftDesign(variance=variance),
        core.TwoShiftDesign(variance=variance),
        core.SphereDesign(variance=copy_variance),
    )
    size = core.FIGURE3_FULL if figure3_size == "full" else core.FIGURE3_QUICK
    setting = core.Figure3Setting(designs, size.ns, size.ps, size.repetitions)
    study = core.figure3_study(setting, seed=seed)
    return locals()


def summarise(rows: pd.DataFrame) -> Values:
    table = core.figure3_means(rows)
    lines, decays = core.figure3_lines(rows), core.figure3_decay(rows)
    return locals()


def _ready(result: Result) -> bool:
    """Every point gets a sample before any gets another, so none is missing by then."""
    return bool(result.table["samples"].min() >= _FEWEST_SAMPLES)


def _fall_with_n(result: Result) -> str:
    decay = result.decays.set_index("design").loc[1]
    if math.isnan(decay.exponent):
        return "has too many zero penalties to show a fall with n"
    measured = f"goes like $1/n^{{{round(decay.exponent, 2) + 0.0:.2f}}}$"
    if decay.exponent + 2 * decay.std_error < THEORY[0]:
        return f"{measured}, **a slower fall** than (3.4)"
    if decay.exponent - 2 * decay.std_error > THEORY[1]:
        return f"{measured}, **a faster fall** than (3.4)"
    return f"{measured}, not clearly apart from (3.4)"


def _design_four(result: Result) -> str:
    lines = result.lines[result.lines["n"] == _LARGEST_N].set_index("design")
    fourth, others = lines.loc[4], lines["slope"].drop(4).mean()
    flat = abs(fourth.slope) + 2 * fourth.std_error < others / 3
    verdict = "is **nearly flat**: slope" if flat else "has slope"
    return (
        f"At n = {_LARGEST_N} design 4 {verdict} {figure(fourth.slope, 2)}, against "
        f"{figure(others, 2)} for the others' mean."
    )


def _describe(result: Result) -> str:
    if not _ready(result):
        return (
            f"Some points have fewer than {_FEWEST_SAMPLES} samples so far, too few to judge "
            "the lines by."
        )
    lines, rows = result.lines, result.rows
    rising = (lines["slope"] > 2 * lines["std_error"]).sum()
    roots = rows["root"][rows["design"] == 1].mean()
    return (
        f"The penalty clearly rises with log p on **{rising} of {len(lines)} lines**. Design 1 "
        f"{_fall_with_n(result)}, and keeps the bare root in **{roots:.0%}** of samples. "
        + _design_four(result)
    )


def _details(result: Result) -> str:
    if not _ready(result):
        return ""
    rows = "".join(
        f"\n| {line.design} | {line.n} | {figure(line.slope, 2)} ± {figure(line.std_error, 1)} "
        f"| {line.root_share:.0%} |"
        for line in result.lines.itertuples()
    )
    return (
        "The paper reports a penalty that is linear in log p and falls with n, in every design. "
        "MA(2) says that η keeps away from ½. It holds in designs 1 and 4, so (3.4) need not "
        "give this form in 2 and 3. Where the bare root is selected, every larger penalty selects "
        "it too, and the smallest is recorded. “Clearly” means by over two standard errors.\n\n"
        "| design | n | slope in log p ± standard error | bare roots |\n| - | - | - | - |" + rows
    )


_PAPER_NOISE = {control.name: control.default for control in shared.NOISE_LEVELS}

FIGURE3 = View(
    "figure3",
    "Figure 3",
    (summarise,),
    (lambda r: figure3.panels(r.table, r.lines), lambda r: figure3.decay(r.decays, THEORY)),
    _describe,
    r"Under MA(2), (3.4) prices a leaf at $(C'\log 2n+C''\log p)/n$: a line in $\log p$, and "
    r"nearly $1/n$. Does cross-validation, which knows no theory, choose the same?",
    (SIZE, *shared.NOISE_LEVELS, controls.SEED),
    study=simulate,
    other_runs=(Preset("The paper's full setting", _PAPER_NOISE | {SIZE.name: "full"}),),
    details=_details,
)
