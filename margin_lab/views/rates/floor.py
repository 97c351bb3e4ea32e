"""The floor under every rule, and the slalom family that holds it up."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core
from core.plot.floor import MOST_ISLANDS

from ...model import controls
from ...model.control_types import Several
from ...model.view import Headline, View
from ...model.words import figure, percent

FLIPS = Several(
    "flips",
    "flipped islands",
    "Signs alternate at first. A tap on an island flips it.",
    (),
    {str(number): f"island {number}" for number in range(1, MOST_ISLANDS + 1)},
)


@dataclass(frozen=True)
class Floor:
    """``curves`` are averages over all signs. ``member`` has the signs that are drawn.

    ``floor_slope`` is that of the drawn floor, from n = 10⁶ to 10⁹. The window is stalled if
    over that range it loses under a fifth of its risk, and ends at 1.5 times the floor or more.
    """

    member: core.Slalom
    flips: tuple[str, ...]
    curves: pd.DataFrame
    signs: pd.DataFrame
    n: int
    islands: int
    gamma: float
    floor: float
    histogram_on_average: float
    histogram_on_member: float
    floor_exponent: float
    floor_slope: float
    histogram_guarantee: float
    histogram_s: float
    window_stalled: bool


@lru_cache(maxsize=64)
def averages(
    n: int, alpha: float, gamma: float, d: int, contrast: float, width: float
) -> pd.DataFrame:
    """The one row of the family that is hardest at this n."""
    family = core.hardest_slalom(n, alpha, gamma, d, contrast, width)
    return core.slalom_risks(family, [n], average=True)


def floor(
    n: int,
    alpha: float,
    gamma: float,
    d: int,
    contrast: float,
    width: float,
    flips: tuple[str, ...],
) -> Floor:
    sizes = sorted({n, *(10**power for power in range(1, 10))})
    rows = {size: averages(size, alpha, gamma, d, contrast, width) for size in sizes}
    K = rows[n]["K"].item()
    numbers = range(1, min(K, MOST_ISLANDS) + 1)
    signs = [(-1) ** (1 + number + (str(number) in flips)) for number in numbers]
    member = core.Slalom(K, tuple(signs), alpha, gamma, contrast, width, d)
    early, late = rows[10**6].iloc[0], rows[10**9].iloc[0]
    return Floor(
        member,
        flips,
        pd.concat(rows.values(), ignore_index=True),
        pd.DataFrame({"island": numbers, "sign": signs}),
        n,
        member.islands,
        gamma,
        floor=rows[n]["floor"].item(),
        histogram_on_average=rows[n]["histogram"].item(),
        histogram_on_member=core.slalom_risks(member, [n])["histogram"].item(),
        floor_exponent=core.floor_exponent(alpha, gamma, d),
        floor_slope=np.log10(early["floor"] / late["floor"]) / 3,
        histogram_guarantee=core.rate_exponents(alpha, gamma, d)["histogram"],
        histogram_s=rows[n]["s"].item(),
        window_stalled=bool(late["window"] > max(0.8 * early["window"], 1.5 * late["floor"])),
    )


def member_map(report: Floor) -> core.plot.Figure:
    flipped = ({*report.flips} ^ {str(number)} for number in report.signs["island"])
    taps = [",".join(sorted(one, key=int)) or "none" for one in flipped]
    return core.plot.slalom(report.member, taps)


def floor_and_rules(report: Floor) -> core.plot.Figure:
    return core.plot.floor_curves(report.curves, report.n)


def _describe(report: Floor) -> str:
    below = ": the floor binds only the average" * (
        report.histogram_on_member < report.floor * 0.999
    )
    if report.gamma > 1:
        verdict = ", and since γ > 1 the histogram reaches it at its best s (derived here)"
    elif report.gamma == 1:
        verdict = ", which at γ = 1 the histogram reaches but for a logarithm (derived here)"
    else:
        verdict = ""
    early = f" That is a limit: from 10⁶ to 10⁹ the floor's slope is only {report.floor_slope:.2f}."
    early *= bool(report.floor_slope < 0.8 * report.floor_exponent)
    stalled = " The window stalls: sized for one island, it holds too few points on the shores."
    return (
        f"Averaged over the signs of {report.islands:,} islands, no rule gets below "
        f"**{figure(report.floor)}** with {report.n:,} points. The histogram averages "
        f"{figure(report.histogram_on_average)}, and has {figure(report.histogram_on_member)} on "
        f"this member{below}. Tap an island to flip it. "
        f"The floor's exponent is **{report.floor_exponent:.3f}**{verdict}.{early} "
        f"[BS] guarantees the histogram {report.histogram_guarantee:.3f}."
        f"{stalled * report.window_stalled}"
    )


def _histogram(report: Floor) -> str:
    beyond = " [BS] stops at s = 1, but the floor binds every rule." * (report.histogram_s > 1)
    return (
        "The histogram takes the side up to 2 that is best on average over the signs: with "
        f"{report.n:,} points, s = {figure(report.histogram_s)}.{beyond}"
    )


def _window(report: Floor) -> str:
    rule = (
        "The window is not tuned. It is a cube whose radius is the gap between islands, so on the "
        "islands it is their majority vote, and all its risk above the floor lies on the shores."
    )
    if not report.window_stalled:
        return rule
    shores, empty = report.curves[["window_shores", "window_empty"]].iloc[-1]
    return (
        f"{rule} It shrinks with the islands as n grows. At n = 10⁹ the shores cost it "
        f"{figure(shores)}, and {percent(empty / shores)} of that comes from "
        "windows with no point at all."
    )


def _method(report: Floor) -> str:
    return (
        "The points do not depend on the signs, so only an island's own labels tell its sign, and "
        "no rule reads them better than their majority. The floor is that vote's risk. It bounds "
        "an average over this family, and not the risk on the distribution of the other pages.\n\n"
        "The family changes with n: it has the number of islands that makes the floor highest. "
        "Every member has the sliders' α and γ, with the same constants. The map shows the first "
        "row of islands, or its start, and those signs repeat over the rest.\n\n"
        f"No risk here is sampled. {_histogram(report)}\n\n{_window(report)}"
    )


FLOOR = View(
    "floor",
    "The floor",
    floor,
    (member_map, floor_and_rules),
    _describe,
    r"Derived here: averaged over the signs, every rule has an excess risk "
    r"$\gtrsim n^{-\beta/(\alpha+2\gamma+d-1)}$, where $\beta=\alpha+\gamma$. "
    "Points fall only on the islands and the shores.",
    (controls.N, controls.GAMMA, controls.ALPHA, controls.D),
    more=(controls.CONTRAST, controls.WIDTH),
    tapped=FLIPS,
    headline=Headline("floor", lambda report: report.floor),
    slow=True,
    details=_method,
    details_title="Why no rule beats it",
)
