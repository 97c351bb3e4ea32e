"""The floor under every rule: a lower bound on the average risk over the slalom family."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core
from core.plot import style
from core.plot.floor import MAX_ISLANDS

from ...model import controls
from ...model.control_types import Several
from ...model.view import Headline, View
from ...model.words import figure, percent

FLIPS = Several(
    name="flips",
    label="flipped islands",
    help="Signs alternate at first. A tap on an island flips it.",
    default=(),
    options={str(number): f"island {number}" for number in range(1, MAX_ISLANDS + 1)},
)


@dataclass(frozen=True, kw_only=True)
class FloorReport:
    """The floor and two rules' expected excess risks. The numbers are those at the chosen n."""

    member: core.Slalom  # The distribution that is drawn.
    flips: tuple[str, ...]
    curves: pd.DataFrame  # Averages over all signs, with a row for each n.
    signs: pd.DataFrame
    n: int
    islands: int
    gamma: float
    floor: float
    histogram_on_average: float
    histogram_on_member: float
    floor_exponent: float
    floor_slope: float  # Of the drawn floor, from n = 10⁶ to 10⁹.
    histogram_guarantee: float
    histogram_s: float
    # From n = 10⁶ to 10⁹ its risk falls by under a fifth, and ends above 1.5 times the floor.
    window_stalled: bool


@lru_cache(maxsize=64)
def average_risks(
    n: int, alpha: float, gamma: float, d: int, contrast: float, width: float
) -> pd.DataFrame:
    """One row of risks, averaged over the signs of the family that is hardest at this n."""
    family = core.hardest_slalom(n, alpha, gamma, d, contrast, width)
    return core.slalom_risks(family, [n], average=True)


def compute_floor(
    n: int,
    alpha: float,
    gamma: float,
    d: int,
    contrast: float,
    width: float,
    flips: tuple[str, ...],
) -> FloorReport:
    sizes = sorted({n, *(10**power for power in range(1, 10))})
    rows = {size: average_risks(size, alpha, gamma, d, contrast, width) for size in sizes}
    islands_per_row = rows[n]["K"].item()
    numbers = range(1, min(islands_per_row, MAX_ISLANDS) + 1)
    signs = [(-1) ** (1 + number + (str(number) in flips)) for number in numbers]
    member = core.Slalom(islands_per_row, tuple(signs), alpha, gamma, contrast, width, d)
    early, late = rows[10**6].iloc[0], rows[10**9].iloc[0]
    return FloorReport(
        member=member,
        flips=flips,
        curves=pd.concat(rows.values(), ignore_index=True),
        signs=pd.DataFrame({"island": numbers, "sign": signs}),
        n=n,
        islands=member.islands,
        gamma=gamma,
        floor=rows[n]["floor"].item(),
        histogram_on_average=rows[n]["histogram"].item(),
        histogram_on_member=core.slalom_risks(member, [n])["histogram"].item(),
        floor_exponent=core.floor_exponent(alpha, gamma, d),
        floor_slope=np.log10(early["floor"] / late["floor"]) / 3,
        histogram_guarantee=core.rate_exponents(alpha, gamma, d)["histogram"],
        histogram_s=rows[n]["s"].item(),
        window_stalled=bool(late["window"] > max(0.8 * early["window"], 1.5 * late["floor"])),
    )


def member_map(report: FloorReport) -> core.plot.Figure:
    """The map of the member, with an area around each island in which a tap flips its sign."""
    rho = report.member.rho
    hit_areas = []
    for number, sign in enumerate(report.signs["sign"].tolist(), start=1):
        flips_after_tap = sorted({*report.flips} ^ {str(number)}, key=int)
        left = 4 * rho * (number - 1) - 1
        hit_areas.append(
            {
                "key": f"island{number}",
                "box": [left, left + 4 * rho, -4 * rho, 4 * rho],
                "text": f"Island {number} is {'+1' if sign > 0 else '−1'}. Flip it.",
                "value": ",".join(flips_after_tap) or "none",
            }
        )
    parts = style.parts(core.plot.slalom(report.member))
    return style.from_dict(parts | {"layout": parts["layout"] | {"meta": {"spots": hit_areas}}})


def floor_and_rules(report: FloorReport) -> core.plot.Figure:
    return core.plot.floor_curves(report.curves, report.n)


def _describe(report: FloorReport) -> str:
    on_member = f"{figure(report.histogram_on_member)} on this member"
    if report.histogram_on_member < 0.999 * report.floor:  # By more than the digits shown.
        on_member += ": the floor bounds only the average"
    return (
        f"With {report.n:,} points, no rule's excess risk averages below "
        f"**{figure(report.floor)}** over the islands' signs. The histogram averages "
        f"{figure(report.histogram_on_average)} ({on_member}). The floor's limiting exponent is "
        f"**{report.floor_exponent:.3f}**; [BS] guarantees the histogram "
        f"{report.histogram_guarantee:.3f}."
    )


def _about_the_exponent(report: FloorReport) -> str:
    text = "The floor's exponent is a limit as n grows."
    if report.floor_slope < 0.8 * report.floor_exponent:
        text += f" From n = 10⁶ to 10⁹ the floor's slope is only {report.floor_slope:.2f}."
    if report.gamma > 1:
        text += " Since γ > 1, the histogram reaches that exponent at its best s (derived here)."
    elif report.gamma == 1:
        text += " At γ = 1 the histogram has that exponent up to a logarithm (derived here)."
    return text


def _about_the_histogram(report: FloorReport) -> str:
    text = (
        "The histogram takes the side up to 2 that is best on average over the signs: with "
        f"{report.n:,} points, s = {figure(report.histogram_s)}."
    )
    if report.histogram_s > 1:
        text += " [BS] stops at s = 1, but the floor holds for every rule."
    return text


def _about_the_window(report: FloorReport) -> str:
    text = (
        "The window is not tuned. It is a cube whose radius is the gap between islands, so on the "
        "islands it is their majority vote, and all its risk above the floor lies on the shores."
    )
    if not report.window_stalled:
        return text
    on_shores, when_empty = report.curves[["window_shores", "window_empty"]].iloc[-1]
    return (
        f"{text} Here its risk hardly falls: it shrinks with the islands as n grows, and holds too "
        f"few points on the shores. At n = 10⁹ the shores cost it {figure(on_shores)}, and "
        f"{percent(when_empty / on_shores)} of that comes from windows with no point at all."
    )


def _details(report: FloorReport) -> str:
    paragraphs = (
        "The points do not depend on the signs, so only an island's own labels tell its sign, and "
        "no rule reads them better than their majority. The floor is that vote's risk. It bounds "
        "an average over this family, and not the risk on the distribution of the other pages.",
        "The family changes with n: it has the number of islands that makes the floor highest, "
        f"here {report.islands:,}. Every member has the sliders' α and γ, with the same constants. "
        "The map shows the first row of islands, or its start, and those signs repeat over the "
        "rest.",
        _about_the_exponent(report),
        f"No risk here is sampled. {_about_the_histogram(report)}",
        _about_the_window(report),
    )
    return "\n\n".join(paragraphs)


FLOOR = View(
    key="floor",
    title="The floor",
    question="How fast can any rule learn?",
    compute=compute_floor,
    plots=(member_map, floor_and_rules),
    given_plots=(member_map,),
    sentence=_describe,
    formula=r"Derived here: averaged over the signs, every rule has an excess risk "
    r"$\gtrsim n^{-\beta/(\alpha+2\gamma+d-1)}$, where $\beta=\alpha+\gamma$. "
    "Points fall only on the islands and the shores.",
    controls=(controls.N, controls.GAMMA, controls.ALPHA, controls.D),
    more_controls=(controls.CONTRAST, controls.WIDTH),
    tapped=FLIPS,
    tap_hint="Tap an island to flip it.",
    headline=Headline("floor", lambda report: report.floor),
    slow=True,
    details=_details,
    details_title="Why no rule beats it",
)
