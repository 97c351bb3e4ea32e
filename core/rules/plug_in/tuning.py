"""The plug-in rules' learning curves, at the best k or h for each n."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import pandas as pd

from ... import _checks
from ..._arrays import Bools, Floats
from ...distributions.planar import PlanarDistribution
from ..histogram.expected_risk import MAX_N, listed
from .descent import End, SearchGrid, descend
from .discs import is_mixed, widest
from .ladder import STEP
from .looks import (
    CURVE,
    LEAST_RISK,
    MIXED_CURVE,
    TOO_FINE,
    TOO_NARROW,
    WIDE,
    Looks,
    is_sound,
    within,
)
from .mixture import Balls, balls_between
from .outcomes import Outcome, neighbours, scan_neighbours, scan_windows, window
from .risks import check, is_pure_noise
from .screening import Candidates, Screening, lower_bound
from .sketch import Sketch, sketch_of

RULES = {"neighbours": "k", "window": "h"}

_ROUNDING = "the risk is below 10⁻¹⁴, where rounding takes over"

_K_STEP = math.log(1.4)

_FEWEST_POINTS = 1e-3
"""Windows that expect fewer points are as good as empty, and all give the rule that says +1."""

_WORTH = 0.004
"""A value whose risk seems less by a smaller share is not worth integrating accurately."""

_AGREED = 0.04
"""Where screening is right to this share, so is its choice of k or h, to a far smaller one."""

_FEW_VOTES = 150
"""Fewer votes are too unsure to feel the moment when a ball meets a wall."""

_MOSTLY_BIAS = 0.8
"""Where this share of the risk is approximation error, no noise smooths its turns in the radius."""

_SUBDIVISIONS = 3
"""Screening cuts each step of the grid into so many, because a minimum can be narrower than one."""

_DRAFT_ERROR = 8
"""The draft has so few nodes that it rules out only risks this many times the best one."""

_KINK = 1.15
"""Interpolation between radii can overstate the risk at a sharp minimum by this factor."""


def tuned_curve(
    P: PlanarDistribution, ns: Iterable[int], rule: str, metric: str = "euclidean"
) -> pd.DataFrame:
    """The expected excess risk at each n, at the best odd k or the best h.

    Columns: n; k or h; excess_risk; radius, which is h, or the typical reach of the neighbours
    where they err; approximation, roughly the risk of those same balls with endless data; and
    why_not. From the first n at which the method runs out, that gives the reason, and the other
    columns are NaN. Where η = ½ everywhere, all k and h have the risk 0, and the greatest is given.
    """
    check(P, metric)
    _checks.one_of("rule", rule, RULES)
    sizes = [_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")]
    tuner, rows, why_not = _Tuner(sketch_of(P, metric), rule), {}, ""
    for n in sorted(set(sizes)):
        if isinstance(row := tuner.row(n), str):
            why_not = row
            break
        rows[n] = (*row, "")
    ended = (*[math.nan] * 4, why_not)
    columns = ["n", RULES[rule], "excess_risk", "radius", "approximation", "why_not"]
    return pd.DataFrame([(n, *rows.get(n, ended)) for n in sizes], columns=columns)


class _Tuner:
    """Finds a local minimum and its risk, and then tries every k or h that may still be better."""

    def __init__(self, sketch: Sketch, rule: str) -> None:
        self.sketch, self.rule = sketch, rule
        plan = MIXED_CURVE if is_mixed(sketch.P, sketch.metric) else CURVE
        self.usual = Looks(sketch, plan)
        self.fine_polygons = Looks(sketch, {one._replace(arcs=4): plan[one] for one in plan})
        self.scan = scan_windows if rule == "window" else scan_neighbours
        self.screening = Screening(sketch, self.scan)

    def row(self, n: int) -> tuple[float, ...] | str:
        """The best value, its risk, its radius and its approximation; or why there are none."""
        if is_pure_noise(P := self.sketch.P):
            radius = widest(P, self.sketch.metric)
            return radius if self.rule == "window" else (n - 1) | 1, 0.0, radius, 0.0
        if self.sketch.misses_signal:
            return TOO_NARROW
        grid, sketched = self.grid(n), self.risks_on(n, self.sketch.ladder)
        drafted = self.scan(self.sketch.draft, n, np.array(grid.values))[1].sum(axis=1)
        lowest = int(np.argmin(np.round(np.log(drafted), 3)))  # A plateau gives its first.
        start = grid.values[lowest]
        first = descend(grid, lambda value: sketched(value).risk, start)
        rough = sketched(first.value)
        beside = [sketched(value) for value in first.beside]
        if not rough.resolved or any(one.risk - one.doubt < 0.99 * rough.risk for one in beside):
            return TOO_FINE
        if rough.risk < LEAST_RISK / 100:
            return _ROUNDING
        if isinstance(found := self.integrated(n, first.value), str):
            return found
        value, found = self.global_minimum(n, drafted, first, found)
        if found.risk < LEAST_RISK:
            return _ROUNDING
        if not is_sound(self.sketch, n, found):
            return TOO_FINE
        return value, found.risk, found.radius, found.approximation

    def global_minimum(
        self, n: int, drafted: Floats, first: End, found: Outcome
    ) -> tuple[float, Outcome]:
        """The best of the ``first`` local minimum and of those that screening cannot rule out."""
        grid = self.grid(n)
        fine = grid._replace(step=grid.step / _SUBDIVISIONS)
        values = _subdivided(grid, drafted < _DRAFT_ERROR * found.risk)
        candidates = self.screening.candidates(n, values, grid.step, first.value, found.risk)
        screened, minima = self.risks_on(n, candidates.balls), {first: found}
        for start in candidates.values:
            end = descend(fine, lambda value: screened(value).risk, grid.snap(start))
            there, least = screened(end.value), min(one.risk for one in minima.values())
            known = any(abs(math.log(end.value / one.value)) < fine.step / 4 for one in minima)
            bound = lower_bound(there.risk, candidates.nodes.error(there.costs))
            if known or not there.resolved or bound > least * (_KINK if end.sharp else 1):
                continue
            if not isinstance(other := self.integrated(n, end.value), str) and other.resolved:
                minima[end] = other
        least, results = min(one.risk for one in minima.values()), []
        for end, accurate in minima.items():
            if _is_located(end, candidates, screened(end.value), accurate):
                results.append((end.value, accurate))
            elif accurate.risk <= _KINK * least:
                results.append(self.polished(n, end.value, accurate))
        return min(results, key=lambda result: result[1].risk)

    def risk(self, n: int, value: float, balls: Balls) -> Outcome:
        return (
            window(balls, n, value) if self.rule == "window" else neighbours(balls, n, int(value))
        )

    def risks_on(self, n: int, balls: Balls) -> Callable[[float], Outcome]:
        """The outcome as a function of k or h, which computes each value once."""
        return cache(lambda value: self.risk(n, value, balls))

    def grid(self, n: int) -> SearchGrid:
        """The values that can be told apart, from those whose ball holds next to nothing."""
        balls = self.sketch.draft
        if self.rule == "window":
            filled = np.searchsorted(balls.log_mass.max(axis=0), math.log(_FEWEST_POINTS / n))
            radii = np.exp(np.append(balls.rungs[0] - STEP, balls.rungs[:-1]))
            return SearchGrid(radii[min(filled, len(radii) - 1) :].tolist(), STEP, float)

        def odd(k: float) -> float:
            return min(int(k) | 1, (n - 1) | 1)

        fewest = max(0, int((math.log(n) + balls.log_mass[:, 0].min()) / _K_STEP) - 1)
        places = range(fewest, math.ceil(math.log(n) / _K_STEP) + 1)
        ks = sorted({odd(math.exp(_K_STEP * place)) for place in places})
        return SearchGrid(ks, _K_STEP, odd)

    def quadrature(self, near: Outcome) -> Looks:
        """A tiny risk of wide discs is a difference of large parts, and needs finer polygons."""
        cancels = (near.low > 0.15 and near.risk < 1e-5) or (near.high > 0.08 and near.risk < 1e-7)
        cancels |= near.high > 0.25 and near.risk < min(1e-4, 2 * near.approximation)
        return self.fine_polygons if cancels and self.sketch.metric == "euclidean" else self.usual

    def integrated(self, n: int, value: float) -> Outcome | str:
        """The outcome at this value, to the tolerance of a curve; or why there is none."""
        rough = self.risk(n, value, self.sketch.ladder)
        return self.quadrature(rough).settle(rough, partial(self.risk, n, value))

    def polished(self, n: int, value: float, found: Outcome) -> tuple[float, Outcome]:
        """The best value near this one, on balls that are measured and not interpolated."""
        quadrature, near = self.quadrature(self.risk(n, value, self.sketch.ladder)), found
        for _ in range(2):
            end, there, share = self.nearby(n, value, quadrature.quick_balls(near))
            if share > 1 - _WORTH:
                break
            hoped, risk = share * found.risk, partial(self.risk, n, end)
            rough = risk(balls_between(self.sketch.discs, there.low, there.high))
            if isinstance(better := quadrature.settle(rough, risk, found.risk), str):
                break
            if (near := better).risk < found.risk:
                value, found = end, near
            # If it is much worse than was hoped, the new nodes see mistakes that the last missed.
            if near.risk < (1 + _AGREED) * hoped:
                break
        return value, found

    def nearby(self, n: int, value: float, balls: Balls) -> tuple[float, Outcome, float]:
        """The best value near this one on these balls, its outcome, and its share of the risk."""
        grid, closely = self.grid(n), self.risks_on(n, balls)
        fine = grid._replace(step=grid.step / _SUBDIVISIONS)
        end = descend(fine, lambda one: closely(one).risk, value).value
        return end, closely(end), closely(end).risk / max(closely(value).risk, 1e-300)


def _is_located(end: End, candidates: Candidates, screened: Outcome, accurate: Outcome) -> bool:
    """Whether a minimum that was found on few nodes, between measured radii, is the true one."""
    agreed = abs(screened.risk - accurate.risk) <= _AGREED * accurate.risk
    kinked = end.sharp and screened.votes > _FEW_VOTES
    biased = accurate.approximation > _MOSTLY_BIAS * accurate.risk and accurate.radius > WIDE
    precise = agreed and within(candidates.nodes, screened, _AGREED)
    return (precise or candidates.all_ruled_out) and not kinked and not biased


def _subdivided(grid: SearchGrid, kept: Bools) -> Floats:
    """A finer grid over the steps that begin or end at a ``kept`` value."""
    steps = np.flatnonzero(kept[:-1] | kept[1:])
    places = np.unique(steps[:, None] * _SUBDIVISIONS + np.arange(_SUBDIVISIONS + 1))
    logs = np.interp(places / _SUBDIVISIONS, np.arange(len(kept)), np.log(grid.values))
    return np.unique([grid.snap(value) for value in np.exp(logs)])
