"""The exact learning curves of the histogram and the plug-in rules: the report and its charts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core

RULES = ("histogram", "neighbours", "window")


@dataclass(frozen=True)
class Curves:
    """A number is None where it does not apply, or where its curve is not ready.

    A slope is the mean over the curve's last three powers of ten, which end at its ``last_n``.
    ``dense_guarantee`` is the plug-in rules' where the density is bounded below. A limit is the
    slope that a curve tends to in this family. With ``one_class``, η never crosses ½. The rest is
    from `last_grid`, `capped_side` and `contest`.
    """

    P: core.PlanarDistribution
    schedule: str
    histogram: pd.DataFrame
    neighbours: pd.DataFrame | None
    window: pd.DataFrame | None
    histogram_slope: float | None
    neighbours_slope: float | None
    window_slope: float | None
    histogram_last_n: int | None
    neighbours_last_n: int | None
    window_last_n: int | None
    histogram_guarantee: float | None = None
    plug_in_guarantee: float | None = None
    dense_guarantee: float | None = None
    histogram_limit: float | None = None
    plug_in_limit: float | None = None
    fixed_s: float | None = None
    approximation: float | None = None
    fitting_s: float | None = None
    luck: float | None = None
    cells_across: int | None = None
    compared_n: int | None = None
    histogram_risk: float | None = None
    plug_in_risk: float | None = None
    plug_in_wins: bool = False
    window_widening: float | None = None
    window_approximation: float | None = None
    wide_cell_approximation: float | None = None
    capped_n: int | None = None
    uncapped_s: float | None = None
    uncapped_risk: float | None = None
    one_class: bool = False

    def ready(self) -> dict[str, pd.DataFrame]:
        return {rule: table for rule in RULES if (table := getattr(self, rule)) is not None}


@lru_cache(maxsize=48)
def one_curve(P: core.PlanarDistribution, rule: str, s: float | str, tau: float) -> pd.DataFrame:
    """It is kept, so that a frame with one more rule computes only that one."""
    table = core.exact_learning_curve(P, [10**power for power in range(2, 10)], s, tau, rule)
    return table.assign(slope=[np.nan, *core.local_slopes(table)])


def late_slope(table: pd.DataFrame | None) -> tuple[float | None, int | None]:
    """The slope over the last three powers of ten, and the last n. None if the risk reaches 0."""
    if table is None or (known := table.dropna(subset="excess_risk")).empty:
        return None, None
    slope = known["slope"].iloc[-3:].mean(skipna=False)
    return None if np.isnan(slope) else float(slope), int(known["n"].iloc[-1])


def promises(P: core.PlanarDistribution, schedule: str) -> dict[str, float | None]:
    """The guarantees that hold, and the limits. A fixed s has neither, nor has a typed η."""
    if not isinstance(P, core.MarginDistribution):
        return {}
    rates = core.guarantees(P)
    holds = dict(rates.loc[rates["applies"], ["key", "exponent"]].to_numpy())
    histogram = holds.get("histogram", holds.get("histogram_no_control"))
    return {
        "histogram_guarantee": None if schedule == "fixed" else histogram,
        "plug_in_guarantee": holds.get("plug_in"),
        "dense_guarantee": holds.get("plug_in_dense"),
        "histogram_limit": core.family_slope(P) if schedule == "best" else None,
        "plug_in_limit": (core.plug_in_slope(P) or [None])[0],
    }


@lru_cache(maxsize=16)
def last_grid(P: core.PlanarDistribution, s: float, chosen: bool) -> dict[str, float | None]:
    """Whether no cell of side s is cut by the boundary, and if s was chosen, how lucky it is.

    Luck is the approximation error of grids 5% coarser and finer, the less of them, over its own.
    """
    edges = np.append(np.arange(-1, 1 - 1e-9, s), 1)
    found: dict[str, float | None] = {"cells_across": len(edges) - 1}
    if chosen and len(edges) > 400:
        return found
    found["approximation"] = own = core.approximation_error(P, s)
    if own < 1e-12 and len(edges) <= 400:
        (left, bottom), (right, top) = (np.meshgrid(one, one) for one in (edges[:-1], edges[1:]))
        inside = core.Rectangles(left.ravel(), right.ravel(), bottom.ravel(), top.ravel())
        found["fitting_s"] = None if P.meets(inside.grown(-1e-9)).any() else s
    elif chosen and own > 0:
        found["luck"] = min(core.approximation_error(P, s * k) for k in (0.95, 1.05)) / own
    return found


def capped_side(P: core.PlanarDistribution, histogram: pd.DataFrame) -> dict[str, float]:
    """The last n at which the best s is 1 only because no larger s is allowed, and a better s."""
    for n in sorted(histogram["n"][histogram["s"] == 1], reverse=True):
        if better := core.better_side_above_one(P, int(n)):
            return {"capped_n": int(n), "uncapped_s": better[0], "uncapped_risk": better[1]}
    return {}


def contest(P: core.PlanarDistribution, tables: list[pd.DataFrame]) -> dict[str, float]:
    """At the last n of all three curves: who wins, and how a window compares with a cell."""
    known = np.flatnonzero(np.all([table["excess_risk"].notna() for table in tables], axis=0))
    if not len(known):
        return {}
    histogram, neighbours, window = (table.iloc[known[-1]] for table in tables)
    found = {
        "compared_n": int(window["n"]),
        "histogram_risk": histogram["excess_risk"],
        "plug_in_risk": max(neighbours["excess_risk"], window["excess_risk"]),
    }
    found["plug_in_wins"], width = found["plug_in_risk"] < found["histogram_risk"], 2 * window["h"]
    if found["plug_in_wins"] and histogram["s"] < width <= 2:
        found["window_widening"] = width / histogram["s"]
        found["window_approximation"] = window["approximation"]
        found["wide_cell_approximation"] = core.approximation_error(P, width)
    return found


def exact_curves(
    P: core.PlanarDistribution, schedule: str, s: float, tau: float, rules: int = 3
) -> Curves:
    if not any(P.totals):
        raise core.InputError(
            "η is ½ everywhere, so every rule has an excess risk of 0 and there is no curve to "
            "draw. Choose an η that differs from ½ somewhere."
        )
    histogram = one_curve(P, "histogram", s if schedule == "fixed" else schedule, tau)
    rivals = [one_curve(P, rule, "best", 1.0) for rule in RULES[1:rules]]
    tables: list[Any] = [histogram, *rivals, None, None][:3]
    slopes, ends = zip(*map(late_slope, tables), strict=True)
    found: dict[str, Any] = promises(P, schedule) | {"fixed_s": s if schedule == "fixed" else None}
    found["one_class"] = not all(P.totals)
    if schedule == "best":
        found |= capped_side(P, histogram)
    if len(sides := histogram["s"].dropna()) and schedule != "theorem":
        found |= last_grid(P, float(sides.iloc[-1]), schedule == "best")
    if len(rivals) == 2 and schedule == "best":
        found |= contest(P, [histogram, *rivals])
    return Curves(P, schedule, *tables, *slopes, *ends, **found)


def risk_chart(report: Curves) -> core.plot.Figure:
    names = {"best": "histogram", "theorem": "histogram, theorem's s"}
    own = names.get(report.schedule) or f"histogram, s = {report.fixed_s:g}"
    tables = {own if rule == "histogram" else rule: one for rule, one in report.ready().items()}
    return core.plot.curve(tables, title="Exact mean excess risk")


def slope_chart(report: Curves) -> core.plot.Figure:
    levels = {
        "histogram guarantee": report.histogram_guarantee,
        "plug-in guarantee": report.plug_in_guarantee,
        "plug-in if dense": report.dense_guarantee,
    }
    return core.plot.curve_slopes(report.ready(), levels, named=not any(levels.values()))
